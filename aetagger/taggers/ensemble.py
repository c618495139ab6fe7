"""A tagger made of other taggers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, Self

from sklearn.base import clone

from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.evaluation.folds import assign_folds
from aetagger.models.base import Model
from aetagger.models.ensemble import AverageModel, BestPerLabelModel
from aetagger.taggers.base import Tagger
from aetagger.taggers.labelled import labelled
from aetagger.taggers.validation import best_per_label

METHODS = ("best_per_label", "average")
# One of them is for validation, as in the paper's 7:1:2 split.
_FOLDS = 8


@dataclass(kw_only=True, eq=False, repr=False)
class EnsembleTagger(Tagger):
    """Several taggers as one. `fit` trains a copy of each; `combine` takes fitted ones as they are.

    Parameters
    ----------
    members : sequence of taggers
        The taggers to combine.
    method : {"best_per_label", "average"}, default "best_per_label"
        The first takes each label from the member with the best F1 for it on validation data;
        where spans overlap, the higher score wins. The second decodes the mean of the members'
        tag probabilities, and needs no validation data.
    seed : int, default 0
        Decides which eighth of the groups is held out when `fit` must choose members and is given
        no `validation`.
    %(common)s

    Attributes
    ----------
    %(attributes)s

    Examples
    --------
    >>> from aetagger import CRFTagger, SVMTagger
    >>> tagger = EnsembleTagger(members=[CRFTagger(), SVMTagger()], method="average")
    >>> tagger.fit(["Rash after Taxol."], [[(0, 4, "AE")]]).labels_
    ('AE',)
    """

    members: Sequence[Tagger] = ()
    method: str = "best_per_label"
    seed: int = 0

    @classmethod
    def combine(
        cls,
        members: Sequence[Tagger],
        *,
        validation: Iterable[Document] | None = None,
        **options: Any,
    ) -> Self:
        """Join taggers that are already fitted.

        Parameters
        ----------
        members : sequence of taggers
            The fitted taggers.
        validation : iterable of Document, optional
            Labelled reports that no member trained on. "best_per_label" needs them.
        **options
            Other parameters of the ensemble, such as `method`.

        Returns
        -------
        EnsembleTagger
            A fitted ensemble.

        Raises
        ------
        InputError
            If validation data is needed and missing, or averaged members' labels differ.

        Examples
        --------
        >>> from aetagger import CRFTagger
        >>> "AE" in EnsembleTagger.combine([CRFTagger.load()] * 2, method="average").labels_
        True
        """
        ensemble = cls(members=members, **options)
        ensemble._check()
        saved = [member._saved() for member in members]
        drops = all(one.drop_lone_times for one in saved)
        gold = None if validation is None else labelled(validation)
        model = ensemble._join([one.model for one in saved], gold, drops)
        return ensemble.adopt(model, omits_lone_times=drops)

    def _train(self, documents: list[Document], validation: list[Document] | None) -> Model:
        self._check()
        choice = validation
        if self.method == "best_per_label" and not validation:
            documents, choice = self._hold_out(documents)
        models = [clone(one).fit(documents, validation=validation).model_ for one in self.members]
        return self._join(models, choice, self.survey_.omits_lone_times)

    def _join(self, models: list[Model], gold: list[Document] | None, drops: bool) -> Model:
        if self.method == "average":
            return AverageModel(models)
        if not gold:
            raise InputError("best_per_label needs validation data; or use method='average'")
        return BestPerLabelModel(best_per_label(models, gold, drops))

    def _hold_out(self, documents: list[Document]) -> tuple[list[Document], list[Document]]:
        try:
            held = assign_folds(documents, _FOLDS, seed=self.seed) == 0
        except InputError as error:
            raise InputError(f"{error}; pass validation data to choose members on") from error
        return list(compress(documents, ~held)), list(compress(documents, held))

    def _check(self) -> None:
        if self.method not in METHODS:
            raise InputError(f"method must be one of {', '.join(METHODS)}, not {self.method!r}")
        is_list = isinstance(self.members, Sequence) and len(self.members) > 0
        if not (is_list and all(isinstance(member, Tagger) for member in self.members)):
            raise InputError("members must be a list of one or more taggers")
