"""Rebuilds the embedded index for coding: `python -m resources.coding WHEEL_FOLDER`."""

import argparse
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from aetagger.analysis.variants import stem
from aetagger.cases.coding.spelling import SHORTEST_MENDED, Lexicon, Speller
from aetagger.cases.coding.term_index import KINDS_OF_TYPES, Kind, Term, TermIndex
from aetagger.cases.coding.term_keys import words_of
from aetagger.document import Concept
from aetagger.formats.datasets.catalogue import load_dataset
from aetagger.resources.word_classes import common_words, word_vectors
from resources import supplement
from resources.terminology import is_acronym
from resources.unlabelled import literature
from resources.vocabularies import Entry

VERSIONS = {
    "MeSH": "2024",
    "DrugBank": "drug-named-entity-recognition-2.0.9",
    supplement.LOCAL_VOCABULARY: "1",
}
BC5CDR_KINDS = {"Chemical": Kind.DRUG, "Disease": Kind.CONDITION}
LEARNED_RANK = 0.5  # after the supplements, before the sources
SMALLEST_MAJORITY = 0.7
GENERAL_WORDS = ("diseases", "syndrome", "tumor", "and", "chemical", "drug", "induced", "acid")
# A misspelling stands where its word would, so their vectors are alike. "smelling" is no slip.
MISSPELLING_SIMILARITY = 0.4

_SHORT_FORM = re.compile(r".{1,3}|(?=.*[A-Z].*[A-Z])\S{,6}")


def concept_of(entry: Entry) -> Concept:
    return Concept(entry.id, entry.name, entry.vocabulary, VERSIONS[entry.vocabulary])


def listed_terms(terms: Iterable[supplement.Term]) -> Iterator[Term]:
    """Yield the terms that can code something."""
    for text, entry, rank in terms:
        if entry.vocabulary == "MONDO":
            # Counts would split if one disease could be coded in either vocabulary.
            if entry.broader is None or " " not in text:
                continue
            entry = entry.broader
        if kind := KINDS_OF_TYPES.get(entry.semantic_type):
            for wording in dict.fromkeys([text, text.replace(" Neoplasms", " Cancer")]):
                yield Term(wording, concept_of(entry), kind, rank, is_acronym(text))


def learned_terms(entries: dict[str, Entry], splits: Sequence[str]) -> Iterator[Term]:
    """Yield the wordings that BC5CDR's annotators mostly gave one current MeSH ID."""
    votes: dict[tuple[str, Kind], Counter[str]] = {}
    for document in (document for split in splits for document in load_dataset("bc5cdr", split)):
        for text, label, code in sorted(
            {
                (entity.text.lower(), entity.label, entity.concept.id if entity.concept else "")
                for entity in document.entities
                if not _SHORT_FORM.fullmatch(entity.text)  # its meaning belongs to one abstract
            }
        ):
            votes.setdefault((text, BC5CDR_KINDS[label]), Counter())[code] += 1
    for (text, kind), counts in votes.items():
        [(code, count)] = counts.most_common(1)
        if code in entries and count >= SMALLEST_MAJORITY * counts.total():
            if count == 1 and says_more(entries[code].name, text):
                continue
            yield Term(text, concept_of(entries[code]), kind, LEARNED_RANK)


def says_more(name: str, text: str) -> bool:
    """Tell whether a name narrows the text, as only context can: "Vasospasm, Intracranial"."""
    in_name, in_text = (set(map(stem, words_of(wording))) for wording in (name, text))
    return bool(in_name & in_text) and bool(in_name - in_text - set(map(stem, GENERAL_WORDS)))


def lexicon_of(of_terms: Lexicon, drugs: set[str]) -> Lexicon:
    """Add ordinary words to those never mended; mend only to drugs and to words in use."""
    words, vectors = word_vectors()
    rows = {word: row for row, word in enumerate(words)}
    targets = [
        word
        for word in of_terms.targets
        if len(word) >= SHORTEST_MENDED - 1 and (word in rows or word in drugs)
    ]
    speller = Speller(Lexicon(set(), targets))

    def is_misspelt(word: str) -> bool:
        return any(
            rows.get(near, len(rows)) < rows[word]
            and vectors[rows[near]] @ vectors[rows[word]] > MISSPELLING_SIMILARITY
            for near in speller.neighbours(word)
        )

    # Rare words have poor vectors, and in reports most of those near a term are slips.
    real = [word for word in words[: len(words) // 3] if not is_misspelt(word)]
    real += [word for text in literature() for word in words_of(text)]
    return Lexicon({*of_terms.stems, *(stem(word) for word in real if word.isalpha())}, targets)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheels", type=Path)
    parser.add_argument("--learn-from", nargs="*", default=["train", "validation"], metavar="SPLIT")
    options = parser.parse_args()
    listed = supplement.read_terms(options.wheels, for_coding=True)
    entries = {term.entry.id: term.entry for term in listed}
    terms = [*listed_terms(listed), *learned_terms(entries, options.learn_from)]
    index = TermIndex.of(sorted(terms, key=lambda term: (term.concept.id, term.rank)))
    drugs = {entry.name.lower() for entry in entries.values() if entry.semantic_type == "T121"}
    index = replace(index, lexicon=lexicon_of(index.lexicon, drugs))
    index.embed(sorted({*words_of(" ".join(common_words())), *index.lexicon.targets}))
    print(f"{len(terms):,} terms for {len(index.row_starts) - 1:,} concepts")


if __name__ == "__main__":
    main()
