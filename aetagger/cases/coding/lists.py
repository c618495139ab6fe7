"""Mentions that name several things: "lisinopril/HCTZ", or "back and hip pain"."""

import re
from functools import lru_cache

from aetagger.document import Concept

ID_SEPARATOR, NAME_SEPARATOR = "|", " + "
MOST_ITEMS = 6

# A slash after one letter is shorthand, as in "n/v". A pattern that opens with a set is quickest.
CONDITION_SEPARATOR = re.compile(
    r"[,;&+/ ](?:(?<![/ ])|(?<=[^\W\d]{2}/)|(?<= )(?i:and/or|and|or|with) )"
)
DRUG_SEPARATOR = re.compile(
    r"[-,;&+/ ](?:(?<![-/ ])|(?<=[^\W\d]{2}/)|(?<=[^\W\d]{4}-)(?=[^\W\d]{4})"
    r"|(?<= )(?i:and|with|plus) )"
)
# In "pain, not due to a fall or trauma", the negation may reach the later items.
NEGATION = re.compile(r"\b(?:not|without|denie[sd]|never)\b", re.IGNORECASE)


@lru_cache(maxsize=4096)
def combination(*concepts: Concept) -> Concept:
    """Return the one concept that names them all, in whatever order they come."""
    distinct = {part for concept in concepts for part in concept.parts or (concept,)}
    parts = tuple(sorted(distinct, key=lambda part: (part.name.lower(), part.id)))
    if len(parts) == 1:
        return parts[0]
    types = sorted({part.vaccine_type or "" for part in parts})
    return Concept(
        ID_SEPARATOR.join(part.id for part in parts),
        NAME_SEPARATOR.join(part.name for part in parts),
        ID_SEPARATOR.join(dict.fromkeys(part.vocabulary for part in parts)),
        ID_SEPARATOR.join(dict.fromkeys(part.version for part in parts)),
        parts=parts,
        vaccine_type=NAME_SEPARATOR.join(types) if all(types) else None,
    )


def completions(item: str, before: str, after: str) -> list[str]:
    """Return an item of a list with the words that it may share with the items around it.

    >>> completions("back", "", "hip pain")
    ['back pain']
    >>> completions("smell", "loss of taste", "")
    ['loss of smell']
    """
    opening, ending = before.split()[:-1], after.split()[1:]
    found = [f"{item} {ending[-1]}"] if ending else []
    return [*found, " ".join([*opening, item])] if opening else found
