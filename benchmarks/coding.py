"""Scores coding on BC5CDR, and its coverage of VAERS reports: `python -m benchmarks.coding`."""

import argparse
import time
from itertools import islice

from tabulate import tabulate

from aetagger.cases.coding.coder import Coder
from aetagger.formats.datasets.catalogue import data_folder, load_dataset
from aetagger.formats.reading import read_reports
from aetagger.pipeline import Pipeline

# One report in this many is tagged.
STRIDE = 4


def print_coverage() -> None:
    """Leave out the reports that the COVID table shares, as the supplement was written from it."""
    folder = data_folder() / "reports"
    seen = {report.id for report in read_reports(folder / "covid/narratives.csv")}
    unseen = (one for one in read_reports(folder / "vaers/2021VAERSData.zip") if one.id not in seen)
    tagged = list(Pipeline.load("faers", steps=("coding",)).stream(islice(unseen, 0, None, STRIDE)))
    rows = []
    for label in ("AE", "Medication"):
        coded = [e.concept is not None for one in tagged for e in one.entities if e.label == label]
        rows.append([label, len(coded), sum(coded) / len(coded)])
    print(f"\nWhat the faers model finds in {len(tagged):,} VAERS reports of 2021:\n")
    print(tabulate(rows, ["Label", "Mentions", "Coded"], "github", floatfmt=".3f", intfmt=","))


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
    print_coverage()


if __name__ == "__main__":
    main()
