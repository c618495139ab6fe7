"""Finds the phrases of `word_groups.toml`: verbs of giving, stopping, recovering and so on."""

import tomllib
from functools import cache
from typing import NamedTuple

import numpy as np

from aetagger.document import Assertion, FactType
from aetagger.kernels import Flags
from aetagger.prepared import prepared
from aetagger.resources.loader import resource_path
from aetagger.text.batch import Batch
from aetagger.text.patterns import compile_patterns
from aetagger.text.phrases import Matches, PhraseMatcher


class WordGroups(NamedTuple):
    """The matcher's values index `names`. `evidence` and `signals` are the file's tables."""

    names: tuple[str, ...]
    matcher: PhraseMatcher
    evidence: dict[FactType, list[str]]
    signals: dict[Assertion, list[str]]


@prepared
def word_groups() -> WordGroups:
    """Return the shipped groups. The first name is empty, and stands for no group."""
    content = tomllib.loads(resource_path("word_groups.toml").read_text("utf-8"))
    groups = content["groups"]
    matcher = compile_patterns(dict(enumerate(groups.values(), 1)))
    return WordGroups(("", *groups), matcher, content["evidence"], content["signals"])


def find_groups(batch: Batch) -> Matches:
    """Return the phrases of a batch, each with its group."""
    return word_groups().matcher.find(batch)


@cache
def among(*names: str) -> Flags:
    """Return a table that marks the named groups, to be indexed by group."""
    return np.isin(word_groups().names, names)
