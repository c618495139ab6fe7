"""Negation and history on the NegEx kit, beside medspaCy's ConText with its default rules.

Run `python -m benchmarks.assertion [tuning]`; medspaCy needs the `benchmarks` extra. Odd-numbered
reports are for tuning and training. Even-numbered ones are scored, less the sentences that also
occur in odd ones.
"""

import csv
import re
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from typing import NamedTuple

from tabulate import tabulate

from aetagger.cases.assertion.step import assert_mentions
from aetagger.cases.case_batch import CaseBatch
from aetagger.document import Document, Entity
from aetagger.errors import require
from aetagger.evaluation.scores import Counts
from aetagger.formats.datasets.catalogue import data_folder

# The kit's concepts are findings of any sort, normal ones included, so their label has no meaning.
LABEL = "Finding"


class Row(NamedTuple):
    """A sentence, with its concept as the one entity if the sentence holds it."""

    document: Document
    negated: bool
    historical: bool


def read_rows(half: str) -> list[Row]:
    """Return the "tuning" or the "scoring" half."""
    rows = _table("Annotations-1-120.txt")[1:]
    odd = [row for row in rows if int(row[0]) % 2]
    seen = {_plain(row[2]) for row in odd}
    chosen = odd if half == "tuning" else [row for row in rows if _plain(row[2]) not in seen]
    past = {
        (_plain(row[2]), _plain(row[3]))
        for row in _table("rsAnnotations-1-120-random.txt")
        if row[5] == "Historical"
    }
    return [
        Row(_locate(concept, text), label == "Negated", (_plain(concept), _plain(text)) in past)
        for _, concept, text, label in chosen
    ]


def ours(documents: Sequence[Document]) -> list[str | None]:
    """Return the assertion of each document's one entity."""
    cases = CaseBatch.of_labelled(documents)
    assert_mentions(cases)
    return list(cases.assertions)


def medspacy(documents: Sequence[Document]) -> list[str | None]:
    """Return medspaCy's view, with negation before history as in ours."""
    nlp = require("medspacy", extra="benchmarks").load()
    require("loguru", extra="benchmarks").logger.disable("PyRuSH")
    found: list[str | None] = []
    for document in documents:
        parsed, entity = nlp(document.text, disable=["medspacy_context"]), document.entities[0]
        parsed.ents = [parsed.char_span(entity.start, entity.end, LABEL, alignment_mode="expand")]
        flags = nlp.get_pipe("medspacy_context")(parsed).ents[0]._
        found.append("negated" if flags.is_negated else "historical" * flags.is_historical)
    return found


def _table(name: str) -> list[list[str]]:
    with (data_folder() / "linguistic/negex" / name).open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter="\t"))


def _plain(text: str) -> str:
    return " ".join(text.lower().split())


def _locate(concept: str, text: str) -> Document:
    pattern = r"\s*".join(map(re.escape, concept.upper().split()))
    match = re.search(pattern, text) or re.search(pattern, text, re.IGNORECASE)
    return Document(text, [Entity(*match.span(), LABEL)] if match else [])


def main(half: str = "scoring") -> None:
    rows = read_rows(half)
    # A concept that is missing from its sentence counts as present for both systems.
    located = [row for row in rows if row.document.entities]
    documents = [row.document for row in located]
    answers = {"aetagger": ours(documents)}
    if find_spec("medspacy"):
        answers["medspaCy"] = medspacy(documents)
    table = []
    for assertion, is_gold in (
        ("negated", lambda row: row.negated),
        ("historical", lambda row: row.historical and not row.negated),
    ):
        for name, found in answers.items():
            picked = [row for row, said in zip(located, found, strict=True) if said == assertion]
            counts = Counts(sum(map(is_gold, picked)), sum(map(is_gold, rows)), len(picked))
            table.append([assertion, counts.gold, name, counts.precision, counts.recall, counts.f1])
    print(f"{len(rows):,} rows, of which {len(rows) - len(located)} lack their concept\n")
    headers = ["Assertion", "Gold", "System", "Precision", "Recall", "F1"]
    print(tabulate(table, headers, "github", floatfmt=".3f"))


if __name__ == "__main__":
    main(*sys.argv[1:])
