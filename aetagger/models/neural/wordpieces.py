"""From our tokens to an encoder's word pieces."""

from itertools import chain
from typing import Any

import numpy as np

from aetagger.kernels import Ints, Longs
from aetagger.text.column import Column

# Only a token's first piece is tagged, so the tail of a very long one may go.
MAX_PIECES_PER_TOKEN = 12
_MAX_CHARACTERS = 100


class PieceSplitter:
    """Splits each token as if a space came before it, so a corpus's spacing makes no difference.

    Args:
        tokenizer: a `tokenizers.Tokenizer`.

    Attributes:
        opening, closing: the special pieces that the encoder expects around an input.
    """

    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer
        tokenizer.no_padding()
        tokenizer.no_truncation()
        sample = tokenizer.encode("a")
        own = [place for place, special in enumerate(sample.special_tokens_mask) if not special]
        self.opening: list[int] = sample.ids[: own[0]]
        self.closing: list[int] = sample.ids[own[-1] + 1 :]
        self._stand_in: list[int] = tokenizer.encode(" ?", add_special_tokens=False).ids[:1]

    @property
    def special_count(self) -> int:
        return len(self.opening) + len(self.closing)

    def split(self, words: Column) -> tuple[Ints, Longs]:
        """Return all pieces, and their bounds: token i has those from bound i to bound i + 1."""
        # The round trip replaces lone surrogates, which the tokenizer refuses.
        texts = [
            f" {key[:_MAX_CHARACTERS]}".encode(errors="replace").decode() for key in words.keys
        ]
        encodings = self.tokenizer.encode_batch(texts, add_special_tokens=False)
        rows = [one.ids[:MAX_PIECES_PER_TOKEN] or self._stand_in for one in encodings]
        sizes = np.fromiter(map(len, rows), np.int64, len(rows))
        distinct = np.fromiter(chain.from_iterable(rows), np.int32)
        counts = sizes[words.ids]
        pieces = distinct[joined_ranges((sizes.cumsum() - sizes)[words.ids], counts)]
        return pieces, np.append(0, counts.cumsum())


def joined_ranges(starts: Ints | Longs, lengths: Ints | Longs) -> Longs:
    """Return several ranges, joined.

    >>> joined_ranges(np.array([5, 0]), np.array([3, 2])).tolist()
    [5, 6, 7, 0, 1]
    """
    shifts = np.repeat(starts - (lengths.cumsum() - lengths), lengths)
    return np.asarray(np.arange(len(shifts)) + shifts, np.int64)
