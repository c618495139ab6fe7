"""Feature groups: what a linear model sees of each token.

A template applies a plain function to the distinct keys of a column, never to each token.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from aetagger.text.batch import Batch
from aetagger.text.column import Column

Analysis = Callable[[Batch], Column]
Feature = str | tuple[str, float]
Describe = Callable[[str], Iterable[Feature]]

PAIR_SEPARATOR = "\x1f"


def words(batch: Batch) -> Column:
    """The tokens as written."""
    return batch.words


def lower_words(batch: Batch) -> Column:
    """The tokens in plain lower case."""
    return batch.lower


def itself(key: str) -> list[Feature]:
    """The key is the feature; an empty key has none."""
    return [key] if key else []


@dataclass(frozen=True)
class Template:
    """Features of one column. Offset -1 shows a token the features of the token on its left."""

    name: str
    describe: Describe = itself
    column: Analysis = words
    offsets: tuple[int, ...] = (0,)

    def features(self, key: str) -> list[tuple[str, float]]:
        """Return a key's features as (name, value) pairs."""
        described = self.describe(key) or ()
        if isinstance(described, str):
            return [(described, 1.0)]
        return [(item, 1.0) if isinstance(item, str) else item for item in described]


@dataclass(frozen=True)
class Pair:
    """A column that joins a token's key in `first` with the key `distance` tokens on in `second`.

    Training spells pairs out; prediction looks them up as integers.
    """

    first: Analysis
    second: Analysis
    distance: int = 1

    def __call__(self, batch: Batch) -> Column:
        first, second = batch.get(self.first), batch.get(self.second)
        partners, inside = neighbours(batch, self.distance)
        codes = first.ids.astype(np.int64) * len(second.keys) + second.ids[partners]
        distinct, ids = np.unique(np.where(inside, codes, -1), return_inverse=True)
        keys = [
            first.keys[code // len(second.keys)]
            + PAIR_SEPARATOR
            + second.keys[code % len(second.keys)]
            if code >= 0
            else ""
            for code in distinct.tolist()
        ]
        return Column(ids.astype(np.int32), keys)


def neighbours(batch: Batch, offset: int) -> tuple[Any, Any]:
    """Return the index of the token `offset` places on, and whether it is in the same sentence."""
    wanted = np.arange(len(batch)) + offset
    found = wanted.clip(0, len(batch) - 1)
    return found, (found == wanted) & (batch.sentence_ids[found] == batch.sentence_ids)


@dataclass(frozen=True)
class FeatureGroup:
    """Templates that are switched on and off together.

    `settings` is JSON that the output depends on. A saved model records it, and refuses a group
    whose settings differ.

    >>> def ending(word):
    ...     return [stem for stem in ("mab", "pril") if word.lower().endswith(stem)]
    >>> FeatureGroup.of_words("drug_stem", ending).templates[0].features("Lisinopril")
    [('pril', 1.0)]
    """

    name: str
    templates: Sequence[Template]
    settings: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of_words(
        cls, name: str, describe: Describe, *, offsets: Sequence[int] = (0,)
    ) -> "FeatureGroup":
        """Make a group from one function of a word."""
        return cls(name, (Template(name, describe, offsets=tuple(offsets)),))


def templates_of(groups: Iterable[FeatureGroup]) -> list[Template]:
    """Return all templates, in the order that matrices and weights follow."""
    return [template for group in groups for template in group.templates]
