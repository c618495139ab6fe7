"""Labels that are only partly known, as when corpora with different label sets are combined.

A document's `annotated_labels` leave the other labels open wherever it has no entity. An entity
labelled `AE|OSSD` has one of those labels. With `O` among them, as in `AE|O`, even its edges are
open: it holds any number of such entities.
"""

from collections.abc import Sequence

import numpy as np

from aetagger.document import Document
from aetagger.kernels import Flags
from aetagger.text.batch import Batch
from aetagger.text.spans import labels_of, to_spans, to_tags


def definite_labels(documents: Sequence[Document]) -> tuple[str, ...]:
    """Return the labels in use, sorted, with choices taken apart."""
    return tuple(
        sorted({one for label in labels_of(documents) for one in label.split("|")} - {"O"})
    )


def is_partial(documents: Sequence[Document], others: Sequence[str] = ()) -> bool:
    """Say whether any token's tag is left open, for a model that also has the `others` labels."""
    labels = {*labels_of(documents), *others}
    return any("|" in label or label == "O" for label in labels) or any(
        document.annotated_labels is not None and not labels <= set(document.annotated_labels)
        for document in documents
    )


def allowed_tags(batch: Batch, documents: Sequence[Document], labels: tuple[str, ...]) -> Flags:
    """Mark the tags that each token may have, in an array of shape (tokens, tags)."""
    written = labels_of(documents)
    tags = to_tags(batch, to_spans(batch, documents, written).flattened())
    choices = np.zeros((2 * len(written) + 1, 2 * len(labels) + 1), np.bool_)
    for index, label in enumerate(written):
        first, later = choices[2 * index + 1 : 2 * index + 3]
        options = label.split("|")
        openers = np.array([2 * labels.index(one) + 1 for one in options if one != "O"], np.int32)
        first[openers] = later[openers + 1] = True
        if "O" in options:
            first[0] = later[0] = later[openers] = True

    open_tags = np.ones((len(documents), choices.shape[1]), np.bool_)
    for row, document in zip(open_tags, documents, strict=True):
        looked_for = labels if document.annotated_labels is None else document.annotated_labels
        row[1:] = np.repeat([label not in looked_for for label in labels], 2)
    allowed = np.where((tags == 0)[:, None], open_tags[batch.document_ids], choices[tags])

    is_choice = np.array([False, *("|" in label for label in written for _ in "BI")])[tags]
    # A certain entity ends where it was marked, even if its label is open on the next token.
    allowed[1:, 2::2] &= ~((tags[:-1] > 0) & ~is_choice[:-1] & (tags[1:] == 0))[:, None]
    # An uncertain one may have begun earlier, on tokens that are open to it.
    may_hold = (allowed[:-1, 1::2] | allowed[:-1, 2::2]) & (is_choice | (tags == 0))[:-1, None]
    allowed[1:, 2::2] |= allowed[1:, 1::2] & may_hold & is_choice[1:, None]
    return allowed
