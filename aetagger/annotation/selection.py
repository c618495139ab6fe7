"""Chooses the reports to label next, by a model's uncertainty and their variety."""

from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Protocol

import numpy as np
from scipy import sparse

from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.models.base import Model
from aetagger.pipeline import Report, in_batches, several
from aetagger.text.batch import Batch
from aetagger.text.partial import definite_labels

# The work of labelling a report: its tokens, plus this many for opening it, to this power.
_OVERHEAD_TOKENS, _COST_POWER = 10, 0.8
# A chosen report leaves a word (1 - its uncertainty there) to this power of its worth.
_DISCOUNT_POWER = 4
_LEAST_UNCERTAINTY = 0.005


class FittedTagger(Protocol):
    @property
    def model_(self) -> Model: ...


def choose_reports(
    reports: Iterable[Report],
    tagger: FittedTagger,
    *,
    size: int = 30,
    labelled: Iterable[Document] = (),
) -> list[Document]:
    """Return the reports whose labels would teach a model most, for the work that they take.

    A report is worth much if the model is unsure of its words, those words are uncertain in many
    other reports, and no report chosen so far has them.

    Parameters
    ----------
    reports : iterable of str or Document
        The unlabelled reports. Empty ones and repeats are passed over.
    tagger : Tagger
        A fitted tagger that gives probabilities, best one adapted to the labels so far.
    size : int, default 30
        How many to choose, at most.
    labelled : iterable of Document, optional
        The reports labelled so far. They are not chosen again, and only their labels count.

    Returns
    -------
    list of Document
        The chosen reports, unchanged, the most useful first.

    Raises
    ------
    InputError
        If no report is left to choose, or the tagger lacks a label or gives no probabilities.

    Examples
    --------
    >>> from aetagger import CRFTagger
    >>> reports = ["She was seen.", "Felt zappy and wobbly on Zorva."]
    >>> choose_reports(reports, CRFTagger.load("faers"), size=1)[0].text
    'Felt zappy and wobbly on Zorva.'
    """
    if not isinstance(size, Integral) or size < 1:
        raise InputError(f"size must be a whole number, 1 or more, not {size!r}")
    model, labelled = tagger.model_, list(labelled)
    labels = definite_labels(labelled) or model.labels
    if missing := [label for label in labels if label not in model.labels]:
        raise InputError(
            f"the model lacks the label {missing[0]!r}: first adapt it to the labelled reports"
        )
    seen = {document.text for document in labelled}
    pool: list[Document] = []
    for batch in in_batches(several(reports)):
        for one in batch:
            if one.text.strip() and one.text not in seen and not one.meta.get("no_narrative"):
                seen.add(one.text)
                pool.append(one)
    if not pool:
        raise InputError("there is no report to choose: all are empty or already labelled")

    uncertainty, lengths = _uncertainty_by_word(pool, model, labels)
    worth = np.sqrt(np.asarray(uncertainty.sum(axis=0)).ravel())
    uncertainty.data = np.minimum(uncertainty.data, 1)
    costs = (np.array(lengths) + _OVERHEAD_TOKENS) ** _COST_POWER
    chosen: list[int] = []
    for _ in range(min(size, len(pool))):
        gains = uncertainty @ worth / costs
        gains[chosen] = -1
        chosen.append(int(gains.argmax()))
        words = uncertainty[chosen[-1]]
        worth[words.indices] *= (1 - words.data) ** _DISCOUNT_POWER
    return [pool[index] for index in chosen]


def _uncertainty_by_word(
    pool: Sequence[Document], model: Model, labels: Sequence[str]
) -> tuple[sparse.csr_matrix, list[int]]:
    """Return the expected wrong tags of each word in each report, and the reports' lengths."""
    tags = [2 * model.labels.index(label) + place for label in labels for place in (1, 2)]
    numbers: dict[str, int] = {}
    values, rows, columns = [], [], []
    lengths: list[int] = []
    for documents in in_batches(pool):
        batch = Batch([document.text for document in documents])
        probabilities = model.tag_probabilities(batch)[:, tags]
        wrong = 1 - np.maximum(probabilities.max(axis=1), 1 - probabilities.sum(axis=1))
        tokens = np.flatnonzero(wrong > _LEAST_UNCERTAINTY)
        word_ids = np.array(
            [numbers.setdefault(word, len(numbers)) for word in batch.lower.keys], int
        )
        values.append(wrong[tokens])
        rows.append(batch.document_ids[tokens] + len(lengths))
        columns.append(word_ids[batch.lower.ids[tokens]])
        lengths += np.diff(batch.document_bounds).tolist()
    entries = np.concatenate(values), (np.concatenate(rows), np.concatenate(columns))
    return sparse.csr_matrix(entries, (len(pool), len(numbers))), lengths
