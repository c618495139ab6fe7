"""Reads through what PDF files and web pages leave in a text, without moving any offset.

Each irregular stretch is replaced by one of the same length. SOFT_HYPHEN fills the places that
are left over inside a token, and is dropped from the token's word.
"""

import html
import re
from html.entities import name2codepoint

import numpy as np
from numpy.typing import NDArray

from aetagger.kernels import Flags, kernel

CodePoints = NDArray[np.uint32]

SOFT_HYPHEN = "\xad"
# These stand for <br> and for <li>. Neither is a line that the margin wrapped.
LINE_SEPARATOR, ITEM_SEPARATOR = "\u2028", "\u2029"

_BLOCKS = "p|div|h1|h2|h3|h4|h5|h6|hr|table|blockquote|html|body"
_ITEMS = "li|ul|ol|tr"
_INLINE = "a|b|i|u|em|strong|span|font|su[bp]|t[dh]|tbody|thead|mark|o:p"
_ATTRIBUTE = r"""\ +[\w:-]+=(?:"[^"<>]{0,500}"|'[^'<>]{0,500}'|[^\s"'<>&]{1,100})"""
_TAG = rf"(?:<|&lt;)/?(?:br|{_BLOCKS}|{_ITEMS}|{_INLINE})(?:{_ATTRIBUTE}){{0,20}}\ ?/?(?:>|&gt;)"
_NAME = re.compile(r"(?:<|&lt;)/?(\w+)")
_IRREGULAR = re.compile(
    rf"""(?P<tags>(?i:(?:{_TAG}\s*)+))
    | (?P<reference>&(?:amp;)?(?P<name>\#\d{{1,7}}|\#[xX][0-9a-fA-F]{{1,6}}|[A-Za-z]\w{{1,7}});)
    | (?P<broken>[-\xad\u2010](?<=[^\W\d_]{{2}}.)\ ?\r?\n[\ \t]*(?=(?P<ending>[^\W\d_]{{2,}})))
    | (?P<point>\xb7(?<=\d.)(?=\d))
    | (?P<thousands>\ (?<=\d.)(?=(?:\d{{3}}\ )?000(?!\d))
        | [\xa0\u2009\u202f](?<=\d.)(?=\d{{3}}(?!\d)))""",
    re.VERBOSE,
)
_LAST_WORD = re.compile(r"(?<![^\W\d_])[^\W\d_]+\Z")
_LEADING_GROUP = re.compile(r"(?<![\d.,/:])[1-9]\d{0,2}(?:\s\d{3}){0,3}\Z")
_LOOK_BACK = 30
_AMPERSAND, _LESS, _SPACE, _HYPHEN, _ZERO, _NINE = np.array([*"&< -09"]).view(np.uint32)
_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}

# At a line's end, a hyphen beside one of these belongs to a compound, as in "drug-induced".
_COMPOUND_OPENERS = re.compile("non|self|life|off|drug|left|right|injection|treatment|immune")
_COMPOUND_ENDINGS = re.compile(
    """induced|related|associated|mediated|based|like|free|dependent|resistant|containing|specific
    |positive|negative|threatening|sided|onset|term|dose|site|type|up|old|year|month|week|day|label
    |release|acting|treated|limiting|controlled|blockers?|inhibitors?|effects?|grade|risk|known
    |pain|rash|fever|nausea|swelling|and|or|not?""",
    re.VERBOSE,
)
# Two parts this long are two names, as in "piperacillin-tazobactam", unless the first is a stem.
_SHORTEST_NAMES = 9, 8


def plain_text(text: str) -> str:
    """Return a text with no soft hyphen, broken word, ligature, HTML tag or character reference.

    Parameters
    ----------
    text : str
        A mention or any other text.

    Returns
    -------
    str
        The words as the tokeniser reads them. Offsets into `text` do not apply to it.

    Examples
    --------
    >>> plain_text("atrial ﬁbril-\\nlation, didn&#39;t sleep")
    "atrial fibrillation, didn't sleep"
    """
    if text.isascii() and "\n" not in text and "&" not in text and "<" not in text:
        return text
    return plain_letters(_IRREGULAR.sub(_replacement, text))


def plain_letters(text: str) -> str:
    """Drop soft hyphens, and spell ligatures out."""
    if not text.isascii():
        text = text.replace(SOFT_HYPHEN, "")
        for ligature, letters in _LIGATURES.items():
            text = text.replace(ligature, letters)
    return text


def regular_codes(text: str) -> CodePoints:
    """Return the code points to tokenise, one for each character. The text must end in spaces."""
    codes = _encoded(text)
    done = 0
    marked = np.zeros(len(codes), np.bool_)
    _mark_suspects(codes, marked)
    for place in marked.nonzero()[0].tolist():
        if place >= done and (match := _IRREGULAR.match(text, place)):
            done = match.end()
            codes[place:done] = _encoded(_replacement(match))
    return codes


def _encoded(text: str) -> CodePoints:
    # NumPy keeps strings as UTF-32, so this is one copy and it is writable.
    return np.array([text]).view(np.uint32)[: len(text)]


@kernel
def _mark_suspects(codes: CodePoints, marked: Flags) -> None:
    """Mark where _IRREGULAR may match. A search by the pattern would cost more than tokenising."""
    before = np.uint32(0)
    for place in range(len(codes) - 2):
        code, second, third = codes[place], codes[place + 1], codes[place + 2]
        is_digit_next = (second >= _ZERO) & (second <= _NINE)
        marked[place] = (
            (((code == _AMPERSAND) | (code == _LESS)) & (second > _SPACE))
            | ((code == _HYPHEN) & (second <= _SPACE) & ((second < 14) | (third < 14)))
            | ((code >= 0xA0) & (code <= 0xB7))
            | ((code == 0x2009) | (code == 0x2010) | (code == 0x202F))
            | ((code == _SPACE) & (before >= _ZERO) & (before <= _NINE) & is_digit_next)
        )
        before = code


def _replacement(match: re.Match[str]) -> str:
    found = match[0]
    if match["tags"]:
        return _break_for(found).rjust(len(found))
    if match["reference"]:
        return _character_for(match["name"], len(found)) or found
    if match["point"]:
        return "."
    before = match.string, max(match.start() - _LOOK_BACK, 0), match.start()
    if match["thousands"]:
        return "," if _LEADING_GROUP.search(*before) else found
    opening = _LAST_WORD.search(*before)
    is_one_word = found[0] == SOFT_HYPHEN or (opening and _is_one_word(opening[0], match["ending"]))
    return SOFT_HYPHEN * len(found) if is_one_word else found


def _break_for(tags: str) -> str:
    names = _NAME.findall(tags.lower())
    if names.count("br") > 1 or set(names) & set(_BLOCKS.split("|")):
        return "\n\n"
    if set(names) & set(_ITEMS.split("|")):
        return ITEM_SEPARATOR
    return LINE_SEPARATOR if "br" in names else "\n" * min(tags.count("\n"), 2)


def _character_for(name: str, width: int) -> str | None:
    if name[0] != "#" and name != "apos" and name not in name2codepoint:
        return None
    character = html.unescape(f"&{name};").replace("\r", " ") or " "
    return character.ljust(width, " " if character.isspace() else SOFT_HYPHEN)


def _is_one_word(opening: str, ending: str) -> bool:
    if not (ending.islower() or (opening + ending).isupper()):
        return False
    opening, ending = opening.lower(), ending.lower()
    are_names = len(opening) >= _SHORTEST_NAMES[0] and len(ending) >= _SHORTEST_NAMES[1]
    return not (
        _COMPOUND_OPENERS.fullmatch(opening)
        or _COMPOUND_ENDINGS.fullmatch(ending)
        or (are_names and opening[-1] not in "io")
    )
