"""Cues for negation, hedging and history: their file format, and the analyses that they drive."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from aetagger.analysis import scopes
from aetagger.analysis.cue_kinds import KINDS, LOOKS_LIKE_CUE, TOPICS, CueKind
from aetagger.analysis.scopes import STATES
from aetagger.errors import InputError
from aetagger.files import PathLike
from aetagger.kernels import Ints
from aetagger.prepared import prepared
from aetagger.resources.loader import resource_path
from aetagger.text.batch import Batch
from aetagger.text.column import Column
from aetagger.text.patterns import phrase_count, spell_out
from aetagger.text.phrases import Matches, PhraseMatcher

MAX_PHRASES = 200_000
_EVERY_TOPIC = "all"
_Uses = tuple[tuple[str, str], ...]  # a phrase's topics, each with its kind


class Scopes(NamedTuple):
    """The phrases found in a batch, and what `scopes.find_scopes` makes of them."""

    matches: Matches
    states: Ints
    claims: Ints


class Cues:
    """A set of cues for negation, hedging and history. `Cues.load()` gives the shipped ones.

    Parameters
    ----------
    rows : iterable of (topic, kind, pattern)
        The entries of a cue file.

    Raises
    ------
    InputError
        If a topic, kind or pattern is not valid.

    Examples
    --------
    >>> Cues([("negated", "before", "{no|nil}")]).negation_states(Batch(["Nil rash"])).values()
    ['cue', 'scope']
    """

    def __init__(self, rows: Iterable[Sequence[str]]) -> None:
        self.rows = tuple((topic, kind, pattern) for topic, kind, pattern in rows)
        for topic, kind, pattern in self.rows:
            if topic not in (*TOPICS, _EVERY_TOPIC):
                raise InputError(f"{topic!r} is no cue topic; use {', '.join(TOPICS)} or all")
            if kind not in KINDS:
                raise InputError(f"{kind!r} is no kind of cue; use {', '.join(KINDS)}")
            if pattern.count("{") != pattern.count("}"):
                raise InputError(f"the cue {pattern!r} has an unmatched brace")
        if sum(phrase_count(row[2]) for row in self.rows) > MAX_PHRASES:
            raise InputError(f"the cues spell out more than {MAX_PHRASES:,} phrases")
        self._hash = hash(self.rows)

    @staticmethod
    def load(path: PathLike | None = None) -> "Cues":
        """Read a cue file, or return the shipped cues."""
        return _shipped() if path is None else _read(Path(path))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cues) and self.rows == other.rows

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return Cues, (self.rows,)

    def scopes(self, batch: Batch) -> Scopes:
        """Return the batch's scopes. Equal cues analyse a batch only once."""
        return batch.get(self._finder)

    def negation_states(self, batch: Batch) -> Column:
        """Return "cue", "scope" or "" for each token."""
        return Column(self.scopes(batch).states[scopes.NEGATION], STATES)

    def hedge_states(self, batch: Batch) -> Column:
        """Return "cue", "scope" or "" for each token, for what is possible or hypothetical."""
        return Column(self.scopes(batch).states[scopes.HEDGE], STATES)

    def history_states(self, batch: Batch) -> Column:
        """Return "cue", "scope" or "" for each token, for the patient's or a family's history."""
        return Column(self.scopes(batch).states[scopes.HISTORY], STATES)

    @cached_property
    def _finder(self) -> "_Finder":
        return _shipped_finder() if self == _shipped() else _compile(self)


class _Finder:
    """Compiled cues: a matcher whose values are columns in a table of kinds by topic."""

    def __init__(self, cues: Cues) -> None:
        given = _uses_by_phrase(cues)
        numbers = {uses: number for number, uses in enumerate(dict.fromkeys(given.values()))}
        kinds = [*map(_kinds, numbers), [CueKind.DASH] * len(TOPICS)]
        self.kinds = np.array(kinds, np.uint8).T.copy()
        trie = PhraseMatcher.of(list(given), [numbers[uses] for uses in given.values()])
        # Phrases ignore hyphens, so the lone dash is added to the trie directly.
        edges = np.vstack([trie.edges, [-1, trie.words.index("-")]], dtype=np.int32)
        values = np.append(trie.values, np.int32(len(numbers)))
        self.matcher = PhraseMatcher(trie.words, edges, values)

    def __call__(self, batch: Batch) -> Scopes:
        matches = self.matcher.find(batch)
        found = scopes.find_scopes(*matches, self.kinds, batch.sentence_bounds, batch.gaps)
        return Scopes(matches, *found)


_compile = lru_cache(maxsize=8)(_Finder)


@prepared
def _shipped_finder() -> _Finder:
    return _Finder(_shipped())


def _uses_by_phrase(cues: Cues) -> dict[str, _Uses]:
    given: dict[str, _Uses] = {}
    for topic, kind, pattern in cues.rows:
        for phrase in spell_out(pattern):
            given[phrase] = (*given.get(phrase, ()), (topic, kind))
    # The longest phrase wins, so "after the shot" must still end the scopes that "after" ends.
    endings = {
        word: tuple(use for use in uses if use[1] in ("stop", "terminator", "clause"))
        for word, uses in given.items()
        if " " not in word
    }
    return {
        phrase: uses + endings.get(phrase.partition(" ")[0], ()) for phrase, uses in given.items()
    }


def _kinds(uses: _Uses) -> list[CueKind]:
    """Return a phrase's kind for each topic. Of two uses in one topic, the first wins."""
    kinds = {topic: KINDS[kind] for topic, kind in reversed(uses)}
    # "No fever, possible seizure": an item with a cue of its own leaves the list.
    default = CueKind.DETAIL if LOOKS_LIKE_CUE[list(kinds.values())].any() else CueKind.NOTHING
    return [kinds.get(topic, kinds.get(_EVERY_TOPIC, default)) for topic in TOPICS]


def _read(path: Path) -> Cues:
    try:
        content = tomllib.loads(path.read_text("utf-8-sig"))
        tables = msgspec.convert(content, dict[str, dict[str, list[str]]])
        words = {name: "|".join(members) for name, members in tables.pop("words", {}).items()}

        def spelled_out(pattern: str) -> str:
            return re.sub(r"\$(\w+)", lambda name: words[name[1]], pattern)

        return Cues(
            (topic, kind, spelled_out(pattern))
            for topic, table in tables.items()
            for kind, patterns in table.items()
            for pattern in patterns
        )
    except KeyError as error:
        raise InputError(f"{path}: [words] has no list named {error}") from None
    except (ValueError, msgspec.ValidationError) as error:
        raise InputError(f"{path} is not a valid cue file: {error}") from None


@prepared
def _shipped() -> Cues:
    return _read(resource_path("cues.toml"))
