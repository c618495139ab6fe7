"""A death from any source makes a case serious and fatal, and is one of its events."""

import re
from functools import lru_cache
from itertools import product

from aetagger.cases.coding.coder import Coder
from aetagger.document import Document
from aetagger.formats.views.case.fields import ReportFields
from aetagger.formats.views.case.records import Case, CaseEvent, name_and_code

# At most three words, with no end of a sentence or clause.
_ADJOINING = re.compile(r"[ ,]{0,2}(\w{1,12} ){0,3}")


def add_death(case: Case, document: Document, fields: ReportFields, coder: Coder) -> None:
    """Make Death a present event of every suspect."""
    key = death_event(coder)
    death = next((event for event in case.events if (event.name, event.code) == key), None)
    if death is None:
        case.events.append(death := CaseEvent(*key))
    death.assertion, death.drugs = "present", []
    onsets = fields.days_to_death, death.onset_days, _stated_days_to_death(document)
    death.onset_days = next((days for days in onsets if days is not None), None)


def settle_death(case: Case, *, mentioned: bool) -> None:
    """Make seriousness, outcome and events agree on a death that any one of them gives."""
    seriousness, outcome = case.seriousness, case.outcome
    ticked = map(str.lower, case.coded_events) if seriousness.field is None else seriousness.field
    if outcome.field == "fatal" or "death" in ticked:
        outcome.field, seriousness.field = "fatal", _with_death(seriousness.field)
        case.serious_by_field = True
    if outcome.narrative == "fatal" or "death" in (seriousness.narrative or ()) or mentioned:
        outcome.narrative, seriousness.narrative = "fatal", _with_death(seriousness.narrative)


def _stated_days_to_death(document: Document) -> int | None:
    """Return the days of a time that stands next to the words for the death."""
    deaths = [fact for fact in document.facts if fact.value == "death"]
    for fact, time in product(deaths, document.times):
        between = min(fact.end, time.end), max(fact.start, time.start)
        adjoins = between[0] >= between[1] or _ADJOINING.fullmatch(document.text, *between)
        if adjoins and time.days is not None and time.days >= 0:
            return time.days
    return None


def _with_death(criteria: list[str] | None) -> list[str]:
    return list(dict.fromkeys(["death", *(criteria or ())]))


@lru_cache(maxsize=8)
def death_event(coder: Coder) -> tuple[str, str]:
    """Return the name and code under which deaths are counted."""
    [concept] = coder.code(["death"], ["AE"])
    return name_and_code("death", concept) if concept else ("Death", "")
