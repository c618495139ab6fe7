"""Accuracy of parts of speech and phrase classes, on the treebanks' own tokens.

Run `python -m benchmarks.syntax [dev]`. A word is judged by the tag of its first token.
"""

import sys
from statistics import fmean

from tabulate import tabulate

from aetagger.analysis.syntax import phrase_classes, pos_tags
from aetagger.linear.groups import Analysis
from resources import treebanks
from resources.treebanks import Aligned


def accuracy(aligned: Aligned, analysis: Analysis, gold: list[str]) -> float | None:
    """Return the share of words tagged right, or None where there is no gold."""
    found = aligned.batch.get(analysis).values()
    right = (found[head] == tag for head, tag in zip(aligned.heads, gold, strict=True))
    return fmean(right) if any(gold) else None


def main(split: str = "test") -> None:
    corpora = {
        "CRAFT": treebanks.craft(split),
        "GUM": treebanks.gum(treebanks.gum_documents(split)),
    }
    rows = []
    for name, sentences in corpora.items():
        for case, text in ("", sentences), (", in capitals", map(treebanks.upper_cased, sentences)):
            aligned = Aligned(list(text))
            pos = accuracy(aligned, pos_tags, [word.pos for word in aligned.words])
            phrases = accuracy(aligned, phrase_classes, [word.phrase for word in aligned.words])
            rows.append([f"{name} {split}{case}", len(aligned.words), pos, phrases])
    headers = ["Text", "Words", "POS accuracy", "Phrase tag accuracy"]
    print(tabulate(rows, headers, "github", floatfmt=".3f", intfmt=","))


if __name__ == "__main__":
    main(*sys.argv[1:])
