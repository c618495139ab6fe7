"""The FDA's annotated VAERS reports (Foster et al. 2018), mapped to the `vaers` labels."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from aetagger.document import Document, Time
from aetagger.errors import InputError
from aetagger.formats.corpora.annotations import Annotations
from aetagger.formats.io.dates import iso_date
from aetagger.formats.io.source import Options, open_source

NARRATIVES = "1000 VAERS Reports Narratives.csv"
CLINICAL = "Final Clinical Annotations - 1000 VAERS Reports.csv"
TEMPORAL = "Final Temporal Annotations - 1000 VAERS Reports.csv"

_LABELS = {
    **dict.fromkeys(("SYM", "sDx", "pDx", "CoD", "R/O"), "AE"),
    **dict.fromkeys(("MHx", "FHx"), "History"),
    "VAX": "Vaccine",
    "Tx": "Treatment",
    "Lab": "Lab",
    "Status": "Status",
}
_Row = dict[str, str]


def read_folder(folder: Path) -> Iterator[Document]:
    """Yield every report.

    `meta["time_links"]` lists each link as [entity, time, relation]. A time of None is the
    exposure date, which has no span; an empty relation means "at". `entity.time` holds the
    entity's first "at" link, or failing that its first link.
    """
    try:
        clinical, temporal = _by_report(folder / CLINICAL), _by_report(folder / TEMPORAL)
        for id, [row] in _by_report(folder / NARRATIVES).items():
            yield _report(id, row["FREE_TEXT"], clinical[id], temporal[id])
    except (KeyError, TypeError, ValueError, csv.Error) as error:
        raise InputError(f"{folder}: these are not the FDA's files as published") from error


def _by_report(path: Path) -> dict[str, list[_Row]]:
    rows = defaultdict(list)
    with open_source(path, Options()) as source:
        for row in csv.DictReader(source.lines()):
            rows[row["VAERS_ID"]].append(row)
    return rows


def _report(id: str, text: str, clinical: list[_Row], temporal: list[_Row]) -> Document:
    found = Annotations(text, Counter())
    exposure = next((iso_date(row["DATETIME"]) for row in temporal if not _span(row)[1]), None)
    times = {}
    for row in sorted(temporal, key=_span):
        start, end = _span(row)
        if end:
            found.add("Age" if row["TIME_TYPE"] == "Age" else "Time", [(start, end)])
            time = Time(start, end, text[start:end], row["TIME_TYPE"].lower(), _value(row))
            if exposure and time.value and iso_date(time.value):
                time.days = (date.fromisoformat(time.value) - date.fromisoformat(exposure)).days
            times[row["ANNOTATION_ID"]] = time
    mentions = [found.add(_LABELS[row["FEATURE_TYPE"]], [_span(row)])[0] for row in clinical]
    document = found.document(id, times=times.values())
    time_indexes = {name: index for index, name in enumerate(times)}
    links = dict.fromkeys(
        (document.entities.index(entity), time_indexes.get(row["TIME_ID"]), row["TIME_REL"])
        for entity, row in zip(mentions, clinical, strict=True)
        if row["TIME_ID"] in times or row["TIME_ID"] == "0"
    )
    for entity, time_index, _ in sorted(links, key=lambda link: bool(link[2])):
        if document.entities[entity].time is None:
            document.entities[entity].time = time_index
    document.meta = {"date_order": "month_first", "time_links": list(map(list, links))}
    if exposure:
        document.meta["start_date"] = exposure
    document.check()
    return document


def _span(row: _Row) -> tuple[int, int]:
    return int(row["START_POS"]), int(row["END_POS"])


def _value(row: _Row) -> str | None:
    """Return a day, a month or a year. A spreadsheet gave 1900 to the dates that had no year."""
    partial = re.match(r"\d{4}(-\d\d)?(?=-xx)", row["DATETIME"], re.IGNORECASE)
    value = partial[0] if partial else iso_date(row["DATETIME"])
    return None if value is None or value.startswith("1900") else value
