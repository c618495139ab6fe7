"""`aetagger train`."""

import json
from collections.abc import Sequence
from functools import partial
from typing import Any

import click

from aetagger.cli.file_options import RunReport, map_option, refuse_overwriting
from aetagger.cli.options import backend_option, cues_option, plugin_option
from aetagger.errors import InputError
from aetagger.files import check_writable, format_by_suffix
from aetagger.formats.io.characters import inert
from aetagger.formats.reading import read_corpus
from aetagger.labels import MEANINGS
from aetagger.linear.groups import FeatureGroup
from aetagger.taggers.base import RUN_TIME_OPTIONS, Tagger
from aetagger.taggers.names import LEARNERS as LEARNERS
from aetagger.taggers.names import tagger_class


def _label_scheme(_: click.Context, __: click.Parameter, pairs: Sequence[str]) -> dict[str, str]:
    scheme = {}
    for pair in pairs:
        name, equals, meaning = map(str.strip, pair.rpartition("="))
        if not (name and equals):
            raise click.BadParameter(f"expected NAME=MEANING, not {pair!r}")
        scheme[name] = meaning.lower()
    return scheme


@click.command("train")
@click.argument("corpus", nargs=-1, required=True)
@click.option("-o", "--output", required=True, metavar="MODEL", help="The model file to write.")
@click.option(
    "--from",
    "base",
    metavar="MODEL",
    help="A shipped model or a model file to adapt, in place of training from nothing.",
)
@map_option
@click.option(
    "--label",
    "label_scheme",
    metavar="NAME=MEANING",
    multiple=True,
    callback=_label_scheme,
    help=f"What a label with an unusual name means: {', '.join(MEANINGS)}.",
)
@click.option(
    "--learner", type=click.Choice(list(LEARNERS), False), default="crf", show_default=True
)
@click.option("--split", help="Which split of a public corpus to use.  [default: train]")
@click.option("--validation", metavar="CORPUS", help="Labelled reports to choose an epoch on.")
@click.option("--features", metavar="A,B", help="Built-in feature groups.  [default: all]")
@click.option(
    "--set",
    "settings",
    metavar="NAME=VALUE",
    multiple=True,
    help="A parameter of the tagger, such as c2=1 or encoder=bert-base-cased.",
)
@backend_option
@cues_option
@plugin_option
def command(
    corpus: Sequence[str],
    output: str,
    base: str | None,
    label_map: dict[str, str],
    label_scheme: dict[str, str],
    learner: str,
    split: str | None,
    validation: str | None,
    features: str | None,
    settings: Sequence[str],
    backend: str | None,
    cues: str | None,
    groups: Sequence[FeatureGroup],
) -> None:
    """Train a tagger on labelled reports, and save it as one file."""
    check_writable(output)
    if base and learner != "crf":
        raise InputError(
            "--from continues as a CRF, whatever trained the model: leave out --learner"
        )
    if base and cues:
        raise InputError("--from keeps the cues that its model was trained with: leave out --cues")
    refuse_overwriting([*corpus, *filter(None, [validation, cues, base])], output)
    format_by_suffix(output, {"model": [".model"]})
    parameters = {"backend": backend, "cues": cues, "base": base, "label_scheme": label_scheme}
    chosen: dict[str, Any] = {name: value for name, value in parameters.items() if value}
    if features or groups:
        chosen["features"] = [*map(str.strip, (features or "all").split(",")), *groups]
    tagger = configured(learner, chosen | parse_settings(settings))
    report = RunReport(progress=False)
    read = partial(read_corpus, label_map=label_map, losses=report.losses)
    documents = [document for path in corpus for document in read(path, split=split)]
    held_out = read(validation, default_split="validation") if validation else None
    tagger.fit(documents, validation=held_out).save(output)
    action = f"Adapted {base} to" if base else "Trained on"
    click.echo(
        inert(
            f"{action} {len(documents):,} documents ({', '.join(tagger.labels_)}); wrote {output}"
        ),
        err=True,
    )
    report.close()


def configured(learner: str, parameters: dict[str, Any]) -> Tagger:
    """Return the tagger of a learner's name, with the given parameters."""
    kind = tagger_class(learner)
    known = kind().get_params(deep=False)
    if unknown := [name for name in parameters if name not in known]:
        raise InputError(f"{learner} has no parameter {unknown[0]!r}; it has {', '.join(known)}")
    # Cues also shape features, so they do reach the model.
    if unsaved := [name for name in parameters if name in RUN_TIME_OPTIONS and name != "cues"]:
        raise InputError(f"{unsaved[0]} is not saved in a model; choose it when you tag")
    return kind(**parameters)


def parse_settings(settings: Sequence[str]) -> dict[str, Any]:
    """Read NAME=VALUE pairs. A value is JSON if it can be, and otherwise text."""
    parsed = {}
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"--set takes NAME=VALUE, not {setting!r}")
        try:
            parsed[name] = json.loads(value.lower() if value in ("True", "False") else value)
        except ValueError:
            parsed[name] = value
    return parsed
