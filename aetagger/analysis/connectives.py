"""Discourse connectives: the "and" that joins two clauses, not the one in "fever and rash"."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import numpy as np

from aetagger.analysis.labeller import Labeller
from aetagger.analysis.syntax import pos_tags
from aetagger.bundle import Bundle
from aetagger.linear.groups import Template
from aetagger.resources.loader import resource_path
from aetagger.text.batch import Batch
from aetagger.text.column import Column
from aetagger.text.phrases import Matches, PhraseMatcher

CONNECTIVES_FILE = "connectives.model"
_NOUN_PHRASE_TAGS = ("NN", "JJ", "DT", "PRP", "CD", "POS", "HYPH", "EX", "RB")


def connectives(batch: Batch) -> Column:
    """Find the discourse connectives.

    Parameters
    ----------
    batch : Batch
        The tokenised texts.

    Returns
    -------
    Column
        The connective that each token is part of, in lower case, or "".

    Examples
    --------
    >>> connectives(Batch(["She had fever and chills, and she fainted."])).values()
    ['', '', '', '', '', '', 'and', '', '', '']
    """
    first, stop, values = batch.get(find_connectives)
    edges = np.zeros(len(batch) + 1, np.int32)
    edges[first] += values + 1
    edges[stop] -= values + 1
    return Column(edges[:-1].cumsum(dtype=np.int32), ["", *_shipped()[0].phrases])


def find_connectives(batch: Batch) -> Matches:
    """Return the lexicon's matches that the model takes for connectives."""
    lexicon, labeller = _shipped()
    matches = batch.get(lexicon.matcher.find)
    accepted = labeller(batch).ids[matches.first] == 1
    return Matches(*(array[accepted] for array in matches))


class ConnectiveLexicon:
    """Phrases that can be connectives, by kind, so that a rare one is judged like its kind."""

    def __init__(self, by_kind: Mapping[str, Sequence[str]]) -> None:
        self._kinds = {phrase: kind for kind, phrases in by_kind.items() for phrase in phrases}
        self.phrases = list(self._kinds)
        self.matcher = PhraseMatcher.of(self.phrases)
        self.templates = [Template("context", self._describe, self._contexts)]

    def _contexts(self, batch: Batch) -> Column:
        """Key each match's first token by its phrase and the parts of speech around it."""
        first, stop, values = batch.get(self.matcher.find)
        pos, tags = batch.get(pos_tags)
        sentences = batch.sentence_ids[first]
        opener, limit = batch.sentence_bounds[sentences], batch.sentence_bounds[sentences + 1]
        # A verb just past the next noun phrase shows that a clause follows.
        nominal = np.array([tag.startswith(_NOUN_PHRASE_TAGS) for tag in tags])[pos]
        others = np.append(np.flatnonzero(~nominal), len(batch))
        places = np.stack([first - 1, stop, others[others.searchsorted(stop)]])
        inside = (opener <= places) & (places < limit)
        around = np.where(inside, pos.take(places, mode="clip"), len(tags))

        names = [*tags, "edge"]
        shape = len(self.phrases), *[len(names)] * len(around)
        combined = np.ravel_multi_index((values, *around), shape)
        codes, inverse = np.unique(combined, return_inverse=True)
        keys = [
            "\t".join([self.phrases[phrase], *(names[tag] for tag in context)])
            for phrase, *context in np.transpose(np.unravel_index(codes, shape)).tolist()
        ]
        ids = np.zeros(len(batch), np.int32)
        ids[first] = inverse + 1
        return Column(ids, ["", *keys])

    def _describe(self, context: str) -> Iterator[str]:
        if not context:
            return
        phrase, before, after, beyond = context.split("\t")
        clues = f"before={before}", f"after={after}", f"beyond={beyond}"
        rough = f"after={after[:2]}*", f"beyond={beyond[:2]}*", f"{before[:2]}_{after[:2]}"
        for subject in ("", self._kinds[phrase].upper(), phrase):
            for clue in ("", *clues, *rough, f"{after[:2]}..{beyond[:2]}"):
                yield f"{subject}|{clue}"


@cache
def _shipped() -> tuple[ConnectiveLexicon, Labeller]:
    bundle = Bundle.load(resource_path(CONNECTIVES_FILE))
    lexicon = ConnectiveLexicon(bundle.settings["lexicon"])
    return lexicon, Labeller.from_bundle(bundle.parts[0], lexicon.templates)
