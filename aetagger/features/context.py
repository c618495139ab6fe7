"""The nearest governing words on each side, however far: `treated with X for` against `developed`.

A window cannot see what introduces the fourth item of a list.
"""

from functools import cache

import numpy as np

from aetagger.features.sources import Sources
from aetagger.kernels import Ints, kernel
from aetagger.linear.groups import Feature, FeatureGroup, Template
from aetagger.text.batch import Batch
from aetagger.text.column import Column
from aetagger.text.words import WordIndex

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
_PREPOSITION_KEYS, _GOVERNOR_KEYS = (("", *words.split()) for words in (_PREPOSITIONS, _GOVERNORS))


@cache
def _numbers() -> WordIndex:
    """Governors count up from 1, and prepositions down from -2."""
    prepositions = {word: -1 - number for number, word in enumerate(_PREPOSITION_KEYS)}
    return WordIndex(prepositions | {word: number for number, word in enumerate(_GOVERNOR_KEYS)})


@kernel
def _nearest(numbers: Ints, bounds: Ints, governor_count: int, found: Ints) -> None:
    """Pair the governor before each token with the preposition since, and the next governor."""
    for sentence in range(len(bounds) - 1):
        preposition = governor = 0
        for token in range(bounds[sentence], bounds[sentence + 1]):
            found[0, token], found[1, token] = preposition * governor_count + governor, governor
            preposition = max(-1 - numbers[token], 0) if numbers[token] else preposition
            governor = numbers[token] if numbers[token] > 0 else governor
        governor = 0
        for token in range(bounds[sentence + 1] - 1, bounds[sentence] - 1, -1):
            found[1, token] += governor * governor_count
            governor = numbers[token] if numbers[token] > 0 else governor


def _surroundings(batch: Batch) -> Ints:
    found = np.empty((2, len(batch)), np.int32)
    _nearest(batch.lower.lookup(_numbers()), batch.sentence_bounds, len(_GOVERNOR_KEYS), found)
    return found


@cache
def _after_governors(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(f"{governor} {word}" for word in words for governor in _GOVERNOR_KEYS)


def introductions(batch: Batch) -> Column:
    return Column(batch.get(_surroundings)[0], _after_governors(_PREPOSITION_KEYS))


def governor_pairs(batch: Batch) -> Column:
    return Column(batch.get(_surroundings)[1], _after_governors(_GOVERNOR_KEYS))


def describe_introduction(key: str) -> list[Feature]:
    governor, preposition = key.split(" ")
    return [*filter(None, (governor, preposition)), f"{governor or '-'} .. {preposition or '-'}"]


def describe_governors(key: str) -> list[Feature]:
    before, after = key.split(" ")
    return [*filter(None, [after]), f"{before or '-'} .. {after or '-'}"]


def context(_: Sources) -> FeatureGroup:
    return FeatureGroup(
        "context",
        [
            Template("after", describe_introduction, introductions),
            Template("before", describe_governors, governor_pairs),
        ],
    )
