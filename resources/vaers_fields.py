"""VAERS reports with the fields that their reporters filled in, split by ID."""

import re
from collections.abc import Iterable, Sequence

from aetagger import Document, read_reports
from aetagger.formats.datasets.catalogue import data_folder
from resources.unlabelled import excluded_ids

RECENT = "recent"
_COLUMNS = (
    *("AGE_YRS", "SEX", "DIED", "HOSPITAL", "X_STAY", "L_THREAT", "DISABLE", "RECOVD"),
    *("OTHER_MEDS", "HISTORY", "CUR_ILL"),
)
_REMAINDERS = {"test": (1,), "validation": (2,), "train": (0, 3, 4)}
_WORD = re.compile(r"[a-z]{4,}")


def vaers_reports(source: str, split: str) -> list[Document]:
    """Return one year's archive, or the RECENT reports, with fields in `meta["columns"]`."""
    folder = data_folder() / "reports"
    if source == RECENT:
        reports = read_reports(folder / "vaers_recent.jsonl.gz")
    else:
        columns = (*_COLUMNS, "ALLERGIES") if int(source) > 2016 else _COLUMNS
        reports = read_reports(folder / f"vaers/{source}VAERSData.zip", keep_columns=columns)
    excluded = excluded_ids()
    return [
        one
        for one in reports
        if int(one.id) % 5 in _REMAINDERS[split] and one.text and one.id not in excluded
    ]


def narratives_only(reports: Iterable[Document]) -> list[Document]:
    """Return the reports without their fields."""
    return [Document(report.text, id=report.id) for report in reports]


def field(report: Document, name: str) -> str:
    """Return a field as typed, or "" if the report lacks it."""
    return str(report.meta.get("columns", {}).get(name) or "")


def is_listed(mention: str, report: Document, names: Sequence[str]) -> bool:
    """Say whether the named fields hold every long word of a mention."""
    words = set(_WORD.findall(mention.lower()))
    listed = " ".join(field(report, name) for name in names).lower()
    return bool(words) and words <= set(_WORD.findall(listed))
