"""A report's own fields as `meta` holds them, whichever format gave them."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from aetagger.document import SERIOUSNESS
from aetagger.formats.io.ids import is_placeholder

# A report's outcome is the first of these that any of its events has.
_OUTCOMES = (
    "fatal",
    "not_recovered",
    "recovered_with_sequelae",
    "recovering",
    "unknown",
    "recovered",
)
_SEXES = {"f": "female", "female": "female", "m": "male", "male": "male"}
UNITS_IN_A_YEAR = {
    "decade": 0.1,
    "year": 1,
    "month": 12,
    "week": 52.18,
    "day": 365.25,
    "hour": 8766,
}
_OLDEST = 125
_NUMBER = re.compile(r"\d{1,6}([.,]\d*)?|[.,]\d+", re.ASCII)


def age_in_years(number: str | None, unit: str | None = "year") -> float | None:
    """Return an age, or None unless it has a known unit and a person could reach it."""
    if unit not in UNITS_IN_A_YEAR or not (match := _NUMBER.fullmatch((number or "").strip())):
        return None
    years = round(float(match[0].replace(",", ".")) / UNITS_IN_A_YEAR[unit], 3)
    return years if years <= _OLDEST else None


def case_fields(
    *,
    age: float | None = None,
    sex: str | None = None,
    criteria: Iterable[str | None] = (),
    serious: bool | None = None,
    outcomes: Iterable[str | None] = (),
) -> dict[str, Any]:
    """Return the fields that are given. `serious` counts only where no criterion is met."""
    met, reported = set(criteria), set(outcomes)
    if "death" in met or "fatal" in reported:
        met.add("death")
        reported.add("fatal")
    seriousness = [criterion for criterion in SERIOUSNESS if criterion in met]
    fields = {
        "age": age,
        "sex": _SEXES.get((sex or "").strip().lower()),
        "seriousness": seriousness or ([] if serious is False else None),
        "serious": bool(seriousness) or serious,
        "outcome": next((outcome for outcome in _OUTCOMES if outcome in reported), None),
    }
    return {key: value for key, value in fields.items() if value is not None}


def add_product(meta: dict[str, Any], name: str, role: str | None, *lots: str | None) -> None:
    """Add a drug, vaccine or device. One that is listed in both roles is a suspect."""
    if name:
        if name not in (names := meta.setdefault("coded_drugs", [])):
            names.append(name)
        if role == "suspect":
            meta.setdefault("drug_roles", {})[name] = role
        elif role:
            meta.setdefault("drug_roles", {}).setdefault(name, role)
    for written in lots:
        if written and (lot := _lot(written)) and lot not in (known := meta.setdefault("lots", [])):
            known.append(lot)


@lru_cache(maxsize=1 << 12)
def whole_number(written: str) -> int | None:
    """Read 3 or 3.0; anything else gives None."""
    digits = re.sub(r"[.,]0+$", "", written.strip())
    return int(digits) if digits.removeprefix("-").isdecimal() and len(digits) < 10 else None


@lru_cache(maxsize=1 << 14)
def _lot(written: str) -> str:
    return "" if is_placeholder(written) else written.strip()
