"""A terminology compiled for coding: keys that lead to concepts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property
from typing import Any, NamedTuple

import msgspec
import numpy as np

from aetagger.analysis.variants import stem
from aetagger.cases.coding.spelling import Lexicon, Speller
from aetagger.cases.coding.term_keys import KEY_COUNT, TermKeys, words_of
from aetagger.document import Concept
from aetagger.kernels import Bytes, Ints, Longs, kernel
from aetagger.resources.arrays import pack_lines, read_arrays, unpack_lines, write_arrays
from aetagger.text.pairs import MISSING, pair_slot, pair_table

CODING_FILE = "coding.npz"
AMBIGUOUS = -1

_HALF = 30
_HALF_MASK = (1 << _HALF) - 1
_Rivals = list[tuple[float, int, str, str]]  # each term's rank, concept number, text and meaning
_ROW = msgspec.json.Decoder(list[str | None])


class Kind(StrEnum):
    """What a term may code. Terms of different kinds never compete."""

    DRUG = "drug"
    CONDITION = "condition"
    PROCEDURE = "procedure"


_PLACES = {kind: place for place, kind in enumerate(Kind)}
KINDS_OF_TYPES = {
    f"T{number:03}": kind
    for kind, numbers in {
        Kind.DRUG: (109, 114, 116, 120, 121, 122, 123, 125, 126, 127, 129, 131, 195, 196, 197, 200),
        Kind.CONDITION: (19, 20, 33, 34, 37, 46, 47, 48, 49, 184, 190, 191),
        Kind.PROCEDURE: (58, 59, 60, 61),
    }.items()
    for number in numbers
}


class Term(NamedTuple):
    """One wording of a concept. Where concepts share a wording, the lowest rank wins."""

    text: str
    concept: Concept
    kind: Kind
    rank: float = 0
    is_acronym: bool = False


@dataclass(frozen=True)
class TermIndex:
    """Each key and literal leads to a concept's number, or to AMBIGUOUS.

    Attributes:
        keys, numbers: each term's key, with its kind's place in Kind as two more bits.
        literals: for each kind that has terms, the acronyms as written, and in lower case the
            terms that their key gets wrong.
        rows: a line of JSON for each concept. Decoding only those needed keeps loading quick.
    """

    keys: Longs
    numbers: Ints
    literals: dict[Kind, dict[str, int]]
    rows: Bytes
    lexicon: Lexicon

    @classmethod
    def of(cls, terms: Iterable[Term]) -> "TermIndex":
        """Compile terms."""
        concepts: dict[Concept, int] = {}
        literals: dict[Kind, dict[str, int]] = {}
        sharing: dict[tuple[Kind, int], _Rivals] = {}
        acronyms: dict[tuple[Kind, str], _Rivals] = {}
        terms, words = list(terms), set()
        found = TermKeys(stem).of([term.text for term in terms])[:, 0].tolist()
        for (text, concept, kind, rank, is_acronym), key in zip(terms, found, strict=True):
            number = concepts.setdefault(concept, len(concepts))
            literals.setdefault(kind, {})
            # MedDRA's lowest-level terms under one preferred term do not contradict each other.
            rival = rank, number, text.lower(), concept.preferred_id or concept.id
            if key and is_acronym:
                acronyms.setdefault((kind, text), []).append(rival)
            elif key:
                words.update(words_of(text))
                sharing.setdefault((kind, key), []).append(rival)
        winners = list(map(_winner, sharing.values()))
        for ((kind, _), rivals), winner in zip(sharing.items(), winners, strict=True):
            for text in sorted({text for _, number, text, _ in rivals if number != winner}):
                if (literal := _winner([one for one in rivals if one[2] == text])) != winner:
                    literals[kind][text] = literal
        for (kind, text), rivals in acronyms.items():
            literals[kind][text] = _winner(rivals)
        return cls(
            np.array([key << 2 | _PLACES[kind] for kind, key in sharing], np.int64),
            np.array(winners, np.int32),
            literals,
            pack_lines(msgspec.json.encode(_fields(concept)).decode() for concept in concepts),
            Lexicon(set(map(stem, words)), sorted(filter(str.isalpha, words))),
        )

    @cached_property
    def table(self) -> Ints:
        """A pair table from the two halves of a key to its place in `keys`."""
        return pair_table(np.stack([self.keys >> _HALF, self.keys & _HALF_MASK], axis=1))

    @cached_property
    def row_starts(self) -> Longs:
        """Where each concept's line begins in `rows`, and where the last one ends."""
        return np.append(0, np.flatnonzero(self.rows == ord("\n")) + 1)

    def embed(self, common_words: Sequence[str]) -> None:
        """Make this the index that ships with the package, with the codes of some single words."""
        arrays: dict[str, Any] = {}
        for kind, literals in self.literals.items():
            arrays[f"{kind}_literals"] = pack_lines(literals)
            arrays[f"{kind}_numbers"] = np.array(list(literals.values()), np.int32)
        write_arrays(
            CODING_FILE,
            keys=self.keys,
            # Differences between neighbours are small, and so compress well.
            differences=np.diff(self.numbers, prepend=np.int32(0)),
            rows=self.rows,
            stems=pack_lines(sorted(self.lexicon.stems)),
            targets=pack_lines(self.lexicon.targets),
            words=pack_lines(common_words),
            codes=TermKeys(Speller(self.lexicon).stem).codes(common_words),
            **arrays,
        )


class Search(dict[int, Concept | None]):
    """Looks among an index's terms of the wanted kinds. It keeps the concepts that it decodes."""

    def __init__(self, index: TermIndex, kinds: Sequence[Kind]) -> None:
        self._index = index
        self._literals = [index.literals[kind] for kind in kinds]
        self._places = np.array([_PLACES[kind] for kind in kinds], np.int64)
        self[AMBIGUOUS] = None

    def __missing__(self, number: int) -> Concept:
        starts = self._index.row_starts
        row = _ROW.decode(self._index.rows[starts[number] : starts[number + 1]].data)
        concept = self[number] = Concept(*row)  # type: ignore[arg-type]
        return concept

    def find(
        self, texts: Sequence[str], keys: Longs, tries: int = KEY_COUNT
    ) -> list[Concept | None]:
        """Return the concept of each literal text, or else of its first key that is known."""
        index = self._index
        found = np.empty(len(texts), np.int32)
        _look_up(index.table, index.numbers, self._places, keys, tries, found)
        numbers: Iterable[int] = found.tolist()
        for literals in reversed(self._literals):
            in_lower_case = map(literals.get, map(str.lower, texts), numbers)
            numbers = map(literals.get, texts, in_lower_case)
        return list(map(self.__getitem__, numbers))


@kernel
def _look_up(
    table: Ints, numbers: Ints, places: Longs, keys: Longs, tries: int, found: Ints
) -> None:
    for row in range(len(keys)):
        found[row] = AMBIGUOUS  # which is left uncoded too
        for attempt in range(tries * len(places)):
            key = keys[row, attempt // len(places)]
            if key:
                key = key << 2 | places[attempt % len(places)]
                term = table[pair_slot(table, key >> _HALF, key & _HALF_MASK), 2]
                if term != MISSING:
                    found[row] = numbers[term]
                    break


@cache
def embedded_index() -> TermIndex:
    """Load the index that `resources/coding.py` builds, once."""
    literals = {}
    for kind in Kind:
        texts, numbers = read_arrays(CODING_FILE, f"{kind}_literals", f"{kind}_numbers")
        literals[kind] = dict(zip(unpack_lines(texts), numbers.tolist(), strict=True))
    keys, differences, rows, stems, targets = read_arrays(
        CODING_FILE, "keys", "differences", "rows", "stems", "targets"
    )
    # Unlike a set, a dict of strings is not searched by each garbage collection.
    lexicon = Lexicon(dict.fromkeys(unpack_lines(stems)), unpack_lines(targets))
    return TermIndex(keys, differences.cumsum(dtype=np.int32), literals, rows, lexicon)


def mention_keys(own: TermIndex | None) -> TermKeys:
    """Return keys that mend spelling, towards the user's own terms as well as the embedded ones."""
    keys = TermKeys(Speller(*(index.lexicon for index in (own, embedded_index()) if index)).stem)
    if own is None:  # other terms would change how the common words are mended
        words, codes = read_arrays(CODING_FILE, "words", "codes")
        keys.remember(unpack_lines(words), codes)
    return keys


def _winner(rivals: _Rivals) -> int:
    best_rank, number, _, meaning = min(rivals)
    is_tied = any(rank == best_rank and other != meaning for rank, _, _, other in rivals)
    return AMBIGUOUS if is_tied else number


def _fields(concept: Concept) -> tuple[str | None, ...]:
    fields = msgspec.structs.astuple(concept)
    return fields if concept.preferred_id else fields[:4]
