"""Explicit connectives in held-out GUM documents: run `python -m benchmarks.connectives [dev]`."""

import sys

from tabulate import tabulate

from aetagger.analysis.connectives import ConnectiveLexicon, find_connectives
from aetagger.evaluation.scores import Counts
from resources import treebanks
from resources.connectives import LEXICON


def main(split: str = "test") -> None:
    batch, gold = treebanks.gum_connectives(treebanks.gum_documents(split))
    systems = {
        "Lexicon alone": ConnectiveLexicon(LEXICON).matcher.find,
        "aetagger": find_connectives,
    }
    rows = []
    for name, find in systems.items():
        first, stop, _ = find(batch)
        found = set(zip(first.tolist(), stop.tolist(), strict=True))
        counts = Counts(len(found & gold), len(gold), len(found))
        rows.append([name, counts.precision, counts.recall, counts.f1])
    headers = [f"{len(gold)} connectives", "Precision", "Recall", "F1"]
    print(tabulate(rows, headers, "github", floatfmt=".3f"))


if __name__ == "__main__":
    main(*sys.argv[1:])
