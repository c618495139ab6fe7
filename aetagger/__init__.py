"""Find medications, doses, adverse events, tests and times in safety narratives."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from aetagger.document import Document as Document
    from aetagger.document import Entity as Entity
    from aetagger.formats.reading import read_corpus as read_corpus
    from aetagger.taggers.linear import CRFTagger as CRFTagger

# Names are imported on first use, so that the command never waits for scikit-learn.
_MODULES = {
    "document": ("Concept", "Document", "Entity", "Relation", "Time"),
    "errors": ("AetaggerError", "InputError", "MissingDependencyError", "ModelError"),
    "evaluation.agreement": ("Agreement",),
    "evaluation.cohort": ("select_cohort",),
    "evaluation.experiment": ("Experiment",),
    "evaluation.folds": ("split_corpus",),
    "evaluation.scores": ("score_documents",),
    "evaluation.summary": ("summarize",),
    "formats.datasets": ("load_dataset",),
    "formats.reading": ("read_corpus", "read_reports"),
    "formats.writing": ("write_documents",),
    "integrations.pandas_column": ("tag_column",),
    "linear.groups": ("FeatureGroup", "Pair", "Template"),
    "taggers.baselines": ("DictionaryTagger", "MetaMapTagger"),
    "taggers.ensemble": ("EnsembleTagger",),
    "taggers.experiments": ("ablate",),
    "taggers.linear": ("CRFTagger", "ClassifierTagger", "NBTagger", "SVMTagger"),
    "taggers.pretraining": ("pretrain",),
    "distilling.distill": ("distill",),
    "taggers.neural": ("BiLSTMTagger", "TransformerTagger"),
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'aetagger' has no attribute {name!r}")
    return getattr(importlib.import_module(f"aetagger.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
