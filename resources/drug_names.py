"""The names of current drugs, from Drugs@FDA, RxNorm and the EMA's list of medicines."""

import re
from collections.abc import Iterator
from itertools import chain

from aetagger.formats.datasets.catalogue import data_folder
from aetagger.resources.word_classes import word_classes
from resources.coding_products import ema_products, fda_products, rxnorm_products

_NAME = re.compile(r"[A-Za-z]{4,24}( [A-Za-z]{2,20})?")


def new_drug_names() -> list[str]:
    """Return the brands and ingredients whose first word the older reports do not hold.

    That also leaves out the brands that are ordinary words, such as "Today" and "Sleep Aid".
    """
    plain = sorted(filter(_NAME.fullmatch, set(_listed_names())))
    names = {name.split()[0].lower(): name for name in sorted(plain, key=len, reverse=True)}
    return sorted(name for word, name in names.items() if not word_classes(word))


def _listed_names() -> Iterator[str]:
    folder = data_folder() / "drugs"
    for brand, ingredients in chain(
        fda_products(folder / "drugsatfda_products.txt"),
        rxnorm_products(folder / "rxnorm_prescribable.tsv"),
        ema_products(folder / "ema_medicines.xlsx"),
    ):
        yield from ingredients
        if brand.lower() not in ingredients:
            yield brand.title() if brand.isupper() else brand
