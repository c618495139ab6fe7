"""Picks the unlabelled sentences that a student will learn most from."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from aetagger.distilling.pseudo_labels import content_key
from aetagger.document import Document
from aetagger.evaluation.overlap import OverlapIndex
from aetagger.text.batch import batches_of

# Shorter runs of words recur by chance in formulaic reports.
OVERLAP_RUN = 12
_SHORTEST, _LONGEST = 2, 120  # tokens
# Added to a length before averaging over it, so that a few lucky words do not rank a text first.
_SHRINKAGE = 10
_NO_DIGITS = str.maketrans("123456789", "000000000")


def without_overlaps(texts: Sequence[str], evaluation: Sequence[str]) -> list[str]:
    """Drop, whole, each text that equals an evaluation text or shares a run of words with one."""
    shared = OverlapIndex(evaluation, run=OVERLAP_RUN).shared_runs(texts)
    return [text for text, count in zip(texts, shared.tolist(), strict=True) if not count]


def pick_sentences(
    texts: Sequence[str], like: Sequence[str], count: int, *, evaluation: Sequence[str] = ()
) -> list[Document]:
    """Return up to `count` distinct sentences of `texts`, those most like the texts `like` first.

    Likeness is how much commoner a sentence's words, and its report's, are in `like`. Sentences
    that differ only in case or digits count as one, which thins out boilerplate. Every label of a
    sentence is left open, and its ID stands for its report.
    """
    texts = without_overlaps(list(dict.fromkeys(texts)), evaluation)
    wanted, usual = _word_shares(like), _word_shares(texts)
    ranked: dict[str, tuple[float, str, str]] = {}
    for batch in batches_of(texts):
        ratios = np.array([wanted.get(word, 0) / usual[word] for word in batch.lower.keys])
        sums = np.append(0, np.log(0.5 + 0.5 * ratios)[batch.lower.ids].cumsum())
        own, report = (
            np.diff(sums[bounds]) / (np.diff(bounds) + _SHRINKAGE)
            for bounds in (batch.sentence_bounds, batch.document_bounds)
        )
        first, stop = batch.sentence_bounds[:-1], batch.sentence_bounds[1:]
        usable = (stop - first >= _SHORTEST) & (stop - first <= _LONGEST)
        likeness = (own + report[batch.document_ids[first]])[usable].tolist()
        sentences = batch.slices(first[usable], stop[usable])
        owners = batch.document_ids[first[usable]].tolist()
        for score, sentence, owner in zip(likeness, sentences, owners, strict=True):
            key = sentence.lower().translate(_NO_DIGITS)
            ranked.setdefault(key, (-score, sentence, batch.texts[owner]))
    reports = {sentence: text for _, sentence, text in sorted(ranked.values())[: 2 * count]}
    ids = {text: content_key(text) for text in set(reports.values())}
    # An evaluation sentence may be too short to have excluded its report.
    kept = without_overlaps(list(reports), evaluation)[:count]
    return [Document(one, id=ids[reports[one]], annotated_labels=[]) for one in kept]


def _word_shares(texts: Sequence[str]) -> dict[str, float]:
    counts: Counter[str] = Counter()
    for batch in batches_of(texts):
        for word, count in zip(
            batch.lower.keys, np.bincount(batch.lower.ids).tolist(), strict=True
        ):
            counts[word] += count
    total = counts.total()
    return {word: count / total for word, count in counts.items()}
