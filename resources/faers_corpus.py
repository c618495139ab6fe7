"""Maps five corpora with other labels onto the nine `faers` labels, leaving open what they do.

`A|B` means one of those labels, and `A|O` any number of such entities, or none.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter

import numpy as np
from msgspec.structs import replace

from aetagger.analysis.concepts import concept_matches, concept_types
from aetagger.document import Document, Entity
from aetagger.formats.datasets.catalogue import load_dataset
from aetagger.labels import FAERS_LABELS
from aetagger.text.batch import Batch
from aetagger.text.spans import document_slices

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
# The FDA marks these as symptoms, but they name no condition.
_NO_CONDITION = re.compile(
    r"""^(?:(?:the|adverse|other)\ )*events?\b|\badverse\b|\bnormal\b(?!\ pressure\ hydro)
    |\b(?:healthy|LMP|EDD|last\ menstrual|date\ of\ delivery|tested\ negative)\b
    |(?<!not\ )\b(?:feel\w*|felt|doing)\ (?:much\ )?(?:better|fine|well|good|ok)\b""",
    re.IGNORECASE | re.VERBOSE,
)
# Where the lack of one of these is the event, "no" belongs to the span.
_FACULTY = re.compile(
    r"(?:muscle )?(?:feeling (?:in|on)|sensation|movement|strength|appetite|energy|control|use of)",
    re.IGNORECASE,
)
_DRUG_THERAPY = re.compile(r"chemo|therap|an(?:a?)esthe|sedat|supplement|infus|inject", re.I)
_LONGEST_CERTAIN_SPAN = 7  # words
_AMOUNT = re.compile(r"[\d.,]+\s?[mµμ]?(?:c?g|l|IU|U|units)(?:/(?:kg|m2|day|d|h|min))*", re.I)

_MISUSE = re.compile(
    r"""\b(?:(?:did|does|is|was|has)(?:\ not|n'?t)\ (?:work|help|do\ anything)\w*
    |(?:stopped|quit|not)\ (?:working|helping)|did\ nothing|ineffective|no\ (?:effect|relief)
    |(?:ingested|swallowed)(?=\ \d)
    |interactions?|overdos\w+|off.label(?:\ use)?|misuse|in\ error|by\ mistake|leak\w+
    |(?:wrong|expired|incorrect)\ (?:dose|drug|vaccine|route)
    |(?:missed|skipped)\ (?:a\ )?doses?)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_STRAY_SPACE = re.compile(r" (?=[.,;:!?)'/-])|(?<=[('/-]) ")
_OUTCOME = re.compile(r"\b(?:hospital\w*|ER|emergency|work|job)\b")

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


def psytar(split: str) -> list[Document]:
    """PsyTAR labels conditions only. Its text comes as tokens, so their spacing is put back."""
    unknown = set(FAERS_LABELS) - {"AE", "Indication", "OSSD"}
    return list(map(_respaced, _mapped("psytar", split, _psytar, unknown)))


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
            if not overlaps_entity(one, start, end)
        ]
        known = [*(one.annotated_labels or ()), "Medication"]
        results.append(Document(one.text, one.entities + possible, one.id, annotated_labels=known))
    return results


def with_events_corrected(documents: Iterable[Document]) -> list[Document]:
    """Drop events that name no condition, and take "no" into those such as "no appetite"."""

    def corrected(document: Document) -> Iterator[Entity]:
        for entity in document.entities:
            is_event = entity.label in ("AE", "AE|O")
            is_short = len(entity.text.split()) <= _LONGEST_CERTAIN_SPAN + 2
            before = document.text[max(entity.start - 4, 0) : entity.start]
            if is_event and _FACULTY.match(entity.text) and before.lower().lstrip() == "no ":
                yield Entity(entity.start - len("no "), entity.end, entity.label)
            elif not (is_event and is_short and _NO_CONDITION.search(entity.text)):
                yield entity

    return [replace(one, entities=list(corrected(one))) for one in documents]


def with_misuse_open(documents: Iterable[Document]) -> list[Document]:
    """Leave `AE` open on lack of effect, errors and misuse, which most sources do not label."""
    results = []
    for one in documents:
        possible = [
            Entity(*match.span(), "AE|O")
            for match in _MISUSE.finditer(one.text)
            if not overlaps_entity(one, *match.span())
        ]
        results.append(
            replace(one, entities=sorted(one.entities + possible, key=attrgetter("start")))
        )
    return results


def overlaps_entity(document: Document, start: int, end: int) -> bool:
    return any(entity.start < end and start < entity.end for entity in document.entities)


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


def _respaced(document: Document) -> Document:
    removed = [match.start() for match in _STRAY_SPACE.finditer(document.text)]

    def moved(offset: int) -> int:
        return offset - bisect_left(removed, offset)

    entities = [Entity(moved(one.start), moved(one.end), one.label) for one in document.entities]
    text = _STRAY_SPACE.sub("", document.text)
    return Document(text, entities, document.id, annotated_labels=document.annotated_labels)


def _bc5cdr(document: Document) -> Iterator[Entity]:
    for entity in document.entities:
        if entity.label == "Chemical":
            yield Entity(entity.start, entity.end, "Medication|O")
