"""Finds the abbreviations that a report defines, as in "tardive dyskinesia (TD)"."""

import re
from collections.abc import Iterable

_BRACKETED = re.compile(r"\((?=[^\s)]{0,9}[A-Z])([^\W_][\w.+-]{1,9})[),;]")
_LONGEST_DEFINITION = 120  # in characters


def definitions(text: str, mentions: Iterable[str]) -> dict[str, str]:
    """Map the short forms that mentions use to their long forms, by Schwartz and Hearst's method.

    >>> definitions("She had tardive dyskinesia (TD) and a rash (R1).", ["mild TD", "R1"])
    {'TD': 'tardive dyskinesia'}
    """
    found: dict[str, str] = {}
    matches = list(_BRACKETED.finditer(text))
    used = set(" ".join(mentions).split()) if matches else ()
    for match in matches:
        short, end = match[1], match.start()
        if short in used and short not in found:
            words = text[max(end - _LONGEST_DEFINITION, 0) : end].rpartition(short)[2].split()
            if long := _long_form(short, " ".join(words[-min(len(short) + 5, 2 * len(short)) :])):
                found[short] = long
    return found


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
