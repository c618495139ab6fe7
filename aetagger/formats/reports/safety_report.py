"""Builds a document from the fields that E2B and openFDA reports share, in E2B's codes."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from aetagger.document import SERIOUSNESS, Document
from aetagger.formats.io.dates import iso_date
from aetagger.formats.io.narratives import mark_missing_narrative
from aetagger.formats.io.report_fields import (
    add_product,
    age_in_years,
    case_fields,
    whole_number,
)

# The R2 and openFDA fields for the criteria of SERIOUSNESS, in its order. 1 is yes and 2 is no.
SERIOUSNESS_FIELDS = (
    "seriousnessdeath",
    "seriousnesslifethreatening",
    "seriousnesshospitalization",
    "seriousnessdisabling",
    "seriousnesscongenitalanomali",
    "seriousnessother",
)
# 3 is an interacting drug. 4, a drug that was not given, has no role.
_ROLES = {"1": "suspect", "2": "concomitant", "3": "suspect"}
_NOT_SUSPECT = ("2", "4")
_SEXES = {"1": "male", "2": "female"}
_OUTCOMES = {
    "1": "recovered",
    "2": "recovering",
    "3": "not_recovered",
    "4": "recovered_with_sequelae",
    "5": "fatal",
    **dict.fromkeys(("6", "0"), "unknown"),  # in R2 and R3
}
_AGE_UNITS = {  # R2's codes, and R3's UCUM units
    **dict.fromkeys(("800", "10.a", "{decade}"), "decade"),
    **dict.fromkeys(("801", "a"), "year"),
    **dict.fromkeys(("802", "mo"), "month"),
    **dict.fromkeys(("803", "wk"), "week"),
    **dict.fromkeys(("804", "d"), "day"),
    **dict.fromkeys(("805", "h"), "hour"),
}
Code = str | None


class Drug(NamedTuple):
    """A drug's names in order of preference, its start dates, the code of its role, its lots."""

    names: Sequence[str | None]
    starts: Sequence[str | None]
    role: Code
    lots: Sequence[str | None]


class Reaction(NamedTuple):
    """A reaction's names in order of preference, its start date and the code of its outcome."""

    names: Sequence[str | None]
    start: str | None
    outcome: Code


class Patient(NamedTuple):
    """The age at onset with the code of its unit, the code of the sex, and the date of death."""

    age: str | None
    age_unit: Code
    sex: Code
    died: str | None


def safety_report(
    id: str,
    narrative: str,
    *,
    patient: Patient,
    drugs: Sequence[Drug],
    reactions: Sequence[Reaction],
    serious: Code,
    criteria: Sequence[Code],
    received: str | None,
    version: str | None = None,
) -> Document:
    """Return the report. Its start date is that of the first suspect drug."""
    suspects = [drug for drug in drugs if _ROLES.get(_code(drug.role)) == "suspect"] or [
        drug for drug in drugs if _code(drug.role) not in _NOT_SUSPECT
    ]
    events = filter(None, (_name(reaction.names) for reaction in reactions))
    fields = {
        "start_date": _first_day(start for drug in suspects for start in drug.starts),
        "received_date": iso_date(received or ""),
        "onset_date": _first_day(reaction.start for reaction in reactions),
        "death_date": iso_date(patient.died or ""),
        "follow_up": whole_number(version or ""),
        "coded_events": list(dict.fromkeys(events)),
    }
    meta: dict[str, Any] = {key: value for key, value in fields.items() if value}
    for drug in drugs:
        add_product(meta, _name(drug.names), _ROLES.get(_code(drug.role)), *drug.lots)
    meta |= case_fields(
        age=age_in_years(patient.age, _AGE_UNITS.get(_code(patient.age_unit))),
        sex=_SEXES.get(_code(patient.sex)),
        criteria=[
            name for name, met in zip(SERIOUSNESS, criteria, strict=True) if _code(met) == "1"
        ],
        serious={"1": True, "2": False}.get(_code(serious)),
        outcomes=[_OUTCOMES.get(_code(reaction.outcome)) for reaction in reactions],
    )
    return mark_missing_narrative(Document(narrative, id=id.strip(), meta=meta))


def _code(written: Code) -> str:
    return written.strip().lower() if written else ""


def _first_day(starts: Iterable[str | None]) -> str | None:
    """A first date that gives only a month leaves the day unknown."""
    return iso_date(min(filter(None, map(_code, starts)), default=""))


def _name(names: Sequence[str | None]) -> str:
    """Words are preferred to a bare MedDRA code, which stands in when there are none."""
    return min(filter(None, map(str.strip, filter(None, names))), key=str.isdecimal, default="")
