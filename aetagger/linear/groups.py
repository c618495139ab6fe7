"""Feature groups: what a linear model sees of each token.

A template applies a plain function to the distinct keys of a column, never to each token.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from aetagger.errors import InputError
from aetagger.linear.gazetteer import Gazetteer
from aetagger.text.batch import Batch
from aetagger.text.column import Column

Analysis = Callable[[Batch], Column]
ColumnFunction = Callable[[Batch], Column | Sequence[str]]
Feature = str | tuple[str, float]
Describe = Callable[[str], Iterable[Feature] | dict[str, Any]]

PAIR_SEPARATOR = "\x1f"


def words(batch: Batch) -> Column:
    """The column of tokens as written.

    Parameters
    ----------
    batch : Batch
        The tokenised texts.

    Returns
    -------
    Column
    """
    return batch.words


def lower_words(batch: Batch) -> Column:
    """The column of tokens in lower case, without accents.

    Parameters
    ----------
    batch : Batch
        The tokenised texts.

    Returns
    -------
    Column

    Examples
    --------
    >>> lower_words(Batch(["Guillain-Barré"])).values()
    ['guillain', '-', 'barre']
    """
    return batch.lower


def itself(key: str) -> list[Feature]:
    """Describe a key as itself.

    Parameters
    ----------
    key : str
        A key of a column.

    Returns
    -------
    list of str
        The key, or nothing for an empty one.
    """
    return [key] if key else []


def column_of(batch: Batch, function: ColumnFunction) -> Column:
    """Return the column that a function gives, which may be a list with a key for each token."""
    keys = batch.get(function)
    if isinstance(keys, Column):
        if getattr(function, "__module__", "").startswith("aetagger."):
            return keys
        with suppress(IndexError, TypeError):  # kernels trust the ids
            ids = np.arange(len(keys.keys), dtype=np.int32).take(keys.ids)
            if ids.shape == (len(batch),):
                return Column(ids, keys.keys)
    is_list = isinstance(keys, list | tuple | np.ndarray) and len(keys) == len(batch)
    if not (is_list and all(isinstance(key, str) for key in keys)):
        raise InputError(
            f"the column function {getattr(function, '__name__', type(function).__name__)!r} must "
            "return a list with one string for each token of batch.words.values()"
        )
    return Column.of(list(map(str, keys)))


@dataclass(frozen=True)
class Template:
    """Features of one column of keys.

    Parameters
    ----------
    name : str
        What explanations call these features.
    describe : callable, default: the key is the feature
        Takes a key. Returns feature names, pairs of a name and a number, or a dict as in
        sklearn-crfsuite. It runs once for each distinct key, so it must depend on the key alone.
    column : callable, default: the words as written
        Takes a Batch. Returns a Column, or a list with a string for each token.
    offsets : tuple of int, default (0,)
        Whose features a token sees, within its sentence: -1 is the token on its left.

    Examples
    --------
    >>> Template("case", lambda word: {"first": word[0], "title": word.istitle()}).features("Rash")
    [('first:R', 1.0), ('title', 1.0)]
    """

    name: str
    describe: Describe = itself
    column: ColumnFunction = words
    offsets: tuple[int, ...] = (0,)

    def features(self, key: str) -> list[tuple[str, float]]:
        """Describe one key.

        Parameters
        ----------
        key : str
            A key of the column, such as a word.

        Returns
        -------
        list of (str, float)
            The name and value of each feature.
        """
        return [(item, 1.0) if isinstance(item, str) else item for item in self._described(key)]

    def _described(self, key: str) -> Iterable[Feature]:
        described = self.describe(key) or ()
        if type(described) is list:
            return described
        if isinstance(described, dict):
            return _dict_features(described)
        return [described] if isinstance(described, str) else described


def _dict_features(features: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, float]]:
    """Read a dict as CRFsuite does: a string joins the name, and a number or a flag is a value."""
    for name, value in features.items():
        if isinstance(value, dict):
            yield from _dict_features(value, f"{prefix}{name}:")
        elif isinstance(value, str | list | tuple | set):
            for text in [value] if isinstance(value, str) else value:
                yield f"{prefix}{name}:{text}", 1.0
        elif value:
            yield f"{prefix}{name}", 1.0 if isinstance(value, bool | np.bool_) else value


@dataclass(frozen=True)
class Pair:
    """A column that joins the keys of two tokens in one sentence.

    Parameters
    ----------
    first : callable
        The column that gives the token's own key. It may be another Pair, as may `second`.
    second : callable
        The column that gives the other token's key.
    distance : int, default 1
        How many places on the other token is; 0 joins two columns of one token.

    Examples
    --------
    >>> Pair(lower_words, lower_words)(Batch(["No fever"])).values()[0].split()
    ['no', 'fever']
    """

    first: ColumnFunction
    second: ColumnFunction
    distance: int = 1

    @property
    def is_nested(self) -> bool:
        """Whether either side is itself a Pair."""
        return isinstance(self.first, Pair) or isinstance(self.second, Pair)

    def __call__(self, batch: Batch) -> Column:
        first, second = column_of(batch, self.first), column_of(batch, self.second)
        partners, inside = neighbours(batch, self.distance)
        codes = first.ids.astype(np.int64) * len(second.keys) + second.ids[partners]
        distinct, ids = np.unique(np.where(inside, codes, -1), return_inverse=True)
        keys = [
            first.keys[code // len(second.keys)]
            + PAIR_SEPARATOR
            + second.keys[code % len(second.keys)]
            if code >= 0
            else ""
            for code in distinct.tolist()
        ]
        return Column(ids.astype(np.int32), keys)


def neighbours(batch: Batch, offset: int) -> tuple[Any, Any]:
    """Return the index of the token `offset` places on, and whether it is in the same sentence."""
    wanted = np.arange(len(batch)) + offset
    found = wanted.clip(0, len(batch) - 1)
    return found, (found == wanted) & (batch.sentence_ids[found] == batch.sentence_ids)


@dataclass(frozen=True)
class FeatureGroup:
    """Templates that are switched on and off together.

    Parameters
    ----------
    name : str
        The group's name, which no built-in group may have.
    templates : sequence of Template
        Its features.
    settings : dict, optional
        JSON that the output depends on, such as a version. A saved model records it, and refuses
        a group whose settings differ.

    Examples
    --------
    >>> FeatureGroup("neighbours", [Template("word", offsets=(-1, 1))], {"version": 1}).name
    'neighbours'
    """

    name: str
    templates: Sequence[Template]
    settings: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of_words(
        cls, name: str, describe: Describe, *, offsets: Sequence[int] = (0,)
    ) -> "FeatureGroup":
        """Make a group from one function of a word.

        Parameters
        ----------
        name : str
            The group's name.
        describe : callable
            Takes a word as written, and returns its features, as for a Template.
        offsets : sequence of int, default (0,)
            Whose features a token sees: -1 is the token on its left.

        Returns
        -------
        FeatureGroup

        Examples
        --------
        >>> def ending(word):
        ...     return [stem for stem in ("mab", "pril") if word.lower().endswith(stem)]
        >>> FeatureGroup.of_words("drug_stem", ending).templates[0].features("Lisinopril")
        [('pril', 1.0)]
        """
        return cls(name, (Template(name, describe, offsets=tuple(offsets)),))

    @classmethod
    def of_phrases(
        cls,
        name: str,
        phrases: Iterable[str] | Mapping[str, str],
        *,
        offsets: Sequence[int] = (-1, 0, 1),
    ) -> "FeatureGroup":
        """Make a group from a gazetteer: whether a token begins or continues a listed phrase.

        The longest phrase matches, whatever its case, accents and hyphens. The model learns how
        far to trust the list, so the training text must hold some of its phrases.

        Parameters
        ----------
        name : str
            The group's name.
        phrases : iterable of str, or dict
            The phrases, or each phrase with its class.
        offsets : sequence of int, default (-1, 0, 1)
            Whose features a token sees: -1 is the token on its left.

        Returns
        -------
        FeatureGroup

        Raises
        ------
        InputError
            If `phrases` is one string, is empty, or holds anything but strings.

        Examples
        --------
        >>> products = FeatureGroup.of_phrases("products", ["Zorva XR"])
        >>> products.templates[0].column(Batch(["took ZORVA-XR"])).values()
        ['', 'B-listed', 'I-listed', 'I-listed']
        """
        column = Gazetteer(phrases)
        template = Template(name, column=column, offsets=tuple(offsets))
        return cls(name, (template,), {"phrases": column.digest})


def templates_of(groups: Iterable[FeatureGroup]) -> list[Template]:
    """Return all templates, in the order that matrices and weights follow."""
    return [template for group in groups for template in group.templates]
