"""Scores coding on BC5CDR, given the annotators' spans: `python -m benchmarks.coding`."""

import argparse
import time

from tabulate import tabulate

from aetagger.cases.coding import Coder
from aetagger.formats.datasets import load_dataset


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="test", help="the shipped index learned from the others")
    documents = load_dataset("bc5cdr", parser.parse_args().split)
    # A mention of several concepts, "A|B", stays in and counts as a miss.
    gold = [(e, e.concept.id) for document in documents for e in document.entities if e.concept]
    started = time.process_time()
    coder = Coder.load()
    loading = time.process_time() - started
    coder.code_documents(documents)
    rows = []
    for label in ("Chemical", "Disease"):
        pairs = [(entity.concept, code) for entity, code in gold if entity.label == label]
        outcomes = [concept.id == code for concept, code in pairs if concept]
        right, coded, total = sum(outcomes), len(outcomes), len(pairs)
        rows.append([label, total, coded / total, right / total, right / coded])
    headers = ["Label", "Mentions", "Coded", "Right MeSH ID", "Precision among those coded"]
    print(tabulate(rows, headers, "github", floatfmt=".3f", intfmt=","))
    print(f"\nLoading took {loading:.2f} s.")


if __name__ == "__main__":
    main()
