"""The spaCy component, `nlp.add_pipe("aetagger")`.

spaCy imports this module for every pipeline that it builds, so the tagger is imported on first use.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Self

from msgspec.structs import asdict
from spacy.language import Language
from spacy.tokens import Doc, Span

from aetagger.document import Entity
from aetagger.errors import InputError
from aetagger.files import PathLike
from aetagger.integrations.spacy_tokens import split_at
from aetagger.resources.loader import DEFAULT_MODEL

if TYPE_CHECKING:
    from aetagger.pipeline import Pipeline

EXTENSIONS = ("score", "assertion", "cue", "concept", "onset_days")
_MODEL_FILE = "tagger.model"


class TaggerComponent:
    """Puts the mentions in `doc.spans[name]` and, with `set_ents`, in `doc.ents`."""

    def __init__(self, name: str, model: str, *, set_ents: bool, **options: Any) -> None:
        self.name = name
        self._model = model
        self._set_ents = set_ents
        self._options = options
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
                yield self._annotate(doc, report.entities)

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
        from aetagger.analysis.cues import Cues
        from aetagger.formats.terminologies import read_terminology
        from aetagger.pipeline import Pipeline

        options = dict(self._options)
        options["cues"] = Cues.load(options["cues"])
        if options["terminology"] is not None:
            options["terminology"] = read_terminology(options["terminology"])
        return Pipeline.load(model, **options)

    def _annotate(self, doc: Doc, entities: list[Entity]) -> Doc:
        doc = split_at(doc, [edge for entity in entities for edge in (entity.start, entity.end)])
        spans = [_to_span(doc, entity) for entity in entities]
        doc.spans[self.name] = spans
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
) -> TaggerComponent:
    """Build the component from its config."""
    return TaggerComponent(
        name,
        model,
        set_ents=set_ents,
        min_score=min_score,
        terminology=terminology,
        cues=cues,
        backend=backend,
    )


def add_extensions() -> None:
    """Register the span extensions, as is needed to read saved docs without the component."""
    for name in EXTENSIONS:
        if not Span.has_extension(name):
            Span.set_extension(name, default=None)
        _, method, getter, _ = Span.get_extension(name)
        if method or getter:
            raise InputError(f"another library computes Span._.{name}, which would hide aetagger's")


def _to_span(doc: Doc, entity: Entity) -> Span:
    span = doc.char_span(entity.start, entity.end, entity.label)
    assert span is not None, "the tokens were split at every edge"
    # Plain values, because a doc is serialised with msgpack.
    values = asdict(entity) | {"concept": entity.concept and asdict(entity.concept)}
    extensions = span._
    for name in EXTENSIONS:
        extensions.set(name, values[name])
    return span
