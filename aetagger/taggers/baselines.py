"""The FAERS paper's two baselines, which look terms up and learn no weights."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Literal, Self, cast

from aetagger.analysis.backends.loading import EMBEDDED, load_backend
from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.models.dictionary import DictionaryModel
from aetagger.models.metamap import MetaMapModel
from aetagger.models.saved import SavedModel
from aetagger.taggers.base import Tagger
from aetagger.text.spans import labels_of

PAPER_TYPES = {"T200": "Medication", "T047": "AE"}

_SEMANTIC_TYPE = re.compile(r"T\d{3}(/nervous)?")


@dataclass(kw_only=True, eq=False, repr=False)
class LookupTagger(Tagger):
    """A tagger that labels concepts by their semantic type.

    Parameters
    ----------
    %(types)s
    %(backend)s
    %(common)s
    """

    model_class: ClassVar[type[DictionaryModel]]

    types: Mapping[str, str] | Literal["learned"] | None = None
    backend: str = EMBEDDED

    @property
    def types_(self) -> dict[str, str]:
        """The map in use."""
        return dict(cast(DictionaryModel, self.model_).types)

    def _train(
        self, documents: list[Document], validation: list[Document] | None
    ) -> DictionaryModel:
        labels, backend, types = labels_of(documents), load_backend(self.backend), self.types
        if types is None:
            types = PAPER_TYPES if set(PAPER_TYPES.values()) <= set(labels) else "learned"
        if types == "learned":
            return self.model_class.learned(documents, backend)
        if not isinstance(types, Mapping) or not all(
            _SEMANTIC_TYPE.fullmatch(str(name)) and isinstance(label, str)
            for name, label in types.items()
        ):
            raise InputError(f'types must be "learned", or a map such as {PAPER_TYPES}')
        return self.model_class(labels, types, backend)

    @classmethod
    def _from_saved(cls, saved: SavedModel) -> Self:
        tagger = super()._from_saved(saved)
        tagger.backend = cast(DictionaryModel, saved.model).backend.name
        return tagger


@dataclass(kw_only=True, eq=False, repr=False)
class DictionaryTagger(LookupTagger):
    """The paper's BaseDict: the longest terms. The score is 1 for an exact match.

    Parameters
    ----------
    %(types)s
    %(backend)s
    %(common)s

    Attributes
    ----------
    types_ : dict
        The map in use.
    %(attributes)s

    Examples
    --------
    >>> tagger = DictionaryTagger().fit(["Gout on Taxol"], [[(0, 4, "AE"), (8, 13, "Medication")]])
    >>> [entity.label for entity in tagger.tag("Taxol, then hepatitis").entities]
    ['Medication', 'AE']
    """

    model_class = DictionaryModel


@dataclass(kw_only=True, eq=False, repr=False)
class MetaMapTagger(LookupTagger):
    """MetaMap's method, not its program. The score is the candidate's, and is no probability.

    Parameters
    ----------
    %(types)s
    %(backend)s
    %(common)s

    Attributes
    ----------
    types_ : dict
        The map in use.
    %(attributes)s

    Examples
    --------
    >>> tagger = MetaMapTagger().fit(["Gout on Taxol"], [[(0, 4, "AE"), (8, 13, "Medication")]])
    >>> [entity.label for entity in tagger.tag("Taxol, then hepatitis").entities]
    ['Medication', 'AE']
    """

    model_class = MetaMapModel
