"""Scores coding on BC5CDR and TAC 2017, and counts how much of recent VAERS reports is coded.

python -m benchmarks.coding --wheels FOLDER
"""

from collections import defaultdict
from pathlib import Path

import click
from tabulate import tabulate

from aetagger.cases.coding import Coder
from aetagger.document import Concept, Entity
from aetagger.formats.datasets.catalogue import data_folder, load_dataset
from aetagger.formats.reading import read_reports
from aetagger.labels import DRUGS, USUAL_SCHEME
from aetagger.pipeline import Pipeline
from resources.coding import roots_of
from resources.coding_supplements import read_file
from resources.supplement import read_terms

SPLITS = ("train", "validation", "test")
VAERS_REMAINDERS = {"validation": 2, "test": 1}


class Headings:
    """Says which MeSH headings a concept lies under."""

    def __init__(self, wheels: Path) -> None:
        terms = read_terms(wheels)
        self._entries = {term.entry.id: term.entry for term in terms}
        self._by_tree = {tree: code for code, one in self._entries.items() for tree in one.trees}
        self._by_wording = defaultdict(set)
        for term in terms:
            self._by_wording[roots_of(term.text)].add(term.entry.id)
        self._stated = dict(read_file("coding_conditions.ini")["headings"])

    def above(self, concept: Concept) -> set[str]:
        """A concept that MeSH lacks lies under its stated heading and those in its name."""
        codes = {concept.id}
        if concept.vocabulary != "MeSH":
            words = concept.name.split()
            endings = [" ".join(words[first:]) for first in range(len(words))]
            for text in (*endings, self._stated.get(concept.name, concept.name)):
                codes |= self._by_wording[roots_of(text)]
        entries = [self._entries[code] for code in codes if code in self._entries]
        entries += [broader for entry in entries for broader in entry.broader]
        trees = [tree.split(".") for entry in entries for tree in entry.trees]
        prefixes = {".".join(tree[:size]) for tree in trees for size in range(1, len(tree) + 1)}
        found = {self._by_tree[prefix] for prefix in prefixes & self._by_tree.keys()}
        return codes | found | {entry.id for entry in entries}


def bc5cdr_rows(split: str, headings: Headings) -> list[list[str | float]]:
    documents = load_dataset("bc5cdr", split)
    gold = [(e, e.concept.id) for document in documents for e in document.entities if e.concept]
    Coder.load().code_documents(documents)
    rows: list[list[str | float]] = []
    for labels in (["Chemical"], ["Disease"], ["Chemical", "Disease"]):
        pairs = [(one.concept, set(code.split("|"))) for one, code in gold if one.label in labels]
        coded = [(concept, codes) for concept, codes in pairs if concept]
        same = sum(set(concept.id.split("|")) == codes for concept, codes in coded)
        under = sum(
            concept.id in codes
            or all(headings.above(one) & codes for one in concept.parts or [concept])
            for concept, codes in coded
        )
        shares = len(coded) / len(pairs), under / len(coded), same / len(coded)
        rows.append([" and ".join(labels), len(pairs), *shares])
    return rows


def tac_rows(split: str) -> list[list[str | float]]:
    """The list holds the terms of all 101 labels. Each label's distinct wordings count once."""
    reactions = {
        name: {
            (section.group, text): terms
            for section in load_dataset("tac2017", name)
            for text, terms in section.meta["reactions"].items()
            if terms
        }
        for name in SPLITS
    }
    coder = Coder.of_names(
        term for one in reactions.values() for terms in one.values() for term in terms
    )
    gold = reactions[split]
    concepts = coder.code([text for _, text in gold], ["AE"] * len(gold))
    outcomes = [
        all(one.name in terms for one in concept.parts or [concept])
        for concept, terms in zip(concepts, gold.values(), strict=True)
        if concept
    ]
    return [[len(gold), sum(outcomes) / len(gold), sum(outcomes) / len(outcomes)]]


def coverage_rows(split: str, model: str) -> list[list[str | float]]:
    reports = read_reports(data_folder() / "reports/vaers_recent.jsonl.gz")
    chosen = [report for report in reports if int(report.id) % 5 == VAERS_REMAINDERS[split]]
    groups: dict[str, list[Entity]] = {"Present events": [], "Drugs": []}
    for document in Pipeline.load(model, steps=("assertion", "coding")).stream(chosen):
        for entity in document.entities:
            meaning = USUAL_SCHEME.meaning(entity.label)
            if meaning == "event" and entity.assertion == "present":
                groups["Present events"].append(entity)
            elif meaning in DRUGS:
                groups["Drugs"].append(entity)
    return [
        [
            f"{name} in {len(chosen):,} reports",
            len(entities),
            sum(one.concept is not None for one in entities) / len(entities),
            sum(one.concept_score == 1 for one in entities) / len(entities),
        ]
        for name, entities in groups.items()
    ]


def print_table(title: str, headers: list[str], rows: list[list[str | float]]) -> None:
    print(f"{title}\n\n{tabulate(rows, headers, 'github', floatfmt='.3f', intfmt=',')}\n")


@click.command(help=__doc__)
@click.option("--wheels", type=Path, required=True, help="The pinned wheels, for MeSH's tree.")
@click.option("--split", type=click.Choice(list(VAERS_REMAINDERS)), default="test")
@click.option("--model", default="faers", help="The model that finds the mentions in VAERS.")
def main(wheels: Path, split: str, model: str) -> None:
    headers = ["Label", "Mentions", "Coded", "Precision", "Precision, same ID only"]
    print_table("BC5CDR", headers, bc5cdr_rows(split, Headings(wheels)))
    print_table("TAC 2017", ["Reactions", "Right", "Precision"], tac_rows(split))
    print_table("VAERS", ["", "Mentions", "Coded", "Listed terms"], coverage_rows(split, model))


if __name__ == "__main__":
    main()
