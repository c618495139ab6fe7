"""Trains aetagger/resources/connectives.model on GUM: run `python -m resources.connectives`."""

import click
import numpy as np
from sklearn.linear_model import LogisticRegression

from aetagger.analysis.connectives import CONNECTIVES_FILE, ConnectiveLexicon
from aetagger.bundle import Bundle
from aetagger.learners.classifier import ClassifierLearner
from aetagger.text.column import Column
from resources import treebanks
from resources.labellers import train_labeller
from resources.recipe import Build, sample_option

_PHRASES = {
    "coordinator": "and, but, or, nor, so, yet, not only",
    "subordinator": """
        although, as if, as long as, as soon as, as though, because, even if, even though,
        even when, if, in case, in order, now that, once, provided that, so that, though, unless,
        when, whenever, whereas, whereupon, while, whilst""",
    "preposition": """
        after, as, because of, before, by, despite, for, given, in, instead of, rather than, since,
        till, until, upon, with, without""",
    "adverbial": """
        accordingly, additionally, afterward, afterwards, also, alternatively, as a result,
        by contrast, consequently, conversely, even so, eventually, finally, for example,
        for instance, furthermore, hence, however, in addition, in contrast, in fact,
        in other words, in the end, in the meantime, in turn, indeed, instead, likewise, meanwhile,
        moreover, nevertheless, nonetheless, on the contrary, on the other hand, otherwise,
        similarly, subsequently, then, thereafter, thereby, therefore, thus, ultimately""",
    "adverb": "earlier, later, next, previously, specifically, still",
}
LEXICON = {kind: [phrase.strip() for phrase in text.split(",")] for kind, text in _PHRASES.items()}


@click.command(help=__doc__)
@sample_option
def main(build: Build) -> None:
    batch, gold = treebanks.gum_connectives(build.take(treebanks.gum_documents("train"), 5))
    lexicon = ConnectiveLexicon(LEXICON)
    tags = np.zeros(len(batch), np.int32)
    tags[[first for first, _ in gold]] = 1
    labeller = train_labeller(
        batch,
        Column(tags, ["other", "connective"]),
        lexicon.templates,
        ClassifierLearner(LogisticRegression(C=0.3, class_weight={1: 1.5})),
        min_count=1,
        tokens=lexicon.matcher.find(batch).first.astype(np.int64),
    )
    bundle = Bundle("connectives", {"lexicon": LEXICON}, parts=[labeller.to_bundle()])
    bundle.save(build.output(CONNECTIVES_FILE))


if __name__ == "__main__":
    main()
