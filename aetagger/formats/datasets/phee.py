"""PHEE's JSON Lines (Sun et al. 2022), with event arguments mapped to the FAERS labels."""

from itertools import product
from typing import Any

import msgspec
from msgspec import Struct, field

from aetagger.document import Document
from aetagger.formats.corpora.annotations import Annotations
from aetagger.formats.io.source import Options
from aetagger.labels import FAERS_LABELS

_Mention = tuple[tuple[int, int], ...]


class _Argument(Struct):
    text: list[list[str]] = []
    start: list[list[int]] = []

    def mentions(self) -> list[_Mention]:
        return [
            tuple((start, start + len(text)) for text, start in zip(*parts, strict=False))
            for parts in zip(self.text, self.start, strict=False)
        ]


class _Arguments(Struct, rename="pascal"):
    drug: _Argument = field(default_factory=_Argument)
    disorder: _Argument = field(default_factory=_Argument)
    dosage: _Argument = field(default_factory=_Argument)
    route: _Argument = field(default_factory=_Argument)
    freq: _Argument = field(default_factory=_Argument)
    duration: _Argument = field(default_factory=_Argument)
    combination: list["_Arguments"] = []


class _Event(Struct):
    event_type: str
    treatment: _Arguments = field(default_factory=_Arguments, name="Treatment")
    subject: _Arguments = field(default_factory=_Arguments, name="Subject")
    effect: _Argument = field(default_factory=_Argument, name="Effect")


class _Annotation(Struct):
    events: list[_Event]


class _Sentence(Struct):
    id: str
    context: str
    annotations: list[_Annotation]


def recognises(record: dict[str, Any]) -> bool:
    """Say whether a JSON object is one of PHEE's sentences."""
    return "context" in record and "annotations" in record


def parse(record: dict[str, Any], options: Options) -> Document:
    """Return a sentence, with each drug linked to the other arguments of its event."""
    sentence = msgspec.convert(record, _Sentence)
    found = Annotations(sentence.context, options.losses)
    events = [event for annotation in sentence.annotations for event in annotation.events]
    for event in events:
        given = event.treatment
        drugs = [drug for part in (given, *given.combination) for drug in part.drug.mentions()]
        for drug in drugs:
            found.add("Medication", drug, name=("Medication", drug))
        arguments = [
            ("Dosage", "dosage", given.dosage),
            ("Route", "route", given.route),
            ("Frequency", "frequency", given.freq),
            ("Duration", "duration", given.duration),
            ("Indication", "indication", given.disorder),
        ]
        if event.event_type == "Adverse_event":
            arguments.append(("AE", "event", event.effect))
        for label, kind, argument in arguments:
            fragments = [fragment for mention in argument.mentions() for fragment in mention]
            for fragment in fragments:
                found.add(label, [fragment], name=(label, fragment))
            for drug, fragment in product(drugs, fragments):
                found.link(kind, ("Medication", drug), (label, fragment))
    for event in events:
        for mention in event.subject.disorder.mentions():
            found.add("OSSD", [part for part in mention if not found.named(("Indication", part))])
    document = found.document(sentence.id)
    document.group = sentence.id.partition("_")[0]
    document.annotated_labels = [label for label in FAERS_LABELS if label != "Treatment"]
    return document
