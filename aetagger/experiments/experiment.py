"""Which systems an ablation compares, and in which tables. TOML files are read into this."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, Self, get_args

import msgspec
from msgspec import Struct

from aetagger.errors import InputError
from aetagger.files import PathLike

# A tagger's parameters, with its class under "tagger".
System = dict[str, Any]
Part = Literal["complexity", "added", "labels", "removed"]

# Where the paper does not name a row after the group.
_SHORT_NAMES = {"negation_hedge": "NegHedge"}
_LONG_NAMES = {"negation_hedge": "negation and hedge"}


class TableLayout(Struct, forbid_unknown_fields=True):
    """One table: its rows by name, and the row that the others are tested against."""

    title: str
    rows: dict[str, System]
    baseline: str | None = None
    per_label: bool = False

    def __post_init__(self) -> None:
        if not self.rows:
            raise InputError(f"the table {self.title!r} has no rows")
        if self.baseline is not None and self.baseline not in self.rows:
            raise InputError(f"the baseline {self.baseline!r} is not a row of {self.title!r}")


class Experiment(Struct, forbid_unknown_fields=True):
    """The tables that `ablate` makes. By default, the FAERS paper's Tables 2, 3 and 5.

    Parameters
    ----------
    base : tuple of str, default=("lexical",)
        The feature groups that every CRF has.
    groups : tuple of str, default=the paper's six
        The groups that are added to `base` one at a time, and removed one at a time.
    parts : tuple of str, default=("complexity", "added", "labels", "removed")
        Which of the paper's tables to make from them.
    tables : tuple of TableLayout, default=()
        Further tables, given row by row.
    settings : dict, default={}
        Parameters for every tagger of a class, by the name of the class.

    Examples
    --------
    >>> [table] = Experiment(groups=("affix", "semantic"), parts=("removed",)).layouts()
    >>> list(table.rows)
    ['All features', 'No affix features', 'No semantic features']
    """

    base: tuple[str, ...] = ("lexical",)
    groups: tuple[str, ...] = (
        "affix",
        "connective",
        "morphological",
        "negation_hedge",
        "semantic",
        "syntactic",
    )
    parts: tuple[Part, ...] = get_args(Part)
    tables: tuple[TableLayout, ...] = ()
    settings: dict[str, dict[str, Any]] = {}

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read an experiment from a TOML file, whose keys are the parameters of this class.

        Parameters
        ----------
        path : path
            The file.

        Returns
        -------
        Experiment

        Raises
        ------
        InputError
            If the file is not TOML, or has an unknown key or a value of the wrong type.
        """
        try:
            return msgspec.toml.decode(Path(path).read_bytes(), type=cls)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise InputError(f"{path} is not an experiment: {error}") from error

    def layouts(self, custom_groups: Sequence[str] = ()) -> list[TableLayout]:
        """List the tables, each with the parameters of its rows.

        Parameters
        ----------
        custom_groups : sequence of str, default=()
            The names of custom feature groups. They join `groups`, unless they are in `base`.

        Returns
        -------
        list of TableLayout
        """
        groups = [
            name for name in dict.fromkeys([*self.groups, *custom_groups]) if name not in self.base
        ]
        simple, combined = _crf(*self.base), _crf(*self.base, *groups)
        added = {_short_name(name): _crf(*self.base, name) for name in groups}
        removed = {
            f"No {_LONG_NAMES.get(name, name.replace('_', ' '))} features": _crf(
                *(other for other in combined["features"] if other != name)
            )
            for name in groups
        }
        classic = ("NBTagger", "SVMTagger")
        complexity: dict[str, System] = {
            "BaseDict": {"tagger": "DictionaryTagger"},
            "MetaMapTagger": {"tagger": "MetaMapTagger"},
            **{name: {"tagger": name, "features": ["bag_of_words"]} for name in classic},
            "SimpleTagger": simple,
            **{f"{name}+": combined | {"tagger": name} for name in classic},
            "CombinedTagger": combined,
        }
        taggers = {f"{name}Tagger": system for name, system in added.items()}
        paper = {
            "complexity": TableLayout("Task complexity", complexity, "CombinedTagger"),
            "added": TableLayout(
                "One group added",
                {"SimpleTagger": simple, **taggers, "CombinedTagger": combined},
                "SimpleTagger",
            ),
            "labels": TableLayout(
                "F1 by label", {"Default": simple, **added, "All": combined}, "Default", True
            ),
            "removed": TableLayout(
                "One group removed", {"All features": combined, **removed}, "All features"
            ),
        }
        return [*(paper[part] for part in self.parts), *self.tables]


def _crf(*groups: str) -> System:
    return {"tagger": "CRFTagger", "features": list(groups)}


def _short_name(group: str) -> str:
    return _SHORT_NAMES.get(group, group.title().replace("_", ""))
