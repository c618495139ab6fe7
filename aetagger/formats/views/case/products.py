"""A report's products: those of its fields, joined with those that its narrative names."""

import re
from functools import lru_cache

from aetagger.cases.coding.coder import Coder
from aetagger.cases.times.grammar import EXPOSURE_WORDS
from aetagger.document import Concept, Document, Entity, Role
from aetagger.formats.views.case.fields import ReportFields
from aetagger.formats.views.case.records import UNCODED, CaseDrug, name_and_code

# A drug that has several roles in one narrative takes the first of these.
ROLE_RANKS: dict[Role | None, int] = {
    "suspect": 0,
    "concomitant": 1,
    "treatment": 2,
    "past": 3,
    None: 4,
}
_NOT_TAKEN = ("negated", "hypothetical", "other_person")
_GENERIC_WORDS = EXPOSURE_WORDS | {"the", "a"}
_SHORTEST_BRAND = 4
_WORD = re.compile(r"[^\W_]+")


def find_products(
    document: Document, fields: ReportFields, mentions: list[int], has_events: bool, coder: Coder
) -> tuple[list[CaseDrug], dict[int, CaseDrug]]:
    """Return the products, and the product of each of the drug `mentions` that has one."""
    entities, is_vaers = document.entities, fields.lists_vaccines
    by_name: dict[str, CaseDrug] = {}
    for written in fields.coded_drugs:
        name, code, concept = field_product(written, is_vaers, coder)
        field_role = fields.drug_roles.get(written, "suspect")
        if name not in by_name or field_role == "suspect":
            by_name[name] = CaseDrug(name, code, concept, field_role, True)
    listed = list(by_name.values())
    if not mentions:
        return listed, {}

    drugs, product_of, unnamed = listed.copy(), {}, []
    # Only the fields' products and vaccines take in mentions that have another name.
    hosts = listed.copy()
    roles = _roles(document, mentions, has_events or bool(listed))
    # Brands come first, so that "the flu shot" can join the one that the report names later.
    for index in sorted(roles, key=lambda index: _is_vaccine_type(entities[index].concept)):
        entity, role = entities[index], roles[index]
        if words_of(entity.text) <= _GENERIC_WORDS:
            unnamed += [index] * (role == "suspect")
            continue
        name, code = name_and_code(entity.text, entity.concept)
        drug = by_name.get(name) or _same_product(entity, code, hosts)
        if drug is None:
            drug = by_name[name] = CaseDrug(name, code, entity.concept, None)
            drug.score, drug.start = entity.score or 1.0, entity.start
            drugs.append(drug)
            if entity.concept and entity.concept.vaccine_type:
                hosts.append(drug)
        drug.mentions.append(index)
        if ROLE_RANKS[role] < ROLE_RANKS[drug.narrative_role]:
            drug.narrative_role = role
        product_of[index] = drug

    for drug in drugs[len(listed) :]:
        # VAERS lists every vaccine given, so any other name is a synonym, an earlier vaccine or a
        # remedy. Elsewhere, an uncoded name may be another word for a drug of the fields.
        overruled = listed and drug.narrative_role == "suspect" and (is_vaers or not drug.concept)
        drug.role = None if overruled else drug.narrative_role
    if unnamed and len(suspects := [drug for drug in drugs if drug.role == "suspect"]) == 1:
        product_of.update(dict.fromkeys(unnamed, suspects[0]))
    return drugs, product_of


def names_a_vaccine(document: Document, event: int, following: CaseDrug) -> bool:
    """Say whether a disease is only part of a product's name, as in "Herpes zoster (Shingrix)"."""
    disease, product = document.entities[event : event + 2]
    vaccine_type = following.concept and following.concept.vaccine_type
    adjoins = document.text[disease.end : product.start] in (" ", "(", " (")
    return bool(adjoins and vaccine_type and words_of(disease.text) <= words_of(vaccine_type))


@lru_cache(maxsize=1 << 14)
def words_of(text: str) -> frozenset[str]:
    """Return the words of a name, in lower case."""
    return frozenset(_WORD.findall(text.lower()))


def _roles(document: Document, mentions: list[int], needs_link: bool) -> dict[int, Role | None]:
    """Return the role of each mention of a drug that was taken.

    In a report with no roles, a drug is a suspect if an event is linked to it, or if nothing
    else says what the report is about.
    """
    entities = document.entities
    if any(entities[index].role for index in mentions):
        return {
            index: entity.role
            for index in mentions
            if (entity := entities[index]).role or entity.assertion not in _NOT_TAKEN
        }
    blamed = {relation.head for relation in document.relations if relation.type == "event"}
    roles: dict[int, Role | None] = {}
    for index in mentions:
        assertion = entities[index].assertion
        if index in blamed:
            roles[index] = "suspect"
        elif assertion == "historical":
            roles[index] = "past"
        elif assertion not in _NOT_TAKEN:
            roles[index] = None if needs_link else "suspect"
    return roles


def _same_product(entity: Entity, code: str, drugs: list[CaseDrug]) -> CaseDrug | None:
    for drug in drugs:
        if drug.code == code != UNCODED:
            return drug
    alike = [drug for drug in drugs if _may_be_same(entity, drug)]
    return alike[0] if len(alike) == 1 else None


def _may_be_same(entity: Entity, drug: CaseDrug) -> bool:
    ours, theirs = entity.concept, drug.concept
    if ours and theirs:
        same_type = ours.vaccine_type is not None and ours.vaccine_type == theirs.vaccine_type
        return same_type and (_is_vaccine_type(ours) or _is_vaccine_type(theirs))
    shared = words_of(entity.text) & words_of(drug.name) - _GENERIC_WORDS
    return drug.in_fields and any(len(word) >= _SHORTEST_BRAND for word in shared)


def _is_vaccine_type(concept: Concept | None) -> bool:
    return concept is not None and concept.name == concept.vaccine_type


@lru_cache(maxsize=1 << 14)
def field_product(written: str, is_vaers: bool, coder: Coder) -> tuple[str, str, Concept | None]:
    """Return a field's name, code and concept.

    VAERS's own names stay, as they tell apart brands and strengths that share a concept.
    """
    names = [written, *filter(None, map(str.strip, re.split(r"[()]", written)))]
    concept = next(filter(None, coder.code(names, ["Medication"] * len(names))), None)
    name, code = name_and_code(written, concept)
    return written if is_vaers else name, code, concept
