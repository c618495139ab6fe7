"""What a corpus holds, split by split: the VAERS paper's Table 2."""

from collections import Counter
from collections.abc import Mapping, Sequence

from aetagger.document import Document
from aetagger.formats.views.result_tables import Cell, Table
from aetagger.text.batch import Batch


def corpus_statistics(
    splits: Mapping[str, Sequence[Document]], *, whole_reports: bool = True
) -> Table:
    """Count the entities of each label, and the reports, sentences and tokens.

    Pass `whole_reports=False` for a corpus whose documents are single sentences. The rows that
    need report boundaries are then marked, not filled.
    """
    everything = [document for split in splits.values() for document in split]
    parts = [*splits.values(), everything] if len(splits) > 1 else [everything]
    names = [*splits, "total"][: len(parts)]
    counts = [label_counts(part) for part in parts]
    mentions = {(one.label, one.text) for document in everything for one in document.entities}
    distinct = Counter(label for label, _ in mentions)
    rows: list[list[Cell]] = [
        [label, *(count[label] for count in counts), distinct[label]] for label in sorted(distinct)
    ]
    rows.append(["All entities", *(count.total() for count in counts), distinct.total()])
    sizes = [_sizes(part, whole_reports) for part in parts]
    rows += [[name, *(size[name] for size in sizes), None] for name in sizes[0]]
    return Table(
        "Corpus statistics",
        ["", *(name.capitalize() for name in names), "Distinct"],
        rows,
        "" if whole_reports else "† Needs report boundaries, which this corpus does not mark.",
    )


def label_counts(documents: Sequence[Document]) -> Counter[str]:
    """Count the distinct spans of each label."""
    return Counter(
        label
        for document in documents
        for _, _, label in {(one.start, one.end, one.label) for one in document.entities}
    )


def _sizes(documents: Sequence[Document], whole_reports: bool) -> dict[str, Cell]:
    batch = Batch([document.text for document in documents])
    mark = "" if whole_reports else " †"
    characters = round(sum(map(len, batch.texts)) / max(len(documents), 1))
    return {
        f"Reports{mark}": len(documents) if whole_reports else None,
        "Sentences": len(batch.sentence_bounds) - 1 if whole_reports else len(documents),
        "Tokens": len(batch),
        f"Characters per report{mark}": characters if whole_reports else None,
    }
