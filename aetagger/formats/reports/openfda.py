"""openFDA's drug event records, which are public FAERS reports."""

from typing import Any

import msgspec
from msgspec import Struct

from aetagger.document import Document
from aetagger.formats.io.source import Options
from aetagger.formats.reports.safety_report import Coded, safety_report
from aetagger.formats.tables.columns import cell_text


class _Drug(Struct):
    medicinalproduct: str | None = None
    drugstartdate: str | None = None
    drugcharacterization: str | None = None


class _Reaction(Struct):
    reactionmeddrapt: str | None = None


class _Summary(Struct):
    narrativeincludeclinical: str | None = None


class _Patient(Struct):
    drug: list[_Drug] | None = None
    reaction: list[_Reaction] | None = None
    summary: _Summary | None = None


class _Report(Struct):
    safetyreportid: str | int
    patient: _Patient
    receivedate: str | None = None
    safetyreportversion: str | int | None = None


def recognises(record: dict[str, Any]) -> bool:
    """Say whether a JSON object is such a record."""
    return "safetyreportid" in record and isinstance(record.get("patient"), dict)


def parse(record: dict[str, Any], options: Options) -> Document:
    """Return the report, with its coded drugs and reactions."""
    report = msgspec.convert(record, _Report)
    patient = report.patient
    document = safety_report(
        str(report.safetyreportid),
        (patient.summary or _Summary()).narrativeincludeclinical or "",
        drugs=[
            Coded([drug.medicinalproduct], [drug.drugstartdate], drug.drugcharacterization)
            for drug in patient.drug or ()
        ],
        reactions=[Coded([reaction.reactionmeddrapt], []) for reaction in patient.reaction or ()],
        received=report.receivedate,
        version=cell_text(report.safetyreportversion),
    )
    if options.keep_columns:
        document.meta["columns"] = {key: cell_text(record.get(key)) for key in options.keep_columns}
    return document
