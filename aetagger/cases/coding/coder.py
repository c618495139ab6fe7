"""Gives mentions of drugs, conditions and procedures a concept, or leaves them uncoded."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import accumulate, chain, groupby
from typing import Any

import numpy as np

from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.coding.matcher import EXACT, Matcher
from aetagger.cases.coding.ranker import Ranker, shipped_rankers
from aetagger.cases.coding.report_context import ReportMentions
from aetagger.cases.coding.search import TermSearch, embedded_search
from aetagger.cases.coding.synonyms import with_synonyms
from aetagger.cases.coding.term_index import (
    KIND_NUMBERS,
    Kind,
    TermIndex,
    Wording,
)
from aetagger.cases.coding.word_codes import WordCodes
from aetagger.document import Concept, Document
from aetagger.errors import InputError
from aetagger.kernels import Ints, Objects
from aetagger.labels import (
    CONDITIONS,
    DRUGS,
    META_KEY,
    NON_CLINICAL,
    USUAL_SCHEME,
    LabelScheme,
    Meaning,
)

# A label with no meaning may be of any kind.
_KINDS: dict[Meaning | None, tuple[Kind, ...]] = {
    **dict.fromkeys(DRUGS, (Kind.DRUG,)),
    **dict.fromkeys(CONDITIONS, (Kind.CONDITION,)),
    **dict.fromkeys((*NON_CLINICAL, "other"), ()),
    "procedure": (Kind.DRUG, Kind.PROCEDURE),
    "test": (Kind.PROCEDURE,),
    None: tuple(Kind),
}
# A set of one kind has that kind's number.
_KIND_SETS = list(dict.fromkeys([*((kind,) for kind in Kind), (), *_KINDS.values()]))
_NO_KIND = _KIND_SETS.index(())
_LONGEST_AMBIGUOUS_ACRONYM = 4


class Coder:
    """Codes against the user's own terms, and the embedded ones for the kinds that those lack.

    Get one from `Coder.load`, `Coder.of_names` or `formats.terminologies.read_terminology`.
    Threads may share it.

    Parameters
    ----------
    own : TermIndex, optional
        The user's terms, compiled.
    rankers : mapping from Kind to Ranker, optional
        Rankers to use in place of the shipped ones.

    Examples
    --------
    >>> [one.name for one in Coder.load().code(["mild headaches", "Tylenol"], ["AE", "Medication"])]
    ['Headache', 'Acetaminophen']
    """

    def __init__(
        self, own: TermIndex | None = None, rankers: Mapping[Kind, Ranker] | None = None
    ) -> None:
        self._arguments = own, rankers
        self.search = embedded_search()
        if own or rankers:
            index, words = self.search.index, self.search.words
            if own:
                words = WordCodes(index.lexicon, own.lexicon, common=words.common.known_only())
                index = with_synonyms(own, index)
            self.search = TermSearch(index, words, {**shipped_rankers(), **(rankers or {})})
        self.matchers = {kind: Matcher(self.search, kind) for kind in Kind}

    @staticmethod
    @cache
    def load() -> "Coder":
        """Open the embedded terminology.

        Returns
        -------
        Coder
            The same coder on every call.
        """
        return Coder()

    @classmethod
    def of_names(cls, names: Iterable[str], vocabulary: str = "names") -> "Coder":
        """Make a coder of conditions from a list of term names.

        Parameters
        ----------
        names : iterable of str
            The terms. Each is the `id` and the `name` of its concept.
        vocabulary : str, default "names"
            The `vocabulary` of the concepts.

        Returns
        -------
        Coder
        """
        concepts = (Concept(name, name, vocabulary, "") for name in sorted(set(names)))
        index = TermIndex.of(Wording(one.name, one, Kind.CONDITION) for one in concepts)
        index.literals.setdefault(Kind.CONDITION, {})  # with no names, no condition is coded
        return cls(index)

    def __reduce__(self) -> tuple[Any, ...]:
        return (Coder, self._arguments) if any(self._arguments) else (Coder.load, ())

    def code(
        self, mentions: Sequence[str], labels: Sequence[str], scheme: LabelScheme = USUAL_SCHEME
    ) -> list[Concept | None]:
        """Code mentions by their own words, with no report around them.

        Parameters
        ----------
        mentions : sequence of str
            The words of each mention.
        labels : sequence of str
            Each mention's label, which says whether it is a drug, a condition or a procedure.
        scheme : LabelScheme, optional
            What the labels mean, if their names are not the usual ones.

        Returns
        -------
        list of Concept or None
            None where no term scores high enough.

        Raises
        ------
        InputError
            If there is not one label for each mention.
        """
        if len(mentions) != len(labels):
            raise InputError(f"there are {len(mentions)} mentions and {len(labels)} labels")
        return self._match(mentions, _kind_sets(labels, scheme))[0].tolist()  # type: ignore[no-any-return]

    def __call__(self, cases: CaseBatch) -> None:
        """The coding step: set each mention's concept and its score."""
        spans, batch = cases.spans, cases.batch
        offsets = batch.offsets(spans.first, spans.stop)
        mentions = ReportMentions(batch.texts, cases.bounds.tolist(), cases.texts, *offsets)
        matches = cases.get(self.match_mentions).copy()
        self._follow_context(mentions, cases.get(_mention_kinds), matches)
        cases.concepts[:], cases.concept_scores[:] = matches

    def match_mentions(self, cases: CaseBatch) -> Objects:
        """Code a batch's mentions by their own words. Call it through `cases.get`.

        Parameters
        ----------
        cases : CaseBatch
            It is not changed.

        Returns
        -------
        array of shape (2, mentions)
            The concepts and their scores.
        """
        spans, kind_sets = cases.spans, cases.get(_mention_kinds)
        matches = np.empty((2, len(kind_sets)), object)
        # Most mentions are a few known words, and need no work on their text.
        rows = (kind_sets < _NO_KIND).nonzero()[0]
        runs = cases.batch, spans.first[rows], spans.stop[rows]
        phrases, is_plain = self.search.words.plain_phrases(*runs)
        matches[0, rows], matches[1, rows] = self.search.match(phrases, kind_sets[rows])
        is_left = kind_sets != _NO_KIND
        is_left[rows] = ~is_plain | self.search.may_be_literal(phrases)
        if len(rows := is_left.nonzero()[0]):
            texts = list(map(cases.texts.__getitem__, rows.tolist()))
            matches[:, rows] = self._match(texts, kind_sets[rows])
        return matches

    def code_documents(self, documents: Iterable[Document]) -> None:
        """Set the `concept` and `concept_score` of every entity, in place.

        Parameters
        ----------
        documents : iterable of Document
            Documents that already have entities.
        """
        for _, run in groupby(documents, lambda document: document.meta.get(META_KEY)):
            alike = list(run)
            entities = [entity for document in alike for entity in document.entities]
            mentions = ReportMentions(
                [document.text for document in alike],
                list(accumulate((len(document.entities) for document in alike), initial=0)),
                [entity.text for entity in entities],
                np.array([entity.start for entity in entities], np.int32),
                np.array([entity.end for entity in entities], np.int32),
            )
            labels, scheme = [entity.label for entity in entities], LabelScheme.of(alike[0].meta)
            kind_sets = _kind_sets(labels, scheme)
            matches = self._match(mentions.texts, kind_sets)
            self._follow_context(mentions, kind_sets, matches)
            for entity, concept, score in zip(entities, *matches.tolist(), strict=True):
                entity.concept, entity.concept_score = concept, score

    def _match(self, texts: Sequence[str], kind_sets: Ints) -> Objects:
        """Return a row of concepts and a row of scores. Of several kinds, the best score wins."""
        matches = np.empty((2, len(texts)), object)
        for number in set(kind_sets.tolist()) - {_NO_KIND}:
            places = (kind_sets == number).nonzero()[0]
            alike = list(map(texts.__getitem__, places.tolist()))
            best, *others = (self.matchers[kind].match(alike) for kind in _KIND_SETS[number])
            for other in others:
                best = [
                    b if (b[1] or 0) > (a[1] or 0) else a for a, b in zip(best, other, strict=True)
                ]
            pairs = np.fromiter(chain.from_iterable(best), object, 2 * len(best))
            matches[:, places] = pairs.reshape(-1, 2).T
        return matches

    def _follow_context(self, mentions: ReportMentions, kind_sets: Ints, matches: Objects) -> None:
        """An abbreviation means what its report says, and "back" in "back and hip pain" is pain."""
        if expanded := mentions.expansions():
            spelt_out = self._match(list(expanded.values()), kind_sets[list(expanded)])
            for index, match in zip(expanded, spelt_out.T, strict=True):
                is_ambiguous = len(mentions.texts[index]) <= _LONGEST_AMBIGUOUS_ACRONYM
                if is_ambiguous or (match[1] or 0) >= (matches[1, index] or 0):
                    matches[:, index] = match
        is_condition = kind_sets == KIND_NUMBERS[Kind.CONDITION]
        if shared := list(mentions.completions(is_condition, ~matches[1].astype(bool))):
            completed = self.matchers[Kind.CONDITION].match([text for _, text in shared])
            for (index, _), (concept, score) in zip(shared, completed, strict=True):
                if score == EXACT:
                    matches[0, index], matches[1, index] = concept, score


def _mention_kinds(cases: CaseBatch) -> Ints:
    return _kind_sets(cases.spans.labels, cases.scheme).take(cases.spans.label_ids)


def _kind_sets(labels: Sequence[str], scheme: LabelScheme) -> Ints:
    """Return the kinds that each label may be coded as, as an index into _KIND_SETS."""
    by_label = {label: _KIND_SETS.index(_KINDS[scheme.meaning(label)]) for label in set(labels)}
    return np.fromiter(map(by_label.__getitem__, labels), np.int32, len(labels))
