"""Expands the notation of the grammars: `<name>` is an entry of that list, and `{a|b}` a choice."""

import random
import re
from collections.abc import Mapping, Sequence

_INNERMOST_CHOICE = re.compile(r"\{([^{}]*)\}")
_NAME = re.compile(r"<(\w+)>")


def expand(text: str, grammar: Mapping[str, Sequence[str]], generator: random.Random) -> str:
    """Return one of the texts that an entry stands for, at random."""
    while "{" in text:
        text = _INNERMOST_CHOICE.sub(lambda found: generator.choice(found[1].split("|")), text)
    return _NAME.sub(
        lambda found: expand(generator.choice(grammar[found[1]]), grammar, generator), text
    )
