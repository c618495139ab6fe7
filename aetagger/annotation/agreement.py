"""How well two annotators agree: the FAERS paper's Tables 1 and 4."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from sklearn.metrics import cohen_kappa_score

from aetagger.annotation.annotators import paired
from aetagger.annotation.corpus_statistics import label_counts
from aetagger.document import Document, Entity
from aetagger.errors import InputError
from aetagger.evaluation.error_types import example_table
from aetagger.evaluation.mismatches import Match, MatchType, align
from aetagger.evaluation.scores import score_documents
from aetagger.formats.views.result_tables import Cell, Table
from aetagger.text.batch import Batch

_DISAGREEMENTS: dict[str, tuple[MatchType, ...]] = {
    "boundary": ("boundary",),
    "missed": ("false negative", "false positive"),
    "label": ("wrong type",),
}
_EXAMPLES: dict[str, MatchType] = {
    "boundary": "boundary",
    "missed by B": "false negative",
    "missed by A": "false positive",
    "label": "wrong type",
}
_NOTHING = ""


class Agreement:
    """The agreement of annotators A and B on the reports that both labelled.

    Kappa needs items to agree on. Each matched pair of spans is one, and so is each unmatched
    span, and each token that neither marked. Strictly, spans match only if their offsets are
    equal; unstrictly, if they overlap.

    Parameters
    ----------
    first, second : sequence of Document
        The corpora of A and B, in any order. Reports are paired by their text, and those that
        only one corpus holds are left out with a warning.

    Raises
    ------
    InputError
        If the corpora share no report, or the shared reports have no entities.

    Examples
    --------
    >>> a = [Document("severe rash on both arms", [Entity(0, 11, "AE")])]
    >>> b = [Document("severe rash on both arms", [Entity(7, 11, "AE")])]
    >>> round(Agreement(a, b).kappa(), 2), Agreement(a, b).kappa(strict=False)
    (-0.25, 1.0)
    """

    def __init__(self, first: Sequence[Document], second: Sequence[Document]) -> None:
        self._first, self._second = paired(first, second)
        self._matches = align(self._first, self._second)
        if not self._matches:
            raise InputError("neither annotator marked an entity in the reports that they share")
        self._labels = sorted({one.label for match in self._matches for one in match.entities})
        self._batch = Batch([document.text for document in self._first])
        marked = np.zeros(len(self._batch), np.bool_)
        for match in self._matches:
            marked[list(set.union(*self._tokens(match)))] = True
        self._unmarked = int(np.count_nonzero(~marked))

    def kappa(self, label: str | None = None, *, strict: bool = True) -> float | None:
        """Compute Cohen's kappa.

        Parameters
        ----------
        label : str, optional
            The label to compare. By default, all labels at once.
        strict : bool, default=True
            Whether matching spans need equal offsets, or only an overlap.

        Returns
        -------
        float or None
            None if both annotators gave one and the same answer to every item.
        """
        items = Counter({(_NOTHING, _NOTHING): self._unmarked})
        for match in self._matches:
            ours, theirs = (
                entity.label if entity and label in (None, entity.label) else _NOTHING
                for entity in (match.gold, match.found)
            )
            if strict and len({(entity.start, entity.end) for entity in match.entities}) > 1:
                items.update([(ours, _NOTHING), (_NOTHING, theirs)])
            else:
                items[ours, theirs] += 1
        items = +items
        if len({answer for item in items for answer in item}) < 2:
            return None
        answers = map(list, zip(*items, strict=True))
        return float(cohen_kappa_score(*answers, sample_weight=list(items.values())))

    def kappas(self) -> dict[str, float]:
        """Compute the strict kappa of each label.

        Returns
        -------
        dict of str to float
            Labels whose kappa is undefined are left out.
        """
        return {label: kappa for label in self._labels if (kappa := self.kappa(label)) is not None}

    def table(self, merged: Mapping[str, Sequence[Document]] | None = None) -> Table:
        """Tabulate counts, kappa and F1 by label, as in the FAERS paper's Table 1.

        Parameters
        ----------
        merged : dict of str to sequence of Document, optional
            Further corpora by name, such as Comb and Tie. Each gets a column of counts.

        Returns
        -------
        Table
            Print it, or call `render` with "markdown", "csv" or "latex".
        """
        exact, lenient = (
            score_documents(self._first, self._second, lenient=lenient, labels=self._labels)
            for lenient in (False, True)
        )
        counts = [label_counts(corpus) for corpus in (merged or {}).values()]
        rows: list[list[Cell]] = []
        for label in [*exact.by_label, None]:
            own, loose = (one.by_label[label] if label else one for one in (exact, lenient))
            sizes = [count[label] if label else count.total() for count in counts]
            kappas = self.kappa(label), self.kappa(label, strict=False)
            rows.append(
                [label or "All", own.gold, own.predicted, *sizes, *kappas, own.f1, loose.f1]
            )
        measures = ["Kappa, strict", "Kappa, unstrict", "F1, strict", "F1, unstrict"]
        title = f"Agreement on {len(self._first):,} reports"
        return Table(title, ["Label", "A", "B", *(merged or ()), *measures], rows)

    def disagreements(self) -> Table:
        """Count the disagreements: boundary, missed and label.

        Returns
        -------
        Table
            The cases of each kind, and the tokens in dispute.
        """
        counts = {}
        for name, kinds in _DISAGREEMENTS.items():
            cases = [self._tokens(match) for match in self._matches if match.kind in kinds]
            disputed = set.symmetric_difference if name == "boundary" else set.union
            counts[name] = len(cases), sum(len(disputed(*tokens)) for tokens in cases)
        total = sum(tokens for _, tokens in counts.values())
        rows: list[list[Cell]] = [
            [name, cases, tokens, tokens / total if total else None]
            for name, (cases, tokens) in counts.items()
        ]
        return Table("Disagreements", ["Kind", "Cases", "Tokens", "Share of tokens"], rows)

    def examples(self) -> Table:
        """List every disagreement, by kind.

        Returns
        -------
        Table
            Both mentions, and the narrative's words around them.
        """
        kinds = [
            (name, [match for match in self._matches if match.kind == kind])
            for name, kind in _EXAMPLES.items()
        ]
        return example_table("Each disagreement", kinds, count=len(self._matches), sides=("A", "B"))

    def _tokens(self, match: Match) -> list[set[int]]:
        return [self._tokens_of(entity, match.position) for entity in match.entities]

    def _tokens_of(self, entity: Entity, position: int) -> set[int]:
        batch = self._batch
        start, end = batch.text_starts[position] + np.array([entity.start, entity.end], np.int32)
        return set(range(batch.ends.searchsorted(start, "right"), batch.starts.searchsorted(end)))
