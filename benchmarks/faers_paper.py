"""Rebuilds the FAERS paper's Tables 2, 3 and 5 and its analyses, and checks its findings.

    python -m benchmarks.faers_paper [vaers_gbs] [phee] [--cache FOLDER] [--plot FILE]

The folds cover the training and validation splits, and never the test split. With --cache, a run
that was stopped resumes, and corpora that were run one by one can then be shown side by side.
"""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import click

from aetagger.annotation.corpus_statistics import label_counts
from aetagger.document import Document
from aetagger.evaluation.correlations import correlation, correlation_table
from aetagger.evaluation.error_causes import cause_table
from aetagger.evaluation.error_types import example_table
from aetagger.evaluation.intervals import corrected_t_test
from aetagger.experiments.ablation import ablate
from aetagger.experiments.contrasts import SIGNIFICANCE
from aetagger.experiments.outcomes import Outcome
from aetagger.experiments.results import Ablation, output_format
from aetagger.formats.datasets.catalogue import load_dataset
from aetagger.formats.views.result_tables import Table, render_tables

CORPORA = {"vaers_gbs": "GBS", "phee": "PHEE"}
EXPERIMENT = Path(__file__).parents[1] / "features" / "faers_paper.toml"
# No open corpus has two annotators' labels to take kappa from. These are the annotators' F1 against
# each other, from Table 1 of the VAERS paper (Du et al. 2021).
PUBLISHED_AGREEMENT = {
    "GBS": {
        "investigation": 0.7436,
        "nervous_AE": 0.7885,
        "other_AE": 0.8017,
        "procedure": 0.7492,
        "social_circumstance": 0.4706,
        "temporal_expression": 0.8448,
    }
}
# In the paper no single group moves F1 by more than this.
LITTLE = 0.02
# The level at which a 95% interval leaves out zero.
SUGGESTIVE = 0.05

Finding = tuple[str, str]


@click.command()
@click.argument("corpora", nargs=-1, type=click.Choice(list(CORPORA)))
@click.option("--folds", default=10, show_default=True)
@click.option("--sample", type=click.IntRange(1), help="Only the first documents, for a trial.")
@click.option("--jobs", default=-1, show_default=True)
@click.option("--cache", metavar="FOLDER", help="Keeps finished folds.")
@click.option("--plot", metavar="FILE", help="A .png, .svg or .pdf to write.")
@click.option("--examples", default=0, help="Errors to quote for each cause.")
def main(
    corpora: tuple[str, ...],
    folds: int,
    sample: int | None,
    jobs: int,
    cache: str | None,
    plot: str | None,
    examples: int,
) -> None:
    if plot:
        output_format(plot)
    documents = {
        CORPORA[name]: [*load_dataset(name, "train"), *load_dataset(name, "validation")][:sample]
        for name in corpora or CORPORA
    }
    ablation = ablate(
        documents, EXPERIMENT, folds=folds, n_jobs=jobs, cache=cache, progress=sys.stderr.isatty()
    )
    tables, findings = ablation.tables(), []
    for name, corpus in documents.items():
        analysis = Analysis(ablation, name, corpus)
        tables += analysis.tables(examples)
        findings.append(dict(analysis.findings()))
    rows = [[claim, *(found[claim] for found in findings)] for claim in findings[0]]
    note = (
        f'Differences in F1 use the corrected test. "Yes" and "no" need p < {SIGNIFICANCE}, as in '
        f'the paper, and "probably" needs p < {SUGGESTIVE}.'
    )
    tables.append(Table("Do the paper's findings hold?", ["Finding", *documents], rows, note))
    sizes = ", ".join(f"{name} ({len(corpus):,} sentences)" for name, corpus in documents.items())
    print(f"{folds} folds of {sizes}: {ablation.timing()}\n")
    print(render_tables(tables, "markdown"))
    if plot:
        ablation.save(plot)


class Analysis:
    """The CombinedTagger's errors on one corpus, and the paper's claims set against that corpus."""

    def __init__(self, ablation: Ablation, name: str, corpus: list[Document]) -> None:
        self._name = name
        self._row: Callable[[str], Outcome] = lambda row: ablation.outcome(row, name)
        self._combined = self._row("CombinedTagger")
        self._causes = self._combined.error_causes()
        self._f1 = {one: self._combined.spread(label=one).mean for one in self._combined.labels}
        self._quantities: dict[str, dict[str, float]] = {
            "Entities": dict(label_counts(corpus)),
            "Annotators' published F1": PUBLISHED_AGREEMENT.get(name, {}),
        }
        added = next(one for one in ablation.contrasts if one.baseline == "SimpleTagger")
        self._single_groups = list(added.rows)[1:-1]

    def tables(self, examples: int) -> list[Table]:
        tables = [cause_table(self._causes), correlation_table(self._f1, self._quantities)]
        if examples:
            tables.append(example_table("Examples", self._causes.items(), count=examples))
        return [Table(f"{one.title}: {self._name}", one.header, one.rows) for one in tables]

    def findings(self) -> Iterator[Finding]:
        row, combined, simple = self._row, self._combined, self._row("SimpleTagger")
        best_baseline = max(row("BaseDict"), row("MetaMapTagger"), key=_f1)
        yield "The CombinedTagger beats both baselines", _gain(combined, best_baseline)
        precision, recall = map(row("BaseDict").values, ("precision", "recall"))
        gap, p = corrected_t_test(precision, recall, len(simple.gold))
        yield "BaseDict's precision is above its recall", _tested(gap.value, p, f"{gap.value:+.3f}")
        yield "With default features, the CRF beats the SVM", _gain(simple, row("SVMTagger"))
        yield "On words alone, the SVM beats naive Bayes", _gain(row("SVMTagger"), row("NBTagger"))
        yield "Features help naive Bayes", _gain(row("NBTagger+"), row("NBTagger"))
        yield "Features help the SVM", _gain(row("SVMTagger+"), row("SVMTagger"))
        yield "Features help the CRF", _gain(combined, simple)
        yield "With all features, the CRF beats the SVM", _gain(combined, row("SVMTagger+"))
        best = max(self._single_groups, key=lambda name: _f1(row(name)))
        most = row(best).compare(simple).difference
        # Tested as: the best group's gain is below the limit.
        limit = [f1 + LITTLE for f1 in simple.values()]
        margin, p = corrected_t_test(limit, row(best).values(), len(simple.gold))
        yield (
            f"No one group adds more than {LITTLE}",
            _tested(margin.value, p, f"{best} {most.value:+.3f}"),
        )
        yield "All groups together beat any one", _gain(combined, row(best))
        yield (
            "Patient history helps OSSD",
            _gain(row("HistoryTagger"), combined, "OSSD")
            if "OSSD" in self._f1
            else "no such label",
        )
        yield (
            "Ignoring punctuation at the edges raises F1",
            _gain(combined.ignoring_punctuation(), combined),
        )
        known = {cause: len(errors) for cause, errors in self._causes.items() if cause != "other"}
        leading = max(known, key=known.__getitem__)
        share = known[leading] / max(sum(map(len, self._causes.values())), 1)
        yield (
            "Unseen mentions are the leading known cause of error",
            f"{'yes' if leading == 'unseen mention' else 'no'} ({leading} {share:.0%})",
        )
        claims = "F1 rises with a label's count", "F1 rises with annotators' agreement"
        for claim, quantity in zip(claims, self._quantities.values(), strict=True):
            _, r, p = correlation(self._f1, quantity)
            yield claim, "no data" if r is None else _tested(r, p, f"r = {r:.2f}")


def _f1(outcome: Outcome) -> float:
    return outcome.spread().mean


def _gain(better: Outcome, worse: Outcome, label: str | None = None) -> str:
    gain, p = better.compare(worse, label=label)
    return _tested(gain.value, p, f"{gain.value:+z.3f}")


def _tested(effect: float, p: float | None, evidence: str) -> str:
    """Word a claim that `effect` is positive. A large p supports neither side."""
    if p is None:
        return f"inconclusive ({evidence}, too few folds)"
    if p < SIGNIFICANCE:
        answer = "yes" if effect > 0 else "no"
    elif p < SUGGESTIVE:
        answer = "probably" if effect > 0 else "probably not"
    else:
        answer = "inconclusive"
    return f"{answer} ({evidence}, {'p < 0.001' if p < 0.001 else f'p = {p:.3f}'})"


if __name__ == "__main__":
    main()
