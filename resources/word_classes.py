"""Rebuilds the word classes, word vectors and common words: `python -m resources.word_classes`."""

from collections import Counter
from collections.abc import Sequence

import click
import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from aetagger.kernels import Floats
from aetagger.resources.arrays import pack_lines
from aetagger.resources.word_classes import CLASS_COUNTS, VECTOR_SCALE, WORD_CLASSES_FILE
from aetagger.text.batch import batches_of
from resources.recipe import Build, sample_option
from resources.unlabelled import literature, narratives, text_counts

# A rarer token could be somebody's name, or a date or number that points to one report.
FEWEST_REPORTS = 3
FEWEST_REPORTS_FOR_A_NUMBER = 25
LITERATURE_WEIGHT = 2  # published text is no secret, and there is little of it
COMMON_WORDS = 50_000
CONTEXT_WORDS = 10_000
DISTANCES = (-2, -1, 1, 2)
CONTEXT_SMOOTHING = 0.75
DIMENSIONS = 100


def frequent(in_reports: Counter[str], in_literature: Counter[str]) -> list[str]:
    """Return the tokens that enough texts hold, the commonest first."""
    counts = in_reports + Counter({w: LITERATURE_WEIGHT * n for w, n in in_literature.items()})
    kept = (
        word
        for word, count in counts.items()
        if count >= (FEWEST_REPORTS_FOR_A_NUMBER if word[0].isdigit() else FEWEST_REPORTS)
    )
    return sorted(kept, key=lambda word: (-counts[word], word))


def count_neighbours(texts: Sequence[str], words: Sequence[str]) -> sparse.csr_array:
    """Count how often each word has each common word at each distance, within a text."""
    numbers = {word: number for number, word in enumerate(words)}
    shape = (len(words), len(DISTANCES) * CONTEXT_WORDS)
    counts = sparse.csr_array(shape, dtype=np.float32)
    for batch in batches_of(texts):
        tokens = batch.lower.lookup(numbers, -1)
        for side, distance in enumerate(DISTANCES):
            neighbours = np.roll(tokens, -distance)
            kept = (tokens >= 0) & (neighbours >= 0) & (neighbours < CONTEXT_WORDS)
            kept &= batch.document_ids == np.roll(batch.document_ids, -distance)
            cells = tokens[kept], neighbours[kept] + side * CONTEXT_WORDS
            counts += sparse.csr_array((np.ones(kept.sum(), np.float32), cells), shape)
    return counts


def embed(counts: sparse.csr_array) -> Floats:
    """Reduce positive pointwise mutual information to vectors of unit length."""
    contexts = counts.sum(axis=0) ** CONTEXT_SMOOTHING
    cells = counts.tocoo()
    expected = counts.sum(axis=1)[cells.row] * contexts[cells.col] / contexts.sum()
    cells.data = np.log(cells.data / expected).clip(min=0)
    cells.eliminate_zeros()
    left, strengths, _ = randomized_svd(cells.tocsr(), DIMENSIONS, random_state=0)
    return np.asarray(normalize(left * np.sqrt(strengths)), np.float32)


@click.command(help=__doc__)
@sample_option
def main(build: Build) -> None:
    reports, published = build.take(narratives(), 1000), build.take(literature(), 300)
    written, words = map(frequent, text_counts(reports), text_counts(published))
    vectors = embed(count_neighbours(reports + published, words))
    classes = [KMeans(count, random_state=0).fit_predict(vectors) for count in CLASS_COUNTS]
    build.write_arrays(
        WORD_CLASSES_FILE,
        words=pack_lines(words),
        classes=np.array(classes, np.int16),
        vectors=(vectors * VECTOR_SCALE).round().astype(np.int8),
        common_words=pack_lines(written[:COMMON_WORDS]),
    )
    print(f"{len(words):,} words from {len(reports):,} reports and {len(published):,} other texts")


if __name__ == "__main__":
    main()
