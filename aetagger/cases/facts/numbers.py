"""Reads the numbers that may be the patient's age or a lot."""

import re
from functools import cache

import numpy as np

from aetagger.cases.context import Context
from aetagger.cases.times.grammar import TENS, UNITS_PLACE
from aetagger.cases.word_groups import among
from aetagger.kernels import Flags, Ints
from aetagger.text.tokens import GLUED, NEW_LINE
from aetagger.text.words import WordIndex

_NUMBER_WORDS = UNITS_PLACE | TENS
_DIGIT_WORDS = "|".join(word for word, number in UNITS_PLACE.items() if number < 10)
_AGE = re.compile(
    rf"""(?P<number>\d{{1,3}}(?:[.,]\d\d?)?(?!\d)|[a-z]+(?:[- ](?:{_DIGIT_WORDS})\b)?)
    (?P<half>[- ](?:1/2|½|and\ a\ half))?
    (?:[- ]{{0,2}}
        (?P<unit>y(?:ea)?rs?|y[/.]?o\.?|y|mo(?:nth)?s?|mths?|m[/.]o|w(?:ee)?ks?|days?)
        (?=[mf]?\b|\W|old)
        (?:[- ]?old|\ of\ age)?
    )?""",
    re.IGNORECASE | re.VERBOSE,
)
_FAHRENHEIT = re.compile(r"(?:\d+[.,]\d+|9[7-9]|\d{3}) ?f\b", re.IGNORECASE)
_UNITS_IN_YEAR = {"y": 1, "m": 12, "w": 52.18, "d": 365.25}
_OLDEST = 120
_PERSONS, _SUBJECTS = ("female", "male", "kinswoman", "kinsman"), ("patient", "she", "he")
_BEFORE_AGE = ("be", "patient", "now", "only", "comma", "colon", "open")

_LOT = re.compile(r"(?=[a-z-]*\d)[a-z\d]+(?:-[a-z\d]+)*", re.IGNORECASE)
_SHORTEST_LOT, _LONGEST_LOT = 3, 24
# In tokens: how far a number may be from the word that makes it a candidate.
_NEAR, _FAR = 4, 9
_LONGEST_MATCH = 40  # characters

# A first token, the end of its match in the batch's text, and the value read.
Reading = tuple[int, int, str | float]


@cache
def _number_words() -> WordIndex:
    return WordIndex(_NUMBER_WORDS)


def read_ages(context: Context) -> list[Reading]:
    """Return the numbers near a word for a person or an age, in years."""
    batch = context.batch
    is_number = context.is_number | (batch.lower.lookup(_number_words()) > 0)
    tokens = is_number.nonzero()[0].astype(np.int32)
    before, after = context.beside(tokens, _NEAR, _NEAR)
    is_near = context.has((before, after), *_PERSONS)
    # "She is 61" and "Pt: 61" may give an age, but not "she took 2".
    is_said = among(*_BEFORE_AGE).take(context.groups.take(tokens - 1))
    is_near |= is_said & context.has((before, tokens), *_SUBJECTS)
    is_near |= context.has((before, tokens), "i")
    is_near |= (context.token_masks.take(tokens) > 0) & context.has((tokens, after), "patient")
    tokens = tokens[is_near | context.has(context.beside(tokens, _NEAR, _FAR), "age")]
    found: list[Reading] = []
    end = 0
    columns = tokens, batch.starts.take(tokens), context.token_masks.take(tokens)
    for token, start, mask in zip(*(column.tolist() for column in columns), strict=True):
        place = batch.text, start, start + _LONGEST_MATCH
        if start < end or not (match := _AGE.match(*place)):
            continue
        if not match["unit"] and (mask or _FAHRENHEIT.match(*place)):  # a date, dose or temperature
            continue
        end, years = match.end(), _years(match)
        if years <= _OLDEST:
            found.append((token, end, round(years, 2)))
    return found


def read_lots(context: Context) -> list[Reading]:
    """Return the runs of letters and digits that follow a word for a lot."""
    batch, words = context.batch, context.grouped("lot")
    if not len(words):
        return []
    # A lot has a digit in one of its first three tokens, as "AB-123" has.
    tokens = (words[:, None] + np.arange(1, _FAR + 1)).ravel()
    has_digit = context.is_number.take(tokens[:, None] + np.arange(3), mode="clip").any(axis=1)
    tokens = np.sort(tokens[has_digit & (tokens < len(batch))])
    # A lot may look like a date or a drug, but then closely follows the word.
    reach = np.where(context.token_masks[tokens], _NEAR - 1, _FAR)
    tokens = tokens[context.has(context.beside(tokens, reach, 0), "lot")]
    found: list[Reading] = []
    end = 0
    for token, start in zip(tokens.tolist(), batch.starts[tokens].tolist(), strict=True):
        match = _LOT.match(batch.text, start, start + _LONGEST_MATCH)
        if start >= end and match and _SHORTEST_LOT <= len(match[0]) <= _LONGEST_LOT:
            end = match.end()
            found.append((token, end, match[0]))
    return found


def is_unit_or_code(context: Context, tokens: Ints) -> Flags:
    """Mark the letters that tell no sex, as in "101.2 F" and the lot "22F041"."""
    batch = context.batch
    marked: Flags = context.is_number.take(tokens - 1)
    if not marked.any():
        return marked
    following = np.minimum(tokens + 1, len(batch) - 1)
    is_in_code = marked & context.is_number[following] & (batch.gaps[following] == GLUED)
    marked &= batch.gaps[tokens] < NEW_LINE
    pairs = batch.slices(tokens[marked] - 1, tokens[marked] + 1)
    marked[marked] = [bool(_FAHRENHEIT.fullmatch(pair)) for pair in pairs]
    marked |= is_in_code
    return marked


def _years(match: re.Match[str]) -> float:
    written = match["number"].lower()
    if written[0].isdigit():
        number = float(written.replace(",", "."))
    else:
        number = sum(_NUMBER_WORDS.get(word, np.inf) for word in re.split("[- ]", written))
    return (number + 0.5 * bool(match["half"])) / _UNITS_IN_YEAR[(match["unit"] or "y")[0].lower()]
