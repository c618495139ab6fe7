"""Reports' IDs: as typed, as joined on, and whether one identifies its report."""

import re

from aetagger.document import Document

# What people and programs write in a field that has no value.
_PLACEHOLDER = re.compile(
    r"[\W_0]*(n[\W_]?[ai]|nan|nil|null|none|unk|unkn|unknown|asku|nask|msk|missing|tbd|pending"
    r"|unconfirmed|un(available|specified)|not? ?(available|applicable|assigned|given|known"
    r"|provided|reported|specified|information|id))?[\W_]*",
    re.IGNORECASE,
)
_GENERATED = re.compile(r":\d+$")


def is_placeholder(value: str) -> bool:
    """Say whether a field is blank or says that it has no value, as `N/A` does."""
    return len(value) < 30 and bool(_PLACEHOLDER.fullmatch(value))


def is_own_id(document: Document) -> bool:
    """Say whether the ID is the report's own, so that another with the same ID is the same case.

    A file's name, a row's number (`cases:12`) and a placeholder are not.
    """
    if document.meta.get("no_id") or is_placeholder(document.id):
        return False
    return "follow_up" in document.meta or not _GENERATED.search(document.id)


def id_text(cell: str) -> str:
    """Return an ID as typed. `="007"` is how exports keep a spreadsheet from dropping zeros."""
    id = cell.strip()
    return id[2:-1] if id[:2] == '="' and id[-1] == '"' else id


def join_key(cell: str) -> str:
    """Return an ID without what saving it again may add or drop: zeros before it, `.0` after."""
    return (cell if cell.isdecimal() else id_text(cell).removesuffix(".0")).lstrip("0")
