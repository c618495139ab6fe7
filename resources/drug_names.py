"""The names of current drugs, from Drugs@FDA, RxNorm and the EMA's list of medicines."""

import csv
import re
from collections.abc import Iterator

from openpyxl import load_workbook

from aetagger.formats.datasets.catalogue import data_folder
from aetagger.resources.word_classes import word_classes

_NAME = re.compile(r"[A-Za-z]{4,24}( [A-Za-z]{2,20})?")


def new_drug_names() -> list[str]:
    """Return the brands and ingredients whose first word the older reports do not hold.

    That also leaves out the brands that are ordinary words, such as "Today" and "Sleep Aid".
    """
    names = {name.split()[0].lower(): name for name in sorted(_names(), key=len, reverse=True)}
    return sorted(name for word, name in names.items() if not word_classes(word))


def _names() -> Iterator[str]:
    listed = {*_drugs_at_fda(), *_rxnorm(), *_ema()}
    return filter(_NAME.fullmatch, sorted(listed))


def _table(name: str) -> Iterator[dict[str, str]]:
    with (data_folder() / "drugs" / name).open(encoding="latin-1", newline="") as file:
        yield from csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)


def _drugs_at_fda() -> Iterator[str]:
    for row in _table("drugsatfda_products.txt"):
        ingredients = row["ActiveIngredient"].lower().split("; ")
        yield from ingredients
        if row["DrugName"].lower() not in ingredients:
            yield row["DrugName"].title()


def _rxnorm() -> Iterator[str]:
    return (row["name"] for row in _table("rxnorm_prescribable.tsv") if row["tty"] in ("BN", "IN"))


def _ema() -> Iterator[str]:
    workbook = load_workbook(data_folder() / "drugs/ema_medicines.xlsx", read_only=True)
    for category, brand, *_, ingredients in workbook.worksheets[0].iter_rows(
        max_col=8, values_only=True
    ):
        if category == "Human":
            yield str(brand).partition(" (")[0]
            yield from re.split(r"[;,] ?", str(ingredients or "").lower())
