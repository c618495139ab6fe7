"""Finds the dates, relative times, clock times and durations in a batch."""

from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from aetagger.cases.times.automaton import Automaton, find_longest
from aetagger.cases.times.expressions import RECORD, Records
from aetagger.cases.times.grammar import LONG_NUMBER, OTHER_NUMBER, senses, word_sets
from aetagger.cases.times.patterns import LOOKALIKES, PATTERNS
from aetagger.cases.times.values import READERS, UNSPACED_FORMS
from aetagger.kernels import Bytes, Ints, Longs, gather, kernel, wide
from aetagger.prepared import prepared
from aetagger.text.batch import Batch
from aetagger.text.tokens import GLUED
from aetagger.text.words import WordIndex

_Reading = tuple[bytes, str | None]  # an Expression's record, or none, and its value

_READERS = list(READERS.values())
_MOST_READINGS = 12_000
_HIDDEN, _UNLISTED = 0, -1  # in place of a sense's number
_NO_KEY = 0


class FoundTimes(NamedTuple):
    """Runs of tokens, in order, each with the record and the value of its Expression."""

    first: Ints
    stop: Ints
    expressions: Records
    values: list[str | None]


def find_times(batch: Batch) -> FoundTimes:
    """Return the time expressions. None crosses a sentence boundary.

    >>> batch = Batch(["BP 120/80 on 12MAR99; 2/10 pain 10 min p/vax"])
    >>> batch.slices(*find_times(batch)[:2])
    ['12MAR99', '10 min p/vax']
    """
    return _finder().find(batch)


class _Finder:
    """Reads a wording once for all its spellings: "2 hrs post vax", "two hours after the shot"."""

    def __init__(self) -> None:
        patterns = [pattern for form in PATTERNS.values() for pattern in form]
        self._automaton = Automaton.of([*patterns, *LOOKALIKES], word_sets())
        self._words = WordIndex(self._automaton.words)
        forms = list(READERS)
        # Each pattern's form if its first two tokens are spaced, and if they are not.
        self._forms = np.array(
            [
                (forms.index(form), forms.index(UNSPACED_FORMS.get(form, form)))
                for form, own in PATTERNS.items()
                for _ in own
            ],
            np.int32,
        )
        self._senses = senses()
        numbers = {"": _HIDDEN, OTHER_NUMBER: _UNLISTED, LONG_NUMBER: _UNLISTED}
        listed = (self._senses.get(word, word) for word in ["", *self._automaton.words])
        self._sense_numbers = np.array(
            [numbers.setdefault(sense, len(numbers)) for sense in listed], np.int32
        )
        self._readings: dict[int, _Reading] = {}

    def find(self, batch: Batch) -> FoundTimes:
        words = self._number_words(batch)
        found = np.empty((3, len(words)), np.int32)
        tables = self._automaton[1:]
        count = find_longest(*tables, words, batch.sentence_bounds, len(self._forms), found)
        first, stop, _ = found = found[:, :count].copy()
        hashes = np.empty(count, np.int64)
        _hash_matches(found, words, batch.gaps, self._forms, self._sense_numbers, hashes)
        readings = self._read(batch, found, hashes.tolist())
        records, values = [one[0] for one in readings], [one[1] for one in readings]
        expressions = np.frombuffer(bytearray().join(records), RECORD)
        if len(expressions) < count:
            kept = np.fromiter(map(bool, records), np.bool_)
            first, stop, values = first[kept], stop[kept], list(compress(values, records))
        return FoundTimes(first, stop, expressions, values)

    def _number_words(self, batch: Batch) -> Ints:
        """Return each token's number in the automaton. An unlisted numeral has a stand-in."""
        ids, keys = batch.lower
        numbers, initials = self._words.find(keys), np.array(keys, "U1").view(np.uint32)
        for at in ((initials - ord("0") < 10) & (numbers == 0)).nonzero()[0].tolist():
            if (length := len(keys[at])) <= 10:
                numbers[at] = self._automaton.words[OTHER_NUMBER if length < 8 else LONG_NUMBER]
        words = np.empty_like(ids)
        gather(numbers, ids, words)
        return words

    def _read(self, batch: Batch, found: Ints, keys: list[int]) -> list[_Reading]:
        known, sense_of = self._readings, self._senses.get
        readings: list[Any] = list(map(known.get, keys))
        if all(readings):
            return readings
        if len(known) >= _MOST_READINGS:
            known.clear()
        ids, word_of = batch.lower.ids.data, batch.lower.keys.__getitem__
        new = [index for index, reading in enumerate(readings) if not reading]
        for index, first, stop, form in zip(new, *found[:, new].tolist(), strict=True):
            key = keys[index]
            if not (reading := known.get(key)):
                words = list(map(word_of, ids[first:stop]))
                expression = _READERS[form](list(filter(None, map(sense_of, words, words))))
                reading = (expression.packed(), expression.value) if expression else (b"", None)
                if key != _NO_KEY:
                    known[key] = reading
            readings[index] = reading
        return readings


@prepared
def _finder() -> _Finder:
    return _Finder()


@kernel
def _hash_matches(
    found: Ints, words: Ints, gaps: Bytes, forms: Ints, senses: Ints, keys: Longs
) -> None:
    """Turn each match's pattern into its form, and hash all that its reader sees.

    A match with an unlisted number gets no key.
    """
    for index in range(len(keys)):
        first, stop = found[0, index], found[1, index]
        is_glued = stop > first + 1 and gaps[first + 1] == GLUED
        found[2, index] = forms[found[2, index], wide(is_glued)]
        key = found[2, index] + 1
        for token in range(first, stop):
            sense = senses[words[token]]
            if sense == _UNLISTED:
                key = _NO_KEY
                break
            if sense != _HIDDEN:
                key = (key * 0x2545F4914F6CDD1D) ^ sense
        keys[index] = key
