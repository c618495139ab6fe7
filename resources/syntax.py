"""Trains aetagger/resources/syntax.model on CRAFT's training articles, GENIA and GUM.

Run `python -m resources.syntax`. Models that use these analyses must then be trained again.
"""

from collections.abc import Mapping, Sequence

import click
import numpy as np

from aetagger.analysis.labeller import Labeller
from aetagger.analysis.syntax import SYNTAX_FILE, phrase_templates, pos_templates
from aetagger.bundle import Bundle
from aetagger.learners.stochastic import StochasticLearner
from aetagger.resources.word_classes import common_words, word_classes, word_vectors
from aetagger.text.column import Column
from aetagger.text.spans import tag_names
from resources import treebanks
from resources.labellers import train_labeller
from resources.recipe import Build, sample_option
from resources.treebanks import PHRASES, Aligned, Sentence

CLASSED_WORDS = 20_000
STORED_WORDS = 20_000
# GUM is small, but it alone has people who do and say things, as reports do.
GUM_WEIGHT = 3
UPPER_CASE_EVERY = 7


def train_pos(
    craft: list[Sentence], genia: list[Sentence], classes: Mapping[str, Sequence[int]]
) -> Labeller:
    """Learn each token's tag on its own, since a chain over so many tags is slow to decode."""
    main = craft + treebanks.gum(treebanks.gum_documents("train")) * GUM_WEIGHT
    main[::UPPER_CASE_EVERY] = map(treebanks.upper_cased, main[::UPPER_CASE_EVERY])
    aligned = Aligned(main + genia)
    word_ids, tags = Column.of([word.pos for word in aligned.words])
    # Unlike the others, GENIA keeps "dose-dependent" whole, so it says nothing of the parts.
    whole = np.bincount(aligned.owners)[aligned.owners] == 1
    usable = whole | (aligned.owners < sum(map(len, main)))
    return train_labeller(
        aligned.batch,
        Column(word_ids[aligned.owners], tags),
        pos_templates(classes),
        StochasticLearner(epochs=4, rate=0.4, c1=0.3, c2=0.02, batch_sentences=2000),
        min_count=3,
        tokens=np.flatnonzero(usable),
    )


def train_phrases(sentences: list[Sentence], pos: Labeller) -> Labeller:
    """Learn phrase classes from predicted parts of speech."""
    aligned = Aligned(sentences)
    names = tag_names(PHRASES)
    tags = np.array([names.index(word.phrase) for word in aligned.words], np.int32)[aligned.owners]
    tags[1:] += (tags[1:] % 2 == 1) & (np.diff(aligned.owners) == 0)
    openers = aligned.batch.sentence_bounds[:-1]
    tags[openers] -= (tags[openers] > 0) & (tags[openers] % 2 == 0)
    learner = StochasticLearner(epochs=4, c1=0.5)
    gold = Column(tags, names)
    return train_labeller(aligned.batch, gold, phrase_templates(pos), learner, min_count=10)


@click.command(help=__doc__)
@sample_option
def main(build: Build) -> None:
    craft, genia = build.take(treebanks.craft("train"), 300), build.take(treebanks.genia(), 100)
    classes = {word: word_classes(word)[1:] for word in word_vectors()[0][:CLASSED_WORDS]}
    pos = train_pos(craft, genia, classes)
    phrases = train_phrases(craft + genia, pos)
    pos.scorer.precompute(common_words()[:STORED_WORDS])
    Bundle(
        "syntax",
        {"words": list(classes)},
        {"classes": np.array(list(classes.values()), np.int16)},
        parts=[pos.to_bundle(), phrases.to_bundle()],
    ).save(build.output(SYNTAX_FILE))


if __name__ == "__main__":
    main()
