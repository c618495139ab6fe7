"""VAERS as CDC WONDER exports it: a row for each report, vaccine and symptom, and then notes."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from aetagger.formats.io.report_fields import case_fields
from aetagger.formats.reports.vaers import add_symptoms, add_vaccine
from aetagger.formats.tables.headers import plain
from aetagger.formats.tables.vaers_columns import RECOVERED

_NOTES_RULE = re.compile(r'"?---"?[\s,;]*')
# By how each "Event Category" starts. Emergency and office visits are not serious.
_CRITERIA = {
    "death": "death",
    "lifethreatening": "life_threatening",
    "permanentdisability": "disability",
    "congenitalanomaly": "congenital_anomaly",
    "hospitalized": "hospitalisation",
    "existinghospitalization": "hospitalisation",
}
_VACCINE = ("vaccine", "vaccinetype", "vaccinetypecode", "vaccinemanufacturer", "vaccinelot")


def recognises(header: Sequence[str]) -> bool:
    """Say whether a header is WONDER's, which follows each variable with its code."""
    names = list(map(plain, header))
    has_codes = len(names) > 2 and names[2] == f"{names[1]}code"
    return "vaersidcode" in names or (has_codes and names[0] == "notes")


def without_notes(lines: Iterator[str]) -> Iterator[str]:
    """Blank the totals, and the notes that end an export, up to the header of any next one."""
    in_notes = False
    for line in lines:
        in_notes = "VAERS ID Code" not in line if in_notes else bool(_NOTES_RULE.fullmatch(line))
        yield "\n" if in_notes or line.startswith(('"Total"', "Total\t", "Total,")) else line


def fields(rows: Sequence[dict[str, str]]) -> dict[str, Any]:
    """Return the fields in one report's rows. WONDER gives only an age group, so no age."""

    def values(*names: str) -> list[Any]:
        return list(dict.fromkeys(tuple(row.get(name, "") for name in names) for row in rows))

    meta: dict[str, Any] = {}
    for name, type_name, type_code, maker, lot in values(*_VACCINE):
        add_vaccine(meta, name or type_name, type_code, maker, lot)
    if "vaccine_types" in meta:
        meta["vaccine_types"] = list(dict.fromkeys(meta["vaccine_types"]))
    add_symptoms(meta, *(name for (name,) in values("symptoms")))
    first = {name: plain(value) for name, value in rows[0].items()}
    categories = [plain(category) for (category,) in values("eventcategory")]
    recovered = first.get("recovered", "")
    return meta | case_fields(
        sex=first.get("sex") or first.get("gender"),
        criteria=[
            criterion
            for start, criterion in _CRITERIA.items()
            if any(category.startswith(start) for category in categories)
        ],
        serious={"yes": True, "no": False}.get(first.get("serious", "")),
        outcomes=[RECOVERED.get(recovered[:1])],
    )
