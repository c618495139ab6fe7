"""openFDA's drug event records, which are public FAERS reports."""

from typing import Any

import msgspec
from msgspec import Struct

from aetagger.document import Document
from aetagger.formats.io.source import Options
from aetagger.formats.reports.safety_report import (
    SERIOUSNESS_FIELDS,
    Drug,
    Patient,
    Reaction,
    safety_report,
)
from aetagger.formats.tables.columns import cell_text

# openFDA writes numbers as text, but a program that saves its records again may not.
_Value = str | float | None


class _Drug(Struct):
    medicinalproduct: str | None = None
    drugstartdate: _Value = None
    drugcharacterization: _Value = None
    drugbatchnumb: _Value = None


class _Reaction(Struct):
    reactionmeddrapt: str | None = None
    reactionoutcome: _Value = None


class _Summary(Struct):
    narrativeincludeclinical: str | None = None


class _Death(Struct):
    patientdeathdate: _Value = None


class _Patient(Struct):
    drug: list[_Drug] | None = None
    reaction: list[_Reaction] | None = None
    summary: _Summary | None = None
    patientonsetage: _Value = None
    patientonsetageunit: _Value = None
    patientsex: _Value = None
    patientdeath: _Death | None = None


def recognises(record: dict[str, Any]) -> bool:
    """Say whether a JSON object is such a record."""
    return "safetyreportid" in record and isinstance(record.get("patient"), dict)


def has_coded_fields(record: dict[str, Any]) -> bool:
    """Say whether its patient has openFDA's drugs or reactions, and not only the same name."""
    lists = (record["patient"].get(key) for key in ("drug", "reaction"))
    return any(isinstance(items, list) and items and isinstance(items[0], dict) for items in lists)


def parse(record: dict[str, Any], options: Options) -> Document:
    """Return the report, with its coded drugs and reactions."""
    patient = msgspec.convert(record["patient"], _Patient)
    personal = patient.patientonsetage, patient.patientonsetageunit, patient.patientsex
    died = (patient.patientdeath or _Death()).patientdeathdate
    return safety_report(
        cell_text(record["safetyreportid"]),
        (patient.summary or _Summary()).narrativeincludeclinical or "",
        patient=Patient._make(map(cell_text, (*personal, died))),
        drugs=[
            Drug(
                [drug.medicinalproduct],
                [cell_text(drug.drugstartdate)],
                cell_text(drug.drugcharacterization),
                [cell_text(drug.drugbatchnumb)],
            )
            for drug in patient.drug or ()
        ],
        reactions=[
            Reaction([reaction.reactionmeddrapt], None, cell_text(reaction.reactionoutcome))
            for reaction in patient.reaction or ()
        ],
        serious=cell_text(record.get("serious")),
        criteria=[cell_text(record.get(field)) for field in SERIOUSNESS_FIELDS],
        received=cell_text(record.get("receivedate")),
        version=cell_text(record.get("safetyreportversion")),
    )
