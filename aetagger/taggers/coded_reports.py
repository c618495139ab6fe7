"""Gathers the terms that people gave reports, for a coder to learn from or be scored against."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any

import numpy as np
from msgspec.structs import replace

from aetagger.cases.terms.training import CodedReport
from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.formats.io.dates import iso_date
from aetagger.pipeline import Report, as_document, several

TERMS_KEY = "coded_events"
# This many of the newest reports have full weight, so neither a small set nor a mistyped year
# leaves little to learn from.
_FULL_WEIGHT_REPORTS = 1_000
# However old, a report still shows how a rare term is worded.
_LEAST_WEIGHT = 0.02
_DAYS_IN_YEAR = 365.25


def coded_documents(
    reports: Iterable[Report],
    terms: Iterable[Sequence[str]] | None = None,
    left_out: Counter[str] | None = None,
) -> list[Document]:
    """Return the reports that have a narrative and were coded, with tidy `meta["coded_events"]`.

    Rows with the same ID and narrative are one report. `terms` replace the reports' own, and
    `left_out` counts the other reports.
    """
    documents = [as_document(report, place) for place, report in enumerate(several(reports))]
    cells = [one.meta.get(TERMS_KEY) for one in documents] if terms is None else list(terms)
    if len(cells) != len(documents):
        raise InputError(f"there are {len(documents)} reports but {len(cells)} lists of terms")
    left_out = Counter() if left_out is None else left_out
    merged: dict[object, tuple[Document, list[str]]] = {}
    lists = _split_at_commas([None if cell is None else _names(cell) for cell in cells])
    for place, (document, names) in enumerate(zip(documents, lists, strict=True)):
        if names is None:
            left_out["reports with no coded terms"] += 1
        elif not document.text.strip() or document.meta.get("no_narrative"):
            left_out["reports with no narrative"] += 1
        else:
            key = document.id or place, document.text
            merged.setdefault(key, (document, []))[1].extend(names)
    counts = Counter(name for _, names in merged.values() for name in names)
    if not counts:
        raise InputError(
            "no report has both a narrative and coded terms. Name a table's column of terms with "
            "--terms-column, keep a VAERS DATA file beside its SYMPTOMS file, or fill "
            'meta["coded_events"]'
        )
    spellings = {name.casefold(): name for name, _ in reversed(counts.most_common())}

    def tidy(document: Document, names: list[str]) -> Document:
        distinct = list(dict.fromkeys(spellings[name.casefold()] for name in names))
        return replace(document, meta=document.meta | {TERMS_KEY: distinct})

    return [tidy(*one) for one in merged.values()]


def weighted_reports(documents: Sequence[Document], half_life: float | None) -> list[CodedReport]:
    """Number the cases of coded documents, and halve a report's weight every `half_life` years."""
    days = np.array([_day(document.meta.get("received_date")) for document in documents])
    dated = np.sort(days[~np.isnan(days)])
    weights = np.ones(len(documents))
    if half_life and len(dated) > _FULL_WEIGHT_REPORTS:
        years = np.nan_to_num(dated[-_FULL_WEIGHT_REPORTS] - days).clip(0) / _DAYS_IN_YEAR
        weights = (0.5 ** (years / half_life)).clip(_LEAST_WEIGHT)
    cases: dict[str | int, int] = {}
    return [
        CodedReport(
            document,
            document.meta[TERMS_KEY],
            cases.setdefault(document.group or document.id or place, len(cases)),
            weight,
        )
        for place, (document, weight) in enumerate(zip(documents, weights.tolist(), strict=True))
    ]


def _names(cell: Any) -> list[str]:
    items = cell.split(";") if isinstance(cell, str) else cell
    if not isinstance(items, Iterable) or not all(isinstance(item, str) for item in items):
        raise InputError("expected a list of term names for each report")
    return [name for item in items if (name := " ".join(item.split()))]


def _split_at_commas(lists: list[list[str] | None]) -> list[list[str] | None]:
    """Names may hold commas. Those part terms only if nothing else does, in many reports."""
    coded = [names for names in lists if names]
    if any(len(names) > 1 for names in coded) or 10 * sum("," in one[0] for one in coded) < len(
        coded
    ):
        return lists
    return [_names(names[0].split(",")) if names else names for names in lists]


def _day(received: object) -> float:
    day = iso_date(str(received or ""))
    return date.fromisoformat(day).toordinal() if day else np.nan
