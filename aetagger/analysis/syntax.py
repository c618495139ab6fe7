"""Parts of speech and phrase classes, from the models that `resources/syntax.py` trains."""

from collections.abc import Mapping, Sequence
from functools import cache

from aetagger.analysis.labeller import Labeller
from aetagger.bundle import Bundle
from aetagger.linear.groups import Analysis, Pair, Template, lower_words
from aetagger.resources.loader import resource_path
from aetagger.text.batch import Batch
from aetagger.text.column import Column
from aetagger.text.tokens import fold

SYNTAX_FILE = "syntax.model"


def pos_tags(batch: Batch) -> Column:
    """Tag each token with its part of speech.

    Parameters
    ----------
    batch : Batch
        The tokenised texts.

    Returns
    -------
    Column
        A Penn Treebank tag for each token.

    Examples
    --------
    >>> pos_tags(Batch(["SHE DEVELOPED A SEVERE RASH"])).values()
    ['PRP', 'VBD', 'DT', 'JJ', 'NN']
    """
    return _pos_labeller()(batch)


def phrase_classes(batch: Batch) -> Column:
    """Tag each token with its innermost phrase.

    Parameters
    ----------
    batch : Batch
        The tokenised texts.

    Returns
    -------
    Column
        A BIO tag for each token, over NP, VP, PP, ADJP, ADVP and SBAR.

    Examples
    --------
    >>> phrase_classes(Batch(["She developed a severe rash."])).values()
    ['B-NP', 'B-VP', 'B-NP', 'I-NP', 'I-NP', 'O']
    """
    return _phrase_labeller()(batch)


def pos_templates(classes: Mapping[str, Sequence[int]]) -> list[Template]:
    """Return the features for parts of speech. Word `classes` generalise to report words."""

    def outline(word: str) -> list[str]:
        if word[0].isdigit():
            return ["number", f"number:{min(len(word), 5)}"]
        lower = fold(word)
        names = [f"word:{lower}", f"-{lower[-2:]}", f"-{lower[-3:]}"]
        names += [f"class{level}:{number}" for level, number in enumerate(classes.get(lower, ()))]
        # Capitals look like lower case, so that a report in capitals loses little.
        if not (word.isupper() or word.islower()):
            names.append("title" if word.istitle() else "mixed" if word.isalpha() else "mark")
        return names

    def spelling(word: str) -> list[str]:
        lower = fold(word)
        affixes = [f"-{lower[-size:]}" for size in (1, 4, 5) if len(lower) > size]
        return [*affixes, f"{lower[:3]}-", f"length:{min(len(lower), 8)}"]

    return [Template("outline", outline, offsets=(-2, -1, 0, 1)), Template("spelling", spelling)]


def phrase_templates(pos: Analysis) -> list[Template]:
    """Return the features for phrase classes."""
    return [
        Template("word", column=lower_words, offsets=(-1, 0, 1)),
        Template("pos", column=pos, offsets=(-2, -1, 0, 1, 2)),
        Template("pos_pair", column=Pair(pos, pos), offsets=(-2, -1, 0, 1)),
        Template("pos_around", column=Pair(pos, pos, 2), offsets=(-2, -1, 0)),
    ]


@cache
def _bundle() -> Bundle:
    return Bundle.load(resource_path(SYNTAX_FILE))


@cache
def _pos_labeller() -> Labeller:
    # The file has its own copy of the word classes, so rebuilding those does not change it.
    bundle = _bundle()
    classes = dict(zip(bundle.settings["words"], bundle.arrays["classes"].tolist(), strict=True))
    return Labeller.from_bundle(bundle.parts[0], pos_templates(classes))


@cache
def _phrase_labeller() -> Labeller:
    return Labeller.from_bundle(_bundle().parts[1], phrase_templates(pos_tags))
