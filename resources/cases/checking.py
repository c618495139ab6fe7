"""Compares the steps with the held-out model-labelled narratives, for choosing settings.

python -m resources.cases.checking [--tagged] [--show MEASURE]

These are no people's labels, so none of these figures is published.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator

from aetagger import Document, Entity
from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.steps import resolve_steps
from aetagger.pipeline import Pipeline
from resources.model_labelled.corpus import marked_reports, whole_narratives

Check = tuple[str, object, object, Entity | None]  # the measure, what is right, what was said


def compare(gold: Document, found: Document) -> Iterator[Check]:
    """Yield a check for each labelled mention that was found, and each fact."""
    keys = gold.meta["products"]
    twins = [
        next(
            (i for i, one in enumerate(gold.entities) if one.start < e.end and e.start < one.end),
            None,
        )
        for e in found.entities
    ]
    right, said = defaultdict(set), defaultdict(set)
    for link in gold.relations:
        right[link.tail].add(keys[link.head])
    for link in found.relations:
        head = twins[link.head]
        said[link.tail].add("?" if head is None else keys[head] or gold.entities[head].text)
    for index, (entity, twin) in enumerate(zip(found.entities, twins, strict=True)):
        if twin is None:
            continue
        wanted = gold.entities[twin]
        if wanted.label == "AE" and wanted.assertion == "present":
            yield "real event present", "present", entity.assertion, entity
        elif wanted.assertion and entity.label == "AE":
            yield "other event not present", True, entity.assertion != "present", entity
        if wanted.assertion not in (None, "present"):
            yield wanted.assertion, wanted.assertion, entity.assertion, entity
        if wanted.label == entity.label == "Medication":
            yield f"role {wanted.role}", wanted.role, entity.role, entity
            yield "role", wanted.role, entity.role, entity
        elif entity.label == "AE" and wanted.assertion in ("present", "historical"):
            yield "event links", right[twin], said[index], entity
        elif right[twin] and wanted.label == entity.label != "AE":
            yield "attribute links", True, bool(said[index]) and said[index] <= right[twin], entity

    def facts(document: Document) -> set[tuple[str, object]]:
        values = ((one.type, one.value) for one in document.facts if one.value != "fatal")
        return {(type, round(float(value)) if type == "age" else value) for type, value in values}

    for fact in facts(gold) | facts(found):
        evidence = next(
            one
            for one in found.facts + gold.facts
            if one.type == fact[0] and (one.value == fact[1] or one.type == "age")
        )
        span = Entity(evidence.start, evidence.end, str(fact[1]))
        if fact in facts(gold):
            yield f"{fact[0]} recall", True, fact in facts(found), span
        if fact in facts(found):
            yield f"{fact[0]} precision", True, fact in facts(gold), span


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tagged", action="store_true", help="use the spans of `faers`")
    parser.add_argument("--show", action="append", default=[], help="print a measure's errors")
    options = parser.parse_args()
    gold = whole_narratives("checking") + [one for one in marked_reports() if int(one.id) % 5 == 2]
    if options.tagged:
        found = Pipeline.load().run(gold)
    else:
        cases = CaseBatch.of_labelled(gold)
        for step in resolve_steps(["assertion", "links", "facts"]):
            step(cases)
        found = cases.to_documents()
    totals: Counter[str] = Counter()
    held: Counter[str] = Counter()
    for wanted, document in zip(gold, found, strict=True):
        for measure, right, said, span in compare(wanted, document):
            totals[measure] += 1
            held[measure] += right == said
            if right != said and measure in options.show and span:
                text, start, end = document.text, span.start, span.end
                shown = (
                    f"{text[max(start - 70, 0) : start]}[[{text[start:end]}]]{text[end : end + 50]}"
                )
                print(f"{measure}: {span.label} {right} / {said} {span.assertion or ''}: {shown!r}")
    print("; ".join(f"{name} {held[name] / n:.3f} of {n}" for name, n in sorted(totals.items())))


if __name__ == "__main__":
    main()
