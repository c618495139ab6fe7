"""Ablation: cross-validates every system of an experiment, on one corpus or several."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from time import process_time
from typing import Any

from joblib import Memory, Parallel
from tqdm import tqdm

from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.experiments.contrasts import UNNAMED_CORPUS, Contrast
from aetagger.experiments.cross_validation import FoldedCorpus
from aetagger.experiments.experiment import Experiment, System, TableLayout
from aetagger.experiments.outcomes import Outcome
from aetagger.experiments.results import Ablation
from aetagger.files import PathLike
from aetagger.linear.groups import FeatureGroup
from aetagger.taggers.base import Tagger
from aetagger.taggers.labelled import labelled
from aetagger.taggers.names import tagger_class


def ablate(
    corpora: Iterable[Document] | Mapping[str, Iterable[Document]],
    experiment: Experiment | PathLike | None = None,
    *,
    groups: Sequence[FeatureGroup] = (),
    taggers: Mapping[str, Tagger] | None = None,
    settings: Mapping[str, Any] | None = None,
    folds: int = 10,
    seed: int = 0,
    n_jobs: int | None = None,
    cache: PathLike | None = None,
    progress: bool = False,
) -> Ablation:
    """Cross-validate the systems of an experiment, and compare each with a baseline.

    Parameters
    ----------
    corpora : iterable of Document, or dict of them
        Labelled documents, or several corpora by name. The tables' captions give the names.
    experiment : Experiment or path, optional
        The tables to make, or their TOML file. By default, those of the FAERS paper.
    groups : sequence of FeatureGroup, default=()
        Custom feature groups, which get rows like the built-in ones.
    taggers : dict of str to tagger, optional
        Further taggers, for a table of their own. The first is its baseline.
    settings : dict, optional
        Parameters for each of the experiment's taggers that has them, such as `backend`.
    folds : int, default=10
        The number of folds. Groups and near-duplicates stay in one fold.
    seed : int, default=0
        Fixes the assignment of documents to folds.
    n_jobs : int, optional
        As in joblib, whose `parallel_config` can send the work to Dask.
    cache : path, optional
        A folder that keeps the folds of feature-based taggers, so that a run can resume.
    progress : bool, default=False
        Whether to show a bar on standard error.

    Returns
    -------
    Ablation
        Print it for the tables. `save(path)` writes them or a plot, `figures()` gives every
        number, and `outcome(row)` gives one system's scores and predictions by fold.

    Raises
    ------
    InputError
        If the experiment or a setting is faulty, or a corpus is too small for the folds.

    Examples
    --------
    >>> from aetagger import CRFTagger, Entity, NBTagger
    >>> events = "rash", "fever", "nausea", "cough", "itching", "pain"
    >>> corpus = [Document(f"Had {one}.", [Entity(4, 4 + len(one), "AE")]) for one in events]
    >>> taggers = {"CRF": CRFTagger(features="lexical"), "NB": NBTagger(features="lexical")}
    >>> result = ablate(corpus, Experiment(parts=()), taggers=taggers, folds=2)
    >>> print(result.outcome("NB").spread("f1"))
    1.000 (0.000)
    """
    if n_jobs == 0:
        raise InputError("the number of jobs must be 1 or more, or -1 for one on each core")
    if not isinstance(experiment, Experiment):
        experiment = Experiment() if experiment is None else Experiment.load(experiment)
    layouts = experiment.layouts([group.name for group in groups])
    factory = _TaggerFactory(experiment, groups, settings or {})
    tables = [{row: factory.tagger(one) for row, one in layout.rows.items()} for layout in layouts]
    factory.check_settings()
    if taggers:
        layouts.append(TableLayout("Taggers", {name: {} for name in taggers}, next(iter(taggers))))
        tables.append(dict(taggers))
    named = corpora if isinstance(corpora, Mapping) else {UNNAMED_CORPUS: corpora}
    if not tables or not named:
        raise InputError("there is nothing to run: name at least one corpus and one table")

    started = process_time()
    folded = {name: _folded(name, documents, folds, seed) for name, documents in named.items()}
    distinct = dict.fromkeys(tagger for table in tables for tagger in table.values())
    memory = Memory(None if cache is None else str(cache), verbose=0)
    tasks = [
        (tagger, name, task)
        for name, corpus in folded.items()
        for tagger in distinct
        for task in corpus.tasks(tagger, memory)
    ]
    seconds, learner_seconds = process_time() - started, 0.0

    predicted = defaultdict(list)
    results = Parallel(n_jobs, return_as="generator", batch_size=1)(task.call for *_, task in tasks)
    bar = tqdm(results, total=len(tasks), unit="fold", disable=not progress, smoothing=0)
    for (tagger, name, task), result in zip(tasks, bar, strict=True):
        started = process_time()
        predicted[tagger, name].append(task.finish(result.found))
        seconds += result.seconds + process_time() - started
        learner_seconds += result.learner_seconds

    outcomes = {
        tagger: {name: Outcome(one.gold, predicted[tagger, name]) for name, one in folded.items()}
        for tagger in distinct
    }
    contrasts = [
        Contrast(
            layout.title,
            {row: outcomes[tagger] for row, tagger in table.items()},
            layout.baseline,
            layout.per_label,
        )
        for layout, table in zip(layouts, tables, strict=True)
    ]
    return Ablation(contrasts, learner_seconds, seconds)


def _folded(name: str, documents: Iterable[Document], folds: int, seed: int) -> FoldedCorpus:
    try:
        return FoldedCorpus(labelled(documents), folds=folds, seed=seed)
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


class _TaggerFactory:
    """Builds the taggers of an experiment. Rows with the same parameters get the same tagger."""

    def __init__(
        self, experiment: Experiment, groups: Sequence[FeatureGroup], settings: Mapping[str, Any]
    ) -> None:
        self._by_class = {tagger_class(name): one for name, one in experiment.settings.items()}
        self._groups = {group.name: group for group in groups}
        if len(self._groups) < len(groups):
            raise InputError("two of the custom feature groups have the same name")
        self._settings = settings
        self._built: dict[str, Tagger] = {}

    def tagger(self, system: System) -> Tagger:
        own = dict(system)
        kind = tagger_class(own.pop("tagger", "CRFTagger"))
        defaults = kind().get_params(deep=False)
        shared = {name: value for name, value in self._settings.items() if name in defaults}
        chosen = defaults | self._by_class.get(kind, {}) | shared | own
        if unknown := [name for name in chosen if name not in defaults]:
            raise InputError(
                f"{kind.__name__} has no parameter {unknown[0]!r}; it has {', '.join(defaults)}"
            )
        names = chosen.get("features", [])
        names = [names] if isinstance(names, str) else names
        if not isinstance(names, list | tuple) or not all(isinstance(one, str) for one in names):
            raise InputError("a row's features must be a list of the names of groups")
        key = repr((kind, chosen | {"features": sorted(set(names))}))
        if "features" in chosen:
            chosen["features"] = [self._groups.get(name, name) for name in dict.fromkeys(names)]
        return self._built.setdefault(key, kind(**chosen))

    def check_settings(self) -> None:
        """Raise InputError for a setting that none of the taggers has."""
        known = {name for tagger in self._built.values() for name in tagger.get_params(deep=False)}
        if unknown := [name for name in self._settings if name not in known]:
            raise InputError(f"no tagger of this experiment has a parameter {unknown[0]!r}")
