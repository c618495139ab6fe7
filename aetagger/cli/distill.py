"""`aetagger distill`."""

from collections.abc import Sequence
from typing import Any

import click

from aetagger.cli.file_options import RunReport, map_option, reading_options, refuse_overwriting
from aetagger.cli.options import backend_option, plugin_option
from aetagger.cli.table_options import seed_option
from aetagger.cli.train import LEARNERS, configured, parse_settings
from aetagger.distilling.distill import SENTENCES, distill
from aetagger.distilling.student import MAX_WEIGHTS, STUDENT_FEATURES
from aetagger.errors import InputError
from aetagger.files import check_writable, format_by_suffix
from aetagger.formats.reading import read_corpus, read_reports
from aetagger.linear.groups import FeatureGroup
from aetagger.taggers.base import Tagger
from aetagger.taggers.linear import CRFTagger


@click.command("distill")
@reading_options
@click.option("-o", "--output", required=True, metavar="MODEL", help="The model file to write.")
@click.option("--corpus", "corpora", metavar="CORPUS", multiple=True, help="Labelled reports.")
@map_option
@click.option(
    "--teacher",
    default="transformer",
    show_default=True,
    help="A trained model, or a learner to train on the corpus.",
)
@click.option("--set", "settings", metavar="NAME=VALUE", multiple=True, help="For that learner.")
@click.option("--exclude", metavar="CORPUS", multiple=True, help="Evaluation data to keep out.")
@click.option("--sentences", default=SENTENCES, show_default=True, help="How many to label.")
@click.option("--max-weights", default=MAX_WEIGHTS, show_default=True, help="How many to keep.")
@click.option("--work", metavar="FOLDER", help="Keeps finished work, so that a run can resume.")
@seed_option
@backend_option
@plugin_option
def command(
    inputs: Sequence[str],
    output: str,
    corpora: Sequence[str],
    label_map: dict[str, str],
    teacher: str,
    settings: Sequence[str],
    exclude: Sequence[str],
    sentences: int,
    max_weights: int,
    work: str | None,
    seed: int,
    backend: str | None,
    groups: Sequence[FeatureGroup],
    **reading: Any,
) -> None:
    """Teach a small, fast CRF from a stronger model and the unlabelled reports in INPUT."""
    check_writable(output)
    format_by_suffix(output, {"model": [".model"]})
    refuse_overwriting([*inputs, *corpora, *exclude, teacher], output)
    if teacher in LEARNERS:
        chosen = {"backend": backend} if backend else {}
        tagger = configured(teacher, chosen | parse_settings(settings))
    elif settings:
        raise InputError("--set is for a teacher that is trained here, and this one is a model")
    else:
        tagger = Tagger.load(teacher, groups=groups, backend=backend)
    report = RunReport(progress=True)
    reports = read_reports(inputs, on_error=report.reject, losses=report.losses, **reading)
    student = distill(
        report.watch(reports),
        [document for path in corpora for document in read_corpus(path, label_map=label_map)],
        teacher=tagger,
        student=CRFTagger(features=[*STUDENT_FEATURES, *groups]),
        exclude=[one for path in exclude for one in read_corpus(path, default_split="test")],
        sentences=sentences,
        max_weights=max_weights,
        work_folder=work,
        seed=seed,
        progress=True,
    )
    student.save(output)
    report.close()
