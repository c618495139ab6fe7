"""Quotes the sentence around a place in a text."""

from collections.abc import Sequence

import numpy as np

from aetagger.text.batch import Batch


def sentences_at(texts: Sequence[str], places: Sequence[int]) -> list[str]:
    """Return the sentence of each text that holds its place, on one line.

    >>> sentences_at(["No fever. Then a\\nrash came. It went."], [17])
    ['Then a rash came.']
    """
    batch = Batch(texts)
    tokens = batch.ends.searchsorted(batch.text_starts[:-1] + np.array(places), side="right")
    sentences = batch.sentence_ids[np.minimum(tokens, len(batch) - 1)]
    quotes = batch.slices(batch.sentence_bounds[sentences], batch.sentence_bounds[sentences + 1])
    return [" ".join(quote.split()) for quote in quotes]
