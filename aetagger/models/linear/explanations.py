"""Which features drive a linear model's decisions."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from aetagger.document import Document, Entity
from aetagger.errors import InputError
from aetagger.linear.groups import PAIR_SEPARATOR, column_of, neighbours
from aetagger.linear.weights import TemplateWeights
from aetagger.models.base import Model
from aetagger.models.linear.model import LinearModel
from aetagger.text.batch import Batch
from aetagger.text.spans import to_spans, to_tags


class Contribution(NamedTuple):
    """How far a feature, such as `word[-1]=of`, moves a label's score above that of no label."""

    group: str
    feature: str
    weight: float


def as_linear(model: Model) -> LinearModel:
    """Return the model, or raise InputError if it has no weights to show."""
    if not isinstance(model, LinearModel):
        raise InputError(f"this is a {model.kind} model, which has no features to show")
    return model


def explain_entity(model: LinearModel, text: str, entity: Entity) -> list[Contribution]:
    """Return the features of the entity's tokens, the strongest first, for it or against it."""
    opening_tag(model, entity.label)
    batch = Batch([text])
    document = Document(text, [Entity(entity.start, entity.end, entity.label)])
    document.check()
    tags = to_tags(batch, to_spans(batch, [document], model.labels).flattened())
    totals: dict[tuple[str, str], float] = defaultdict(float)
    for group, (template, names, weights) in _parts(model):
        rows = {name: row for row, name in enumerate(names)}
        column = column_of(batch, template.column)
        for index, offset in enumerate(template.offsets):
            sources, inside = neighbours(batch, offset)
            for token in np.flatnonzero(inside & (tags > 0)):
                for name, value in template.features(column.keys[column.ids[sources[token]]]):
                    if name in rows:
                        scores = weights[rows[name], index]
                        margin = float(scores[tags[token]] - scores[0])
                        totals[group, _title(template.name, offset, name)] += value * margin
    found = [Contribution(*key, weight) for key, weight in totals.items() if weight]
    return sorted(found, key=lambda contribution: -abs(contribution.weight))


def top_features(model: LinearModel, label: str, count: int) -> list[Contribution]:
    """Return the features that most favour opening or continuing `label`."""
    tag = opening_tag(model, label)
    found = []
    for group, (template, names, weights) in _parts(model):
        margins = weights[:, :, tag : tag + 2].max(axis=2) - weights[:, :, 0]
        best = np.argsort(-margins, axis=None, kind="stable")[:count]
        for row, index in zip(*np.unravel_index(best, margins.shape), strict=True):
            title = _title(template.name, template.offsets[index], names[row])
            found.append(Contribution(group, title, float(margins[row, index])))
    return sorted(found, key=lambda contribution: -contribution.weight)[:count]


def opening_tag(model: LinearModel, label: str) -> int:
    """Return the number of a label's B tag, or raise InputError if the model lacks the label."""
    if label not in model.labels:
        raise InputError(f"the model has no label {label!r}; it has {', '.join(model.labels)}")
    return 2 * model.labels.index(label) + 1


def _parts(model: LinearModel) -> list[tuple[str, TemplateWeights]]:
    owners = [group.name for group in model.groups for _ in group.templates]
    return list(zip(owners, model.scorer.parts, strict=True))


def _title(template: str, offset: int, name: str) -> str:
    place = f"[{offset:+d}]" if offset else ""
    return f"{template}{place}={name.replace(PAIR_SEPARATOR, ' ').strip()}"
