"""Gathers the terms that people gave reports, for a coder to learn from or be scored against."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import count
from typing import Any

import numpy as np
from msgspec.structs import replace

from aetagger.cases.terms.training import CodedReport
from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.formats.io.dates import iso_date
from aetagger.formats.io.ids import is_own_id
from aetagger.pipeline import Report, as_document, several

TERMS_KEY = "coded_events"
# This many of the newest reports have full weight, so neither a small set nor a mistyped year
# leaves little to learn from.
_FULL_WEIGHT_REPORTS = 1_000
# However old, a report still shows how a rare term is worded.
_LEAST_WEIGHT = 0.005
_DAYS_IN_YEAR = 365.25
_LONG_NARRATIVE = 200

_NO_NARRATIVES = "no report with coded terms has a narrative"
_NO_TERMS = (
    "no report has coded terms. Name a table's column of terms with --terms-column, keep a VAERS "
    'DATA file beside its SYMPTOMS file, or fill meta["coded_events"]'
)

_Row = tuple[Document, list[str]]


def coded_documents(
    reports: Iterable[Report],
    terms: Iterable[Sequence[str]] | None = None,
    left_out: Counter[str] | None = None,
) -> list[Document]:
    """Return the reports that have a narrative and were coded, with tidy `meta["coded_events"]`.

    `terms` replace the reports' own, and `left_out` counts the other reports.
    """
    documents = [as_document(report, place) for place, report in enumerate(several(reports))]
    cells = [one.meta.get(TERMS_KEY) for one in documents] if terms is None else list(terms)
    if len(cells) != len(documents):
        raise InputError(f"there are {len(documents)} reports but {len(cells)} lists of terms")
    left_out = Counter() if left_out is None else left_out
    rows = []
    lists = _split_at_commas(list(map(_names, cells)))
    for document, names in zip(documents, lists, strict=True):
        if names is None:
            left_out["reports with no coded terms"] += 1
        elif not document.text.strip() or document.meta.get("no_narrative"):
            left_out["reports with no narrative"] += 1
        else:
            rows.append((document, names))
    counts = Counter(name for _, names in rows for name in names)
    if not counts:
        raise InputError(_NO_NARRATIVES if any(lists) else _NO_TERMS)
    spellings = {name.casefold(): name for name, _ in reversed(counts.most_common())}

    def tidy(document: Document, names: list[str]) -> Document:
        distinct = list(dict.fromkeys(spellings[name.casefold()] for name in names))
        return replace(document, meta=document.meta | {TERMS_KEY: distinct})

    return [tidy(*report) for report in _joined_rows(rows)]


def weighted_reports(documents: Sequence[Document], half_life: float | None) -> list[CodedReport]:
    """Number the cases of coded documents, and halve a report's weight every `half_life` years."""
    days = np.array([_day(document.meta.get("received_date")) for document in documents])
    dated = np.sort(days[~np.isnan(days)])
    weights = np.ones(len(documents))
    if half_life and len(dated) > _FULL_WEIGHT_REPORTS:
        years = np.nan_to_num(dated[-_FULL_WEIGHT_REPORTS] - days).clip(0) / _DAYS_IN_YEAR
        weights = (0.5 ** (years / half_life)).clip(_LEAST_WEIGHT)
    terms = (document.meta[TERMS_KEY] for document in documents)
    return list(map(CodedReport, documents, terms, _case_numbers(documents), weights.tolist()))


def _joined_rows(rows: Iterable[_Row]) -> Iterable[_Row]:
    """A table may have a row for each term. Such rows share a narrative, and an ID or a place."""
    joined: dict[object, _Row] = {}
    key: object = None
    for place, (document, names) in enumerate(rows):
        above, its_names = joined.get(key, (None, []))
        is_next_term = len(names) == 1 and names[0] not in its_names
        if _own_id(document):
            key = document.id, document.text
        elif not (above and above.text == document.text and is_next_term):
            key = place
        joined.setdefault(key, (document, []))[1].extend(names)
    return joined.values()


def _case_numbers(documents: Sequence[Document]) -> list[int]:
    """Follow-ups share an ID. Copies share a long narrative, or a short one and a row number."""
    numbers: dict[str, int] = {}
    cases, fresh = [], count()
    for document in documents:
        is_long = len(document.text) >= _LONG_NARRATIVE
        copy = document.text if is_long else document.id and f"{document.id} {document.text}"
        keys = list(filter(None, [document.group or _own_id(document), copy]))
        known = [numbers[key] for key in keys if key in numbers]
        cases.append(known[0] if known else next(fresh))
        numbers.update(dict.fromkeys(keys, cases[-1]))
    return cases


def _own_id(document: Document) -> str:
    return document.id if is_own_id(document) else ""


def _names(cell: Any) -> list[str] | None:
    """Return a report's terms, or None for the missing cell of a table."""
    if cell is None or (isinstance(cell, float) and np.isnan(cell)):
        return None
    items = cell.split(";") if isinstance(cell, str) else cell
    items = list(items) if isinstance(items, Iterable) else [items]
    if not all(isinstance(item, str) for item in items):
        raise InputError("expected a list of term names for each report")
    return [name for item in items if (name := " ".join(item.split()))]


def _split_at_commas(lists: list[list[str] | None]) -> list[list[str] | None]:
    """Names may hold commas. They part terms if nothing else does, and what follows opens cells."""
    coded = [names for names in lists if names]
    if any(len(names) > 1 for names in coded):
        return lists
    parts = [[part.strip().casefold() for part in names[0].split(",")] for names in coded]
    openers = {first for first, *_ in parts}
    are_terms = [part in openers for _, *others in parts for part in others]
    if 3 * sum(are_terms) <= len(are_terms):
        return lists
    return [_names(names[0].split(",")) if names else names for names in lists]


def _day(received: object) -> float:
    day = iso_date(str(received or ""))
    return date.fromisoformat(day).toordinal() if day else np.nan
