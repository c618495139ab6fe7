"""The VAERS paper's error analysis (its Tables 5 and 6): what kind of mistake each one is."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from aetagger.evaluation.mismatches import Match, MatchType
from aetagger.formats.views.result_tables import Cell, Table

ERROR_TYPES: tuple[MatchType, ...] = ("boundary", "false positive", "false negative", "wrong type")


def error_table(*runs: Sequence[Match]) -> Table:
    """Count each label's errors by type, from `align`. Several runs are averaged."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for match in (match for run in runs for match in run):
        counts[match.entities[0].label][match.kind] += 1
        for side, entity in (("gold", match.gold), ("found", match.found)):
            if entity:
                counts[entity.label][side] += 1

    def cell(own: Counter[str], kind: MatchType) -> Cell:
        total = own["found" if kind == "false positive" else "gold"]
        errors, among = (f"{round(count / len(runs), 1):.10g}" for count in (own[kind], total))
        return f"{errors}/{among}, {own[kind] / total:.1%}" if total else None

    everything = sum(counts.values(), Counter[str]())
    return Table(
        "Errors by type",
        ["Label", *(kind.capitalize() for kind in ERROR_TYPES)],
        [
            [label, *(cell(own, kind) for kind in ERROR_TYPES)]
            for label, own in [*sorted(counts.items()), ("All", everything)]
        ],
        "False positives are out of the predicted entities, and the rest out of the gold ones.",
    )


def error_examples(matches: Sequence[Match], *, count: int = 3, seed: int = 0) -> Table:
    """Draw up to `count` errors of each type."""
    kinds = {kind: [match for match in matches if match.kind == kind] for kind in ERROR_TYPES}
    return example_table("Examples of each type", kinds.items(), count=count, seed=seed)


def example_table(
    title: str,
    kinds: Iterable[tuple[str, Sequence[Match]]],
    *,
    count: int,
    seed: int = 0,
    sides: tuple[str, str] = ("Gold", "Predicted"),
) -> Table:
    """Draw up to `count` matches from each named list, and show them in the corpus's order."""
    draw = random.Random(seed).sample
    rows = [
        [name, *matches[index].example()]
        for name, matches in kinds
        for index in sorted(draw(range(len(matches)), min(count, len(matches))))
    ]
    return Table(title, ["Kind", "Document", *sides, "Context"], rows)
