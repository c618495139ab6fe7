"""Generates marked-up sentences from the grammar in `wordings.toml`."""

import random
import re
import tomllib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from aetagger.document import Document
from resources.model_labelled.grammar import expand
from resources.model_labelled.markup import parse_markup

_TAGS = {
    "Medication": "drug",
    "Dosage": "dose",
    "Route": "route",
    "Frequency": "freq",
    "Duration": "dur",
    "Indication": "ind",
    "AE": "AE",
    "OSSD": "OSSD",
    "Treatment": "care",
}
_MARKUP = re.compile(r"[][{}<>|\n]")
_SPARE_SPACE = re.compile(r"^ +|(?<=[ [(]) +| +(?=[],.:])(?!\.\d)")
_OPENING = re.compile(r"(?:^|(?<=\\n)|(?<=\. ))\[?[a-z]")
_LONGEST_MENTION = 4  # words


def generated_sentences(
    narratives: Sequence[Document], conditions: Sequence[str], count: int, seed: int = 0
) -> list[Document]:
    """Return `count` sentences, filled in with the narratives' mentions and with `conditions`."""
    grammar = defaultdict(
        list, tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    )
    grammar["condition"] = [name for name in conditions if not _MARKUP.search(name)]
    for entity in (entity for one in narratives for entity in one.entities):
        if len(entity.text.split()) <= _LONGEST_MENTION and not _MARKUP.search(entity.text):
            grammar[_TAGS[entity.label]].append(f"[{entity.text}]({_TAGS[entity.label]})")
    generator = random.Random(seed)
    lines = (_SPARE_SPACE.sub("", expand("<sentence>", grammar, generator)) for _ in range(count))
    return [parse_markup(_OPENING.sub(lambda found: found[0].upper(), line), "") for line in lines]
