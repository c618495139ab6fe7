"""What the learned coder reads of a batch: word stems in context, and mentions that name a term."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from aetagger.analysis.cue_kinds import TOPICS
from aetagger.analysis.scopes import TOPIC_SHIFT
from aetagger.analysis.sections import sections
from aetagger.analysis.variants import stem
from aetagger.cases.assertion.step import assert_mentions
from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.coding.coder import Coder
from aetagger.kernels import Flags, Ints, Longs
from aetagger.labels import CONDITIONS
from aetagger.text.batch import Batch
from aetagger.text.column import Column
from aetagger.text.pairs import MISSING, find_pairs, pair_table

# A word's status. The same word is a different clue under each.
AFFIRMED, DENIED, BACKGROUND = range(3)
STATUSES = 3
_STATUS_OF = {
    **dict.fromkeys(("negated", "normal", "negative_result"), DENIED),
    **dict.fromkeys(("historical", "hypothetical", "other_person"), BACKGROUND),
}
_STATUS_OF_CLAIM = np.array([_STATUS_OF.get(topic, AFFIRMED) for topic in ("", *TOPICS)], np.int32)
_STATUS_OF_SECTION = {
    "denied": DENIED,
    **dict.fromkeys(("history", "family", "allergies", "warnings"), BACKGROUND),
}

UNKNOWN_WORD = 0
_SKIPPED = -1
_FUNCTION_TEXT = """a an the of in at on to s his her my their and or
    is was were are be been had has have"""
_FUNCTION_WORDS = frozenset(_FUNCTION_TEXT.split())
_REMEMBERED_WORDS = 100_000


def word_stem(word: str) -> str:
    """Return a lower-case token's stem, or "" for punctuation and function words."""
    return stem(word) if word[0].isalnum() and word not in _FUNCTION_WORDS else ""


def context_word(kind: str, name: str | None) -> str:
    """Return the vocabulary's entry for a section or for a label's meaning."""
    return f"<{kind} {name or 'none'}>"


def ranges(first: Ints | Longs, stop: Ints | Longs) -> tuple[Longs, Longs]:
    """Return every index of the ranges, end to end, and the range that each belongs to."""
    sizes = stop - first
    owners = np.arange(len(first)).repeat(sizes)
    return np.arange(len(owners)) + (stop - sizes.cumsum()).repeat(sizes), owners


@dataclass(frozen=True)
class Passages:
    """Parallel arrays with an entry for each word of some reports, in order.

    `starts` and `ends` are offsets in the report: of the word's mention, or else of the word.
    `named` has a row (term, first word, last word) for each mention that names a term.
    """

    words: Ints
    statuses: Ints
    meanings: Ints
    sections: Ints
    reports: Ints
    sentences: Ints
    clauses: Ints
    starts: Ints
    ends: Ints
    named: Ints
    report_count: int


@dataclass(frozen=True)
class TermVocabulary:
    """The stems and the terms that a coder knows. Word 0 stands for any other word."""

    words: Sequence[str]
    names: Sequence[str]

    def __reduce__(self) -> tuple[type, tuple[Sequence[str], ...]]:
        return TermVocabulary, (self.words, self.names)

    @cached_property
    def name_words(self) -> tuple[Ints, Longs]:
        """The distinct words of all the names, end to end, and the bounds of each name's."""
        batch = Batch(self.names)
        rows = np.unique(np.stack([batch.document_ids, self._word_ids(batch)], axis=1), axis=0)
        terms, words = rows[rows[:, 1] > UNKNOWN_WORD].T
        return words, terms.searchsorted(np.arange(len(self.names) + 1))

    def is_in_name(self, terms: Ints, words: Ints) -> Flags:
        """Say whether each word is in the name of the term beside it."""
        found: Flags = find_pairs(self._name_table, np.stack([terms, words], axis=1)) != MISSING
        return found

    def read(self, cases: CaseBatch) -> Passages:
        """Return the words of the batch."""
        batch, spans = cases.batch, cases.spans
        words = self._word_ids(batch)
        tokens = (words != _SKIPPED).nonzero()[0]
        first, stop = tokens.searchsorted(spans.first), tokens.searchsorted(spans.stop)
        inside, mentions = ranges(first, stop)

        statuses = _token_statuses(cases).take(tokens)
        statuses[inside] = _mention_statuses(cases).take(mentions)

        meanings = np.full(len(tokens), self._context_ids("meaning", [None])[0], np.int32)
        of_label = self._context_ids("meaning", list(map(cases.scheme.meaning, spans.labels)))
        meanings[inside] = of_label.take(spans.label_ids).take(mentions)
        section = sections(batch)

        reports = batch.document_ids.take(tokens)
        starts, ends = batch.starts.take(tokens), batch.ends.take(tokens)
        starts[inside] = batch.starts.take(spans.first).take(mentions)
        ends[inside] = batch.ends.take(spans.stop - 1).take(mentions)
        shift = batch.text_starts.take(reports)
        sentences = batch.sentence_ids.take(tokens)
        commas = batch.lower.lookup({",": 1, ";": 1}).cumsum(dtype=np.int32).take(tokens)
        return Passages(
            words.take(tokens),
            statuses,
            meanings,
            self._context_ids("section", section.keys).take(section.ids.take(tokens)),
            reports,
            sentences,
            sentences + commas,
            starts - shift,
            ends - shift,
            self._named_terms(cases, first, stop),
            len(cases.documents),
        )

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.words)} | {"": _SKIPPED}

    @cached_property
    def _word_id(self) -> Callable[[str], int]:
        ids = self._ids
        return lru_cache(_REMEMBERED_WORDS)(lambda word: ids.get(word_stem(word), UNKNOWN_WORD))

    @cached_property
    def _name_table(self) -> Ints:
        words, bounds = self.name_words
        terms = np.arange(len(self.names)).repeat(np.diff(bounds))
        return pair_table(np.stack([terms, words], axis=1))

    @cached_property
    def _term_ids(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.names)}

    @cached_property
    def _name_coder(self) -> Coder:
        """Built when it is needed, so the file holds no concept and gains from new synonyms."""
        return Coder.of_names(self.names)

    def _word_ids(self, batch: Batch) -> Ints:
        ids, keys = batch.lower
        return np.fromiter(map(self._word_id, keys), np.int32, len(keys)).take(ids)

    def _context_ids(self, kind: str, names: Sequence[str | None]) -> Ints:
        ids = [self._ids.get(context_word(kind, name), UNKNOWN_WORD) for name in names]
        return np.array(ids, np.int32)

    def _named_terms(self, cases: CaseBatch, first: Longs, stop: Longs) -> Ints:
        mentions = (cases.having(*CONDITIONS) & (first < stop)).nonzero()[0]
        texts = [cases.texts[mention] for mention in mentions.tolist()]
        ids, distinct = Column.of(texts)
        concepts = self._name_coder.code(distinct, ["event"] * len(distinct))
        parts = [concept.parts or (concept,) if concept else () for concept in concepts]
        terms = np.array([self._term_ids[part.id] for listed in parts for part in listed], np.int64)
        bounds = np.cumsum([0, *map(len, parts)])
        places, owners = ranges(bounds[ids], bounds[ids + 1])
        named = mentions[owners]
        return np.stack([terms[places], first[named], stop[named] - 1], axis=1).astype(np.int32)


def _token_statuses(cases: CaseBatch) -> Ints:
    """Cues and sections also govern the words that the tagger did not take for a mention."""
    by_cue = _STATUS_OF_CLAIM.take(cases.cues.scopes(cases.batch).claims.max(axis=0) >> TOPIC_SHIFT)
    ids, keys = sections(cases.batch)
    of_key = [_STATUS_OF_SECTION.get(key.partition(" ")[0], AFFIRMED) for key in keys]
    return np.where(by_cue, by_cue, np.array(of_key, np.int32).take(ids))


def _mention_statuses(cases: CaseBatch) -> Ints:
    """A denied mention is denied even if the user skips the assertion step."""
    if not any(cases.assertions):
        cases = CaseBatch(cases.documents, cases.batch, cases.spans, cases.scheme, cases.cues)
        assert_mentions(cases)
    statuses = np.array([_STATUS_OF.get(one, AFFIRMED) for one in cases.assertions], np.int32)
    statuses[(statuses == AFFIRMED) & cases.having("indication")] = BACKGROUND
    return statuses
