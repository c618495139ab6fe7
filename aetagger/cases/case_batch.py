"""What the steps read and write: a batch of reports, and its mentions as parallel arrays."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, TypeVar, cast, get_args

import numpy as np

from aetagger.analysis.cues import Cues
from aetagger.document import Document, Entity, Fact, Relation, RelationType, Term, Time
from aetagger.kernels import Flags, Ints, Objects
from aetagger.labels import META_KEY, LabelScheme, Meaning
from aetagger.text.batch import Batch
from aetagger.text.spans import Spans, labels_of, to_spans

Result = TypeVar("Result")

RELATION_TYPES: tuple[RelationType, ...] = get_args(RelationType)


class CaseBatch:
    """The reports of one batch and their mentions, as a step sees them.

    A step is a function that takes a CaseBatch and changes it. Arrays have an entry for each
    mention of the batch, in order, and hold None until a step fills them.

    Parameters
    ----------
    documents : sequence of Document
        The reports being tagged.
    batch : Batch
        Their tokens.
    spans : Spans
        The mentions, as runs of tokens in order.
    scheme : LabelScheme
        What the labels mean.
    cues : Cues
        The cues for negation, hedging and history.

    Attributes
    ----------
    texts : list of str
        Each mention's words.
    reports : array of int
        The index of each mention's report.
    bounds : array of int
        Report `i` has the mentions from `bounds[i]` up to `bounds[i + 1]`.
    assertions, assertion_cues, roles, concepts, concept_scores, time_indexes, onset_days : arrays
        The fields of each mention's Entity.
    links : array of int, of shape (links, 3)
        An index into RELATION_TYPES, the drug's mention and the other mention, ordered by report.
    metas, times, facts, terms : lists
        The fields of each report's Document.

    Examples
    --------
    >>> from aetagger import CRFTagger
    >>> def count_events(cases):
    ...     happened = cases.having("event") & (cases.assertions == "present")
    ...     for report in cases.reports[happened]:
    ...         cases.metas[report]["events"] = cases.metas[report].get("events", 0) + 1
    >>> tagger = CRFTagger.load("faers", steps=["assertion", count_events])
    >>> tagger.tag("She had a rash, but no fever.").meta
    {'events': 1}
    """

    def __init__(
        self,
        documents: Sequence[Document],
        batch: Batch,
        spans: Spans,
        scheme: LabelScheme,
        cues: Cues,
    ) -> None:
        self.documents, self.batch, self.spans = documents, batch, spans
        self.scheme, self.cues = scheme, cues
        self.texts = batch.slices(spans.first, spans.stop)
        self.reports: Ints = batch.document_ids.take(spans.first)
        self.bounds = spans.first.searchsorted(batch.document_bounds)

        def unset() -> Objects:
            return np.empty(len(spans), object)

        self.assertions, self.assertion_cues, self.roles = unset(), unset(), unset()
        self.concepts, self.time_indexes, self.onset_days = unset(), unset(), unset()
        self.concept_scores = unset()
        self.links: Ints = np.empty((0, 3), np.int32)

        self.metas: list[dict[str, Any]] = [{**document.meta} for document in documents]
        self.times: list[list[Time]] = [[] for _ in documents]
        self.facts: list[list[Fact]] = [[] for _ in documents]
        self.terms: list[list[Term]] = [[] for _ in documents]
        self._results: dict[Callable[[CaseBatch], Any], Any] = {}
        self._having: dict[tuple[Meaning, ...], Flags] = {}
        unusual = scheme.unusual()
        for meta in self.metas:
            meta.pop(META_KEY, None)
            if unusual:
                meta[META_KEY] = unusual

    @classmethod
    def of_labelled(cls, documents: Sequence[Document], cues: Cues | None = None) -> "CaseBatch":
        """Make a batch whose mentions are the entities that documents already have.

        Parameters
        ----------
        documents : sequence of Document
            Reports whose entities are in order.
        cues : Cues, optional
            By default, the shipped ones.

        Returns
        -------
        CaseBatch
            On which no step has run.
        """
        batch = Batch([document.text for document in documents])
        scheme = LabelScheme.of(documents[0].meta if documents else {})
        spans = to_spans(batch, documents, labels_of(documents))
        return cls(documents, batch, spans, scheme, cues or Cues.load())

    def get(self, analysis: Callable[["CaseBatch"], Result]) -> Result:
        """Run an analysis only once, however many steps ask for it.

        Parameters
        ----------
        analysis : callable
            A function of a CaseBatch.

        Returns
        -------
        object
            What it returned.
        """
        if analysis not in self._results:
            self._results[analysis] = analysis(self)
        return cast(Result, self._results[analysis])

    def having(self, *meanings: Meaning) -> Flags:
        """Pick mentions by what their labels mean.

        Parameters
        ----------
        *meanings : str
            Meanings of the label scheme, such as "drug" or "event".

        Returns
        -------
        array of bool
            True for each mention that has one of them.
        """
        if meanings not in self._having:
            self._having[meanings] = self.spans.meaning(self.scheme, *meanings)
        return self._having[meanings].copy()

    def to_documents(self) -> list[Document]:
        """Build the results.

        Returns
        -------
        list of Document
            A new one for each report.
        """
        spans = self.spans
        starts, ends = self.batch.offsets(spans.first, spans.stop)
        entities = list(
            map(
                Entity,
                starts.tolist(),
                ends.tolist(),
                map(spans.labels.__getitem__, spans.label_ids.tolist()),
                self.texts,
                spans.scores.astype(np.float64).round(4).tolist(),
                self.assertions.tolist(),
                self.assertion_cues.tolist(),
                self.concepts.tolist(),
                self.time_indexes.tolist(),
                self.onset_days.tolist(),
                self.roles.tolist(),
                self.concept_scores.tolist(),
            )
        )
        link_reports = self.reports.take(self.links[:, 1])
        heads, tails = (self.links[:, 1:].T - self.bounds.take(link_reports)).tolist()
        types = map(RELATION_TYPES.__getitem__, self.links[:, 0].tolist())
        relations = list(map(Relation, types, heads, tails))
        link_bounds = link_reports.searchsorted(np.arange(len(self.documents) + 1)).tolist()

        linked = [relations[first:stop] for first, stop in pairwise(link_bounds)]
        results = []
        for old, (first, stop), meta, times, links, facts, terms in zip(
            self.documents,
            pairwise(self.bounds.tolist()),
            self.metas,
            self.times,
            linked,
            self.facts,
            self.terms,
            strict=True,
        ):
            # The entities come afterwards, since a new Document would look up their texts again.
            result = Document(
                old.text, [], old.id, meta, old.group, None, times, links, facts, terms
            )
            result.entities = entities[first:stop]
            results.append(result)
        return results


Step = Callable[[CaseBatch], None]
