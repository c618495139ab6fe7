"""Generates marked-up sentences from the grammar in `wordings.toml`."""

import random
import re
import tomllib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from aetagger.document import Document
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
_INNERMOST_CHOICE = re.compile(r"\{([^{}]*)\}")
_NAME = re.compile(r"<(\w+)>")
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

    def expand(name: str) -> str:
        text: str = generator.choice(grammar[name])
        while "{" in text:
            text = _INNERMOST_CHOICE.sub(lambda found: generator.choice(found[1].split("|")), text)
        return _NAME.sub(lambda found: expand(found[1]), text)

    lines = (_SPARE_SPACE.sub("", expand("sentence")) for _ in range(count))
    return [parse_markup(_OPENING.sub(lambda found: found[0].upper(), line), "") for line in lines]
