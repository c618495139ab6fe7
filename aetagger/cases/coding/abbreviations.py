"""Finds the abbreviations that a report defines: "mitral stenosis (MS)", "MS (mitral stenosis)"."""

import re
from collections.abc import Iterable

_DEFINITION = re.compile(
    r"""\( (?: (?=[^\s)]{0,9}[A-Z]) (?P<short>[^\W_][\w.+-]{1,9}) [),;]
    | (?:(?<=[A-Z\d]\s\()|(?<=[A-Z]\()) (?P<long>[^\W\d][^();,\d]{4,120}) [),;] )""",
    re.VERBOSE,
)
_LONGEST_SHORT_FORM, _LONGEST_DEFINITION = 12, 120  # in characters


def definitions(text: str, mentions: Iterable[str]) -> dict[str, str]:
    """Map the short forms that mentions use to their long forms, by Schwartz and Hearst's method.

    >>> definitions("She had tardive dyskinesia (TD) and a rash (R1).", ["mild TD", "R1"])
    {'TD': 'tardive dyskinesia'}
    >>> definitions("She had HA (hemolytic anemia).", ["HA"])
    {'HA': 'hemolytic anemia'}
    """
    found: dict[str, str] = {}
    matches = list(_DEFINITION.finditer(text))
    used = set(" ".join(mentions).split()) if matches else ()
    for match in matches:
        short, end = match["short"], match.start()
        if short in used and short not in found:
            words = text[max(end - _LONGEST_DEFINITION, 0) : end].rpartition(short)[2].split()
            if long := _long_form(short, " ".join(words[-min(len(short) + 5, 2 * len(short)) :])):
                found[short] = long
        elif (last := text[max(end - _LONGEST_SHORT_FORM, 0) : end].split()[-1:]) and last[
            0
        ] in used:
            bracketed = " ".join((short or match["long"]).lower().split())
            if last[0].isupper() and _abbreviates(last[0], bracketed):
                found.setdefault(last[0], bracketed)
    return found


def _abbreviates(short: str, long: str) -> bool:
    """A bracket after a short form often holds a remark, so it must be a long form throughout."""
    if long.count(" ") >= len(short) + 2 or short.lower() in long.split():
        return False
    letters = iter(long)
    return long[:1] == short[0].lower() and all(
        one in letters for one in short.lower() if one != "-"
    )


def _long_form(short: str, before: str) -> str | None:
    """Find the short form's letters from the right; the first must begin a word."""
    lower = before.lower()
    first, *others = filter(str.isalnum, short.lower())
    place = len(lower)
    for letter in reversed(others):
        if (place := lower.rfind(letter, 0, place)) < 0:
            return None
    while (place := lower.rfind(first, 0, place)) > 0 and lower[place - 1].isalnum():
        pass
    return lower[place:] if place >= 0 and len(lower) - place > len(short) else None
