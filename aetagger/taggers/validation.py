"""Making choices on validation data."""

from collections.abc import Sequence

from aetagger.document import Document
from aetagger.evaluation.scores import Counts, Scores, score_documents
from aetagger.models.base import Model
from aetagger.models.saved import SavedModel
from aetagger.pipeline import Pipeline


def score_model(model: Model, gold: Sequence[Document], drop_lone_times: bool) -> Scores:
    """Return a bare model's exact scores."""
    return score_documents(gold, Pipeline(SavedModel(model, drop_lone_times), steps=()).run(gold))


def best_per_label(
    models: Sequence[Model], gold: Sequence[Document], drop_lone_times: bool
) -> dict[str, Model]:
    """Give each label to the model with the best exact F1 on it; in a tie, the best overall."""
    scores = {model: score_model(model, gold, drop_lone_times) for model in models}

    def best(label: str) -> Model:
        return max(
            (model for model in models if label in model.labels),
            key=lambda model: (scores[model].by_label.get(label, Counts()).f1, scores[model].f1),
        )

    return {label: best(label) for model in models for label in model.labels}
