"""What the page's script must know about labels and cases, so that it keeps no copy of its own."""

from collections.abc import Iterable, Mapping
from typing import Any, get_args

from aetagger.cases.coding.coder import Coder
from aetagger.document import SERIOUSNESS, Concept, Entity, Role
from aetagger.formats.views.case.deaths import death_event
from aetagger.formats.views.case.listing_rows import LISTED_ASSERTIONS, LISTING_COLUMNS
from aetagger.formats.views.case.records import UNCODED
from aetagger.formats.views.case.reduction import ASSERTION_RANKS
from aetagger.highlight import hue
from aetagger.labels import CONDITIONS, DRUGS, FAERS_LABELS, NON_CLINICAL, USUAL_SCHEME, Meaning

_EXPLANATIONS: dict[Meaning | None, str] = {
    "drug": "A drug, vaccine or supplement",
    "vaccine": "A vaccine",
    "event": "Adverse event: a sign, symptom or diagnosis after exposure",
    "indication": "What a drug was given for",
    "condition": "Other sign, symptom or disease: history, allergies, concurrent illness",
    "dosage": "How much was given",
    "route": "How it was given",
    "frequency": "How often it was given",
    "duration": "How long it was taken",
    "test": "A test or its result",
    "procedure": "Care given to the patient",
    "time": "A date or a span of time",
    "detail": "A detail, such as an age",
    "other": "The patient's state or circumstances",
    None: "",
}


def to_legend(
    meanings: Mapping[str, Meaning | None], concepts: Iterable[Concept | None], digest: str
) -> dict[str, Any]:
    """Describe a page whose labels have these `meanings`. `digest` identifies its reports."""
    labels = dict.fromkeys(label for label in FAERS_LABELS if label in meanings)
    labels |= dict.fromkeys(sorted(meanings))
    # A reviewer may need a label that the model found nowhere.
    offered = FAERS_LABELS if labels.keys() <= set(FAERS_LABELS) else labels
    return {
        "digest": digest,
        "labels": [
            _describe(label, meanings.get(label) or USUAL_SCHEME.meaning(label))
            for label in offered
        ],
        "entityFields": Entity.__struct_fields__,
        "concepts": list(concepts),
        "assertions": list(ASSERTION_RANKS),
        "listedAssertions": LISTED_ASSERTIONS,
        "roles": get_args(Role),
        "criteria": SERIOUSNESS,
        "columns": list(LISTING_COLUMNS),
        "uncoded": UNCODED,
        "death": dict(zip(("name", "code"), death_event(Coder.load()), strict=True)),
    }


def _describe(label: str, meaning: Meaning | None) -> dict[str, Any]:
    return {
        "name": label,
        "hue": hue(label),
        "meaning": meaning,
        # Labels of one family share their concepts.
        "family": "drug" if meaning in DRUGS else "finding" if meaning in CONDITIONS else meaning,
        "takesAssertion": meaning not in NON_CLINICAL,
        "explanation": _EXPLANATIONS[meaning],
    }
