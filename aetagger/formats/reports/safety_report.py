"""Builds a document from the fields that E2B and openFDA reports share."""

from collections.abc import Sequence
from typing import NamedTuple

from aetagger.document import Document
from aetagger.formats.io.dates import iso_date
from aetagger.formats.io.narratives import mark_missing_narrative
from aetagger.formats.tables.columns import whole_number

_NOT_SUSPECT = ("2", "4")  # the codes for a concomitant drug, and one not administered


class Coded(NamedTuple):
    """A drug or a reaction: its names in order of preference, its start dates, a drug's role."""

    names: Sequence[str | None]
    starts: Sequence[str | None]
    role: str | None = None


def safety_report(
    id: str,
    narrative: str,
    *,
    drugs: Sequence[Coded],
    reactions: Sequence[Coded],
    received: str | None,
    version: str | None = None,
) -> Document:
    """Return the report. Its start date is that of the first suspect drug."""
    suspects = [drug for drug in drugs if (drug.role or "").strip() not in _NOT_SUSPECT]
    meta = {
        "start_date": _first_day(suspects),
        "received_date": iso_date(received or ""),
        "onset_date": _first_day(reactions),
        "follow_up": whole_number(version or ""),
        "coded_drugs": _names(drugs),
        "coded_events": _names(reactions),
    }
    filled = {key: value for key, value in meta.items() if value}
    return mark_missing_narrative(Document(narrative, id=id.strip(), meta=filled))


def _first_day(items: Sequence[Coded]) -> str | None:
    """A first date that gives only a month leaves the day unknown."""
    starts = [start.strip() for item in items for start in item.starts if start and start.strip()]
    return iso_date(min(starts, default=""))


def _names(items: Sequence[Coded]) -> list[str]:
    """Words are preferred to a bare MedDRA code, which stands in when there are none."""
    choices = ([name.strip() for name in item.names if name and name.strip()] for item in items)
    return list(dict.fromkeys(min(names, key=str.isdecimal) for names in choices if names))
