"""Maps four corpora with other labels onto the nine `faers` labels, leaving open what they do.

`A|B` means one of those labels, and `A|O` any number of such entities, or none.
"""

import re
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from aetagger.analysis.concepts import concept_matches, concept_types
from aetagger.document import Document, Entity
from aetagger.formats.datasets.catalogue import load_dataset
from aetagger.labels import FAERS_LABELS
from aetagger.text.batch import Batch
from aetagger.text.spans import document_slices

CONDITION = "AE|Indication|OSSD"
ANYTHING = "|".join([*FAERS_LABELS, "O"])
REGIMEN = "Dosage|Route|Frequency|Duration|O"

_NEGATION = re.compile(r"(?:no|not|without|denie[sd]|negative for)\s+(?:any\s+)?", re.IGNORECASE)
# FDA spans run on through outcomes and negations, which the guideline leaves outside.
_RUNS_ON = re.compile(
    r"\b(?:outcome|resol\w+|recover\w+|no|not|none|history|unknown)\b|[,;:]", re.I
)
_LONGEST_CERTAIN_SPAN = 7  # words
_AMOUNT = re.compile(r"[\d.,]+\s?[mµμ]?(?:c?g|l|IU|U|units)(?:/(?:kg|m2|day|d|h|min))*", re.I)

_DRUG_TYPES = ("T121", "T129", "T195", "T200")

Relabel = Callable[[Document], Iterable[Entity]]


def phee(split: str) -> list[Document]:
    """PHEE labels only the drugs that take part in an event, and has no treatments."""
    return _mapped("phee", split, _unchanged, {"Medication", "Treatment"})


def fda(split: str) -> list[Document]:
    unknown = {"Dosage", "Route", "Frequency", "Duration", "Indication"}
    return _mapped("vaers_fda", split, _fda, unknown)


def maccrobat(split: str) -> list[Document]:
    return _mapped("maccrobat", split, _maccrobat, set())


def bc5cdr(split: str) -> list[Document]:
    """Return BC5CDR, less the abstracts that PHEE is scored on."""
    held_out = {one.group for part in ("validation", "test") for one in load_dataset("phee", part)}
    unknown = set(FAERS_LABELS) - {"Medication"}
    return [one for one in _mapped("bc5cdr", split, _bc5cdr, unknown) if one.id not in held_out]


def with_listed_drugs(documents: list[Document]) -> list[Document]:
    """Leave `Medication` open only on drugs of the embedded terminology.

    Where it is open on every word, a learner drifts into tagging stray ones.
    """
    batch = Batch([document.text for document in documents])
    matches, types = batch.get(concept_matches), concept_types(batch)
    is_drug = np.array([key[2:6] in _DRUG_TYPES for key in types.keys])[types.ids[matches.first]]
    first, stop = matches.first[is_drug], matches.stop[is_drug]
    listed = list(zip(*(side.tolist() for side in batch.offsets(first, stop)), strict=True))
    results = []
    for one, own in zip(documents, document_slices(batch, first), strict=True):
        possible = [
            Entity(start, end, "Medication|O")
            for start, end in listed[own]
            if not any(entity.start < end and start < entity.end for entity in one.entities)
        ]
        known = [*(one.annotated_labels or ()), "Medication"]
        results.append(Document(one.text, one.entities + possible, annotated_labels=known))
    return results


def _mapped(name: str, split: str, relabel: Relabel, unknown: set[str]) -> list[Document]:
    known = [label for label in FAERS_LABELS if label not in unknown]
    return [
        Document(one.text, list(relabel(one)), one.id, annotated_labels=known)
        for one in load_dataset(name, split)
    ]


def _unchanged(document: Document) -> list[Entity]:
    return document.entities


def _fda(document: Document) -> Iterator[Entity]:
    labels = {
        "AE": "AE",
        "History": "OSSD",
        "Vaccine": "Medication",
        "Treatment": "Medication|Treatment",
    }
    for entity in document.entities:
        if label := labels.get(entity.label):
            negation = _NEGATION.match(entity.text)
            start = entity.start + (negation.end() if negation else 0)
            text = document.text[start : entity.end]
            if _RUNS_ON.search(text) or len(text.split()) > _LONGEST_CERTAIN_SPAN:
                label += "|O"
            elif entity.label == "History":  # past drugs, and conditions that were being treated
                label = "OSSD|Medication|O" if negation else "OSSD|Indication|Medication"
            elif entity.label == "Treatment" and " " in text:  # may hold a route or a dose
                label += "|" + REGIMEN
            if text:
                yield Entity(start, entity.end, label)


def _maccrobat(document: Document) -> Iterator[Entity]:
    labels = {
        "Medication": "Medication",
        "Administration": "Route",
        "Therapeutic_procedure": "Treatment|Medication",
        "Sign_symptom": CONDITION,
        "Disease_disorder": CONDITION,
        "History": "OSSD|Medication|O",
        "Family_history": "OSSD|O",
        # These are part of a condition under the guideline, and spans of their own here.
        "Severity": CONDITION + "|O",
        "Biological_structure": CONDITION + "|Treatment|O",
        "Detailed_description": ANYTHING,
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
        elif entity.label in labels:
            yield Entity(entity.start, entity.end, labels[entity.label])


def _bc5cdr(document: Document) -> Iterator[Entity]:
    for entity in document.entities:
        if entity.label == "Chemical":
            yield Entity(entity.start, entity.end, "Medication|O")
