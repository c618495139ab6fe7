"""Joins the supplements to the source vocabularies, and ranks every term."""

import re
from collections.abc import Iterator
from configparser import ConfigParser
from pathlib import Path
from typing import NamedTuple

from resources.vocabularies import Entry, read_vocabularies

HERE = Path(__file__).parent
LOCAL_VOCABULARY = "aetagger"
SITE = "{injection,inj,vaccination,vaccine,vax,shot,infusion} site"
SITE_PATTERNS = (
    f"{SITE} %s",
    f"%s {{at,around,in,on,of,@}} {{the,}} {SITE}",
    "%s {at,around,@} {the,} site {of injection,of inj,of vax,}",
    "{local,localized} %s",
)
SUPPLEMENT_RANK = 0
BORROWED_RANK = 6  # added to the rank of a term that another vocabulary lends
SHORTEST_SOURCE_TERM = 4  # shorter ones are abbreviations with many meanings

_CHOICE = re.compile(r"\{(.*?)\}", re.DOTALL)


class Term(NamedTuple):
    """Of two equal terms, the one with the lower rank is believed."""

    text: str
    entry: Entry
    rank: int


def read_terms(wheels: Path) -> list[Term]:
    """Return all terms, best rank first."""
    entries = read_vocabularies(wheels)
    terms = _supplement("terminology_supplement.ini", entries, SUPPLEMENT_RANK)
    lines = (HERE / "terminology_stop_list.txt").read_text(encoding="utf-8").splitlines()
    stopped = {word for line in lines if not line.startswith("#") for word in line.split("; ")}
    for entry in entries:
        # Descriptors, then the finer MeSH records, then the other vocabularies.
        rank = 1 if entry.vocabulary == "MeSH" and entry.id[0] == "D" else 3
        rank += 2 * (entry.vocabulary != "MeSH")
        found = [Term(entry.name, entry, rank)]
        found += [Term(text, entry, rank + 1) for text in entry.synonyms]
        found += [
            Term(text, entry, BORROWED_RANK + rank) for text in entry.borrowed if not text.isupper()
        ]
        terms += [
            term
            for term in found
            if len(term.text) >= SHORTEST_SOURCE_TERM and term.text.lower() not in stopped
        ]
    return sorted(terms, key=lambda term: term.rank)


def local_id(name: str) -> str:
    """Return the ID of a concept that no source has."""
    return "AET:" + re.sub(r"\W+", "-", name.lower())


def expand(pattern: str) -> Iterator[str]:
    """Yield each reading of a pattern such as `{arm,leg} pain`."""
    if choice := _CHOICE.search(pattern):
        for option in choice[1].split(","):
            yield from expand(pattern[: choice.start()] + option + pattern[choice.end() :])
    elif pattern.strip():
        yield " ".join(pattern.split())


def _supplement(file: str, entries: list[Entry], rank: int) -> list[Term]:
    """Add a supplement's new concepts to `entries`, and return its terms in their order."""
    by_name = {e.name.lower(): e for e in entries if e.vocabulary in ("MeSH", LOCAL_VOCABULARY)}
    parser = ConfigParser(delimiters=["="], interpolation=None)
    parser.optionxform = str  # type: ignore[assignment, method-assign]
    parser.read(HERE / file, encoding="utf-8")
    texts: dict[str, list[str]] = {}
    for section in parser.sections():
        semantic_type, _, nervous = ("T184" if section == "site" else section).partition("/")
        for name, listed in parser[section].items():
            patterns = listed.split(";")
            if section == "site":
                patterns = [site % reaction for site in SITE_PATTERNS for reaction in patterns]
            entry = by_name.get(name.lower())
            if entry is None:
                entry = Entry(local_id(name), name, LOCAL_VOCABULARY, semantic_type)
                entries.append(entry)
            if semantic_type != "T047":  # MeSH tells tumours and injuries from other diseases
                entry.semantic_type = semantic_type
            entry.nervous |= bool(nervous)
            expanded = (text for pattern in patterns for text in expand(pattern))
            texts.setdefault(entry.id, []).extend([name, *expanded])
    return [Term(text, entry, rank) for entry in entries for text in texts.get(entry.id, ())]
