"""Generates sentences with assertions, roles, links and facts from `case_wordings.toml`."""

import random
import re
import tomllib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from aetagger.document import Document
from resources.model_labelled.grammar import expand
from resources.model_labelled.markup import parse_markup

_LABELS = {"dose": "Dosage", "route": "Route", "freq": "Frequency", "ind": "Indication"}
_PLAIN_NAME = re.compile(
    r"(?i)(?!.*\b(?:no|not|can|could|didn|unable|zero)\b)[\w/.-]+(?: [\w/-]+){0,2}"
)
_UNFILLED = re.compile(r"\[([^\[\]]*@[^\[\]]*)\]\(([^()]+)\)")
_AGE = re.compile(r"(«(\d+)[^»]*»\(age)")
_KEY_A = re.compile(r"(\((?:AE|ind|dose)[a-z ]*?) a\)")
_SPARE_SPACE = re.compile(r"^ +|(?<=[ \[(«]) +| +(?=[\],.:;»])(?!\.\d)")
_OPENING = re.compile(r"(?:^|(?<=\\n)|(?<=[.?] ))[\[«]?[a-z]")
_FACT_BRACES = str.maketrans("«»", "{}")
# So that a name alone does not settle a role, this share of drugs take a name of any role.
_ANY_NAME = 0.25


def generated_cases(narratives: Sequence[Document], table: str, repeats: int) -> list[Document]:
    """Expand each entry of a table `repeats` times, with names from the narratives."""
    content = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    words = {name: entries.strip("\n").split("\n") for name, entries in content["words"].items()}
    entries = "".join(content[table].values()).splitlines()
    if table == "sentences":
        entries = ["{|<intro>} " + re.sub(r"\.$", "<ending>", entry) for entry in entries]
    names, generator = _names(narratives), random.Random(0)
    lines = (expand(entry, words, generator) for entry in entries * repeats)
    return [parse_markup(_tidied(_filled(line, names, generator)), table) for line in lines]


def _names(narratives: Sequence[Document]) -> dict[str, list[str]]:
    """Return the short mentions of each role and label."""
    names = defaultdict(list)
    for entity in (entity for one in narratives for entity in one.entities):
        if _PLAIN_NAME.fullmatch(entity.text):
            names[entity.role or entity.label].append(entity.text)
            if entity.role:
                names["drug"].append(entity.text)
    # Any condition may be an event or history, so its words must not tell which.
    names["AE"] = names["OSSD"] = names["AE"] + names["OSSD"] + names["Indication"]
    return names


def _filled(line: str, names: Mapping[str, list[str]], generator: random.Random) -> str:
    """Put a mention in place of each `@`. A drug with a key keeps its name."""
    products: dict[str, str] = {}

    def mention(tag: str) -> str:
        kind, *details = tag.split()
        is_drug = kind not in (*_LABELS, "AE", "OSSD")
        pool = "drug" if is_drug and generator.random() < _ANY_NAME else _LABELS.get(kind, kind)
        name = generator.choice(names[pool])
        if is_drug and details and len(details[-1]) == 1:
            name = products.setdefault(details[-1], name)
        return f"[{name}]({tag})"

    line = _UNFILLED.sub(lambda found: re.sub("@", lambda _: mention(found[2]), found[1]), line)
    return line if "(suspect a)" in line else _KEY_A.sub(r"\1)", line)


def _tidied(line: str) -> str:
    line = _AGE.sub(r"\1 \2", _SPARE_SPACE.sub("", line))
    return _OPENING.sub(lambda found: found[0].upper(), line).translate(_FACT_BRACES)
