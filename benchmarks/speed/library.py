"""The sections that time calls from Python."""

import re
from functools import partial
from importlib.util import find_spec

import numpy as np

from aetagger.cases.steps import STEPS
from aetagger.document import Document
from aetagger.formats.views.result_tables import Cell, Table
from aetagger.resources.loader import DEFAULT_MODEL, SHIPPED_MODELS
from benchmarks.speed import systems
from benchmarks.speed.measuring import Loader, count_tokens, rate, time_calls, times
from benchmarks.speed.setting import Setting, by_size, shuffled

_MIXED_REPORTS = 4_000
_NARRATIVES, _WORDS = 300, 200


def predict(setting: Setting) -> Table:
    loaders = [
        partial(systems.baseline, setting.cache),
        *(partial(systems.predict, setting.model, steps=steps) for steps in ((), STEPS)),
    ]
    rows: list[list[Cell]] = []
    for title, path in setting.files.items():
        inputs = by_size(path)
        # Each of ours has a process of its own, or one would learn the words for the other.
        runs = [time_calls([ours, loaders[0]], inputs, setting.repeats) for ours in loaders[1:]]
        for reports, spans, whole in zip(inputs, *runs, strict=True):
            tokens = count_tokens(reports)
            rows.append([title, len(reports), rate(tokens, whole[1])])
            for ours, theirs in spans, whole:
                rows[-1] += rate(tokens, ours), times(theirs / ours)
    return Table(
        "predict, in tokens a second",
        ["Text", "Reports", "Baseline", "Spans only", "Ratio", "Every step", "Ratio"],
        rows,
        "A new process takes a file's inputs from small to large. They share no report. "
        "The baseline is python-crfsuite with the tutorials' features, and finds only spans.",
    )


def steps(setting: Setting) -> Table:
    reports = setting.mixed(_MIXED_REPORTS)
    tokens = count_tokens(reports)
    rows: list[list[Cell]] = []
    before = 0
    for count, name in enumerate(["tokens and model", *(f"and {step}" for step in STEPS)]):
        loader = partial(systems.predict, setting.model, steps=STEPS[:count])
        total = round(time_calls([loader], [reports], setting.repeats).item() / tokens * 1e9)
        rows.append([name, total - before, total])
        before = total
    note = "Assertion pays for the context that the later steps share."
    return Table("The steps, in nanoseconds a token", ["Step", "Added", "Total"], rows, note)


def others(setting: Setting) -> Table:
    rivals, note = _installed(
        ("spaCy's small NER", "en_core_web_sm", systems.spacy_ner),
        ("medspaCy", "medspacy", systems.medspacy),
    )
    ours = partial(systems.predict, setting.model)
    rows: list[list[Cell]] = []
    for title, path in setting.files.items():
        medium, large = by_size(path)[1:3]
        tokens = count_tokens(medium)
        own, own_large = time_calls([ours], [medium, large], setting.repeats)[:, 0]
        for name, loader in rivals.items():
            theirs = time_calls([loader], [medium], setting.repeats).item()
            at_large = theirs / tokens * count_tokens(large) / own_large
            speeds = rate(tokens, own), rate(tokens, theirs)
            rows.append([title, name, *speeds, times(theirs / own), times(at_large)])
    return Table(
        "predict beside other libraries, in tokens a second",
        ["Text", "Library", "aetagger", "Theirs", "Ratio", "Ratio, large input"],
        rows,
        f"All tag the same {len(medium)} reports. The second ratio sets our speed on the large "
        f"input against that same speed of theirs. {note}",
    )


def interfaces(setting: Setting) -> Table:
    model, reports = setting.model, setting.mixed(_MIXED_REPORTS)
    loaders, note = _installed(
        ("predict", "aetagger", partial(systems.predict, model)),
        ("tag, once for each report", "aetagger", partial(systems.tag, model)),
        ("tag_column", "pandas", partial(systems.tag_column, model)),
        ("spaCy component, with spaCy's tokens", "spacy", partial(systems.spacy_component, model)),
    )
    if model == DEFAULT_MODEL:
        rest = (other for other in SHIPPED_MODELS if other != model)
        loaders |= {f"predict with {other}": partial(systems.predict, other) for other in rest}
    tokens = count_tokens(reports)
    rows: list[list[Cell]] = [
        [name, rate(tokens, time_calls([loader], [reports], setting.repeats).item())]
        for name, loader in loaders.items()
    ]
    return Table(
        f"Interfaces, on {len(reports):,} reports", ["Call", "Tokens a second"], rows, note
    )


def single(setting: Setting) -> Table:
    baseline = partial(systems.baseline, setting.cache)
    rows: list[list[Cell]] = []
    for title, path in setting.files.items():
        long_enough = (one for one in shuffled(path) if len(one.text.split()) >= _WORDS)
        texts = dict.fromkeys(" ".join(one.text.split()[:_WORDS]) for one in long_enough)
        inputs = [[Document(text)] for text in texts][:_NARRATIVES]
        cells: list[Cell] = []
        for steps in (), STEPS:
            loaders = partial(systems.tag, setting.model, steps=steps), baseline
            ours, theirs = np.median(time_calls(loaders, inputs, setting.repeats), axis=0) * 1e6
            cells += [round(ours), times(theirs / ours)]
        rows.append([title, round(theirs), *cells])
    return Table(
        f"One {_WORDS}-word narrative through tag, in microseconds",
        ["Text", "Baseline", "Spans only", "Ratio", "Every step", "Ratio"],
        rows,
        f"The median of {_NARRATIVES} calls, each with a new narrative.",
    )


def length(setting: Setting) -> Table:
    text = " ".join(" ".join(one.text for one in setting.mixed(200)).split()[:2_000]) + " "
    rows: list[list[Cell]] = []
    for shape, unit in (("As written", text), ("One sentence", re.sub(r"[.!?;:]", "", text))):
        # The first call learns the words, so that only the length differs after it.
        inputs = [[Document(unit * copies)] for copies in (1, 1, 10, 100)]
        loader = partial(systems.tag, setting.model)
        _, one, ten, hundred = time_calls([loader], inputs, setting.repeats)[:, 0]
        rows.append([shape, f"{one * 1e3:.1f}", times(ten / one), times(hundred / ten)])
    header = ["Text", "2,000 words, ms", "To 20,000 words", "Then to 200,000"]
    return Table("One narrative at ten times the length", header, rows)


def _installed(*choices: tuple[str, str, Loader]) -> tuple[dict[str, Loader], str]:
    """Of (name, needed module, loader), return the loaders that can run and a note on the rest."""
    missing = [module for _, module, _ in choices if not find_spec(module)]
    note = " ".join(f"{module} is not installed, so its rows are skipped." for module in missing)
    return {name: loader for name, module, loader in choices if module not in missing}, note
