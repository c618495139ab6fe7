"""Trains the weights that link attributes and events to drugs, and events to times.

python -m resources.times
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from aetagger.analysis.cues import Cues
from aetagger.bundle import Bundle
from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.times.pairs import FEATURE_COUNT, LINKS_FILE, NOT_RECORDED
from aetagger.cases.times.runs import ROLE
from aetagger.cases.times.scene import Scene
from aetagger.cases.times.timeline import score_times, time_table
from aetagger.cases.times.word_marks import EVENT, INDICATION
from aetagger.document import Document, Entity
from aetagger.formats.datasets.catalogue import load_dataset
from aetagger.kernels import Floats, Ints
from aetagger.labels import USUAL_SCHEME
from aetagger.learners.classifier import ClassifierLearner
from aetagger.learners.training_data import TrainingData
from aetagger.resources.loader import resource_path
from aetagger.text.batch import Batch
from aetagger.text.spans import labels_of, to_spans

# Logistic regression's C, chosen on the validation splits.
DRUGS_C, TIMES_C = 0.3, 0.03


@dataclass
class Gold:
    """Labelled reports as one scene. `entities` follows its mentions, and so do the indexes here.

    `drugs` holds each mention's drugs, and `times` the found times that are its labelled ones.
    """

    cases: CaseBatch
    scene: Scene
    documents: Sequence[Document]
    entities: list[Entity]
    drugs: list[set[int]]
    times: list[set[int]]

    @classmethod
    def of(cls, documents: Sequence[Document]) -> "Gold":
        batch = Batch([document.text for document in documents])
        entities = [entity for document in documents for entity in document.entities]
        for entity in entities:
            entity.label = "Route" if entity.label == "Administration" else entity.label
        spans = to_spans(batch, documents, labels_of(documents))
        order = np.lexsort((spans.stop, spans.first))
        rows = order.argsort().tolist()
        cases = CaseBatch(documents, batch, spans.select(order), USUAL_SCHEME, Cues.load())
        scene = Scene.of(cases)
        starts, ends = batch.starts[scene.times.first], batch.ends[scene.times.stop - 1]
        drugs: list[set[int]] = [set() for _ in rows]
        times: list[set[int]] = [set() for _ in rows]
        origin = 0
        for document, shift in zip(documents, batch.text_starts, strict=False):
            for relation in document.relations:
                drugs[rows[origin + relation.tail]].add(rows[origin + relation.head])
            for entity, index, _ in document.meta.get("time_links", ()):
                time = None if index is None else document.times[index]
                if time and time.kind in ("date", "relative", "weekday"):
                    found = ((starts < shift + time.end) & (ends > shift + time.start)).nonzero()[0]
                    # A time that the rules miss still counts, as one that no link can reach.
                    times[rows[origin + entity]].update(found.tolist() or [-2 - index])
            origin += len(document.entities)
        return cls(cases, scene, documents, [entities[index] for index in order], drugs, times)


def fit_times(gold: Gold) -> Floats:
    """Learn from every event, with a time or without."""
    candidates, features = _pairs(gold, partial(score_times, gold.scene, time_table(gold.scene)))
    used = (candidates >= 0) & (gold.scene.mentions[:, [ROLE]] == EVENT)
    return _fit(gold, features, _marked(candidates, gold.times), used, EVENT + 1, TIMES_C)


def _pairs(gold: Gold, score: Callable[[Floats, Ints], tuple[Ints, Floats]]) -> tuple[Ints, Ints]:
    record = np.full((len(gold.entities), *NOT_RECORDED.shape[1:]), -1, np.int32)
    return score(np.zeros((INDICATION + 1, FEATURE_COUNT), np.float32), record)[0], record


def _marked(candidates: Ints, answers: Sequence[set[int]]) -> np.ndarray:
    rows = zip(candidates.tolist(), answers, strict=True)
    return np.array([[head in heads for head in row] for row, heads in rows])


def _fit(
    gold: Gold, features: Ints, right: np.ndarray, used: np.ndarray, roles: int, c: float
) -> Floats:
    """Each feature has a weight for its tail's role, and one that all roles share."""
    pairs = features[used]
    rows, places = (pairs >= 0).nonzero()
    shared = pairs[rows, places]
    own = shared + FEATURE_COUNT * gold.scene.mentions[used.nonzero()[0], ROLE][rows]
    cells = np.tile(rows, 2), np.append(shared, own)
    matrix = sparse.csr_matrix((np.ones(2 * len(rows)), cells), (len(pairs), roles * FEATURE_COUNT))
    bounds = np.arange(len(pairs) + 1, dtype=np.int32)
    learner = ClassifierLearner(LogisticRegression(C=c, fit_intercept=False, max_iter=500))
    learned = learner(TrainingData(matrix, right[used].astype(np.int32), bounds, 2, bio=False))
    weights = learned.features[:, 1].reshape(roles, FEATURE_COUNT)
    weights[EVENT:] += weights[0]
    weights[0] = 0
    return weights.round(3)


def main() -> None:
    times = fit_times(Gold.of(load_dataset("vaers_fda")))
    Bundle("links", arrays={"times": times}).save(resource_path(LINKS_FILE))


if __name__ == "__main__":
    main()
