"""MetaMap's method: cut phrases, find candidates through word variants, and keep the best."""

from bisect import bisect_left
from itertools import pairwise
from typing import NamedTuple

from aetagger.analysis.backends.matches import ConceptMatch, without_overlaps
from aetagger.analysis.variants import VARIANTS_FILE
from aetagger.models.dictionary import DictionaryModel
from aetagger.resources.loader import resource_digest
from aetagger.text.batch import Batch

# A noun phrase takes in what follows these: "swelling of the face".
_JOINING = frozenset({"of", "in", "at"})
_NOT_COUNTED = ("DT", "PRP$", "IN", "CC", "POS")


class Phrase(NamedTuple):
    """The tokens that count towards coverage, and the head among them."""

    words: list[int]
    head: int


class MetaMapModel(DictionaryModel):
    kind = "metamap"

    def concepts(self, batch: Batch) -> list[ConceptMatch]:
        phrases = self._phrases(batch)
        scored = [
            found._replace(similarity=score)
            for found in batch.get(self.backend.candidates)
            if phrases[found.first] is phrases[found.stop - 1]
            and (score := _score(found, phrases[found.first]))
        ]
        return without_overlaps(sorted(scored, key=lambda found: (-found.similarity, found)))

    def identity(self) -> list[str]:
        return [*super().identity(), self.backend.syntax_identity(), resource_digest(VARIANTS_FILE)]

    def _phrases(self, batch: Batch) -> list[Phrase]:
        """Return the phrase that each token belongs to."""
        tags = batch.get(self.backend.phrase_classes).values()
        parts = batch.get(self.backend.pos_tags).values()
        words, openers = batch.lower.values(), set(batch.sentence_bounds.tolist())
        joins = [
            word in _JOINING and token not in openers and tags[token - 1].endswith("NP")
            for token, word in enumerate(words)
        ]
        starts = [
            token
            for token, tag in enumerate(tags)
            if token in openers
            or (
                not (tag[0] == "I" or joins[token] or joins[token - 1])
                and "-" not in words[token - 1 : token + 1]
            )
        ]
        phrases = []
        for first, stop in pairwise([*starts, len(words)]):
            tokens = range(first, stop)
            counted = [t for t in tokens if words[t].isalnum() and parts[t] not in _NOT_COUNTED]
            joint = next((token for token in tokens if joins[token]), stop)
            head = max((token for token in counted if token < joint), default=first)
            phrases += [Phrase(counted, head)] * len(tokens)
        return phrases


def _score(found: ConceptMatch, phrase: Phrase) -> float:
    """Weigh centrality, variation, coverage and cohesiveness as 1, 1, 2 and 2."""
    matched = bisect_left(phrase.words, found.stop) - bisect_left(phrase.words, found.first)
    if not matched:
        return 0.0
    share = matched / len(phrase.words)
    centrality = found.first <= phrase.head < found.stop
    # The term's own side of each measure counts twice, and is whole: all its words are matched.
    coverage, cohesiveness = (share + 2) / 3, (share**2 + 2) / 3
    return (centrality + found.similarity + 2 * coverage + 2 * cohesiveness) / 6
