"""The topics and kinds of cue, and the sets of kinds that scopes depend on."""

from enum import IntEnum, auto

import numpy as np

from aetagger.kernels import Flags

# Where scopes overlap, the later topic wins.
TOPICS = (
    "normal",
    "historical",
    "possible",
    "hypothetical",
    "other_person",
    "negative_result",
    "negated",
)


class CueKind(IntEnum):
    """What a phrase is to one topic. docs/assertion.md describes each."""

    NOTHING = 0
    EXEMPT = auto()
    STOP = auto()
    DASH = auto()
    COLON = auto()
    COMMA = auto()
    OR = auto()
    OPEN = auto()
    CLOSE = auto()
    TERMINATOR = auto()
    CLAUSE = auto()
    DETAIL = auto()
    CANCEL = auto()
    FALSE = auto()
    MARKER = auto()
    NEXT = auto()
    ITEM = auto()
    EITHER = auto()
    BEFORE = auto()
    LIST = auto()
    WITHIN = auto()
    AFTER = auto()
    AFTER_LIST = auto()


KINDS = {kind.name.lower(): kind for kind in CueKind if kind}


def _among(names: str) -> Flags:
    """Return a set of kinds as a table of flags, which a kernel can index."""
    return np.isin(list(CueKind), [CueKind[name.upper()] for name in names.split()])


OPENS_SCOPE = _among("marker next item either before list within after after_list")
LOOKS_LIKE_CUE = OPENS_SCOPE | _among("false")
LOOKS_BACK = _among("after after_list")
SCOPES_ITS_CLAUSE = _among("marker next")

IS_IGNORED = _among("nothing exempt")
STAYS_IN_ITEM = _among("nothing exempt detail")
STARTS_CLAUSE = LOOKS_LIKE_CUE | _among("clause colon")
ENDS_CLAUSE = _among("stop colon close")
ENDS_ITEM = _among("stop comma close")
ENDS_HEADING = _among("colon dash")
JOINS_ANSWER = _among("clause colon dash")
CANNOT_START_MENTION = _among("stop dash colon comma or open close terminator clause detail")
