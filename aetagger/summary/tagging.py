"""Brings a batch of reports to the same state, whether or not they were tagged before."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

import numpy as np
from msgspec.structs import replace

from aetagger.analysis.cues import Cues
from aetagger.cases.case_batch import CaseBatch, Step
from aetagger.cases.coding.coder import Coder
from aetagger.cases.facts.step import find_facts
from aetagger.document import Document, Entity, Fact, Term
from aetagger.labels import DRUGS, META_KEY, LabelScheme
from aetagger.pipeline import Pipeline
from aetagger.text.batch import Batch
from aetagger.text.spans import labels_of, non_overlapping, to_spans


def tag_what_is_untagged(documents: Sequence[Document], pipeline: Pipeline) -> list[Document]:
    """Tag the raw reports. The others keep their mentions, and take the pipeline's coding."""
    is_tagged = [bool(one.entities or one.facts or one.times or one.terms) for one in documents]
    tagged = [one for one, was in zip(documents, is_tagged, strict=True) if was]
    raw = [one for one, was in zip(documents, is_tagged, strict=True) if not was]
    if "facts" in pipeline.steps:
        tagged = completed(tagged)
    if pipeline.terminology:
        pipeline.terminology.code_documents(tagged)
    if pipeline.coder:
        for document, (_, terms) in zip(tagged, _run_step(pipeline.coder, tagged), strict=True):
            document.terms = terms
    old, new = iter(tagged), iter(pipeline.tag_batch(raw) if raw else ())
    return [next(old if was else new) for was in is_tagged]


def completed(documents: Sequence[Document]) -> list[Document]:
    """Find the facts and vaccine brands of reports that were saved with mentions alone.

    Otherwise their deaths would go uncounted, and brands would share a heading.
    """
    lacking = {index: one for index, one in enumerate(documents) if _lacks_facts(one)}
    results = list(documents)
    for index, (facts, _) in zip(lacking, _run_step(find_facts, [*lacking.values()]), strict=True):
        results[index] = replace(lacking[index], facts=facts, entities=_branded(lacking[index]))
    return results


def _branded(document: Document) -> list[Entity]:
    """Give a vaccine that was coded as its type, or not at all, the concept of its brand."""
    entities, scheme = document.entities.copy(), LabelScheme.of(document.meta)
    drugs = [index for index, one in enumerate(entities) if scheme.meaning(one.label) in DRUGS]
    concepts = Coder.load().code([entities[index].text for index in drugs], ["Drug"] * len(drugs))
    for index, new in zip(drugs, concepts, strict=True):
        old = entities[index].concept
        if new and new.vaccine_type and (not old or old.name in (new.name, new.vaccine_type)):
            entities[index] = replace(entities[index], concept=new)
    return entities


def _lacks_facts(document: Document) -> bool:
    """Roles and concept scores come from a pipeline that looks for facts too."""
    return not (
        document.facts
        or document.meta.get("no_narrative")
        or any(entity.role or entity.concept_score for entity in document.entities)
    )


def _run_step(step: Step, documents: Sequence[Document]) -> Iterator[tuple[list[Fact], list[Term]]]:
    """Run a step on the documents' own mentions, and yield the facts and terms of each."""
    for _, run in groupby(documents, lambda document: document.meta.get(META_KEY)):
        alike = list(run)
        batch = Batch([document.text for document in alike])
        spans = to_spans(batch, alike, labels_of(alike))
        kept = non_overlapping(spans.first, spans.stop, np.arange(len(spans)))
        scheme = LabelScheme.of(alike[0].meta)
        cases = CaseBatch(alike, batch, spans.select(kept), scheme, Cues.load())
        entities = [entity for document in alike for entity in document.entities]
        cases.assertions[:] = [entities[index].assertion or "present" for index in kept]
        cases.assertion_cues[:] = [entities[index].cue for index in kept]
        step(cases)
        origins = accumulate((len(document.entities) for document in alike), initial=0)
        for facts, first_kept, origin in zip(cases.facts, cases.bounds, origins, strict=False):
            for fact in facts:
                if fact.entity is not None:
                    fact.entity = int(kept[first_kept + fact.entity]) - origin
        yield from zip(cases.facts, cases.terms, strict=True)
