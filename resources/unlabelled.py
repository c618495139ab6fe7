"""The texts that word lists may be learned from: none of them is validation or test data."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from aetagger.document import Document
from aetagger.formats.datasets.catalogue import data_folder, load_dataset
from aetagger.formats.reading import read_reports
from aetagger.text.batch import batches_of


def excluded_ids() -> set[str]:
    """Return the IDs of the VAERS reports that overlap a corpus's validation or test split."""
    rows = (Path(__file__).parent / "exclude.tsv").read_text(encoding="utf-8").splitlines()
    return {row.partition("\t")[0] for row in rows[1:]}


def is_test_report(vaers_id: str) -> bool:
    """Say whether a VAERS report is kept for scoring against its own fields."""
    return int(vaers_id.partition("-")[0]) % 5 == 1


def raw_reports() -> Iterator[Document]:
    """Yield the VAERS reports under `reports/` that training may use, each once."""
    folder, seen = data_folder() / "reports", excluded_ids()
    paths = [*sorted(folder.glob("vaers/*.zip")), *sorted(folder.glob("covid/*.csv"))]
    for report in read_reports(paths):
        if report.id not in seen and not is_test_report(report.id):
            seen.add(report.id)
            yield report


def narratives() -> Iterator[str]:
    """Yield each distinct narrative of the raw reports."""
    seen = set()
    for report in raw_reports():
        if report.text not in seen:
            seen.add(report.text)
            yield report.text


def literature() -> list[str]:
    """Return the training texts of PHEE, MACCROBAT and BC5CDR."""
    held_out = {d.group for split in ("validation", "test") for d in load_dataset("phee", split)}
    others = [*load_dataset("maccrobat", "train"), *load_dataset("bc5cdr", "train")]
    documents = [*load_dataset("phee", "train"), *(d for d in others if d.id not in held_out)]
    return [document.text for document in documents]


def text_counts(texts: Sequence[str]) -> tuple[Counter[str], Counter[str]]:
    """Count the texts that hold each token: as written, and in lower case."""
    written: Counter[str] = Counter()
    lower: Counter[str] = Counter()
    for batch in batches_of(texts):
        for counts, column in ((written, batch.words), (lower, batch.lower)):
            tokens = column.values()
            for first, stop in pairwise(batch.document_bounds.tolist()):
                counts.update(set(tokens[first:stop]))
    return written, lower
