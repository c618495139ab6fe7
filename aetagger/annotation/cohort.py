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
    """Choose reports to annotate: filter them, drop near-duplicates, and draw a sample.

    Parameters
    ----------
    reports : iterable of Document
        As `read_reports` gives them, with their coded fields in `meta`.
    vaccines : sequence of str, default=()
        A report needs one of these vaccine types or product names, if any are given. Case is
        ignored, and `*` stands for any text.
    symptoms : sequence of str, default=()
        The same, for its coded symptoms.
    min_length : int, default=1
        The fewest characters that its narrative may have.
    keep_duplicates : bool, default=False
        If False, only the longest of each set of near-duplicates is kept.
    size : int, optional
        How many reports to draw at random. By default, all that qualify.
    seed : int, default=0
        Fixes the draw.

    Returns
    -------
    Cohort
        `documents`, in their original order, and `counts`: how many were left after each step.

    Raises
    ------
    InputError
        If no report qualifies, or fewer than `size`.

    Examples
    --------
    >>> reports = [
    ...     Document("Feet went numb.", id="1", meta={"vaccine_types": ["FLU3"]}),
    ...     Document("A sore arm.", id="2", meta={"vaccine_types": ["MMR"]}),
    ... ]
    >>> [report.id for report in select_cohort(reports, vaccines=["flu*"]).documents]
    ['1']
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
