"""The texts that word lists may be learned from: none of them is validation or test data."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from aetagger.formats.datasets.catalogue import load_dataset, raw_reports
from aetagger.text.batch import Batch

BATCH_SIZE = 5000


def narratives() -> list[str]:
    """Return each distinct narrative of the raw reports."""
    return list(dict.fromkeys(report.text for report in raw_reports()))


def literature() -> list[str]:
    """Return the training texts of PHEE, MACCROBAT and BC5CDR."""
    held_out = {d.group for split in ("validation", "test") for d in load_dataset("phee", split)}
    others = [*load_dataset("maccrobat", "train"), *load_dataset("bc5cdr", "train")]
    documents = [*load_dataset("phee", "train"), *(d for d in others if d.id not in held_out)]
    return [document.text for document in documents]


def batches(texts: Sequence[str]) -> Iterator[Batch]:
    """Tokenise a part at a time."""
    for start in range(0, len(texts), BATCH_SIZE):
        yield Batch(texts[start : start + BATCH_SIZE])


def text_counts(texts: Sequence[str]) -> tuple[Counter[str], Counter[str]]:
    """Count the texts that hold each token: as written, and in lower case."""
    written: Counter[str] = Counter()
    lower: Counter[str] = Counter()
    for batch in batches(texts):
        for counts, column in ((written, batch.words), (lower, batch.lower)):
            tokens = column.values()
            for first, stop in pairwise(batch.document_bounds.tolist()):
                counts.update(set(tokens[first:stop]))
    return written, lower
