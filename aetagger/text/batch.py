"""Several texts, tokenised together into flat arrays."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, compress, count, islice
from operator import not_
from typing import Any, TypeVar, cast

import numpy as np

from aetagger.kernels import Bytes, Ints
from aetagger.text.column import Column
from aetagger.text.sentences import find_sentences, word_roles
from aetagger.text.tokens import KINDS, code_points, find_tokens, fold, intern_tokens, plain_words
from aetagger.text.words import Words

Result = TypeVar("Result")

# Opens a new paragraph, so no sentence crosses texts, and gives the kernels room to look ahead.
_SEPARATOR = "\n\n  "


class Batch:
    """The tokens and sentences of several texts.

    Parameters
    ----------
    texts : sequence of str
        The narratives.

    Attributes
    ----------
    text : str
        All the texts, joined and unaltered.
    starts, ends : array of int
        Each token's offsets into `text`.
    text_starts : array of int
        Where each text begins in `text`.
    gaps : array of int
        What precedes each token: GLUED, SPACED, NEW_LINE or NEW_PARAGRAPH. HTML tags are gaps.
    words : Column
        The tokens in their own case, spelt plainly: a broken word is whole, `&#39;` is `'`,
        `.5` and `0·5` are `0.5`, and `50 000` is `50,000`.
    lower : Column
        The same in lower case, without accents.
    sentence_bounds, document_bounds : array of int
        Token indexes. Item `i` runs from bound `i` up to bound `i + 1`.

    Examples
    --------
    >>> Batch(["No fever.Rash noted."]).words.values()
    ['No', 'fever', '.', 'Rash', 'noted', '.']
    """

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        self.text = _SEPARATOR.join([*texts, ""])
        lengths = map(len(_SEPARATOR).__add__, map(len, texts))
        self.text_starts: Ints = np.fromiter(accumulate(lengths, initial=0), np.int32)
        codes = code_points(self.text)
        self.starts: Ints
        self.ends: Ints
        self.gaps: Bytes
        self.starts, self.ends, self.gaps = find_tokens(codes)
        self.document_bounds: Ints = self.starts.searchsorted(self.text_starts).astype(np.int32)

        ids, distinct = intern_tokens(codes, self.starts, self.ends)
        joined = plain_words(distinct)
        self.words = Column(ids, Words(joined))
        lower = joined.lower()
        if not joined.isascii():
            keys = lower.split("\0")
            for index in compress(count(), map(not_, map(str.isascii, keys))):
                keys[index] = fold(keys[index])
            lower = "\0".join(keys)
        self.lower = Column(ids, Words(lower))

        roles = self.lower.lookup(word_roles())
        bounds = np.empty(len(ids) + 1, np.int32)
        sentences = find_sentences(codes, KINDS, self.starts, self.ends, self.gaps, roles, bounds)
        self.sentence_bounds: Ints = bounds[: sentences + 1].copy()
        self._results: dict[Callable[[Batch], Any], Any] = {}

    def __len__(self) -> int:
        return len(self.starts)

    def get(self, analysis: Callable[["Batch"], Result]) -> Result:
        """Return `analysis(self)`, running it only once however many steps ask."""
        if analysis not in self._results:
            self._results[analysis] = analysis(self)
        return cast(Result, self._results[analysis])

    @cached_property
    def sentence_ids(self) -> Ints:
        """Each token's sentence."""
        return _owners(self.sentence_bounds)

    @cached_property
    def document_ids(self) -> Ints:
        """Each token's text."""
        return _owners(self.document_bounds)

    def slices(self, first: Ints, stop: Ints) -> list[str]:
        """Return the text of each run of tokens, from `first` up to but not including `stop`."""
        text = self.text
        offsets = zip(self.starts[first].tolist(), self.ends[stop - 1].tolist(), strict=True)
        return [text[start:end] for start, end in offsets]

    def offsets(self, first: Ints, stop: Ints) -> tuple[Ints, Ints]:
        """Return the offsets of each run of tokens within its own text."""
        shift = self.text_starts[self.document_ids[first]]
        return self.starts[first] - shift, self.ends[stop - 1] - shift


def batches_of(texts: Iterable[str], size: int = 5_000) -> Iterator[Batch]:
    """Tokenise `size` texts at a time, which bounds the memory that a large corpus needs."""
    remaining = iter(texts)
    while part := list(islice(remaining, size)):
        yield Batch(part)


def _owners(bounds: Ints) -> Ints:
    return np.arange(len(bounds) - 1, dtype=np.int32).repeat(bounds[1:] - bounds[:-1])
