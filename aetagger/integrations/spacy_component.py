"""The spaCy component, `nlp.add_pipe("aetagger")`.

spaCy imports this module for every pipeline that it builds, so the tagger is imported on first use.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Self

from msgspec import Struct
from msgspec.structs import asdict
from spacy.language import Language
from spacy.tokens import Doc, Span

from aetagger.document import Document, Entity
from aetagger.errors import InputError
from aetagger.files import PathLike
from aetagger.integrations.spacy_tokens import split_at
from aetagger.resources.loader import DEFAULT_MODEL

if TYPE_CHECKING:
    from aetagger.pipeline import Pipeline

SPAN_EXTENSIONS = ("score", "assertion", "cue", "role", "concept", "concept_score", "onset_days")
DOC_EXTENSIONS = ("facts", "terms")
_MODEL_FILE = "tagger.model"


class TaggerComponent:
    """Puts the mentions in `doc.spans[name]` and, with `set_ents`, in `doc.ents`."""

    def __init__(
        self, name: str, model: str, *, set_ents: bool, files: dict[str, str | None], **options: Any
    ) -> None:
        self.name = name
        self._model = model
        self._set_ents = set_ents
        self._files, self._options = files, options
        add_extensions()

    @cached_property
    def pipeline(self) -> "Pipeline":
        """Open the model late: in a saved pipeline, the file that the config names may be gone."""
        return self._load(self._model)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        """Yield each doc, or a copy with finer tokens if a mention needs them."""
        docs = iter(docs)
        while batch := list(islice(docs, batch_size)):
            reports = self.pipeline.stream(doc.text for doc in batch)
            for doc, report in zip(batch, reports, strict=True):
                yield self._annotate(doc, report)

    def to_disk(self, path: PathLike, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(exist_ok=True)
        self.pipeline.saved.save(Path(path, _MODEL_FILE))

    def from_disk(self, path: PathLike, *, exclude: Iterable[str] = ()) -> Self:
        self.pipeline = self._load(Path(path, _MODEL_FILE))
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        with TemporaryDirectory() as folder:
            self.to_disk(folder)
            return Path(folder, _MODEL_FILE).read_bytes()

    def from_bytes(self, content: bytes, *, exclude: Iterable[str] = ()) -> Self:
        with TemporaryDirectory() as folder:
            Path(folder, _MODEL_FILE).write_bytes(content)
            return self.from_disk(folder)

    def _load(self, model: PathLike) -> "Pipeline":
        from aetagger.formats.pipeline_files import open_pipeline_files
        from aetagger.pipeline import Pipeline

        return Pipeline.load(model, **self._options, **open_pipeline_files(**self._files))

    def _annotate(self, doc: Doc, report: Document) -> Doc:
        entities = report.entities
        doc = split_at(doc, [edge for entity in entities for edge in (entity.start, entity.end)])
        spans = [_to_span(doc, entity) for entity in entities]
        doc.spans[self.name] = spans
        for name in DOC_EXTENSIONS:
            doc._.set(name, _plain(getattr(report, name)))
        if self._set_ents:
            taken = {token for span in spans for token in range(span.start, span.end)}
            kept: list[Span] = []
            displaced: list[Span] = []
            for other in doc.ents:
                is_clear = taken.isdisjoint(range(other.start, other.end))
                (kept if is_clear else displaced).append(other)
            doc.spans[f"{self.name}_displaced"] = displaced
            doc.set_ents([*kept, *spans])
        return doc


@Language.factory(
    "aetagger",
    assigns=["doc.spans", "doc.ents", "token.ent_iob", "token.ent_type"],
    retokenizes=True,
    default_config={
        "model": DEFAULT_MODEL,
        "min_score": 0.0,
        "terminology": None,
        "cues": None,
        "lexicon": None,
        "coder": None,
        "backend": None,
        "set_ents": True,
    },
)
def make_component(
    nlp: Language,
    name: str,
    model: str,
    min_score: float,
    terminology: str | None,
    cues: str | None,
    backend: str | None,
    set_ents: bool,
    lexicon: str | None = None,
    coder: str | None = None,
) -> TaggerComponent:
    """Build the component from its config."""
    return TaggerComponent(
        name,
        model,
        set_ents=set_ents,
        min_score=min_score,
        files={"terminology": terminology, "cues": cues, "lexicon": lexicon, "coder": coder},
        backend=backend,
    )


def add_extensions() -> None:
    """Register the extensions, as is needed to read saved docs without the component.

    Raises
    ------
    InputError
        If another library computes an extension of the same name.

    Examples
    --------
    >>> add_extensions()
    >>> Span.has_extension("role"), Doc.has_extension("facts")
    (True, True)
    """
    for owner, names in (Span, SPAN_EXTENSIONS), (Doc, DOC_EXTENSIONS):
        for name in names:
            if not owner.has_extension(name):
                owner.set_extension(name, default=None)
            _, method, getter, _ = owner.get_extension(name)
            if method or getter:
                raise InputError(
                    f"another library computes {owner.__name__}._.{name}, "
                    "which would hide aetagger's"
                )


def _to_span(doc: Doc, entity: Entity) -> Span:
    span = doc.char_span(entity.start, entity.end, entity.label)
    assert span is not None, "the tokens were split at every edge"
    extensions = span._
    for name in SPAN_EXTENSIONS:
        extensions.set(name, _plain(getattr(entity, name)))
    return span


def _plain(value: Any) -> Any:
    """Return a value with dicts for structs, since spaCy serialises extensions with msgpack."""
    if isinstance(value, Struct):
        # Only a combination product has `parts`.
        return {name: _plain(field) for name, field in asdict(value).items() if field != ()}
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value
