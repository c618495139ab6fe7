"""Hands each record of a JSON file to the reader of the tool that wrote it."""

from collections.abc import Iterator
from functools import lru_cache
from types import ModuleType
from typing import Any

import msgspec

from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.formats.corpora import doccano, label_studio
from aetagger.formats.datasets import phee
from aetagger.formats.io import json_values
from aetagger.formats.io.narratives import mark_missing_narrative
from aetagger.formats.io.source import Source
from aetagger.formats.reports import jsonl, maude, openfda
from aetagger.formats.tables.columns import Columns, cell_text
from aetagger.formats.tables.headers import Fit, fit_of, plain

_CORPUS_TOOLS = {phee: "PHEE", label_studio: "a Label Studio export", doccano: "a doccano export"}
_REPORT_TOOLS = {openfda: "openFDA drug events", maude: "openFDA device events"}


def read(source: Source, *, one_per_line: bool = True) -> Iterator[Document]:
    """Yield a document for each record."""
    parser = _Parser(source)
    records = json_values.read_records(source, one_per_line=one_per_line)
    for count, (line, record) in enumerate(records, 1):
        try:
            document = parser.parse(record)
        except (ValueError, msgspec.ValidationError) as error:
            source.reject(json_values.without_values(error), line)
        else:
            if document is not None and source.accepts(document, line):
                document.id = document.id or f"{source.id}:{count}"
                yield document


class _Parser:
    """Remembers what each set of keys says, since most records of a file have the same."""

    def __init__(self, source: Source) -> None:
        self._source, self._options = source, source.options
        self._tasks: set[str] = set()
        self._columns = lru_cache(maxsize=64)(self._find_columns)
        self._narrative_keys = lru_cache(maxsize=256)(self._find_narrative_keys)

    def parse(self, record: Any) -> Document | None:
        if not isinstance(record, dict):
            raise InputError("expected a JSON object")
        keys = tuple(record)
        has_narrative = any(isinstance(record[key], str) for key in self._narrative_keys(keys))
        for tool, name in _CORPUS_TOOLS.items():
            # A report may have keys such as `data` and `context` beside its narrative.
            if tool.recognises(record) and not (has_narrative and _lacks_spans(tool, record)):
                self._say(f"read as {name}")
                if self._repeats_task(record):
                    return None
                document: Document | None = tool.parse(record, self._options)
                return document
        for tool, name in _REPORT_TOOLS.items():
            if tool.recognises(record) and (not has_narrative or tool.has_coded_fields(record)):
                self._say(f"read as {name}")
                return self._report(tool.parse(record, self._options), record, has_narrative)
        return jsonl.parse(record, self._columns(keys), self._options.losses)

    def _repeats_task(self, record: dict[str, Any]) -> bool:
        """Label Studio's JSON-MIN repeats a task for each of its annotations."""
        if not record.get("annotation_id") or not (task := cell_text(record.get("id"))):
            return False
        if task in self._tasks:
            self._options.losses["other annotations of the same task"] += 1
            return True
        self._tasks.add(task)
        return False

    def _report(self, coded: Document, record: dict[str, Any], has_narrative: bool) -> Document:
        """An organisation's own copy of a public record may add a narrative, and other keys."""
        if has_narrative and (self._options.text_column or "no_narrative" in coded.meta):
            row = self._columns(tuple(record)).document_of_values(list(record.values()))
            coded.text = row.text
            coded.meta.pop("no_narrative", None)
            mark_missing_narrative(coded)
        if self._options.id_column or self._options.keep_columns:
            values = {plain(key): value for key, value in record.items()}
            coded.id = cell_text(values.get(plain(self._options.id_column or ""))) or coded.id
            if kept := self._options.keep_columns:
                coded.meta["columns"] = {key: cell_text(values.get(plain(key))) for key in kept}
        return coded

    def _find_columns(self, keys: tuple[str, ...]) -> Columns:
        columns = jsonl.find_columns(keys, self._options)
        if not (self._options.labelled and keys[columns.text] == "text"):
            self._source.say(f"read as JSON; {columns.describe()}")
        return columns

    def _find_narrative_keys(self, keys: tuple[str, ...]) -> list[str]:
        fit = fit_of(self._options.text_column)
        return [key for key in keys if fit(key) != Fit.NONE]

    def _say(self, choice: str) -> None:
        if not self._options.format:
            self._source.say(choice)


def _lacks_spans(tool: ModuleType, record: dict[str, Any]) -> bool:
    if tool is label_studio and isinstance(record.get("data"), dict):
        return "annotations" not in record
    return tool is phee
