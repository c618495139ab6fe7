"""The columns of a VAERS DATA table that describe the patient and the outcome."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any

from aetagger.formats.io.report_fields import age_in_years, case_fields

_CRITERIA = {
    "died": "death",
    "lthreat": "life_threatening",
    "hospital": "hospitalisation",
    "xstay": "hospitalisation",
    "disable": "disability",
    "birthdefect": "congenital_anomaly",
}
# A blank box means no, but only a table with all of these can say that a report is not serious.
_USUAL_CRITERIA = {"died", "lthreat", "hospital", "disable"}
_AGES = ("ageyrs", "cageyr", "cagemo")
_YES = ("y", "yes", "true", "1")
RECOVERED = {"y": "recovered", "n": "not_recovered", "u": "unknown"}

AddFields = Callable[[dict[str, Any], Sequence[str]], None]


def field_reader(names: Sequence[str]) -> AddFields | None:
    """Return a function that adds a row's fields to `meta`, given the columns' plain names."""
    ages = [name for name in _AGES if name in names]
    boxes = [name for name in ("sex", "recovd", *_CRITERIA) if name in names]
    if not ages and boxes in ([], ["sex"]):  # any table may have that one
        return None
    pick_ages, pick_boxes = _picker(names, ages), _picker(names, boxes)
    serious = False if _USUAL_CRITERIA.issubset(boxes) else None

    @lru_cache(maxsize=1 << 12)
    def age_of(values: tuple[str, ...]) -> float | None:
        row = dict(zip(ages, values, strict=True))
        return _age(*(row.get(name, "") for name in _AGES))

    @lru_cache(maxsize=1 << 12)
    def fields_of(values: tuple[str, ...]) -> dict[str, Any]:
        row = {name: value.strip().lower() for name, value in zip(boxes, values, strict=True)}
        return case_fields(
            sex=row.get("sex"),
            criteria=[criterion for name, criterion in _CRITERIA.items() if row.get(name) in _YES],
            serious=serious,
            outcomes=[RECOVERED.get(row.get("recovd", "")[:1])],
        )

    def add_fields(meta: dict[str, Any], cells: Sequence[str]) -> None:
        if (age := age_of(pick_ages(cells))) is not None:
            meta["age"] = age
        meta.update(fields_of(pick_boxes(cells)))
        if "seriousness" in meta:
            meta["seriousness"] = meta["seriousness"].copy()

    return add_fields


def _picker(names: Sequence[str], wanted: Sequence[str]) -> Callable[[Sequence[str]], Any]:
    """Like itemgetter, which returns a tuple only for two indexes or more."""
    indexes = list(map(names.index, wanted))
    if len(indexes) > 1:
        return itemgetter(*indexes)
    return lambda cells: tuple(cells[index] for index in indexes)


def _age(stated: str, whole_years: str, part_of_a_year: str) -> float | None:
    """The CDC works out CAGE_YR and CAGE_MO from the dates. Both are in years."""
    if (age := age_in_years(stated)) is not None:
        return age
    parts = [part for part in map(age_in_years, (whole_years, part_of_a_year)) if part is not None]
    return round(sum(parts), 3) if parts else None
