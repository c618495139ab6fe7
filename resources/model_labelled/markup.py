"""Reads narratives marked up as `resources/guideline.md` describes.

`python -m resources.model_labelled.markup FILE...` checks files and counts their labels.
"""

import re
import sys
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple, get_args

from aetagger.document import Document, Entity, Fact, Relation, Role

_MENTION = r"\[(?P<mention>[^\[\]{}]+)\]\((?P<tag>[^()]+)\)"
_MARKUP = re.compile(_MENTION + r"|(?P<open>\{)|\}\((?P<facts>[^()]+)\)")

_ROLES = get_args(Role)
_ATTRIBUTES = {
    "dose": "Dosage",
    "route": "Route",
    "freq": "Frequency",
    "dur": "Duration",
    "ind": "Indication",
}
_LABELS = (
    dict.fromkeys((*_ROLES, "drug"), "Medication")
    | _ATTRIBUTES
    | {"AE": "AE", "OSSD": "OSSD", "care": "Treatment"}
)
_ASSERTIONS = {name: name for name in ("negated", "possible", "hypothetical", "historical")} | {
    "other": "other_person"
}
_FACT_VALUES = {
    "sex": "female male",
    "seriousness": "death life_threatening hospitalisation disability congenital_anomaly "
    "medically_important",
    "outcome": "recovered recovering not_recovered recovered_with_sequelae fatal unknown",
    "action": "withdrawn reduced increased unchanged",
}
_FACTS = {
    value: (name, value) for name, values in _FACT_VALUES.items() for value in values.split()
} | {
    name + sign: (name, value)
    for name in ("dechallenge", "rechallenge")
    for sign, value in (("+", "positive"), ("-", "negative"))
}


class _Marked(NamedTuple):
    start: int
    end: int
    words: list[str]


def read_narratives(path: Path) -> list[Document]:
    """Return the narratives of a file, which has one on each line."""
    lines = path.read_text(encoding="utf-8").split("\n")
    return [
        parse_markup(line, f"{path.stem}-{number}")
        for number, line in enumerate(lines, 1)
        if line and not line.startswith("# ")
    ]


def parse_markup(line: str, identifier: str) -> Document:
    """Return a labelled document. `meta["products"]` has each entity's drug key, or None."""
    text, mentions, evidence = _strip_markup(line.replace("\\n", "\n"))
    entities = [_entity(mention) for mention in mentions]
    keyed: dict[str, list[int]] = {}
    for index, (mention, entity) in enumerate(zip(mentions, entities, strict=True)):
        for key in _keys(mention.words):
            if entity.label == "Medication" or key.startswith("#"):
                keyed.setdefault(key, []).append(index)

    def nearest(key: str, to: _Marked) -> int:
        if key not in keyed:
            raise ValueError(f"nothing has the key {key}")
        return min(
            keyed[key], key=lambda i: max(to.start - entities[i].end, entities[i].start - to.end)
        )

    relations = [
        Relation(_relation_type(entity.label), nearest(key, mention), index)
        for index, (mention, entity) in enumerate(zip(mentions, entities, strict=True))
        for key in _keys(mention.words)
        if entity.label != "Medication" and not key.startswith("#")
    ]
    facts = []
    for marked in sorted(evidence):
        quote = text[marked.start : marked.end]
        name, value = _fact(marked.words, quote)
        keys = [] if name == "age" else _keys(marked.words)
        subjects: list[int | None] = [nearest(key, marked) for key in keys]
        for about in subjects or [None]:
            facts.append(Fact(name, value, marked.start, marked.end, quote, entity=about))
    products = [
        "".join(_keys(mention.words)) or None if entity.label == "Medication" else None
        for mention, entity in zip(mentions, entities, strict=True)
    ]
    return Document(
        text, entities, identifier, {"products": products}, relations=relations, facts=facts
    )


def _strip_markup(line: str) -> tuple[str, list[_Marked], list[_Marked]]:
    text, position = "", 0
    mentions, evidence, opened = [], [], []
    for match in _MARKUP.finditer(line):
        text += line[position : match.start()]
        position = match.end()
        if match["mention"]:
            end = len(text) + len(match["mention"])
            mentions.append(_Marked(len(text), end, match["tag"].split()))
            text += match["mention"]
        elif match["open"]:
            opened.append(len(text))
        elif opened:
            start = opened.pop()
            evidence += [
                _Marked(start, len(text), one.split()) for one in match["facts"].split(";")
            ]
        else:
            raise ValueError("a brace closes nothing")
    text += line[position:]
    if opened or "](" in text or "}" in text:
        raise ValueError("a bracket or brace is unmatched or wrongly nested")
    return text, mentions, evidence


def _entity(mention: _Marked) -> Entity:
    tag, *details = mention.words
    if tag not in _LABELS:
        raise ValueError(f"{tag} is no label")
    assertion: Any = None
    if tag not in _ATTRIBUTES or tag == "ind":
        default = "historical" if tag in ("OSSD", "past") else "present"
        assertion = next((_ASSERTIONS[word] for word in details if word in _ASSERTIONS), default)
    role: Any = tag if tag in _ROLES else None
    return Entity(mention.start, mention.end, _LABELS[tag], assertion=assertion, role=role)


def _keys(words: list[str]) -> list[str]:
    keys = [word for word in words[1:] if word not in _ASSERTIONS]
    for key in keys:
        if not re.fullmatch(r"[a-z]|#\d+", key):
            raise ValueError(f"{key} is neither a key nor an assertion")
    return keys


def _relation_type(label: str) -> Any:
    if label == "Treatment":
        raise ValueError("care takes no drug key")
    return label.lower() if label in _ATTRIBUTES.values() else "event"


def _fact(words: list[str], quote: str) -> tuple[Any, str | float]:
    match words:
        case ["age", years]:
            return "age", float(years)
        case ["lot", *_]:
            return "lot", quote
        case [name, *_] if name in _FACTS:
            return _FACTS[name]
    raise ValueError(f"{' '.join(words)} is no fact")


def main() -> None:
    counts: Counter[str] = Counter()
    for name in sys.argv[1:]:
        for number, line in enumerate(Path(name).read_text(encoding="utf-8").split("\n"), 1):
            if not line or line.startswith("# "):
                continue
            try:
                document = parse_markup(line, "")
            except ValueError as error:
                print(f"{name}:{number}: {error}")
                counts["FAULTY LINES"] += 1
                continue
            counts.update(narratives=1, words=len(document.text.split()))
            counts.update(entity.role or entity.label for entity in document.entities)
            counts.update(entity.assertion for entity in document.entities if entity.assertion)
            counts.update(
                fact.type if fact.type in ("age", "lot") else f"{fact.type} {fact.value}"
                for fact in document.facts
            )
    print(", ".join(f"{name}: {count}" for name, count in sorted(counts.items())))


if __name__ == "__main__":
    main()
