"""The headings that a case is counted under: its stratum and its suspects."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable

from aetagger.cases.coding.coder import Coder
from aetagger.formats.views.case.products import field_product
from aetagger.formats.views.case.records import UNCODED, Case, CaseDrug, name_and_code

POOLS = ("ingredient", "type")
NO_DRUG = ("(no drug named)", "")
NOT_GIVEN = "not given"

# "2-11" would turn into a date in a spreadsheet.
_AGE_BANDS = ("under 2", "2 to 11", "12 to 17", "18 to 49", "50 to 64", "65 and over")
_BAND_STARTS = (2, 12, 18, 50, 65)


def _age_band(case: Case) -> str | None:
    age = case.age.value
    return None if age is None else _AGE_BANDS[bisect_right(_BAND_STARTS, age)]


def _year(case: Case) -> str | None:
    return (case.received_date or case.start_date or "")[:4]


# For each way to split: its column's name, and a case's stratum.
STRATA: dict[str, tuple[str, Callable[[Case], str | None]]] = {
    "age": ("Age", _age_band),
    "sex": ("Sex", lambda case: case.sex.value),
    "year": ("Year", _year),
}


def stratum_order(stratum: str) -> tuple[bool, int, str]:
    """Sort age bands by age, other strata by name, and the unknown last."""
    return stratum == NOT_GIVEN, _AGE_BANDS.index(stratum) if stratum in _AGE_BANDS else 0, stratum


def vaers_spellings(names: Iterable[str], coder: Coder) -> dict[tuple[str, str], tuple[str, str]]:
    """Map each brand to its one name in VAERS's fields, for reports that name it only in words."""
    spellings = defaultdict(list)
    for written in names:
        name, code, concept = field_product(written, True, coder)
        if concept and concept.name != concept.vaccine_type:
            spellings[name_and_code(name, concept)].append((name, code))
    return {brand: own[0] for brand, own in spellings.items() if len(own) == 1}


def pooled(drug: CaseDrug, pool: str | None, coder: Coder) -> list[tuple[str, str]]:
    """Return the names and codes that a product is counted under.

    Only vaccines have a type, so other drugs are then pooled by ingredient.
    """
    concept = drug.concept
    if pool is None or concept is None:
        return [(drug.name, drug.code)]
    if pool == "type" and concept.vaccine_type:
        [own] = coder.code([concept.vaccine_type], ["Vaccine"])
        return [(concept.vaccine_type, own.id if own else UNCODED)]
    return [name_and_code(drug.name, part) for part in concept.parts or (concept,)]
