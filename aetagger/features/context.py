"""The nearest governing words on each side, however far: `treated with X for` against `developed`.

A window cannot see what introduces the fourth item of a list.
"""

import numpy as np

from aetagger.features.sources import Sources
from aetagger.kernels import Ints, kernel
from aetagger.linear.groups import FeatureGroup, Pair, Template
from aetagger.text.batch import Batch
from aetagger.text.column import Column

_PREPOSITIONS = """
    ; : after against as at because before by despite due during for from in of on to with without
"""
_GOVERNORS = """
    administered admitted allergic allergies allergy associated began cause caused causes causing
    complained complaining complication complications concomitant concurrent condition conditions
    control denied denies develop developed developing development diagnosed diagnosis discharged
    discontinued dx effect effects exam examination exp experienced feel feeling felt followed
    following gave given got had has have history hx improved indicated indication induce induced
    labs management medication medications meds negative noted noticed occurred onset patient
    patients performed pmh prescribed presented prevent prevention prophylaxis reaction reactions
    received receiving recovered recv recvd related reported resolved resulted revealed risk
    secondary showed started stopped suffered suffering symptoms take taken takes taking therapy
    took treat treated treating treatment tx underwent use used using vaccinated vaccination vax
"""
_KEYS = ("", *_PREPOSITIONS.split(), *_GOVERNORS.split())
_NUMBERS = {word: number for number, word in enumerate(_KEYS)}
_FIRST_GOVERNOR = 1 + len(_PREPOSITIONS.split())


@kernel
def _nearest(numbers: Ints, bounds: Ints, first_governor: int) -> Ints:
    """Return rows for the preposition before each token, and the governors before and after."""
    found = np.empty((3, len(numbers)), np.int32)
    for sentence in range(len(bounds) - 1):
        preposition = governor = 0
        for token in range(bounds[sentence], bounds[sentence + 1]):
            found[0, token], found[1, token] = preposition, governor
            if numbers[token] >= first_governor:
                preposition, governor = 0, numbers[token]
            elif numbers[token]:
                preposition = numbers[token]
        governor = 0
        for token in range(bounds[sentence + 1] - 1, bounds[sentence] - 1, -1):
            found[2, token] = governor
            if numbers[token] >= first_governor:
                governor = numbers[token]
    return found


def _surroundings(batch: Batch) -> Ints:
    return _nearest(batch.lower.lookup(_NUMBERS), batch.sentence_bounds, _FIRST_GOVERNOR)


def preposition_before(batch: Batch) -> Column:
    return Column(batch.get(_surroundings)[0], _KEYS)


def governor_before(batch: Batch) -> Column:
    return Column(batch.get(_surroundings)[1], _KEYS)


def governor_after(batch: Batch) -> Column:
    return Column(batch.get(_surroundings)[2], _KEYS)


def context(_: Sources) -> FeatureGroup:
    return FeatureGroup(
        "context",
        [
            Template("governor", column=governor_before),
            Template("preposition", column=preposition_before),
            Template(
                "governor and preposition", column=Pair(governor_before, preposition_before, 0)
            ),
            Template("next governor", column=governor_after),
            Template("governors", column=Pair(governor_before, governor_after, 0)),
        ],
    )
