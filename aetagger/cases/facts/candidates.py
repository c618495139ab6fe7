"""Finds the words that may state a fact. The classifiers decide which of them do."""

import re
from typing import NamedTuple

import numpy as np

from aetagger.cases.context import Context
from aetagger.cases.times.grammar import TENS, UNITS_PLACE
from aetagger.cases.word_groups import among, word_groups
from aetagger.kernels import Flags, Ints, Longs

_NUMBER_WORDS = UNITS_PLACE | TENS
_AGE = re.compile(
    r"""(?P<number>\d{1,3}(?:[.,]\d{1,2})?(?!\d)|[a-z]+(?:[- ](?:%s)\b)?)
    (?P<half>[- ](?:1/2|½|and\ a\ half))?
    [- ]{0,2}(?:(?P<unit>y(?:ea)?rs?|y[/.]?o(?=[mf]?\b)\.?|y|mo(?:nth)?s?|mths?|m[/.]o|w(?:ee)?ks?|days?)
    (?![a-eg-ln-z])(?:[- ]?old|\ of\ age)?)?"""
    % "|".join(list(UNITS_PLACE)[:9]),
    re.IGNORECASE | re.VERBOSE,
)
_UNITS_IN_YEAR = {"y": 1, "m": 12, "w": 52.18, "d": 365.25}
_OLDEST = 120
# A number may be an age if one of these groups is this many tokens from it.
_AGE_GROUPS, _AGE_REACH = ("age", "female", "male", "patient", "i", "she", "he"), (-4, 3)

_LOT = re.compile(r"(?=[a-z-]*\d)[a-z\d]+(?:-[a-z\d]+)*", re.IGNORECASE)
_LOT_REACH, _SHORTEST_LOT, _LONGEST_LOT = 10, 3, 24


class Candidates(NamedTuple):
    """Runs of tokens in order, with their `groups` of words, and the rows that each type may take.

    `values` holds the age in years or the lot number of each row that may be one.
    """

    first: Ints
    stop: Ints
    groups: Ints
    rows: dict[str, Longs]
    values: dict[int, str | float]


def find_candidates(context: Context) -> Candidates:
    """Return the phrases of the groups that can state a fact, then the ages, then the lots."""
    phrases, evidence = context.phrases, word_groups().evidence
    kept = among(*(name for names in evidence.values() for name in names)).take(phrases.values)
    groups = phrases.values[kept]
    rows = {type: among(*names).take(groups).nonzero()[0] for type, names in evidence.items()}
    ages, lots = _ages(context), _lots(context)
    rows["age"] = len(groups) + np.arange(len(ages))
    rows["lot"] = len(groups) + len(ages) + np.arange(len(lots))
    runs = np.array([run[:2] for run in ages + lots], np.int32).reshape(-1, 2)
    return Candidates(
        np.append(phrases.first[kept], runs[:, 0]),
        np.append(phrases.stop[kept], runs[:, 1]),
        np.append(groups, np.zeros(len(runs), np.int32)),
        rows,
        {row: run[2] for row, run in enumerate(ages + lots, len(groups))},
    )


def _ages(context: Context) -> list[tuple[int, int, str | float]]:
    batch = context.batch
    is_word = batch.lower.lookup(_NUMBER_WORDS) > 0
    # "Fifty-four" is one number, and neither half of "3/4" or "10:30" is an age.
    tokens = np.flatnonzero(context.is_number | is_word)
    tokens = tokens[_near(context, tokens, _AGE_GROUPS, *_AGE_REACH)]
    found = []
    end = 0
    for token, start in zip(tokens.tolist(), batch.starts[tokens].tolist(), strict=True):
        match = _AGE.match(batch.text, start, start + 40)
        if start < end or not match:
            continue
        words = re.split("[- ]", match["number"].lower())
        if words[0] in _NUMBER_WORDS:
            number = float(sum(_NUMBER_WORDS.get(word, 0) for word in words))
        elif words[0][0].isdigit():
            number = float(words[0].replace(",", "."))
        else:
            continue
        years = (number + 0.5 * bool(match["half"])) / _UNITS_IN_YEAR[
            (match["unit"] or "y")[0].lower()
        ]
        end = start + len(match[0].rstrip("- "))
        if years <= _OLDEST:
            found.append((token, end, round(years, 2)))
    return _with_stops(context, found)


def _lots(context: Context) -> list[tuple[int, int, str | float]]:
    batch = context.batch
    after = np.unique(context.grouped("lot")[:, None] + np.arange(1, _LOT_REACH))
    after = after[after < len(batch)]
    tokens = after[_near(context, after, ("lot",), _LOT_REACH, 0)]
    found = []
    end = 0
    for token, start in zip(tokens.tolist(), batch.starts[tokens].tolist(), strict=True):
        match = _LOT.match(batch.text, start, start + _LONGEST_LOT + 1)
        if start >= end and match and _SHORTEST_LOT <= len(match[0]) <= _LONGEST_LOT:
            end = match.end()
            found.append((token, end, match[0]))
    return _with_stops(context, found)


def _near(context: Context, tokens: Longs, groups: tuple[str, ...], back: int, ahead: int) -> Flags:
    """Mark the tokens that have a phrase of the groups within reach, in their own report."""
    batch, phrases = context.batch, context.grouped(*groups)
    reports = batch.document_ids.take(tokens)
    low = np.maximum(tokens - abs(back), batch.document_bounds[reports])
    high = np.minimum(tokens + ahead + 2, batch.document_bounds[reports + 1])
    return phrases.searchsorted(high) > phrases.searchsorted(low)


def _with_stops(
    context: Context, found: list[tuple[int, int, str | float]]
) -> list[tuple[int, int, str | float]]:
    """Replace each candidate's end in the text with the token that follows it."""
    ends = np.array([end for _, end, _ in found], np.int32)
    stops = context.batch.starts.searchsorted(ends).tolist()
    return [(token, stop, value) for (token, _, value), stop in zip(found, stops, strict=True)]
