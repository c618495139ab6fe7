"""Where concepts and syntax come from: the embedded resources, or a user's own tools."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from aetagger.analysis import concepts, syntax
from aetagger.analysis.backends.candidates import exact_terms, variant_terms
from aetagger.analysis.backends.matches import ConceptMatch, id_column, longest_first, type_column
from aetagger.analysis.backends.spacy_pipeline import Linker, SpacyPipeline
from aetagger.analysis.backends.umls import QuickUMLSMatcher
from aetagger.errors import InputError
from aetagger.linear.groups import Analysis
from aetagger.resources.loader import resource_digest
from aetagger.resources.terminology import TERMINOLOGY_FILE
from aetagger.text.batch import Batch

EMBEDDED = "embedded"

Finder = Callable[[Batch], list[ConceptMatch]]

_PART = re.compile(r"(?:^|,)(umls|spacy|scispacy|linker):")
_COMBINATIONS = (
    {"umls"},
    {"spacy"},
    {"scispacy"},
    {"spacy", "umls"},
    {"scispacy", "umls"},
    {"scispacy", "linker"},
)


@dataclass(frozen=True)
class Backend:
    """The analyses that features and baselines draw on.

    `name` is the option that rebuilds it. A model records the two identities, and refuses a back
    end whose identities differ. `terms` never overlap; `candidates` may.
    """

    name: str
    concept_types: Analysis
    concept_ids: Analysis
    terms: Finder
    candidates: Finder
    concept_identity: Callable[[], str]
    pos_tags: Analysis
    phrase_classes: Analysis
    syntax_identity: Callable[[], str]


_EMBEDDED = Backend(
    EMBEDDED,
    concepts.concept_types,
    concepts.concept_ids,
    exact_terms,
    variant_terms,
    partial(resource_digest, TERMINOLOGY_FILE),
    syntax.pos_tags,
    syntax.phrase_classes,
    partial(resource_digest, syntax.SYNTAX_FILE),
)


def load_backend(name: str = EMBEDDED) -> Backend:
    """Return the back end that an option such as "scispacy:en_core_sci_sm,umls:INDEX" names."""
    if name == EMBEDDED:
        return _EMBEDDED
    before, *fields = _PART.split(str(name))
    tools, places = fields[::2], fields[1::2]
    if before or not all(places) or len(set(tools)) < len(tools) or set(tools) not in _COMBINATIONS:
        raise InputError(
            f"there is no back end {name!r}: use {EMBEDDED}, umls:INDEX, spacy:PIPELINE or "
            "scispacy:PIPELINE, or a pipeline followed by ,umls:INDEX or (for scispacy) "
            ",linker:FOLDER"
        )
    return _open(tuple(sorted(zip(tools, map(_from_anywhere, places), strict=True))))


def _from_anywhere(place: str) -> str:
    folder = Path(place).expanduser()
    return str(folder.resolve()) if folder.is_dir() else place


@cache
def _open(parts: tuple[tuple[str, str], ...]) -> Backend:
    places = dict(parts)
    backend = replace(_EMBEDDED, name=",".join(map(":".join, parts)))
    if "umls" in places:
        matcher = QuickUMLSMatcher(Path(places["umls"]))
        backend = _with_concepts(backend, matcher.candidates, f"QuickUMLS {matcher.identity}")
    if place := places.get("scispacy") or places.get("spacy"):
        pipeline = SpacyPipeline(place, abbreviations="scispacy" in places)
        backend = replace(
            backend,
            pos_tags=pipeline.pos_tags,
            phrase_classes=pipeline.phrase_classes,
            syntax_identity=lambda: f"spaCy {pipeline.identity}",
        )
        if "linker" in places:
            linker = Linker(Path(places["linker"]), pipeline)
            backend = _with_concepts(backend, linker.candidates, f"linker {linker.identity}")
        if "scispacy" in places:
            backend = _with_abbreviations(backend, pipeline)
    return backend


def _with_abbreviations(backend: Backend, pipeline: SpacyPipeline) -> Backend:
    def adding(find: Finder) -> Finder:
        def found(batch: Batch) -> list[ConceptMatch]:
            defined = pipeline.abbreviations(batch, batch.get(backend.terms))
            runs = {one[:2] for one in defined}
            return defined + [one for one in batch.get(find) if one[:2] not in runs]

        return found

    identity = f"{backend.concept_identity()}, scispaCy {pipeline.identity}"
    with_terms = _with_concepts(backend, adding(backend.terms), identity)
    return replace(with_terms, candidates=adding(backend.candidates))


def _with_concepts(backend: Backend, candidates: Finder, identity: str) -> Backend:
    def terms(batch: Batch) -> list[ConceptMatch]:
        return longest_first(batch.get(candidates))

    return replace(
        backend,
        concept_types=lambda batch: type_column(batch, batch.get(terms)),
        concept_ids=lambda batch: id_column(batch, batch.get(terms)),
        terms=terms,
        candidates=candidates,
        concept_identity=lambda: identity,
    )
