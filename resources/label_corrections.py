"""Brings other sources' labels nearer to the guideline, or leaves them open where it differs."""

import re
from collections.abc import Iterable, Iterator
from operator import attrgetter

import numpy as np
from msgspec.structs import replace

from aetagger.analysis.concepts import concept_matches, concept_types
from aetagger.document import Document, Entity
from aetagger.text.batch import Batch
from aetagger.text.spans import document_slices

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
_LONGEST_DROPPED_SPAN = 9  # words
_MISUSE = re.compile(
    r"""\b(?:(?:did|does|is|was|has)(?:\ not|n'?t)\ (?:work|help|do\ anything)\w*
    |(?:stopped|quit|not)\ (?:working|helping)|did\ nothing|ineffective|no\ (?:effect|relief)
    |(?:ingested|swallowed)(?=\ \d)
    |interactions?|overdos\w+|off.label(?:\ use)?|misuse|in\ error|by\ mistake|leak\w+
    |(?:wrong|expired|incorrect)\ (?:dose|drug|vaccine|route)
    |(?:missed|skipped)\ (?:a\ )?doses?)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_DRUG_TYPES = ("T121", "T129", "T195", "T200")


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
            is_short = len(entity.text.split()) <= _LONGEST_DROPPED_SPAN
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
