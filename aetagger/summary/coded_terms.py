"""Matches a report's events with the terms that its coders gave it, by code or by words."""

from functools import lru_cache
from math import sqrt
from typing import NamedTuple

from aetagger.analysis.variants import stem
from aetagger.cases.coding.coder import Coder
from aetagger.formats.views.case.products import words_of
from aetagger.formats.views.case.records import UNCODED, Case, CaseEvent, name_and_code

# A learned term with these odds weighs as much as a mention whose score is 1.
_ODDS_OF_A_SURE_MENTION = 8


class CodedTerm(NamedTuple):
    """A term of a report's fields, with the codes and the stems by which a mention may match it."""

    name: str
    codes: frozenset[str]
    words: frozenset[str]


class Matching(NamedTuple):
    """`events` are those with a code and a span. `spare` are the terms that name no mention."""

    events: list[str]
    unnamed: list[CaseEvent]
    terms: list[CodedTerm]
    spare: list[CodedTerm]


def match_terms(case: Case, coder: Coder) -> Matching:
    """Match by code, and failing that by words."""
    terms = [_coded_term(written, coder) for written in case.coded_events]
    mentioned = _learned_terms(case) if case.terms else case.events
    events = [event for event in mentioned if event.code != UNCODED and event.end]
    term_codes = {code for term in terms for code in term.codes}
    unnamed = [
        event
        for event in events
        if event.code not in term_codes and _others(terms, event, case.text) == terms
    ]
    spare = []
    if unnamed:
        event_codes = {event.code for event in mentioned}
        spare = [term for term in terms if term.codes.isdisjoint(event_codes)]
        for event in mentioned:
            if spare and event.code not in term_codes:
                spare = _others(spare, event, case.text)
    return Matching([event.name for event in events], unnamed, terms, spare)


def _others(terms: list[CodedTerm], event: CaseEvent, text: str) -> list[CodedTerm]:
    """Leave out the terms that name the event, as "Site pain" does "pain" and "Pain" "hip pain"."""
    name = stems(event.name)
    words = stems(text[event.start : event.end]) or name
    return [
        term
        for term in terms
        if not (name <= term.words or term.words <= words or words <= term.words)
    ]


@lru_cache(maxsize=1 << 14)
def stems(text: str) -> frozenset[str]:
    return frozenset(map(_stem, words_of(text)))


_stem = lru_cache(maxsize=1 << 14)(stem)


@lru_cache(maxsize=1 << 14)
def _coded_term(written: str, coder: Coder) -> CodedTerm:
    [concept] = coder.code([written], ["AE"])
    parts = (concept.parts or (concept,)) if concept else ()
    codes = frozenset(name_and_code(written, part)[1] for part in parts)
    return CodedTerm(" ".join(written.casefold().split()), codes, stems(written) or frozenset({""}))


def _learned_terms(case: Case) -> list[CaseEvent]:
    """A learned coder's terms are in the fields' own vocabulary, so they replace the mentions."""
    mentions = {event.start: event.mentions for event in case.events}
    events: dict[str, CaseEvent] = {}
    for term in case.terms:
        weight = sqrt(term.score / max(1 - term.score, 0.01) / _ODDS_OF_A_SURE_MENTION)
        event = CaseEvent(term.name, "", "present", None, weight, term.start, term.end)
        event.mentions = mentions.get(term.start, [])
        events.setdefault(term.name, event)
    return list(events.values())
