"""spaCy's entity recogniser, trained from nothing with its default settings for efficiency."""

import random
import sys
import time
from collections.abc import Iterable
from itertools import count
from pathlib import Path

import spacy
from spacy.cli.init_config import init_config
from spacy.language import Language
from spacy.training import Example
from thinc.api import fix_random_seed

from aetagger.document import Document
from aetagger.formats.datasets.catalogue import load_dataset
from benchmarks.baseline import Span, flat_spans, training_split

CPU_SECONDS = 150


class SpacyRival:
    """Trained on a corpus's training split, unless `cache` already holds the result."""

    def __init__(self, cache: Path, corpus: str) -> None:
        if not (folder := cache / corpus / "spacy").exists():
            folder.parent.mkdir(parents=True, exist_ok=True)
            _train(corpus).to_disk(folder)
        self._nlp = spacy.load(folder)

    def predict(self, reports: Iterable[Document]) -> list[list[Span]]:
        return [
            [(span.start_char, span.end_char, span.label_) for span in parsed.ents]
            for parsed in self._nlp.pipe(report.text for report in reports)
        ]


def _example(nlp: Language, document: Document) -> Example:
    reference = nlp.make_doc(document.text)
    spans = (reference.char_span(*span, alignment_mode="expand") for span in flat_spans(document))
    reference.set_ents(spacy.util.filter_spans(filter(None, spans)))
    return Example(nlp.make_doc(document.text), reference)


def _train(corpus: str) -> Language:
    """Run whole epochs until the time is spent, and return the best on the validation split."""
    config = init_config(lang="en", pipeline=["ner"], optimize="efficiency")
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    settings = spacy.util.registry.resolve(nlp.config.interpolate()["training"])
    train, validation = (
        [_example(nlp, document) for document in split]
        for split in (training_split(corpus), load_dataset(corpus, "validation"))
    )
    fix_random_seed(0)
    optimizer = nlp.initialize(lambda: train, sgd=settings["optimizer"])
    best, spent = (-1.0, b""), 0.0
    for epoch in count(1):
        start = time.process_time()
        random.shuffle(train)
        for batch in settings["batcher"](train):
            nlp.update(batch, drop=settings["dropout"], sgd=optimizer)
        spent += time.process_time() - start
        f1 = nlp.evaluate(validation)["ents_f"]
        print(f"{corpus}, epoch {epoch}: validation F1 {f1:.3f}, {spent:.0f} s", file=sys.stderr)
        best = max(best, (f1, nlp.to_bytes()))
        if spent >= CPU_SECONDS:
            break
    return nlp.from_bytes(best[1])
