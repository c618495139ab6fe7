"""Loads each timed system, as a function from reports to its own results."""

from collections import Counter
from pathlib import Path
from typing import Any

import aetagger
from aetagger.errors import require
from benchmarks.baseline import Baseline, training_split
from benchmarks.speed.measuring import Run

_TARGET_RULES = 1_000


def predict(model: str, **options: Any) -> Run:
    return aetagger.CRFTagger.load(model, **options).predict


def tag(model: str, **options: Any) -> Run:
    tagger = aetagger.CRFTagger.load(model, **options)
    return lambda reports: [tagger.tag(report) for report in reports]


def tag_column(model: str) -> Run:
    pandas, tagger = require("pandas", extra="pandas"), aetagger.CRFTagger.load(model)
    return lambda reports: aetagger.tag_column(
        pandas.Series([report.text for report in reports]), tagger
    )


def spacy_component(model: str) -> Run:
    nlp = require("spacy", extra="spacy").blank("en")
    nlp.add_pipe("aetagger", config={"model": model})
    return _piped(nlp)


def baseline(cache: Path) -> Run:
    return Baseline(cache).predict


def spacy_ner() -> Run:
    """The recogniser embeds its own tokens, so it needs none of the other components."""
    return _piped(require("spacy", extra="benchmarks").load("en_core_web_sm", enable=["ner"]))


def medspacy() -> Run:
    """Its default sentences, targets and ConText, with the FDA corpus's commonest mentions."""
    nlp = require("medspacy", extra="benchmarks").load()
    require("loguru", extra="benchmarks").logger.disable("PyRuSH")
    rule = require("medspacy.ner", extra="benchmarks").TargetRule
    mentions = Counter(
        (entity.text.lower(), entity.label)
        for document in training_split("vaers_fda")
        for entity in document.entities
    )
    rules = [rule(*mention) for mention, _ in mentions.most_common(_TARGET_RULES)]
    nlp.get_pipe("medspacy_target_matcher").add(rules)
    return _piped(nlp)


def _piped(nlp: Any) -> Run:
    return lambda reports: [parsed.ents for parsed in nlp.pipe(one.text for one in reports)]
