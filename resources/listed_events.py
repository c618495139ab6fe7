"""Splits a span that lists conditions, as PHEE and the FDA's corpus mark them, into its items."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from aetagger.document import Document, Entity
from aetagger.labels import CONDITIONS, USUAL_SCHEME

_JOINER = re.compile(
    r"(\s*(?:[,;&]|(?<=[a-z]{3})/(?=\s?[a-z]{3})|\b(?:and/or|and|or|as well as)\b)\s*)+"
    r"(?:(?:an?|the|then|also|subsequent|including)\s+)*",
    re.IGNORECASE,
)
_WORD = re.compile(r"[a-z]{3,}")
_DISEASE = re.compile(r"\w{3}(?:itis|osis|lysis|oma|[^sr]ia|pathy|rrho?ea)$")
# An adjective waits for the noun after the joiner. The last is half of one syndrome's name.
_GOES_ON = re.compile(r"(?:\w{3}(?:al|ar|ary|[mt]ic|eous)|with eosinophilia)$", re.IGNORECASE)
_FEWEST_ENDINGS = 2
# These end many mentions, but name no condition without the word before them.
_SITES = re.compile(
    r"""(arm|leg|hand|eye|site|area|limb|lip|joint|muscle|shoulder|knee|finger|toe|ear|thigh|node
    |ankle|side|day|hour|cell|level|count|enzyme|elbow|hip|wrist|cheek|buttock|palm|sole|lung|time)s?
    |face|feet|foot|neck|back|chest|head|body|throat|tongue|mouth|skin|trunk|abdomen|stomach|taste
    |smell|extremit(y|ies)|torso|nose|liver|kidney|heart|blood|left|right|down|out|off|over|all|the""",
    re.VERBOSE,
)


def condition_words(documents: Iterable[Document]) -> set[str]:
    """Return the words that end short mentions of conditions, such as "rash" and "failure"."""
    endings: Counter[str] = Counter()
    for entity in (entity for document in documents for entity in document.entities):
        words = _WORD.findall(entity.text.lower())
        if _is_condition(entity) and 0 < len(words) <= 2:
            endings[words[-1]] += _FEWEST_ENDINGS if len(words) == 1 else 1
    return {
        w for w, count in endings.items() if count >= _FEWEST_ENDINGS and not _SITES.fullmatch(w)
    }


def with_lists_split(documents: Iterable[Document], heads: Collection[str]) -> list[Document]:
    """Cut conditions at each "and" or comma that has one of the words `heads` on both sides.

    So "rash and itching" is two spans, while "renal and hepatic failure" stays one.
    """
    return [
        Document(
            one.text,
            [item for entity in one.entities for item in _items(entity, heads)],
            one.id,
            annotated_labels=one.annotated_labels,
        )
        for one in documents
    ]


def _items(entity: Entity, heads: Collection[str]) -> Iterator[Entity]:
    text, start = entity.text, 0
    joiners = list(_JOINER.finditer(text)) if _is_condition(entity) else []
    ends = [*(joiner.start() for joiner in joiners[1:]), len(text)]
    for joiner, end in zip(joiners, ends, strict=False):
        sides = text[start : joiner.start()], text[joiner.end() : end]
        if all(_names_condition(side, heads) for side in sides) and not _GOES_ON.search(sides[0]):
            yield Entity(entity.start + start, entity.start + joiner.start(), entity.label)
            start = joiner.end()
    yield Entity(entity.start + start, entity.end, entity.label)


def _names_condition(text: str, heads: Collection[str]) -> bool:
    return any(word in heads or _DISEASE.search(word) for word in _WORD.findall(text.lower()))


def _is_condition(entity: Entity) -> bool:
    choices = entity.label.split("|")
    return "O" not in choices and USUAL_SCHEME.meaning(choices[0]) in CONDITIONS
