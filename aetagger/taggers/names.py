"""The taggers by name."""

from typing import TYPE_CHECKING

import aetagger
from aetagger.errors import InputError

if TYPE_CHECKING:
    from aetagger.taggers.base import Tagger

LEARNERS = {
    "crf": "CRFTagger",
    "svm": "SVMTagger",
    "nb": "NBTagger",
    "dictionary": "DictionaryTagger",
    "metamap": "MetaMapTagger",
    "bilstm": "BiLSTMTagger",
    "transformer": "TransformerTagger",
}
TAGGERS = tuple(name for name in dir(aetagger) if name.endswith("Tagger"))


def tagger_class(name: str) -> "type[Tagger]":
    """Return a public tagger's class, by its name or by that of its learner, such as "crf"."""
    if not isinstance(name, str) or LEARNERS.get(name, name) not in TAGGERS:
        raise InputError(f"there is no tagger {name!r}; use one of {', '.join(TAGGERS)}")
    kind: type[Tagger] = getattr(aetagger, LEARNERS.get(name, name))
    return kind
