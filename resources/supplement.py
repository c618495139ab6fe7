"""Joins `terminology_supplement.ini` to the source vocabularies, and ranks every term."""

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
SHORTEST_SOURCE_TERM = 4  # shorter ones are abbreviations with many meanings

_CHOICE = re.compile(r"\{(.*?)\}")


class Term(NamedTuple):
    """Of two equal terms, the one with the lower rank is believed."""

    text: str
    entry: Entry
    rank: int


def read_terms(wheels: Path) -> list[Term]:
    """Return all terms, best rank first."""
    entries = read_vocabularies(wheels)
    entries += _add_supplement(entries)
    stopped = {word for line in read_list("terminology_stop_list.txt") for word in line.split("; ")}
    terms = [Term(text, entry, 0) for entry in entries for text in entry.supplement]
    for entry in entries:
        # Descriptors, then the finer MeSH records, then the other vocabularies.
        rank = 1 if entry.vocabulary == "MeSH" and entry.id[0] == "D" else 3
        rank += 2 * (entry.vocabulary != "MeSH")
        found = [Term(entry.name, entry, rank)]
        found += [Term(text, entry, rank + 1) for text in entry.synonyms]
        found += [Term(text, entry, 6 + rank) for text in entry.borrowed if not text.isupper()]
        terms += [
            term
            for term in found
            if len(term.text) >= SHORTEST_SOURCE_TERM and term.text.lower() not in stopped
        ]
    return sorted(terms, key=lambda term: term.rank)


def read_list(name: str) -> list[str]:
    """Return the lines of a file beside the recipes, less comments."""
    lines = (HERE / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def expand(pattern: str) -> Iterator[str]:
    """Yield each reading of a pattern such as `{arm,leg} pain`."""
    if choice := _CHOICE.search(pattern):
        for option in choice[1].split(","):
            yield from expand(pattern[: choice.start()] + option + pattern[choice.end() :])
    elif pattern.strip():
        yield " ".join(pattern.split())


def _add_supplement(entries: list[Entry]) -> list[Entry]:
    """Extend the entries that the supplement names, and return its new concepts."""
    by_name = {entry.name.lower(): entry for entry in entries if entry.vocabulary == "MeSH"}
    parser = ConfigParser(delimiters=["="], interpolation=None)
    parser.optionxform = str  # type: ignore[assignment, method-assign]
    parser.read(HERE / "terminology_supplement.ini", encoding="utf-8")
    local = []
    for section in parser.sections():
        semantic_type, _, nervous = ("T184" if section == "site" else section).partition("/")
        for name, listed in parser[section].items():
            patterns = listed.split(";")
            if section == "site":
                patterns = [site % reaction for site in SITE_PATTERNS for reaction in patterns]
            entry = by_name.get(name.lower())
            if entry is None:
                code = "AET:" + re.sub(r"\W+", "-", name.lower())
                entry = Entry(code, name, LOCAL_VOCABULARY, semantic_type)
                local.append(entry)
            if semantic_type != "T047":  # MeSH tells tumours and injuries from other diseases
                entry.semantic_type = semantic_type
            entry.nervous |= bool(nervous)
            entry.supplement += [name, *(term for pattern in patterns for term in expand(pattern))]
    return local
