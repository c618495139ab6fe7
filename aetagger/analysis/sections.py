"""The section of the report that each token is in: history, allergies, comment and so on."""

import tomllib
from bisect import bisect_left, bisect_right
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from aetagger.kernels import Flags, Ints
from aetagger.prepared import prepared
from aetagger.resources.loader import resource_path
from aetagger.text.batch import Batch
from aetagger.text.column import Column
from aetagger.text.patterns import compile_patterns
from aetagger.text.phrases import PhraseMatcher
from aetagger.text.tokens import GLUED, NEW_LINE, NEW_PARAGRAPH
from aetagger.text.words import WordIndex

SECTIONS_FILE = "sections.toml"

# A token follows a heading in its sentence, is in a later line or sentence, or follows an opener.
_PLACES = ("", " continued", " in prose")
_HEADED, _CONTINUED, _IN_PROSE = range(3)
_COLON, _DASH, _BULLET = 1, 2, 3
# A longer sentence is no item of a list, unless it has a line to itself.
_LONGEST_ITEM = 10
_LONGEST_FIELD_NAME = 4


class Sections(NamedTuple):
    """Each token's section, and the tokens of the heading or opener of each section found."""

    column: Column
    first: Ints
    stop: Ints


class _Headings(NamedTuple):
    """The matchers' values are indexes of sections."""

    headings: PhraseMatcher
    openers: PhraseMatcher
    story: PhraseMatcher
    is_prose: list[bool]
    keys: tuple[str, ...]
    assertions: dict[str, str]


@prepared
def _headings() -> _Headings:
    tables = tomllib.loads(resource_path(SECTIONS_FILE).read_text("utf-8"))
    story = compile_patterns({0: tables.pop("story")})
    headings, openers = (
        compile_patterns({index: one.get(key, ()) for index, one in enumerate(tables.values())})
        for key in ("headings", "openers")
    )
    is_prose = [table.get("prose", False) for table in tables.values()]
    keys = ("", *(name + place for name in tables for place in _PLACES))
    assertions = {
        name + place: table["assertion"]
        for name, table in tables.items()
        for place in _PLACES
        if "assertion" in table
    }
    return _Headings(headings, openers, story, is_prose, keys, assertions)


@cache
def _marks() -> WordIndex:
    return WordIndex({":": _COLON, "=": _COLON, "-": _DASH} | dict.fromkeys("*•·>", _BULLET))


def section_assertions() -> dict[str, str]:
    """Return the assertion that a mention has in each section that implies one."""
    return _headings().assertions


def sections(batch: Batch) -> Column:
    """Give each token the name of its section, or "" outside any.

    Parameters
    ----------
    batch : Batch
        The texts.

    Returns
    -------
    Column
        A section's name ends in " continued" after its heading's own sentence, and in " in prose"
        where words such as "history included" opened it.

    Examples
    --------
    >>> sections(Batch(["PMH:\\nasthma\\nShe fell."])).values()
    ['history', 'history', 'history continued', '', '', '']
    """
    return batch.get(find_sections).column


def find_sections(batch: Batch) -> Sections:
    """Return the sections, with their headings."""
    data = _headings()
    ids = np.zeros(len(batch), np.int32)
    matches = data.headings.find(batch)
    openers = np.array(data.openers.find(batch)).T.tolist()
    if not len(matches.first) and not openers:
        return Sections(Column(ids, data.keys), matches.first, matches.stop)
    marks = np.append(batch.lower.lookup(_marks()), 0)
    is_heading = _are_headings(batch, marks, matches.first, matches.stop)
    headings = np.array(matches).T[is_heading].tolist()
    starts = sorted([(*one, False) for one in headings] + [(*one, True) for one in openers])
    story = [*data.story.find(batch).first.tolist(), len(batch)] if starts else []
    next_headings = [*(one[0] for one in headings), len(batch)]

    for start, body, kind, is_opener in starts:
        key = 1 + kind * len(_PLACES)
        limit = next_headings[bisect_right(next_headings, start)]
        end = sentence_end = min(limit, batch.sentence_bounds[batch.sentence_ids[start] + 1])
        if not data.is_prose[kind]:
            end = min(end, story[bisect_left(story, min(body + 2, len(batch)))])
        ids[start:end] = key + (_IN_PROSE if is_opener else _HEADED)
        if end == sentence_end and not is_opener:
            limit = min(limit, batch.document_bounds[batch.document_ids[start] + 1])
            if not data.is_prose[kind]:
                limit = _end_of_list(batch, marks, story, end, limit, stands_alone=end <= body + 1)
            ids[end:limit] = key + _CONTINUED
    found = np.array([one[:2] for one in starts], np.int32).reshape(-1, 2)
    return Sections(Column(ids, data.keys), found[:, 0], found[:, 1])


def _are_headings(batch: Batch, marks: Ints, first: Ints, stop: Ints) -> Flags:
    """Mark the phrases before a colon, and those that open a sentence before a dash or a break."""
    gap_after = np.append(batch.gaps, NEW_PARAGRAPH).take(stop)
    opens = batch.sentence_bounds.take(batch.sentence_ids.take(first)) == first
    before_dash = (marks.take(stop) == _DASH) & (gap_after != GLUED)
    alone = (batch.gaps.take(first) >= NEW_LINE) & (gap_after >= NEW_LINE)
    is_marked = (marks.take(stop) == _COLON) | (opens & before_dash)
    found: Flags = (is_marked & (gap_after < NEW_LINE)) | alone
    return found


def _end_of_list(
    batch: Batch, marks: Ints, story: list[int], start: int, limit: int, *, stands_alone: bool
) -> int:
    """Return where the items that follow a heading's own sentence end.

    A heading that stands alone has its items on the lines below. Any other has them on its line.
    """
    if start >= limit:
        return start
    bounds = batch.sentence_bounds[batch.sentence_ids[start] : batch.sentence_ids[limit - 1] + 2]
    bulleted_list = False
    for first, stop in pairwise(bounds.tolist()):
        opens_line = batch.gaps[first] >= NEW_LINE
        numbered = batch.text[batch.starts[first] : batch.ends[first] + 1].rstrip(".)").isdigit()
        if opens_line and (numbered or marks[first] >= _DASH):
            bulleted_list = True
            continue
        if opens_line and marks[stop - 1] == _COLON:  # a heading, though not a known one
            return int(first)
        if opens_line:
            parted = batch.gaps[first] == NEW_PARAGRAPH and first > start
            if parted or bulleted_list or not stands_alone:
                return int(first)
        elif stop - first > _LONGEST_ITEM or _COLON in marks[first:stop][:_LONGEST_FIELD_NAME]:
            return int(first)
        if story[bisect_left(story, first)] < min(stop, limit):
            return int(first)
    return limit
