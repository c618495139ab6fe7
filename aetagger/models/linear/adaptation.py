"""Adapts a linear model to a few labelled reports.

The base model's scores stay fixed while a CRF learns a correction, and the two sets of weights
are then added. Labels that the corpus lacks get the same correction as O, so the choice between
them and O stays as it was.
"""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np
from msgspec import structs

from aetagger.decoding.chain import Chain
from aetagger.document import Document
from aetagger.features.catalogue import Features, build_groups, listed
from aetagger.features.records import record_groups
from aetagger.kernels import Flags, Floats, Longs
from aetagger.learners.crf import AdaGradSolver
from aetagger.learners.stochastic import FixedScores
from aetagger.linear.scorer import Scorer
from aetagger.linear.weights import NEVER, TemplateWeights
from aetagger.models.linear.model import LinearModel
from aetagger.models.linear.training import TrainingCorpus
from aetagger.text.partial import definite_labels

# A tag that the base has nothing like starts this far below O.
_NEW_TAG_BIAS = -2
_ENOUGH_COUNTEREXAMPLES = 20
# An overconfident base, such as naive Bayes, is scaled down until its typical lead is this.
_GREATEST_LEAD = 8


def adapt_linear(
    base: LinearModel, documents: Sequence[Document], features: Features, solver: AdaGradSolver
) -> LinearModel:
    """Return a model with the labels of both. It has the base's groups, and any others named."""
    own = definite_labels(documents)
    documents = [
        structs.replace(one, annotated_labels=list(own)) if one.annotated_labels is None else one
        for one in documents
    ]
    looked_for = {label for one in documents for label in one.annotated_labels or ()}.union(own)
    labels = tuple(sorted({*base.labels, *own}))
    known = {group.name for group in base.groups}
    named = [item for item in listed(features) if item != "all"]
    wanted = build_groups(named, base.sources) if named else []
    added = [group for group in wanted if group.name not in known]
    corpus = TrainingCorpus(documents, [*base.groups, *added], labels)

    is_own = np.array([False, *(label in looked_for for label in labels for _ in "BI")])
    emissions = base.scorer(corpus.batch)
    origins = _origins(base, corpus, emissions, is_own)
    scale = np.float32(_GREATEST_LEAD / max(_typical_lead(emissions), _GREATEST_LEAD))
    shift = np.where(is_own & (origins == 0), _NEW_TAG_BIAS, 0).astype(np.float32)
    transitions = scale * base.transitions[np.ix_(origins, origins)]
    ties = is_own.cumsum() * is_own
    fixed = FixedScores(scale * emissions[:, origins] + shift, transitions, ties)
    correction = solver.correction(corpus.data, fixed)

    parts = [
        new if old is None else _added(old._replace(weights=scale * old.weights[..., origins]), new)
        for old, new in zip_longest(base.scorer.parts, corpus.features.split(correction.features))
    ]
    scorer = Scorer(parts, scale * base.scorer.bias[origins] + shift + correction.bias)
    corpus.precompute(scorer, base.scorer.precomputed_words)
    records = [*base.records, *record_groups(added, corpus.batch, corpus.private.without)]
    transitions = transitions + correction.transitions
    return LinearModel(labels, corpus.groups, records, base.sources, scorer, transitions)


def _origins(base: LinearModel, corpus: TrainingCorpus, emissions: Floats, is_own: Flags) -> Longs:
    """Return the base's tag that each tag starts as.

    A new label starts as whatever the base most often calls its tokens. It starts as O if the
    corpus cannot teach the difference, since it would then take all of that label's mentions.
    """
    tags = Chain.bio(base.transitions).best_tags(emissions, corpus.data.bounds)
    predicted, gold = (tags + 1) // 2, (corpus.data.tags + 1) // 2  # labels from 1, and O as 0
    origins = [0]
    for number, label in enumerate(corpus.labels, 1):
        if label in base.labels:
            origin = base.labels.index(label) + 1
        else:
            origin = int(np.bincount(predicted[gold == number], minlength=1).argmax())
            if np.count_nonzero(predicted[gold != number] == origin) < _ENOUGH_COUNTEREXAMPLES:
                origin = 0
        origins += [max(2 * origin - 1, 0), 2 * origin]
    was_never_seen = base.scorer.bias[origins] < NEVER / 2
    return np.where(is_own & was_never_seen, 0, origins)


def _typical_lead(emissions: Floats) -> float:
    """Return the median lead of a token's best tag over its second best."""
    ranked = np.sort(emissions, axis=1)
    return float(np.median(ranked[:, -1] - ranked[:, -2]))


def _added(old: TemplateWeights, new: TemplateWeights) -> TemplateWeights:
    """Return the sum of two sets of weights for one template."""
    rows = {name: row for row, name in enumerate(dict.fromkeys([*old.names, *new.names]))}
    weights = np.zeros((len(rows), *old.weights.shape[1:]), np.float32)
    weights[: len(old.names)] = old.weights
    weights[[rows[name] for name in new.names]] += new.weights
    return TemplateWeights(old.template, list(rows), weights)
