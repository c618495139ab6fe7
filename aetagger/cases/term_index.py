"""A terminology compiled for coding: keys that lead to concepts."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Any, NamedTuple

import msgspec
import numpy as np

from aetagger.analysis.variants import stem
from aetagger.cases.spelling import Lexicon
from aetagger.cases.term_keys import TermKeys, words_of
from aetagger.document import Concept
from aetagger.resources.arrays import pack_lines, read_arrays, unpack_lines, write_arrays

CODING_FILE = "coding.npz"
AMBIGUOUS = -1

_Rivals = list[tuple[float, int, str, str]]  # each term's rank, concept number, text and meaning
_ROW = msgspec.json.Decoder(list[str | None])


class Kind(StrEnum):
    """What a term may code. Terms of different kinds never compete."""

    DRUG = "drug"
    CONDITION = "condition"
    PROCEDURE = "procedure"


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


class Table(NamedTuple):
    """The terms of one kind, each with a concept's number or AMBIGUOUS.

    `literals` holds acronyms as written, and in lower case the terms that their key gets wrong.
    """

    keys: dict[int, int]
    literals: dict[str, int]


@dataclass(frozen=True)
class TermIndex:
    """Concepts stay rows of JSON until they are needed, so that loading is quick."""

    tables: dict[Kind, Table]
    rows: list[str]
    lexicon: Lexicon

    @classmethod
    def of(cls, terms: Iterable[Term]) -> "TermIndex":
        """Compile terms."""
        concepts: dict[Concept, int] = {}
        tables: dict[Kind, Table] = {}
        sharing: dict[tuple[Kind, int], _Rivals] = {}
        acronyms: dict[tuple[Kind, str], _Rivals] = {}
        keys, words = TermKeys(stem), set()
        for text, concept, kind, rank, is_acronym in terms:
            number = concepts.setdefault(concept, len(concepts))
            tables.setdefault(kind, Table({}, {}))
            # MedDRA's lowest-level terms under one preferred term do not contradict each other.
            rival = rank, number, text.lower(), concept.preferred_id or concept.id
            if is_acronym:
                acronyms.setdefault((kind, text), []).append(rival)
            elif found := keys.of(text):
                words.update(words_of(text))
                sharing.setdefault((kind, found[0]), []).append(rival)
        for (kind, key), rivals in sharing.items():
            winner = tables[kind].keys[key] = _winner(rivals)
            for text in sorted({text for _, number, text, _ in rivals if number != winner}):
                if (literal := _winner([one for one in rivals if one[2] == text])) != winner:
                    tables[kind].literals[text] = literal
        for (kind, text), rivals in acronyms.items():
            tables[kind].literals[text] = _winner(rivals)
        rows = [msgspec.json.encode(_fields(concept)).decode() for concept in concepts]
        return cls(tables, rows, Lexicon(set(map(stem, words)), sorted(filter(str.isalpha, words))))

    def concept(self, number: int) -> Concept:
        """Return the concept of a row."""
        return Concept(*_ROW.decode(self.rows[number]))  # type: ignore[arg-type]

    def embed(self) -> None:
        """Make this the index that ships with the package."""
        arrays: dict[str, Any] = {}
        for kind, (keys, literals) in self.tables.items():
            arrays[f"{kind}_keys"] = np.array(list(keys), np.int64)
            arrays[f"{kind}_literals"] = pack_lines(literals)
            # Differences between neighbours are small, and so compress well.
            numbers = np.diff([*keys.values(), *literals.values()], prepend=0)
            arrays[f"{kind}_numbers"] = numbers.astype(np.int32)
        stems, targets = pack_lines(sorted(self.lexicon.stems)), pack_lines(self.lexicon.targets)
        write_arrays(
            CODING_FILE, rows=pack_lines(self.rows), stems=stems, targets=targets, **arrays
        )


@cache
def embedded_index() -> TermIndex:
    """Load the index that `resources/coding.py` builds, once."""
    tables = {}
    for kind in Kind:
        names = (f"{kind}_{part}" for part in ("keys", "literals", "numbers"))
        keys, literals, differences = read_arrays(CODING_FILE, *names)
        numbers = differences.cumsum().tolist()
        tables[kind] = Table(
            dict(zip(keys.tolist(), numbers, strict=False)),
            dict(zip(unpack_lines(literals), numbers[len(keys) :], strict=True)),
        )
    rows, stems, targets = map(unpack_lines, read_arrays(CODING_FILE, "rows", "stems", "targets"))
    return TermIndex(tables, rows, Lexicon(set(stems), targets))


def _winner(rivals: _Rivals) -> int:
    best_rank, number, _, meaning = min(rivals)
    is_tied = any(rank == best_rank and other != meaning for rank, _, _, other in rivals)
    return AMBIGUOUS if is_tied else number


def _fields(concept: Concept) -> tuple[str | None, ...]:
    fields = msgspec.structs.astuple(concept)
    return fields if concept.preferred_id else fields[:4]
