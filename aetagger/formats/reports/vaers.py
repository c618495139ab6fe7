"""The CDC's VAERS extracts: a table of reports, joined to its vaccines and coded symptoms."""

from typing import Any

from aetagger.formats.io.ids import is_placeholder
from aetagger.formats.io.report_fields import add_product
from aetagger.formats.reports.companions import Companion, FileSet


def add_vaccine(meta: dict[str, Any], name: str, vaccine_type: str, maker: str, lot: str) -> None:
    """Add a vaccine. The CDC's names end with the brand; any other name gains the maker."""
    if "(" not in name and not is_placeholder(maker.removesuffix("MANUFACTURER")):
        name = f"{name or vaccine_type} ({maker})".lstrip()
    add_product(meta, name, "suspect", lot)
    if vaccine_type:
        meta.setdefault("vaccine_types", []).append(vaccine_type)


def add_symptoms(meta: dict[str, Any], *names: str) -> None:
    """Add the coded symptoms that are not blank."""
    if any(names):
        meta.setdefault("coded_events", []).extend(filter(None, names))


FILES = FileSet(
    r"(.*vaers[-_ ]?)data()",
    "VAERS_ID",
    [
        Companion("vax", ("vaxname", "vaxtype", "vaxmanu", "vaxlot"), add_vaccine),
        Companion("symptoms", tuple(f"symptom{number}" for number in range(1, 6)), add_symptoms),
    ],
)
