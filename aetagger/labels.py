"""What each label means to the steps that follow tagging."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, Literal, get_args

from aetagger.errors import InputError

Meaning = Literal[
    "drug",
    "vaccine",
    "event",
    "indication",
    "condition",
    "dosage",
    "route",
    "frequency",
    "duration",
    "test",
    "procedure",
    "time",
    "detail",
    "other",
]
MEANINGS: tuple[Meaning, ...] = get_args(Meaning)

DRUGS: tuple[Meaning, ...] = ("drug", "vaccine")
CONDITIONS: tuple[Meaning, ...] = ("event", "indication", "condition")
ATTRIBUTES: tuple[Meaning, ...] = ("dosage", "route", "frequency", "duration")
# These take no assertion and no code.
NON_CLINICAL: tuple[Meaning, ...] = (*ATTRIBUTES, "time", "detail")

FAERS_LABELS = (
    "Medication",
    "Dosage",
    "Route",
    "Frequency",
    "Duration",
    "Indication",
    "AE",
    "OSSD",
    "Treatment",
)

# The key of `Document.meta` that holds the meanings of labels with no usual name.
META_KEY = "label_scheme"

_USUAL_NAMES: dict[Meaning, str] = {
    "drug": "medication drug drugname medicine med chemical product suspectdrug",
    "vaccine": "vaccine vax",
    "event": """ae ade adr sae event reaction adverseevent adverseeffect adversereaction
        adversedrugevent adversedrugreaction sideeffect effect symptom signsymptom nervousae
        otherae""",
    "indication": "indication reason",
    "condition": "ossd history medicalhistory condition disease disorder diseasedisorder problem",
    "dosage": "dosage dose strength",
    "route": "route administration",
    "frequency": "frequency freq",
    "duration": "duration",
    "test": "lab test labtest investigation diagnosticprocedure",
    "procedure": "treatment procedure therapeuticprocedure",
    "time": "time date temporalexpression",
    "detail": "age sex gender form severity",
    "other": "status socialcircumstance",
}
_USUAL = {name: meaning for meaning, names in _USUAL_NAMES.items() for name in names.split()}


class LabelScheme:
    """The meaning of each label: the one given, or else the one that its name usually has.

    >>> scheme = LabelScheme({"Arznei": "drug"})
    >>> [scheme.meaning(label) for label in ("Arznei", "ADE", "adverse_event", "Device")]
    ['drug', 'event', 'event', None]
    """

    def __init__(self, given: Mapping[str, str] | None = None) -> None:
        if not isinstance(given, Mapping | None):
            raise InputError('label_scheme must be a dict, such as {"Arznei": "drug"}')
        self.given: dict[str, Any] = dict(given or {})
        for label, meaning in self.given.items():
            if meaning not in MEANINGS:
                raise InputError(
                    f"the label {label!r} cannot mean {meaning!r}; use one of {', '.join(MEANINGS)}"
                )

    @classmethod
    def of(cls, meta: Mapping[str, Any]) -> "LabelScheme":
        """Return the scheme that a document was tagged with, from its `meta`."""
        return cls(meta[META_KEY]) if META_KEY in meta else USUAL_SCHEME

    def meaning(self, label: str) -> Meaning | None:
        """Return what a label means, or None if that is unknown."""
        return self.given.get(label) or _usual_meaning(label)

    def placed(self, labels: Iterable[str]) -> dict[str, str]:
        """Return the meaning of each label that has one."""
        return {label: meaning for label in labels if (meaning := self.meaning(label))}

    def unusual(self) -> dict[str, str]:
        """Return the meanings that the labels' names would not give."""
        return {name: given for name, given in self.given.items() if given != _usual_meaning(name)}


USUAL_SCHEME = LabelScheme()


@lru_cache(maxsize=1024)
def _usual_meaning(label: str) -> Meaning | None:
    return _USUAL.get(re.sub(r"[\W_]", "", label.lower()))
