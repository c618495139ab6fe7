"""Reads CRAFT, GENIA and GUM as tagged words, and lines those up with our smaller tokens."""

import re
import tarfile
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from nltk import Tree

from aetagger.formats.datasets.catalogue import data_folder
from aetagger.kernels import Longs
from aetagger.text.batch import Batch

PHRASES = ("ADJP", "ADVP", "NP", "PP", "SBAR", "VP")
_PLAIN_PHRASES = {"NML": "NP", "NX": "NP", "QP": "NP", "NAC": "NP", "PRT": "ADVP"}
_OUTSIDE_PHRASES = {",", ".", ":", "CC", "``", "''", "-LRB-", "-RRB-"}
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_SPELLINGS = _BRACKETS | {"``": '"', "''": '"'}


class Word(NamedTuple):
    """A treebank's token. `phrase` is a BIO tag, or empty where the treebank has no phrases."""

    text: str
    pos: str
    phrase: str = ""


Sentence = list[Word]


def craft(split: str) -> list[Sentence]:
    """Return the sentences of CRAFT's own "train", "dev" or "test" articles."""
    files = _archive("craft/trees.tar.gz")
    articles = files[f"ids/craft-ids-{split}.txt"].split()
    return [words for name in articles for words in _parse(files[f"penn/{name}.tree"])]


def genia() -> list[Sentence]:
    """Return all of GENIA's sentences."""
    paths = sorted((data_folder() / "linguistic/genia").glob("*.trees"))
    return [words for path in paths for words in _parse(path.read_text("utf-8"))]


def gum_documents(split: str) -> list[str]:
    """Return GUM's document names. In sorted order, each fifth is "test" and the next "dev"."""
    names = sorted(name[4:-7] for name in _archive("gum/gum.tar.gz") if name.endswith(".conllu"))
    splits = ("test", "dev", "train", "train", "train")
    return [name for number, name in enumerate(names) if splits[number % 5] == split]


def gum(names: Sequence[str]) -> list[Sentence]:
    """Return the sentences of some GUM documents."""
    files = _archive("gum/gum.tar.gz")
    blocks = (block for name in names for block in files[f"dep/{name}.conllu"].split("\n\n"))
    rows = ([line.split("\t") for line in block.splitlines()] for block in blocks if block.strip())
    return [[Word(row[1], row[4]) for row in block if row[0].isdigit()] for block in rows]


def gum_connectives(names: Sequence[str]) -> tuple[Batch, set[tuple[int, int]]]:
    """Return some GUM documents, and the first token and stop of each explicit connective.

    Each half of "if ... then" counts on its own.
    """
    files = _archive("gum/gum.tar.gz")
    aligned = Aligned(gum(names))
    bounds = [*aligned.heads.tolist(), len(aligned.batch)]
    found, shift = set(), 0
    for name in names:
        spaced = files[f"pdtb_raw/{name}"]
        places = " ".join(re.findall(r"(?m)^Explicit\|([^|]*)", files[f"pdtb_gold/{name}"]))
        for offsets in re.findall(r"(\d+)\.\.(\d+)", places):
            first, stop = (shift + len(spaced[: int(offset)].split()) for offset in offsets)
            found.add((bounds[first], bounds[stop]))
        shift += len(spaced.split())
    return aligned.batch, found


class Aligned:
    """Sentences as a batch. `owners` is each token's word, and `heads` each word's first token."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.words = [word for sentence in sentences for word in sentence]
        written = [list(_written(sentence)) for sentence in sentences]
        self.batch = Batch(["".join(pieces) for pieces in written])
        starts = np.array(
            [
                start
                for shift, pieces in zip(self.batch.text_starts.tolist(), written, strict=False)
                for start in accumulate(map(len, pieces[:-1]), initial=shift)
            ]
        )
        self.owners: Longs = starts.searchsorted(self.batch.starts, side="right") - 1
        own = self.owners.searchsorted(np.arange(len(starts)), side="right") - 1
        # The "not" of "cannot" has no token of its own, and takes the one that covers it.
        self.heads: Longs = np.minimum(self.batch.starts.searchsorted(starts), own)


def upper_cased(sentence: Sentence) -> Sentence:
    """Return the sentence in capitals."""
    return [word._replace(text=word.text.upper()) for word in sentence]


def _written(sentence: Sentence) -> Iterator[str]:
    """Yield each word with the space before it, if it would have one."""
    previous = ""
    for text, _, _ in sentence:
        lower = text.lower().replace("’", "'")
        glued = lower in (".", ",", ")", "n't", "'s") or (previous, lower) == ("can", "not")
        yield text if glued else f" {text}"
        previous = lower


@cache
def _archive(name: str) -> dict[str, str]:
    with tarfile.open(data_folder() / "linguistic" / name) as archive:
        files = ((member.name, archive.extractfile(member)) for member in archive)
        return {name: file.read().decode() for name, file in files if file}


def _parse(trees: str) -> Iterator[Sentence]:
    """Yield each line's words. A phrase is a run of words that share their innermost phrase."""
    for line in filter(str.strip, trees.splitlines()):
        words, last = [], None
        for text, pos, label, node in _leaves(Tree.fromstring(line), "", None):
            phrase = f"{'I' if node is last else 'B'}-{label}" if label else "O"
            # GENIA tags every "to" as TO; the other two keep that for infinitives.
            pos = "IN" if (pos, label) == ("TO", "PP") else pos
            words.append(Word(_SPELLINGS.get(text, text), pos, phrase))
            last = node if label else None
        if words:
            yield words


def _leaves(tree: Tree, outer: str, outer_node: Tree) -> Iterator[tuple[str, str, str, Tree]]:
    """Yield each word, its tag, and the label and node of its phrase."""
    kind = tree.label().partition("-")[0].partition("=")[0].removeprefix("WH")
    label, node = _PLAIN_PHRASES.get(kind, kind), tree
    modifies_noun = outer == "NP" and kind in ("NML", "NX", "QP", "ADJP", "ADVP", "UCP")
    if modifies_noun or (outer, kind) in (("VP", "VP"), ("ADJP", "ADVP"), ("ADJP", "ADJP")):
        label, node = outer, outer_node
    if label not in PHRASES:
        label = ""
    # What stands between whole noun phrases or verb phrases belongs to neither.
    joins = any(child.label().startswith(("NP", "VP")) for child in tree)
    for child in tree:
        if isinstance(child[0], Tree):
            yield from _leaves(child, "" if joins and label == "NP" else label, node)
        elif child.label() != "-NONE-":
            outside = child.label() in _OUTSIDE_PHRASES and (joins or label != "NP")
            yield child[0], child.label(), "" if outside else label, node
