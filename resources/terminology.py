"""Rebuilds the embedded terminology: `python -m resources.terminology WHEEL_FOLDER`."""

import re
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np

from aetagger.resources.arrays import pack_lines
from aetagger.resources.terminology import TERMINOLOGY_FILE
from aetagger.resources.word_classes import word_classes
from aetagger.text.column import Column
from aetagger.text.phrases import PhraseMatcher
from resources.recipe import Build, sample_option
from resources.supplement import SUPPLEMENT_RANK, Term, read_terms

LONGEST_SOURCE_TERM = 5  # in words
BRITISH = {
    r"(?<=[^a\W])emi(a|c)": r"aemi\1",
    r"\bhem(?=[ao])": "haem",
    r"rrhea": "rrhoea",
    r"pnea": "pnoea",
    r"\b(edem|esophag|estr)": r"o\1",
    r"(?<=[nr])esthe": "aesthe",
    r"\bpediatr": "paediatr",
    r"\b(tum|behavi|col|lab)or(?=s?\b|al\b|ed\b)": r"\1our",
    r"(?<=\w{3})iz(ed|ation)\b": r"is\1",
    r"\bsulf": "sulph",
    r"\bleuko": "leuco",
}
_BRITISH = [(re.compile(american), british) for american, british in BRITISH.items()]
_CATALOGUE_STYLE = re.compile(r", |[(\[]")


def is_acronym(text: str) -> bool:
    """Say whether a term counts only when it is written in capitals."""
    return text.isupper() and text.isalpha()


def is_worth_matching(term: Term) -> bool:
    """Leave out what running text never holds: inverted names, and obscure chemicals."""
    if term.rank == SUPPLEMENT_RANK:
        return True
    if _CATALOGUE_STYLE.search(term.text) or term.text.count(" ") >= LONGEST_SOURCE_TERM:
        return False
    is_obscure = term.entry.id[0] == "C" and term.entry.semantic_type == "T109"
    return not is_obscure or bool(word_classes(term.text.lower()))


def spellings(term: Term) -> Iterator[str]:
    """Yield the term, its British spelling and, for the supplement, a plural seen in reports."""
    yield term.text
    if term.text.isupper():
        return
    british = term.text.lower()
    for pattern, replacement in _BRITISH:
        british = pattern.sub(replacement, british)
    yield british
    last = term.text.lower().split()[-1]
    ending = "es" if last.endswith(("s", "sh", "ch")) else "s"
    if term.rank == SUPPLEMENT_RANK and len(last) > 2 and word_classes(last + ending):
        yield from (term.text + ending, british + ending)


@click.command(help=__doc__)
@click.argument("wheels", type=Path)
@sample_option
def main(wheels: Path, build: Build) -> None:
    terms = build.take(filter(is_worth_matching, read_terms(wheels)), 2000)
    senses: dict[tuple[str, str, bool], int] = {}
    phrases, values = [], []
    for term in terms:
        semantic_type = term.entry.semantic_type + "/nervous" * term.entry.nervous
        sense = senses.setdefault(
            (term.entry.id, semantic_type, is_acronym(term.text)), len(senses)
        )
        for phrase in spellings(term):
            phrases.append(phrase)
            values.append(sense)
    matcher = PhraseMatcher.of(phrases, values)
    concept_ids, semantic_types, is_acronyms = zip(*senses, strict=True)
    types = Column.of(semantic_types)
    build.write_arrays(
        TERMINOLOGY_FILE,
        words=pack_lines(matcher.words),
        edges=matcher.edges,
        values=matcher.values,
        concept_ids=pack_lines(concept_ids),
        types=pack_lines(types.keys),
        type_numbers=types.ids.astype(np.uint8),
        is_acronym=np.array(is_acronyms),
    )
    print(f"{(matcher.values >= 0).sum():,} terms for {len(set(concept_ids)):,} concepts")


if __name__ == "__main__":
    main()
