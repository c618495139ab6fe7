"""`aetagger agreement`."""

from functools import partial
from pathlib import Path

import click

from aetagger.annotation.agreement import Agreement
from aetagger.annotation.annotators import merge, paired
from aetagger.cli.file_options import RunReport, map_option, refuse_overwriting, to_option
from aetagger.cli.table_options import show, style_option
from aetagger.formats.corpora.label_map import LabelMap
from aetagger.formats.reading import read_corpus
from aetagger.formats.writing import write_documents


@click.command("agreement")
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@click.option(
    "--tiebreaker", metavar="C", help="A third annotator's labels, which settle disputes."
)
@click.option("--examples", is_flag=True, help="List every disagreement.")
@click.option("--comb", metavar="PATH", help="Write the corpus that A and B agree on.")
@click.option("--tie", metavar="PATH", help="Write the corpus that the tiebreaker has settled.")
@to_option
@map_option
@style_option
def command(
    *,
    first: str,
    second: str,
    tiebreaker: str | None,
    examples: bool,
    comb: str | None,
    tie: str | None,
    to: str | None,
    label_map: LabelMap,
    style: str,
) -> None:
    """Compare two annotators' labels on the same reports, and merge them."""
    if tie and not tiebreaker:
        raise click.UsageError("--tie needs --tiebreaker")
    if comb and tie and Path(comb).resolve() == Path(tie).resolve():
        raise click.UsageError("--comb and --tie name the same file")
    outputs = {name: path for name, path in (("Comb", comb), ("Tie", tie)) if path}
    inputs = [path for path in (first, second, tiebreaker) if path and Path(path).exists()]
    for output in outputs.values():
        refuse_overwriting(inputs, output)
    read = partial(read_corpus, label_map=label_map)
    both = paired(read(first), read(second))
    agreement = Agreement(*both)
    merged = {"Comb": merge(*both)}
    if tiebreaker:
        merged["Tie"] = merge(*both, read(tiebreaker))
    account = RunReport(progress=False)
    for name, output in outputs.items():
        account.losses.update(write_documents(merged[name], output, format=to))
    tables = [agreement.table(merged), agreement.disagreements()]
    show([*tables, agreement.examples()] if examples else tables, style)
    account.close()
