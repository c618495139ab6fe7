"""Tells a report without a narrative from one whose narrative mentions nothing."""

import re
from collections.abc import Iterable

from aetagger.document import Document
from aetagger.formats.io.dates import iso_date

# All that the public FAERS extracts keep of a narrative.
_PLACEHOLDER = re.compile(r"\s*(?:CASE EVENT DATE: ?(\d*)\s*)?")


def mark_missing_narrative(document: Document) -> Document:
    """Set `meta["no_narrative"]` if the text is blank or a placeholder. Return the document."""
    if placeholder := _PLACEHOLDER.fullmatch(document.text):
        document.meta["no_narrative"] = True
        if day := iso_date(placeholder[1] or ""):
            document.meta.setdefault("onset_date", day)
    return document


def joined_narrative(texts: Iterable[str]) -> str:
    """Return a report's distinct texts in order, with an empty line between them."""
    return "\n\n".join(dict.fromkeys(text for text in texts if text.strip()))
