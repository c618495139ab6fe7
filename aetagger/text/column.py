"""A value for each token, stored so that work is done once per distinct value."""

from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np

from aetagger.kernels import Ints, as_ints, gather
from aetagger.text.words import WordIndex


class Column(NamedTuple):
    """One integer per token, pointing into `keys`. A key may be listed twice, or go unused."""

    ids: Ints
    keys: Sequence[str]

    @classmethod
    def of(cls, values: Sequence[str]) -> "Column":
        """Build a column from one string per token."""
        numbers = {key: number for number, key in enumerate(dict.fromkeys(values))}
        return cls(np.fromiter(map(numbers.__getitem__, values), np.int32), list(numbers))

    def lookup(self, mapping: Mapping[str, int] | WordIndex, default: int = 0) -> Ints:
        """Return each token's entry in `mapping`. A WordIndex is quicker, and has a default."""
        if isinstance(mapping, WordIndex):
            entries = np.empty(len(self.ids), np.int32)
            gather(mapping.find(self.keys), as_ints(self.ids), entries)
            return entries
        found = map(mapping.get, self.keys, repeat(default))
        return np.fromiter(found, np.int32, len(self.keys)).take(self.ids)

    def values(self) -> list[str]:
        """Return one string per token."""
        return list(map(self.keys.__getitem__, self.ids.tolist()))
