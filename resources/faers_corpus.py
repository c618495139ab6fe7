"""Maps five corpora with other labels onto the nine `faers` labels, leaving open what they do.

`A|B` means one of those labels, and `A|O` any number of such entities, or none.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator

from aetagger.document import Document, Entity
from aetagger.formats.datasets.catalogue import load_dataset
from aetagger.labels import FAERS_LABELS

CONDITION = "AE|Indication|OSSD"
REGIMEN = "Dosage|Route|Frequency|Duration|O"

# FDA spans take in negations and outcomes, which the guideline leaves outside.
_LEAD = re.compile(
    r"""(?:(?P<negation>no|not|without|denie[sd]|negative\ for|did\ not\ (?:have|experience|show))
    |(?:not\ )?(?:yet\ )?recover(?:ed|ing)\ from
    |outcomes?\ (?:of|for)(?:\ the)?(?:\ events?(?:\ of)?)?)
    \s+(?:(?:any|the)\s+)?(?!recover)""",
    re.IGNORECASE | re.VERBOSE,
)
_TAIL = re.compile(
    r"""(?:\s+(?:was|were|had|has|have|is|are|not|yet|reported|as|completely))*
    \s+(?:resol[uv]|recover|improv|persist|unknown|ongoing|subsid|disappear|cleared|continu).*""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_RUNS_ON = re.compile(r"\b(?:outcome|resol\w+|recover\w+|no|not|none|history|unknown)\b|[;:]", re.I)
_DRUG_THERAPY = re.compile(r"chemo|therap|an(?:a?)esthe|sedat|supplement|infus|inject", re.I)
_LONGEST_CERTAIN_SPAN = 7  # words
_AMOUNT = re.compile(r"[\d.,]+\s?[mµμ]?(?:c?g|l|IU|U|units)(?:/(?:kg|m2|day|d|h|min))*", re.I)

_STRAY_SPACE = re.compile(r" (?=[.,;:!?)'/-])|(?<=[('/-]) ")
_OUTCOME = re.compile(r"\b(?:hospital\w*|ER|emergency|work|job)\b")


Relabel = Callable[[Document], Iterable[Entity]]


def phee(split: str) -> list[Document]:
    """PHEE labels only the drugs that take part in an event, and has no treatments."""
    return _mapped("phee", split, _phee, {"Medication", "Treatment"})


def fda(split: str) -> list[Document]:
    unknown = {"Dosage", "Route", "Frequency", "Duration", "Indication"}
    return _mapped("vaers_fda", split, _fda, unknown)


def maccrobat(split: str) -> list[Document]:
    return _mapped("maccrobat", split, _maccrobat, set())


def psytar(split: str) -> list[Document]:
    """PsyTAR labels conditions only. Its text comes as tokens, so their spacing is put back."""
    unknown = set(FAERS_LABELS) - {"AE", "Indication", "OSSD"}
    return list(map(_respaced, _mapped("psytar", split, _psytar, unknown)))


def bc5cdr() -> list[Document]:
    """BC5CDR's chemicals take in every drug. Abstracts that PHEE holds out are left out."""
    held_out = {
        one.group for split in ("validation", "test") for one in load_dataset("phee", split)
    }
    unknown = set(FAERS_LABELS) - {"Medication"}
    return [
        one
        for split in ("train", "validation")
        for one in _mapped("bc5cdr", split, _bc5cdr, unknown)
        if one.id not in held_out
    ]


def _mapped(name: str, split: str, relabel: Relabel, unknown: set[str]) -> list[Document]:
    known = [label for label in FAERS_LABELS if label not in unknown]
    return [
        Document(one.text, list(relabel(one)), one.id, annotated_labels=known)
        for one in load_dataset(name, split)
    ]


def _phee(document: Document) -> Iterator[Entity]:
    for entity in document.entities:
        is_drug_class = entity.label == "Route" and "chemotherapy" in entity.text.lower()
        yield Entity(entity.start, entity.end, "Medication" if is_drug_class else entity.label)


def _fda(document: Document) -> Iterator[Entity]:
    labels = {
        "AE": "AE",
        "History": "OSSD",
        "Vaccine": "Medication",
        "Treatment": "Medication|Treatment",
    }
    for entity in document.entities:
        if label := labels.get(entity.label):
            lead = _LEAD.match(entity.text)
            start = entity.start + (lead.end() if lead else 0)
            text = _TAIL.sub("", document.text[start : entity.end])
            words = len(text.split())
            if _RUNS_ON.search(text) or words > _LONGEST_CERTAIN_SPAN * (1 + text.count(",")):
                label += "|O"
            elif entity.label == "History":  # past drugs, and conditions that were being treated
                is_denied = lead and lead["negation"]
                label = "OSSD|Medication|O" if is_denied else "OSSD|Indication|Medication"
            elif entity.label == "Treatment" and " " in text:  # may hold a route or a dose
                label += "|" + REGIMEN
            if text:
                yield Entity(start, start + len(text), label)


def _maccrobat(document: Document) -> Iterator[Entity]:
    labels = {
        "Medication": "Medication",
        "Administration": "Route",
        "Therapeutic_procedure": "Treatment",
        "Sign_symptom": CONDITION,
        "Disease_disorder": CONDITION,
        "History": "OSSD|Medication|O",
        "Family_history": "OSSD|O",
        # These are part of a condition under the guideline, and spans of their own here.
        "Severity": CONDITION + "|O",
        "Biological_structure": CONDITION + "|Treatment|O",
        "Detailed_description": f"{CONDITION}|Treatment|{REGIMEN}",
        "Lab_value": CONDITION + "|O",
        "Diagnostic_procedure": CONDITION + "|O",
    }
    of_drugs = {relation.tail for relation in document.relations}
    for index, entity in enumerate(document.entities):
        if entity.label == "Dosage":  # takes in the frequency here
            amount = _AMOUNT.match(entity.text)
            cut = entity.start + (amount.end() if amount else 0)
            if amount:
                yield Entity(entity.start, cut, "Dosage")
            if cut < entity.end:
                yield Entity(cut, entity.end, REGIMEN)
        elif entity.label in ("Frequency", "Duration") and index in of_drugs:
            yield Entity(entity.start, entity.end, entity.label + "|O")
        elif entity.label == "Therapeutic_procedure" and _DRUG_THERAPY.search(entity.text):
            yield Entity(entity.start, entity.end, "Treatment|Medication")
        elif entity.label in labels:
            yield Entity(entity.start, entity.end, labels[entity.label])


def _psytar(document: Document) -> Iterator[Entity]:
    for entity in document.entities:
        label = "AE" if entity.label in ("ADR", "WD") else "Indication|OSSD"
        if _OUTCOME.search(entity.text) or len(entity.text.split()) > _LONGEST_CERTAIN_SPAN + 2:
            label += "|O"
        yield Entity(entity.start, entity.end, label)


def _bc5cdr(document: Document) -> Iterator[Entity]:
    for entity in document.entities:
        label = "Medication|O" if entity.label == "Chemical" else CONDITION
        yield Entity(entity.start, entity.end, label)


def _respaced(document: Document) -> Document:
    removed = [match.start() for match in _STRAY_SPACE.finditer(document.text)]

    def moved(offset: int) -> int:
        return offset - bisect_left(removed, offset)

    entities = [Entity(moved(one.start), moved(one.end), one.label) for one in document.entities]
    text = _STRAY_SPACE.sub("", document.text)
    return Document(text, entities, document.id, annotated_labels=document.annotated_labels)
