"""A user's list of phrases, as a column."""

import hashlib
from collections.abc import Iterable, Mapping

import numpy as np

from aetagger.errors import InputError
from aetagger.text.batch import Batch
from aetagger.text.column import Column
from aetagger.text.phrases import PhraseMatcher
from aetagger.text.spans import Spans, tag_names, to_tags


class Gazetteer:
    """Gives each token of a listed phrase its place and class, such as "B-listed"."""

    def __init__(self, phrases: Iterable[str] | Mapping[str, str]) -> None:
        classes = phrases if isinstance(phrases, Mapping) else dict.fromkeys(phrases, "listed")
        texts = [*classes, *classes.values()]
        if isinstance(phrases, str) or not texts or not all(isinstance(one, str) for one in texts):
            raise InputError("phrases must be a list of strings, or a dict from phrase to class")
        listed = sorted(classes.items())
        self.digest = hashlib.sha256(ascii(listed).encode()).hexdigest()[:16]
        self._classes = tuple(sorted(set(classes.values())))
        self._keys = ("", *tag_names(self._classes)[1:])
        numbers = {name: number for number, name in enumerate(self._classes)}
        self._matcher = PhraseMatcher.of(
            [phrase for phrase, _ in listed], [numbers[name] for _, name in listed]
        )

    def __call__(self, batch: Batch) -> Column:
        first, stop, classes = self._matcher.find(batch)
        spans = Spans(first, stop, classes, np.ones(len(first), np.float32), self._classes)
        return Column(to_tags(batch, spans), self._keys)
