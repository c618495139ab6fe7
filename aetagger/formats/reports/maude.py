"""MAUDE's device reports: the FDA's `foitext` files, and openFDA's device events.

A report has several texts, such as the event's description and the maker's narrative.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import msgspec
from msgspec import Struct

from aetagger.document import Document
from aetagger.formats.io.dates import iso_date
from aetagger.formats.io.ids import is_placeholder
from aetagger.formats.io.narratives import joined_narrative, mark_missing_narrative
from aetagger.formats.io.report_fields import add_product, age_in_years, case_fields
from aetagger.formats.io.source import Options, Source
from aetagger.formats.reports.companions import Companion, FileSet
from aetagger.formats.tables import delimited
from aetagger.formats.tables.headers import narrative_fit, plain
from aetagger.formats.tables.separators import Layout
from aetagger.formats.tables.table import PlacedRow

# The files give letters, and openFDA gives words. "Other" and "Required Intervention" are the
# MedWatch form's boxes for other important medical events.
_CRITERIA = {
    **dict.fromkeys(("d", "death"), "death"),
    **dict.fromkeys(("l", "lifethreatening"), "life_threatening"),
    **dict.fromkeys(("h", "hospitalization"), "hospitalisation"),
    **dict.fromkeys(("s", "disability"), "disability"),
    **dict.fromkeys(("c", "congenitalanomaly"), "congenital_anomaly"),
    **dict.fromkeys(("o", "other", "r", "requiredintervention"), "medically_important"),
}
_AGE_UNITS = {"YR": "year", "MO": "month", "WK": "week", "DA": "day", "DY": "day"}
_ROW_START = re.compile(r"\d+\|\d*\|")


class _Text(Struct):
    text: str | None = None


class _Device(Struct):
    brand_name: str | None = None
    generic_name: str | None = None
    lot_number: str | None = None


class _Patient(Struct):
    patient_age: str | None = None
    patient_sex: str | None = None
    sequence_number_outcome: list[str | None] | str | None = None
    patient_problems: list[str | None] | None = None


class _Event(Struct):
    mdr_report_key: str | int = ""
    report_number: str | int = ""
    date_received: str | None = None
    date_of_event: str | None = None
    event_type: str | None = None
    mdr_text: list[_Text] | None = None
    device: list[_Device] | None = None
    patient: list[_Patient] | None = None


def is_text_table(header: Sequence[str]) -> bool:
    """Say whether a header is that of a `foitext` file."""
    return {"mdrreportkey", "mdrtextkey"} <= set(map(plain, header))


def is_as_published(layout: Layout) -> bool:
    """Say whether a `foitext` table has the FDA's layout, and was not saved by a spreadsheet."""
    keys = [plain(name) for name in layout.header[:2]] == ["mdrreportkey", "mdrtextkey"]
    starts = any(_ROW_START.match("|".join(row)) for row in layout.body)
    return layout.separator == "|" and keys and starts and bool(narrative_fit(layout.header[-1]))


def text_rows(source: Source, layout: Layout) -> Iterator[PlacedRow]:
    """Yield the rows of a `foitext` file. Its last cell may hold bars, quotes and line breaks."""
    lines, size = source.lines(), len(layout.header)
    for number, record in _records(lines, delimited.skip_header(source, layout, lines), size):
        cells = record.rstrip("\r\n").split("|", size - 1)
        if len(cells) < size or not _ROW_START.match(record):
            if record.strip("| \r\n") and cells[1:] != layout.header[1:]:
                source.reject("expected a report's key, a text's key and the other cells", number)
        else:
            yield number, cells


def recognises(record: dict[str, Any]) -> bool:
    """Say whether a JSON object is an openFDA device event."""
    has_lists = isinstance(record.get("mdr_text", record.get("device")), list)
    return has_lists and ("mdr_report_key" in record or "report_number" in record)


def has_coded_fields(record: dict[str, Any]) -> bool:
    """Say whether it has openFDA's texts, and not only a list of devices."""
    return "mdr_text" in record


def parse(record: dict[str, Any], options: Options) -> Document:
    """Return the report, with its texts joined."""
    event = msgspec.convert(record, _Event)
    meta: dict[str, Any] = {}
    _add_event(meta, event.date_received or "", event.date_of_event or "", event.event_type or "")
    for device in event.device or ():
        _add_device(meta, device.brand_name or "", device.generic_name or "", device.lot_number)
    for patient in event.patient or ():
        given = patient.sequence_number_outcome
        outcomes = given if isinstance(given, str) else ";".join(filter(None, given or ()))
        _add_patient(meta, patient.patient_age or "", patient.patient_sex or "", outcomes)
    problems = (name for patient in event.patient or () for name in patient.patient_problems or ())
    if events := list(dict.fromkeys(filter(None, problems))):
        meta["coded_events"] = events
    text = joined_narrative(part.text or "" for part in event.mdr_text or ())
    id = str(event.mdr_report_key or event.report_number)
    return mark_missing_narrative(Document(text, id=id, meta=meta))


def _records(lines: Iterable[str], first_number: int, size: int) -> Iterator[tuple[int, str]]:
    """Join each line to those that continue it, and yield them with the first one's number."""
    start, parts = first_number, list[str]()
    for number, line in enumerate(chain(lines, ["|" * size]), first_number):
        if parts and (_ROW_START.match(line) or line.count("|") >= size - 1):
            while len(parts) > 1 and parts[-1].isspace():
                parts.pop()
            yield start, "".join(parts)
            start, parts = number, []
        parts.append(line)


def _add_event(meta: dict[str, Any], received: str, onset: str, event_type: str) -> None:
    days = {"received_date": iso_date(received), "onset_date": iso_date(onset)}
    meta.update({key: day for key, day in days.items() if day})
    if plain(event_type) in ("d", "death"):
        _add_patient(meta, "", "", "death")


def _add_device(meta: dict[str, Any], brand: str, generic: str, lot: str | None) -> None:
    name = next((name.strip() for name in (brand, generic) if not is_placeholder(name)), "")
    add_product(meta, name, "suspect", lot)


def _add_patient(meta: dict[str, Any], age: str, sex: str, outcomes: str) -> None:
    """Of several patients, the first gives the age and sex, and all give the seriousness."""
    number, _, unit = age.strip().partition(" ")
    met = [_CRITERIA.get(plain(name).lstrip("0123456789")) for name in re.split("[;,]", outcomes)]
    fields = case_fields(
        age=age_in_years(number, _AGE_UNITS.get(unit.upper())),
        sex=sex,
        criteria=[*meta.get("seriousness", ()), *met],
    )
    meta.update(fields | {key: meta[key] for key in ("age", "sex") if key in meta})


FILES = FileSet(
    r"()foitext([a-z]*\d*)",
    "MDR_REPORT_KEY",
    [
        Companion("mdrfoi", ("datereceived", "dateofevent", "eventtype"), _add_event),
        Companion("device|foidev", ("brandname", "genericname", "lotnumber"), _add_device),
        Companion("patient", ("patientage", "patientsex", "sequencenumberoutcome"), _add_patient),
    ],
)
