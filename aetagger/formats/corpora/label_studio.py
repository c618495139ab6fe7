"""Label Studio's JSON and JSON-MIN exports."""

from collections.abc import Iterable
from typing import Any, BinaryIO

import msgspec
from msgspec import Struct, field

from aetagger.document import Document
from aetagger.formats.corpora.annotations import Annotations
from aetagger.formats.io import json_values, offsets
from aetagger.formats.io.source import Options, SkippedCounts
from aetagger.formats.tables.columns import cell_text, columns_of


class _Value(Struct):
    start: int | None = None
    end: int | None = None
    text: str | list[str] | None = None
    labels: list[str] = []


class _Result(Struct):
    type: str = "labels"
    id: str | int | None = None
    value: _Value = field(default_factory=_Value)
    from_id: str | int | None = None
    to_id: str | int | None = None
    labels: list[str] | None = None


class _Annotation(Struct):
    result: list[_Result] = []
    was_cancelled: bool = False
    ground_truth: bool = False


class _Task(Struct):
    data: dict[str, Any]
    annotations: list[_Annotation] = []
    completions: list[_Annotation] = []  # their name before version 1.0


def recognises(record: dict[str, Any]) -> bool:
    """Say whether a JSON object is a task, in full or minimal form."""
    full = isinstance(record.get("data"), dict) and "text" not in record
    return full or "annotation_id" in record or bool(_minimal_spans(record))


def parse(record: dict[str, Any], options: Options) -> Document | None:
    """Return a task with its ground-truth annotation, or else its last, but no prediction."""
    if not isinstance(record.get("data"), dict):
        results = [{"value": span} for span in _minimal_spans(record)]
        done = record.get("annotation_id") != ""
        record = {"data": record, "annotations": [{"result": results}] if done else []}
    task = msgspec.convert(record, _Task, strict=False)
    cells = list(task.data.values())
    row = columns_of(list(task.data), options).document_of_values(cells)
    finished = [one for one in task.annotations or task.completions if not one.was_cancelled]
    if not finished and options.labelled:
        options.losses["texts that nobody annotated"] += 1
        return None
    *others, chosen = sorted(finished, key=lambda one: one.ground_truth) or [_Annotation()]
    if others:
        options.losses["other annotations of the same task"] += len(others)
    found = Annotations(row.text, options.losses)
    mentions = []
    for result in chosen.result:
        value = result.value
        if result.type == "relation":
            found.link("".join((result.labels or [])[:1]), result.from_id, result.to_id)
        elif value.labels and value.start is not None and value.end is not None:
            quote = value.text if isinstance(value.text, str) else None
            mentions.append((result, [(value.start, value.end)], quote))
        else:
            options.losses["annotations without a span or a class"] += 1
    convert = offsets.fitting(row.text, [mention[1:] for mention in mentions])
    for result, fragments, _ in mentions:
        for label in result.value.labels:
            found.add(label, offsets.converted(fragments, convert), name=result.id)
    document = found.document(row.id or cell_text(record.get("id")))
    document.meta = row.meta
    document.annotated_labels = None if finished else []
    return document


def write(documents: Iterable[Document], file: BinaryIO, losses: SkippedCounts) -> None:
    """Write tasks for a project whose `Text` is named `text` and whose `Labels` is `label`."""
    json_values.write_array(map(_task, documents), file)


def _minimal_spans(record: dict[str, Any]) -> list[Any]:
    lists = (value for value in record.values() if isinstance(value, list) and value)
    return [
        span
        for spans in lists
        if isinstance(spans[0], dict) and "labels" in spans[0]
        for span in spans
    ]


def _task(document: Document) -> dict[str, Any]:
    results: list[dict[str, Any]] = [
        {
            "id": f"e{index}",
            "type": "labels",
            "from_name": "label",
            "to_name": "text",
            "value": _Value(entity.start, entity.end, entity.text, [entity.label]),
        }
        for index, entity in enumerate(document.entities)
    ]
    results += [
        {
            "type": "relation",
            "from_id": f"e{link.head}",
            "to_id": f"e{link.tail}",
            "direction": "right",
            "labels": [link.type],
        }
        for link in document.relations
    ]
    data = {"text": document.text, "report_id": document.id}
    return {"data": data, "annotations": [{"result": results}]}
