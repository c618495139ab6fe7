"""`aetagger evaluate --coder`."""

import json
from typing import Any

import click

from aetagger.cases.terms.term_model import TermModel
from aetagger.cli.file_options import RunReport
from aetagger.cli.table_options import show
from aetagger.evaluation.intervals import bootstrap_interval
from aetagger.evaluation.scores import Counts
from aetagger.evaluation.term_scores import score_terms
from aetagger.formats.reading import read_reports
from aetagger.formats.views.result_tables import Table
from aetagger.pipeline import Pipeline
from aetagger.taggers.coded_reports import coded_documents

_TERMS_SHOWN = 20


def evaluate_coder(
    reports: str, coder: str, *, model: str, as_json: bool, style: str, seed: int, **reading: Any
) -> None:
    """Print a coder's scores against the reports' own terms. `reading` goes to `read_reports`."""
    learned = TermModel.load(coder)
    pipeline = Pipeline.load(model, steps=["assertion", learned])
    run = RunReport(progress=False)
    documents = read_reports(reports, on_error=run.reject, losses=run.losses, **reading)
    gold = coded_documents(documents, left_out=run.losses)
    scores = score_terms(pipeline.run(gold))
    f1 = bootstrap_interval(gold, scores, seed=seed)
    by_term = dict(sorted(scores.by_label.items(), key=lambda item: -item[1].gold))
    known = set(map(str.casefold, learned.names))
    unknown = sum(counts.gold for name, counts in by_term.items() if name.casefold() not in known)
    if as_json:
        result = {
            "coder": coder,
            "corpus": reports,
            "documents": len(gold),
            "micro": _figures(scores) | {"f1_low": f1.low, "f1_high": f1.high},
            "unknown_terms": unknown,
            "terms": {name: _figures(counts) for name, counts in by_term.items()},
        }
        click.echo(json.dumps(result))
    else:
        shown = [*list(by_term.items())[:_TERMS_SHOWN], ("All terms (micro)", scores)]
        table = Table(
            f"{coder} on {reports}: {len(gold):,} reports",
            ["Term", "Coded", "Predicted", "Precision", "Recall", "F1"],
            [[name, *_figures(counts).values()] for name, counts in shown],
            f"Micro F1, with its 95% interval: {f1}. The coder does not know {unknown:,} of the "
            f"{scores.gold:,} coded terms. --json lists every term.",
        )
        show([table], style)
    run.close()


def _figures(counts: Counts) -> dict[str, Any]:
    return {
        name: getattr(counts, name) for name in ("gold", "predicted", "precision", "recall", "f1")
    }
