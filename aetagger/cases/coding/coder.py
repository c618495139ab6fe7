"""Gives mentions of drugs, conditions and procedures a concept, or leaves them uncoded."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import accumulate, groupby
from typing import Any

import numpy as np

from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.coding.matcher import EXACT, UNCODED, Match, Matcher
from aetagger.cases.coding.ranker import Ranker, shipped_rankers
from aetagger.cases.coding.report_context import ReportMentions
from aetagger.cases.coding.synonyms import with_synonyms
from aetagger.cases.coding.term_index import CODING_FILE, Kind, TermIndex, Wording, embedded_index
from aetagger.cases.coding.word_codes import WordCodes
from aetagger.document import Concept, Document
from aetagger.errors import InputError
from aetagger.labels import (
    CONDITIONS,
    DRUGS,
    META_KEY,
    NON_CLINICAL,
    USUAL_SCHEME,
    LabelScheme,
    Meaning,
)
from aetagger.resources.arrays import read_arrays, unpack_lines

_Kinds = tuple[Kind, ...]
# A label with no meaning may be of any kind.
_KINDS: dict[Meaning | None, _Kinds] = {
    **dict.fromkeys(DRUGS, (Kind.DRUG,)),
    **dict.fromkeys(CONDITIONS, (Kind.CONDITION,)),
    **dict.fromkeys((*NON_CLINICAL, "other"), ()),
    "procedure": (Kind.DRUG, Kind.PROCEDURE),
    "test": (Kind.PROCEDURE,),
    None: tuple(Kind),
}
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
        index = embedded_index()
        if own is None:
            words = WordCodes(index.lexicon)
            common, codes = read_arrays(CODING_FILE, "words", "codes")
            words.remember(unpack_lines(common), codes)
        else:  # other terms change how the common words are corrected
            words = WordCodes(index.lexicon, own.lexicon)
            index = with_synonyms(own, index)
        chosen = rankers or shipped_rankers()
        self.matchers = {kind: Matcher(index, words, kind, chosen[kind]) for kind in chosen}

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
        return cls(TermIndex.of(Wording(one.name, one, Kind.CONDITION) for one in concepts))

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
        return [concept for concept, _ in self._match(mentions, _kinds(labels, scheme))]

    def __call__(self, cases: CaseBatch) -> None:
        """The coding step: set each mention's concept and its score."""
        spans = cases.spans
        if len(spans):
            starts = cases.batch.offsets(spans.first, spans.stop)[0].tolist()
            mentions = ReportMentions(
                cases.batch.texts,
                cases.bounds.tolist(),
                cases.texts,
                starts,
                cases.reports.tolist(),
            )
            kinds = list(
                map(_kinds(spans.labels, cases.scheme).__getitem__, spans.label_ids.tolist())
            )
            concepts, scores = zip(*self._match_in_context(mentions, kinds), strict=True)
            cases.concepts[:] = np.fromiter(concepts, object, len(spans))
            cases.concept_scores[:] = np.fromiter(scores, object, len(spans))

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
                [entity.start for entity in entities],
                [report for report, document in enumerate(alike) for _ in document.entities],
            )
            kinds = _kinds([entity.label for entity in entities], LabelScheme.of(alike[0].meta))
            for entity, match in zip(
                entities, self._match_in_context(mentions, kinds), strict=True
            ):
                entity.concept, entity.concept_score = match

    def _match(self, texts: Sequence[str], kinds: Sequence[_Kinds]) -> list[Match]:
        """Of a mention's kinds, the one with the best score wins, and on a tie the first."""
        places: dict[_Kinds, list[int]] = {}
        for place, options in enumerate(kinds):
            places.setdefault(options, []).append(place)
        matches = [UNCODED] * len(texts)
        for options, indexes in places.items():
            alike = [texts[index] for index in indexes]
            for kind in options:
                for index, match in zip(indexes, self.matchers[kind].match(alike), strict=True):
                    if matches[index] is UNCODED or (match[1] or 0) > (matches[index][1] or 0):
                        matches[index] = match
        return matches

    def _match_in_context(self, mentions: ReportMentions, kinds: list[_Kinds]) -> list[Match]:
        """An abbreviation means what its report says, and "back" in "back and hip pain" is pain."""
        matches = self._match(mentions.texts, kinds)
        expanded = mentions.expansions()
        spelt_out = self._match(list(expanded.values()), [kinds[index] for index in expanded])
        for index, match in zip(expanded, spelt_out, strict=True):
            if match[0] or len(mentions.texts[index]) <= _LONGEST_AMBIGUOUS_ACRONYM:
                matches[index] = match
        uncoded = (
            index
            for index, match in enumerate(matches)
            if match is UNCODED and kinds[index] == (Kind.CONDITION,)
        )
        shared = [one for one in mentions.completions(uncoded) if kinds[one[0]] == kinds[one[1]]]
        completed = self.matchers[Kind.CONDITION].match([text for _, _, text in shared])
        for (index, _, _), match in zip(shared, completed, strict=True):
            if match[1] == EXACT and matches[index] is UNCODED:
                matches[index] = match
        return matches


def _kinds(labels: Sequence[str], scheme: LabelScheme) -> list[_Kinds]:
    by_label = {label: _KINDS[scheme.meaning(label)] for label in set(labels)}
    return list(map(by_label.__getitem__, labels))
