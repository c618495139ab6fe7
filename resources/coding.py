"""Rebuilds the embedded index for coding: `python -m resources.coding --wheels FOLDER`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import numpy as np

from aetagger.cases.coding.term_index import (
    CODING_FILE,
    KINDS_OF_TYPES,
    NARROWER,
    Kind,
    TermIndex,
    Wording,
)
from aetagger.cases.coding.word_codes import (
    WordCodes,
    words_of,
)
from aetagger.cases.coding.word_rules import WORD_CLASSES, word_rules
from aetagger.formats.datasets.catalogue import data_folder, load_dataset
from aetagger.resources.arrays import pack_lines
from aetagger.resources.word_classes import common_words, word_vectors
from resources import coding_products as products
from resources import supplement
from resources.coding_lexicon import lexicon_of
from resources.coding_supplements import WRITTEN_RANK, Concepts, written_wordings
from resources.recipe import Build, sample_option
from resources.terminology import is_acronym
from resources.unlabelled import literature

BC5CDR_KINDS = {"Chemical": Kind.DRUG, "Disease": Kind.CONDITION}
LEARNED_RANKS = {Kind.DRUG: 4.8, Kind.CONDITION: 20}  # a condition's is believed last
FEWEST_ABSTRACTS = {Kind.DRUG: 1, Kind.CONDITION: 2}
SMALLEST_MAJORITY = 0.7
REJECTED_FILE = Path(__file__).parent / "coding_rejected.txt"
GENERAL_WORDS = "diseases syndrome tumor and chemical acid agents infections human"
# A borrowed synonym that lacks one of these words of its concept's name is too broad for it.
NARROWING_WORDS = """acute chronic congenital familial hereditary inherited autosomal linked primary
secondary idiopathic juvenile infantile neonatal neonatorum childhood adult young syndromic induced
malignant benign susceptibility animal experimental"""
QUALIFIER_CLASSES = "ignored filler degree course quality change form side scale unit measure"

_QUALIFIERS = set(map(WORD_CLASSES.index, QUALIFIER_CLASSES.split()))
_SHORT_FORM = re.compile(r".{1,3}|(?=.*[A-Z].*[A-Z])\S{,6}")


def roots_of(text: str) -> frozenset[str]:
    return frozenset(map(word_rules().root, words_of(text)))


def source_wordings(terms: Iterable[supplement.Term], concepts: Concepts) -> Iterator[Wording]:
    """Yield the wordings of the vocabularies and of the terminology's supplement."""
    general, narrowing = roots_of(GENERAL_WORDS), roots_of(NARROWING_WORDS)
    for text, entry, rank in terms:
        if kind := KINDS_OF_TYPES.get(entry.semantic_type):
            distance = 0 if text == entry.name else 20 + rank
            if kind == Kind.CONDITION and distance and rank not in (2, 4):  # MeSH's are exact
                in_text, in_name = roots_of(text) - general, roots_of(entry.name) - general
                if rank != supplement.SUPPLEMENT_RANK and in_text < in_name:
                    continue  # the concept says more than the wording
                if rank != supplement.SUPPLEMENT_RANK and (in_name - in_text) & narrowing:
                    continue
                if rank == supplement.SUPPLEMENT_RANK or in_text > in_name:
                    distance = NARROWER
            concept = concepts.by_id[entry.id]
            for wording in dict.fromkeys([text, text.replace(" Neoplasms", " Cancer")]):
                yield Wording(wording, concept, kind, rank, distance, is_acronym(text))


def learned_wordings(concepts: Concepts, splits: Sequence[str]) -> Iterator[Wording]:
    """Yield the wordings that BC5CDR's annotators mostly gave one current MeSH ID."""
    votes: defaultdict[tuple[str, Kind], Counter[str]] = defaultdict(Counter)
    for document in (document for split in splits for document in load_dataset("bc5cdr", split)):
        for text, label, code in sorted(
            {
                (entity.text.lower(), entity.label, entity.concept.id if entity.concept else "")
                for entity in document.entities
                if not _SHORT_FORM.fullmatch(entity.text)  # its meaning belongs to one abstract
            }
        ):
            votes[text, BC5CDR_KINDS[label]][code] += 1
    general = roots_of(GENERAL_WORDS)
    for (text, kind), counts in votes.items():
        [(code, count)] = counts.most_common(1)
        fewest = max(SMALLEST_MAJORITY * counts.total(), FEWEST_ABSTRACTS[kind])
        if code in concepts.by_id and count >= fewest:
            concept = concepts.by_id[code]
            in_name, in_text = roots_of(concept.name) - general, roots_of(text)
            # Only its abstract made "vasospasm" intracranial, or "hepatitis" drug-induced.
            says_more = bool(in_name & in_text) and bool(in_name - in_text)
            if not says_more and "Induced" not in concept.name:
                yield Wording(text, concept, kind, LEARNED_RANKS[kind], NARROWER)


def all_wordings(
    terms: list[supplement.Term], learn_from: Sequence[str], ordinary: set[str], build: Build
) -> list[Wording]:
    """Return every source's wordings. One that this project wrote displaces all with its key."""
    concepts = Concepts({term.entry.id: term.entry for term in terms}.values())
    learned = list(learned_wordings(concepts, learn_from))
    drug_ids = _drug_ids(terms, learned)
    for code, concept in concepts.by_id.items():
        if concept.vocabulary == "DrugBank":  # MeSH may have the drug under the name of its salt
            same = concepts.by_id[drug_ids.get(concept.name.lower(), code)]
            if "Vaccine" not in same.name:  # a vaccine's brand is not its type
                concepts.by_id[code] = same
    ingredients = products.Ingredients(
        concepts, lambda name: concepts.by_id.get(drug_ids.get(name.lower(), ""))
    )
    products.name_combinations(concepts, ingredients)
    written = _best_written(list(written_wordings(concepts)))
    folder = data_folder() / "drugs"
    sources = [
        build.take(products.rxnorm_products(folder / "rxnorm_prescribable.tsv"), 200),
        build.take(products.fda_products(folder / "drugsatfda_products.txt"), 200),
        build.take(products.ema_products(folder / "ema_medicines.xlsx"), 200),
    ]
    others = [
        *source_wordings(terms, concepts),
        *products.product_wordings(sources, concepts, ingredients, ordinary),
        *learned,
    ]
    lines = REJECTED_FILE.read_text(encoding="utf-8").splitlines()
    rejected = [text for line in lines if not line.startswith("#") for text in line.split("; ")]
    claimed = {
        *_keys(written),
        *((key, Kind.CONDITION) for key in WordCodes().phrases(rejected).keys.tolist()),
    }
    others = list(filter(_names_something, others))
    keyed = [pair for pair in zip(others, _keys(others), strict=True) if pair[1] not in claimed]
    kept = list(_best_sourced(keyed))
    return [
        one._replace(concept=concepts.by_id.get(one.concept.id, one.concept))
        for one in written + kept
    ]


def _drug_ids(terms: list[supplement.Term], learned: list[Wording]) -> dict[str, str]:
    """Map each drug's lower-case names to its ID. MeSH's come last, and so win."""
    drugs = [one for one in terms[::-1] if KINDS_OF_TYPES.get(one.entry.semantic_type) == Kind.DRUG]
    in_mesh = [one for one in drugs if one.rank < LEARNED_RANKS[Kind.DRUG]]
    return {
        **{one.text.lower(): one.entry.id for one in drugs},
        **{one.text: one.concept.id for one in learned if one.kind == Kind.DRUG},
        **{
            products.plain_forms(one.text.lower())[0]: one.entry.id
            for one in in_mesh
            if one.text == one.entry.name and one.entry.trees and " " in one.text
        },
        **{one.text.lower(): one.entry.id for one in in_mesh},
    }


def _best_written(wordings: list[Wording]) -> list[Wording]:
    """Leave out what a pattern generates, such as "low potassium", if a line gives it a concept."""
    keyed = list(zip(wordings, _keys(wordings), strict=True))
    stated = {key for wording, key in keyed if wording.rank == WRITTEN_RANK}
    return [one for one, key in keyed if one.rank == WRITTEN_RANK or key not in stated]


def _best_sourced(keyed: list[tuple[Wording, tuple[int, Kind]]]) -> Iterator[Wording]:
    """Leave out a borrowed wording if a better source has its key, or its concept's name."""
    best: dict[tuple[int, Kind], float] = {}
    for wording, key in keyed:
        best[key] = min(wording.rank, best.get(key, wording.rank))
    keyed = [(one, key) for one, key in keyed if one.rank <= max(best[key], products.PRODUCT_RANK)]
    named = {one.concept for one, _ in keyed if not one.distance}
    for wording, _ in keyed:
        if wording.concept.vocabulary != "MONDO" or wording.concept in named:
            yield wording


def _names_something(wording: Wording) -> bool:
    """Leave out "Tablets", "Vaccines, Subunit" and "NOS II", which hold only qualifiers."""
    rules = word_rules()
    return (
        wording.rank == supplement.SUPPLEMENT_RANK
        or wording.is_literal
        or any(
            len(root) > 1 and root.isalpha() and rules.classes.get(root) not in _QUALIFIERS
            for root in map(rules.root, words_of(wording.text))
            if root != rules.root("vaccine")
        )
    )


def _keys(wordings: list[Wording]) -> list[tuple[int, Kind]]:
    keys = WordCodes().phrases([wording.text for wording in wordings]).keys.tolist()
    return list(zip(keys, (wording.kind for wording in wordings), strict=True))


def save(index: TermIndex, build: Build) -> None:
    """Write the index, with the codes of the common words, so that they need no stemming."""
    literals = [text for own in index.literals.values() for text in own]
    words = sorted(set(words_of(" ".join([*common_words(), *word_vectors()[0], *literals]))))
    arrays: dict[str, Any] = {}
    for kind in Kind:
        arrays[f"{kind}_literals"] = pack_lines(index.literals[kind])
        arrays[f"{kind}_numbers"] = np.array(list(index.literals[kind].values()), np.int32)
    build.write_arrays(
        CODING_FILE,
        keys=index.keys,
        numbers=index.numbers,
        distances=index.distances,
        rows=index.rows,
        known=index.lexicon.codes,
        targets=pack_lines(index.lexicon.targets),
        words=pack_lines(words),
        codes=WordCodes(index.lexicon).codes(words),
        **arrays,
    )


def build_index(terms: list[supplement.Term], learn_from: Sequence[str], build: Build) -> TermIndex:
    """Compile the vocabularies' terms, with the wordings of the BC5CDR splits `learn_from`."""
    ordinary = {word for text in literature() for word in re.findall(r"\b[a-z]+\b", text)}
    wordings = all_wordings(terms, learn_from, ordinary, build)
    index = TermIndex.of(sorted(wordings, key=lambda one: (one.concept.id, one.rank, one.text)))
    drugs = {term.entry.name.lower() for term in terms if term.entry.semantic_type == "T121"}
    drugs |= {one.text.lower() for one in wordings if one.rank == products.BRAND_RANK}
    return replace(index, lexicon=lexicon_of(index.lexicon, drugs, ordinary))


@click.command(help=__doc__)
@click.option("--wheels", type=Path, required=True, help="The folder with the two pinned wheels.")
@sample_option
def main(wheels: Path, build: Build) -> None:
    terms = build.take(supplement.read_terms(wheels), 20_000)
    index = build_index(terms, ["train", "validation"], build)
    save(index, build)
    print(f"{len(index.keys):,} keys for {len(index.row_starts) - 1:,} concepts")


if __name__ == "__main__":
    main()
