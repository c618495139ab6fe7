"""Gives each brand of RxNorm, Drugs@FDA and the EMA's list the concept of its ingredients."""

import csv
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from openpyxl import load_workbook

from aetagger.cases.coding.term_index import Kind, Wording
from aetagger.cases.coding.word_codes import words_of
from aetagger.cases.coding.word_rules import SALT, word_rules
from aetagger.document import Concept
from resources.coding_supplements import Concepts

Product = tuple[str, list[str]]  # a brand and its ingredients
Lookup = Callable[[str], Concept | None]

PRODUCT_RANK = 4.5  # after MeSH's own names, before the drug dictionary, which knows no mixtures
BRAND_RANK = 2.5  # before MeSH's records for brands, which do not name the ingredients
MOST_INGREDIENTS = 5

_INGREDIENT = re.compile(
    r"(?:^|\(|/ |(?<=HR )|(?<=ML )|(?<=ACTUAT )|(?<=DAY ))([A-Za-z][^/(){}]*?) [\d.]+ [A-Z%]"
)
_RXNORM_BRAND = re.compile(r"\[(.+)\]$")
_PACK = re.compile(r" \(.*| \d.*| (Starter|Titration|Kit|Pack)\b.*", re.IGNORECASE)
_FDA_AFFIX = re.compile(r"(?<=\w{6})-[a-z]{4}$|^(fam|ado|ziv)-")
# In "ferrous sulfate" and "zinc acetate" the salt is the drug.
_MINERAL = re.compile(
    r"(ous|ic|zinc|inum|lithium|onium|barium|silver|carbonate|iodide|fluoride|oxide)$"
)
_VACCINE = re.compile(r"vaccine|antigen|toxoid|allergen|extract", re.IGNORECASE)
_COMBINATION_NAME = re.compile(
    r"(.+?),? (?:drug )?combination|(Acetaminophen with .+)", re.IGNORECASE
)
_NAME_SEPARATOR = re.compile(r", | and | with | ?[-/] ?")


class Ingredients:
    """Finds an ingredient's concept, without its salt or the suffix of a biosimilar."""

    def __init__(self, concepts: Concepts, look_up: Lookup) -> None:
        self._concepts, self._look_up = concepts, look_up
        self.wordings: dict[str, Concept] = {}

    def find(self, name: str) -> Concept | None:
        """Return the concept that a source has for the ingredient."""
        return next(filter(None, map(self._look_up, plain_forms(name))), None)

    def split(self, listed: str) -> list[str]:
        """Split at commas, unless they belong to one name, as in "estrogens, conjugated"."""
        names = re.split(", | and |/", listed)
        return names if all(map(self.find, names)) else [listed]

    def concept(self, name: str) -> Concept:
        """Return the ingredient's concept, which is a local one if no source has it."""
        if name not in self.wordings:
            self.wordings[name] = self.find(name) or self._concepts.named(plain_forms(name)[0])
        return self.wordings[name]


def name_combinations(concepts: Concepts, ingredients: Ingredients) -> None:
    """Give the ingredients to each record with a name like "X, Y Drug Combination"."""
    for record in sorted(concepts.by_id.values(), key=lambda one: (one.id[0] != "D", one.id)):
        if match := _COMBINATION_NAME.fullmatch(record.name):
            parts = list(map(ingredients.find, _NAME_SEPARATOR.split(match[1] or match[2])))
            if all(parts):
                concepts.combined(filter(None, parts), record)


def product_wordings(
    sources: list[list[Product]],
    concepts: Concepts,
    ingredients: Ingredients,
    ordinary: Collection[str],
) -> Iterator[Wording]:
    """Yield brands, ingredients and combinations. The first source that has a brand decides it."""
    brands: dict[str, Concept | None] = {}
    for products in sources:
        formulas: defaultdict[str, set[frozenset[Concept]]] = defaultdict(set)
        for brand, listing in products:
            names = [name for listed in listing for name in ingredients.split(listed)]
            if 0 < len(names) <= MOST_INGREDIENTS and not _VACCINE.search(" ".join(names)):
                formulas[brand.lower()].add(frozenset(map(ingredients.concept, names)))
        brands = {brand: _agreed(one, concepts) for brand, one in formulas.items()} | brands
    # "Advair" stands for "Advair Diskus" and "Advair HFA", since they agree.
    families: defaultdict[str, set[Concept | None]] = defaultdict(set)
    for brand, concept in brands.items():
        families[_PACK.sub("", brand)].add(concept)
        families[brand.split()[0]].add(concept)
    for brand, concept in brands.items():
        if concept and not all(word in ordinary for word in words_of(brand)):
            yield Wording(brand, concept, Kind.DRUG, BRAND_RANK, 1)
        if concept and concept.parts:
            yield Wording(concept.name, concept, Kind.DRUG, PRODUCT_RANK)
    for family, (concept, *others) in families.items():
        if (
            concept
            and not others
            and family.isalpha()
            and family not in ordinary
            and len(family) > 3
        ):
            is_generic = (
                ingredients.find(family) in concept.parts and family in concept.name.lower()
            )
            if not is_generic:
                yield Wording(family, concept, Kind.DRUG, PRODUCT_RANK + 0.1, 1)
    for name, concept in ingredients.wordings.items():
        for text in {name, *plain_forms(name)}:
            yield Wording(text, concept, Kind.DRUG, PRODUCT_RANK - 0.1, 1)


def rxnorm_products(path: Path) -> Iterator[Product]:
    """Read a table with the columns `tty` and `name`, or RxNorm's own RXNCONSO.RRF."""
    with path.open(encoding="utf-8", newline="") as file:
        if path.suffix.lower() == ".rrf":
            rows = [
                (row[12], row[14])
                for row in csv.reader(file, delimiter="|", quoting=csv.QUOTE_NONE)
            ]
        else:
            rows = [(row["tty"], row["name"]) for row in csv.DictReader(file, delimiter="\t")]
    for term_type, name in rows:
        if term_type in ("SBD", "BPCK") and (brand := _RXNORM_BRAND.search(name)):
            found = _INGREDIENT.findall(name[: brand.start()])
            yield brand[1], [one.lower() for one in found if "inert" not in one]
        elif term_type in ("IN", "PIN") and len(name.split()) <= 3:
            yield name, [name.lower()]


def fda_products(path: Path) -> Iterator[Product]:
    """Read Drugs@FDA's Products.txt."""
    with path.open(encoding="latin-1", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            if row["DrugName"] and row["ActiveIngredient"]:
                listed = re.sub(r" ?\(.*?\)", "", row["ActiveIngredient"].lower())
                yield row["DrugName"], re.split(r" ?; ?", listed)


def ema_products(path: Path) -> Iterator[Product]:
    """Read the EMA's workbook of medicines, less the veterinary ones and the vaccines."""
    rows = iter(load_workbook(path, read_only=True).worksheets[0].iter_rows(values_only=True))
    header = next(row for row in rows if row and row[0] == "Category")
    for row in (dict(zip(header, cells, strict=False)) for cells in rows):
        is_vaccine = str(row.get("ATC code (human)")).startswith("J07")
        generic = next(str(row.get(name) or "") for name in header if "(INN)" in str(name))
        if row.get("Category") == "Human" and generic and not is_vaccine and len(generic) < 90:
            brand = str(row["Name of medicine"]).partition("(")[0].strip()
            yield (
                brand,
                [one.strip() for one in re.split(r"[;,/+]| and ", generic.lower()) if one.strip()],
            )


def _agreed(formulas: set[frozenset[Concept]], concepts: Concepts) -> Concept | None:
    """A brand with several formulas is the one that all the others hold, if there is one."""
    shared = frozenset.intersection(*formulas)
    return concepts.combined(shared) if shared in formulas else None


def plain_forms(name: str) -> list[str]:
    """Return the name without its salt and suffix, then as it stands."""
    rules = word_rules()
    whole = _FDA_AFFIX.sub("", re.sub(r" ?\(.*", "", name).strip()) or name
    words = [word for word in whole.split() if rules.classes.get(rules.root(word)) != SALT]
    is_mineral = len(words) == 1 and _MINERAL.search(words[0])
    return (
        [whole, " ".join(words) or whole] if is_mineral or not words else [" ".join(words), whole]
    )
