"""`aetagger evaluate`."""

import json
import logging
from collections.abc import Collection, Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

import click
from click.core import ParameterSource

from aetagger.annotation.corpus_statistics import label_counts
from aetagger.cli.file_options import map_option
from aetagger.cli.options import (
    backend_option,
    lexicon_option,
    min_score_option,
    model_option,
    plugin_option,
)
from aetagger.cli.table_options import seed_option, show, style_option
from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.evaluation.error_causes import (
    cause_table,
    error_causes,
    without_edge_punctuation,
)
from aetagger.evaluation.error_types import error_examples, error_table, example_table
from aetagger.evaluation.mismatches import Match, align
from aetagger.evaluation.scorecard import Scorecard
from aetagger.evaluation.scores import Scores, check_shared_label
from aetagger.formats.corpora.label_map import LabelMap
from aetagger.formats.datasets.catalogue import SPLITS
from aetagger.formats.io.characters import inert
from aetagger.formats.pipeline_files import open_pipeline_files
from aetagger.formats.reading import read_corpus
from aetagger.formats.views.result_tables import Table
from aetagger.pipeline import Pipeline
from aetagger.text.spans import labels_of

_CODER_OPTIONS = ("terms_column", "text_column", "id_column")


@click.command("evaluate")
@click.argument("corpus")
@model_option
@click.option("--split", type=click.Choice(SPLITS), help="The part to score.  [default: test]")
@click.option("--labels", "label_list", metavar="A,B", help="Score only these labels.")
@map_option
@click.option("--ignore-punctuation", is_flag=True, help="Trim it from the edges of all spans.")
@click.option("--against", metavar="MODEL", help="A second model, for a paired bootstrap.")
@click.option("--errors", is_flag=True, help="Analyse the errors, with examples.")
@click.option(
    "--examples",
    type=click.IntRange(0),
    default=3,
    show_default=True,
    help="Errors to show of each kind; 0 shows no narrative text.",
)
@click.option("--training", metavar="CORPUS", help="What the model learned from, for --errors.")
@click.option(
    "--annotators", nargs=2, metavar="A B", help="Two annotators' corpora, for --errors' kappa."
)
@click.option("--coder", metavar="FILE", help="Score this coder against the reports' coded terms.")
@click.option(
    "--terms-column", metavar="NAME", multiple=True, help="With --coder: a table's column of terms."
)
@click.option("--text-column", metavar="NAME", help="With --coder: its column of narratives.")
@click.option("--id-column", metavar="NAME", help="With --coder: its column of IDs.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@style_option
@seed_option
@min_score_option
@lexicon_option
@backend_option
@plugin_option
def command(*, corpus: str, coder: str | None, **options: Any) -> None:
    """Score a model against labelled reports: exact and lenient, by label and micro-averaged."""
    wanted = {*options} - {*_CODER_OPTIONS}
    if coder:
        wanted = {"model", "as_json", "style", "seed", *_CODER_OPTIONS}
    context = click.get_current_context()
    for option in context.command.params:
        is_given = context.get_parameter_source(option.name or "") is ParameterSource.COMMANDLINE
        if is_given and option.name in options.keys() - wanted:
            fault = "cannot be used with" if coder else "needs"
            raise click.UsageError(f"{option.opts[-1]} {fault} --coder")
    chosen = {name: options[name] for name in wanted}
    if coder:
        from aetagger.cli.coder_evaluation import evaluate_coder

        evaluate_coder(corpus, coder, **chosen)
    else:
        _evaluate_model(corpus, **chosen)


def _evaluate_model(
    corpus: str,
    *,
    model: str,
    split: str | None,
    label_list: str | None,
    label_map: LabelMap,
    ignore_punctuation: bool,
    against: str | None,
    errors: bool,
    examples: int,
    training: str | None,
    annotators: tuple[str, str] | None,
    as_json: bool,
    style: str,
    seed: int,
    lexicon: str | None,
    **loading: Any,
) -> None:
    if (training or annotators) and not errors:
        raise click.UsageError("--training and --annotators need --errors")
    loading |= open_pipeline_files(lexicon=lexicon)
    pipelines = {
        name: Pipeline.load(name, steps=(), **loading) for name in (model, against) if name
    }
    read = partial(read_corpus, label_map=label_map)
    gold = read(corpus, split=split, default_split="test")
    gold = without_edge_punctuation(gold) if ignore_punctuation else gold
    labels = [label.strip() for label in label_list.split(",")] if label_list else None

    def predict(name: str) -> list[Document]:
        pipeline = pipelines[name]
        _check_labels(name, pipeline.labels, gold, labels)
        found = pipeline.run(gold)
        return without_edge_punctuation(found) if ignore_punctuation else found

    predicted = predict(model)
    card = Scorecard(gold, predicted, labels=labels, seed=seed)
    tables = []
    if against:
        other = Scorecard(gold, predict(against), labels=labels, seed=seed)
        tables.append(card.against(other, f"{model} against {against}"))
    if errors:
        learned = read(training) if training else None
        tables += _error_tables(align(gold, predicted, labels=labels), learned, examples, seed)
        tables.append(
            _correlations(card.scores["exact"], learned, list(map(read, annotators or ())))
        )
    if as_json:
        about = {"model": model, "corpus": corpus, "documents": len(gold)}
        click.echo(json.dumps(about | card.as_dict() | {"tables": list(map(asdict, tables))}))
    else:
        show([card.table(f"{model} on {corpus}: {len(gold):,} documents"), *tables], style)


def _check_labels(
    model: str, known: Collection[str], gold: Sequence[Document], chosen: Sequence[str] | None
) -> None:
    """Refuse a comparison that could only score zero, and point out labels that one side lacks."""
    used = labels_of(gold)
    if not used:
        raise InputError("the corpus has no entities to score against")
    both = inert(f"The model has {', '.join(known)}. The corpus has {', '.join(used)}.")
    check_shared_label(known, gold, model)
    if unknown := [label for label in chosen or () if label not in {*known, *used}]:
        raise InputError(f"there is no label {unknown[0]!r}. {both}")
    looked_for = {label for one in gold for label in one.annotated_labels or (*known, *used)}
    if not chosen and (lone := sorted((set(known) ^ set(used)) & looked_for)):
        logging.getLogger(__name__).warning(
            "Only one of %s and the corpus has %s. These can only count as errors; "
            "see --labels and --map.",
            model,
            inert(", ".join(lone)),
        )


def _error_tables(
    matches: Sequence[Match], training: Sequence[Document] | None, examples: int, seed: int
) -> list[Table]:
    causes = error_causes(matches, training)
    note = "" if training else "Pass --training to tell unseen mentions from other errors."
    tables = [error_table(matches), cause_table(causes, note=note)]
    if examples:
        tables += [
            error_examples(matches, count=examples, seed=seed),
            example_table("Examples of each cause", causes.items(), count=examples, seed=seed),
        ]
    return tables


def _correlations(
    scores: Scores, training: Sequence[Document] | None, annotators: Sequence[list[Document]]
) -> Table:
    # These bring scikit-learn and scipy.stats, for which plain scoring need not wait.
    from aetagger.annotation.agreement import Agreement
    from aetagger.evaluation.correlations import correlation_table

    scored = {label: counts for label, counts in scores.by_label.items() if counts.gold}
    quantities: dict[str, Any] = {
        "Gold entities": {label: one.gold for label, one in scored.items()}
    }
    if training:
        quantities["Training entities"] = label_counts(training)
    if annotators:
        quantities["Kappa, strict"] = Agreement(*annotators).kappas()
    return correlation_table({label: one.f1 for label, one in scored.items()}, quantities)
