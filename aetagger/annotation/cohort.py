"""Chooses reports to annotate, as the VAERS paper did."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.evaluation.overlap import near_duplicates
from aetagger.formats.views.result_tables import Table


class Cohort(NamedTuple):
    """The chosen reports in their first order, and how many were left after each step."""

    documents: list[Document]
    counts: dict[str, int]

    def table(self) -> Table:
        return Table("Cohort", ["Step", "Reports left"], list(self.counts.items()))


def select_cohort(
    reports: Iterable[Document],
    *,
    vaccines: Sequence[str] = (),
    symptoms: Sequence[str] = (),
    min_length: int = 1,
    keep_duplicates: bool = False,
    size: int | None = None,
    seed: int = 0,
) -> Cohort:
    """Filter reports, keep the longest of each set of near-duplicates, and draw `size` of them.

    Args:
        vaccines: a report needs one of these vaccine types or product names.
        symptoms: it needs one of these coded symptoms. In both lists case is ignored, and `*`
            stands for any text.
        min_length: the fewest characters that its narrative may have.
    """
    counts: Counter[str] = Counter()
    chosen = []
    for report in reports:
        meta = report.meta
        products = [*meta.get("vaccine_types", ()), *meta.get("coded_drugs", ())]
        length = 0 if meta.get("no_narrative") else len(report.text)
        steps = {
            "Read": True,
            "With the vaccine": _any_match(products, vaccines),
            "With the symptom": _any_match(meta.get("coded_events", ()), symptoms),
            "Long enough": length >= min_length,
        }
        passed = True
        for step, passes in steps.items():
            passed &= passes
            counts[step] += passed
        if passed:
            chosen.append(report)
    if not chosen:
        trail = "; ".join(f"{step.lower()}: {count:,}" for step, count in counts.items())
        raise InputError(f"no report is left ({trail or 'none was read'})")
    if not keep_duplicates:
        chosen = _without_duplicates(chosen)
        counts["Without near-duplicates"] = len(chosen)
    if size is not None:
        if not 0 < size <= len(chosen):
            raise InputError(f"cannot draw {size:,} reports from the {len(chosen):,} that qualify")
        drawn = random.Random(seed).sample(range(len(chosen)), size)
        chosen = [chosen[index] for index in sorted(drawn)]
        counts["Drawn"] = size
    return Cohort(chosen, dict(counts))


def _any_match(names: Sequence[str], patterns: Sequence[str]) -> bool:
    wanted = [patterns] if isinstance(patterns, str) else patterns
    return not wanted or any(
        fnmatchcase(name.casefold(), pattern.casefold()) for name in names for pattern in wanted
    )


def _without_duplicates(reports: list[Document]) -> list[Document]:
    clusters = near_duplicates([report.text for report in reports])
    by_length = sorted(range(len(reports)), key=lambda index: (len(reports[index].text), -index))
    longest = {clusters[index]: index for index in by_length}
    return [reports[index] for index in sorted(longest.values())]
