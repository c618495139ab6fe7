"""A terminology compiled for coding: keys that lead to concepts."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import msgspec
import numpy as np

from aetagger.cases.coding.phrases import HASH_BITS, HASH_SHIFT
from aetagger.cases.coding.word_codes import Lexicon, WordCodes, word_hash, words_of
from aetagger.cases.coding.word_rules import DRUG, FINDING, TECHNICAL, word_rules
from aetagger.document import Concept
from aetagger.kernels import Bytes, Ints, Longs
from aetagger.resources.arrays import pack_lines, read_arrays, unpack_lines
from aetagger.text.words import PackedWords

CODING_FILE = "coding.npz"
# In place of a concept's number: a wording of several concepts, and an embedded wording whose
# concept the user's terminology lacks.
AMBIGUOUS, UNLISTED = -1, -2
NARROWER = 255  # the `distance` of a wording that says more than its concept
KIND_BITS = 2
FILTER_BITS = 22
KEY_BITS = HASH_BITS + KIND_BITS

_Rivals = list[tuple[float, int, int, str, str]]  # rank, distance, concept number, text, meaning
_ROW = msgspec.json.Decoder(tuple[str, str, str, str] | Concept)


class Kind(StrEnum):
    """What a term may code. Terms of different kinds never compete."""

    DRUG = "drug"
    CONDITION = "condition"
    PROCEDURE = "procedure"


KIND_NUMBERS = {kind: number for number, kind in enumerate(Kind)}
KINDS_OF_TYPES = {
    f"T{number:03}": kind
    for kind, numbers in {
        Kind.DRUG: (109, 114, 116, 120, 121, 122, 123, 125, 126, 127, 129, 131, 195, 196, 197, 200),
        Kind.CONDITION: (19, 20, 33, 34, 37, 46, 47, 48, 49, 184, 190, 191),
        Kind.PROCEDURE: (58, 59, 60, 61),
    }.items()
    for number in numbers
}
_WORD_CLASSES = {Kind.CONDITION: FINDING, Kind.DRUG: DRUG, Kind.PROCEDURE: TECHNICAL}


class Wording(NamedTuple):
    """One way to write a concept. Where concepts share a wording, the lowest rank wins.

    `distance` orders a concept's own wordings, from 0 for its name. A literal, such as an
    acronym, must be the whole mention, and if it is in capitals so must the mention be.
    """

    text: str
    concept: Concept
    kind: Kind
    rank: float = 0
    distance: int = 0
    is_literal: bool = False


@dataclass(frozen=True)
class TermIndex:
    """Each key and literal leads to a concept's number.

    Attributes:
        keys: each wording's key, with its kind's number as two more bits, in ascending order.
        numbers, distances: each key's concept, and its wording's distance.
        literals: for each kind that has terms, the acronyms as written, and in lower case the
            wordings that their key gets wrong.
        rows: a line of JSON for each concept. Decoding only those needed keeps loading quick.
    """

    keys: Longs
    numbers: Ints
    distances: Bytes
    literals: dict[Kind, dict[str, int]]
    rows: Bytes
    lexicon: Lexicon

    @classmethod
    def of(cls, wordings: Iterable[Wording]) -> "TermIndex":
        """Compile wordings."""
        concepts: dict[Concept, int] = {}
        literals: dict[Kind, dict[str, int]] = {}
        sharing: dict[int, _Rivals] = {}
        as_written: dict[tuple[Kind, str], _Rivals] = {}
        wordings = list(wordings)
        keys = WordCodes().phrases([wording.text for wording in wordings]).keys.tolist()
        for (text, concept, kind, rank, distance, is_literal), key in zip(
            wordings, keys, strict=True
        ):
            number = concepts.setdefault(concept, len(concepts))
            literals.setdefault(kind, {})
            # MedDRA's lowest-level terms under one preferred term do not contradict each other.
            rival = rank, distance, number, text.lower(), concept.preferred_id or concept.id
            if is_literal:
                as_written.setdefault((kind, text), []).append(rival)
            elif key:
                sharing.setdefault(key << KIND_BITS | KIND_NUMBERS[kind], []).append(rival)
        sharing = dict(sorted(sharing.items()))
        winners, kinds = list(map(_winner, sharing.values())), list(Kind)
        for (key, rivals), winner in zip(sharing.items(), winners, strict=True):
            for text in sorted({text for _, _, number, text, _ in rivals if number != winner}):
                if (literal := _winner([one for one in rivals if one[3] == text])) != winner:
                    literals[kinds[key % (1 << KIND_BITS)]][text] = literal
        for (kind, text), rivals in as_written.items():
            literals[kind][text] = _winner(rivals)
        return cls(
            np.array(list(sharing), np.int64),
            np.array(winners, np.int32),
            np.array([min(rivals)[1] for rivals in sharing.values()], np.uint8),
            literals,
            pack_lines(map(_row, concepts)),
            _lexicon(wordings, sharing),
        )

    @cached_property
    def key_filter(self) -> Bytes:
        """A bit for the ending of each key. It spares most searches for a key that is absent."""
        flags = np.zeros(1 << FILTER_BITS, np.bool_)
        flags[(self.keys >> KIND_BITS) % len(flags)] = True
        return np.packbits(flags, bitorder="little")

    @cached_property
    def key_starts(self) -> Ints:
        """Where the keys with each value of the leading bits begin. A few keys share each value."""
        bits = max(len(self.keys).bit_length() - 2, 0)
        edges = np.arange((1 << bits) + 1) << (KEY_BITS - bits)
        return self.keys.searchsorted(edges).astype(np.int32)

    @cached_property
    def row_starts(self) -> Longs:
        """Where each concept's line begins in `rows`, and where the last one ends."""
        return np.append(0, np.flatnonzero(self.rows == ord("\n")) + 1)

    def concept(self, number: int) -> Concept:
        """Decode a concept."""
        row = _ROW.decode(self.rows[self.row_starts[number] : self.row_starts[number + 1]].data)
        return row if isinstance(row, Concept) else Concept(*row)


def embedded_index() -> TermIndex:
    """Load the index that `resources/coding.py` builds."""
    literals = {}
    for kind in Kind:
        texts, numbers = read_arrays(CODING_FILE, f"{kind}_literals", f"{kind}_numbers")
        literals[kind] = dict(zip(unpack_lines(texts), numbers.tolist(), strict=True))
    keys, numbers, distances, rows, known, targets = read_arrays(
        CODING_FILE, "keys", "numbers", "distances", "rows", "known", "targets"
    )
    lexicon = Lexicon(known, PackedWords(unpack_lines(targets)))
    return TermIndex(keys, numbers, distances, literals, rows, lexicon)


def _winner(rivals: _Rivals) -> int:
    best_rank, _, number, _, meaning = min(rivals)
    is_tied = any(rival[0] == best_rank and rival[4] != meaning for rival in rivals)
    return AMBIGUOUS if is_tied else number


def _row(concept: Concept) -> str:
    brief = concept.id, concept.name, concept.vocabulary, concept.version
    return msgspec.json.encode(brief if concept == Concept(*brief) else concept).decode()


def _lexicon(wordings: list[Wording], keys: dict[int, _Rivals]) -> Lexicon:
    """A word that is a term by itself is a finding or a drug; any other is technical."""
    words = set(words_of(" ".join(wording.text for wording in wordings)))
    codes = []
    for hashed in sorted(set(map(word_hash, map(word_rules().root, words)))):
        kinds = (one for one in _WORD_CLASSES if hashed << KIND_BITS | KIND_NUMBERS[one] in keys)
        codes.append(hashed << HASH_SHIFT | _WORD_CLASSES[next(kinds, Kind.PROCEDURE)])
    return Lexicon(np.array(codes, np.int64), sorted(filter(str.isalpha, words)))
