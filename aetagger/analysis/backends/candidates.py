"""The embedded terminology as the baselines see it: exact terms, and their variants."""

from functools import cache
from itertools import pairwise

from aetagger.analysis.backends.matches import ConceptMatch
from aetagger.analysis.concepts import concept_matches
from aetagger.analysis.variants import stem, variants
from aetagger.resources.terminology import embedded_terminology, sense_concept_ids
from aetagger.text.batch import Batch

LONGEST_CANDIDATE = 8  # in tokens
# MetaMap's 4 / (distance + 4), at a distance between an inflection's 1 and a derivation's 3.
VARIANT_SIMILARITY = 4 / 6
# UMLS keeps T200 for products with a strength and form. Here the drug itself stands for them.
_CLINICAL_DRUGS = ("T121", "T129")


def exact_terms(batch: Batch) -> list[ConceptMatch]:
    """Return the longest terms."""
    first, stop, senses = batch.get(concept_matches)
    return list(map(_found, first.tolist(), stop.tolist(), senses.tolist()))


def variant_terms(batch: Batch) -> list[ConceptMatch]:
    """Return every run of words that is a term, in any inflection and order. They may overlap."""
    exact, varied = _term_tables()
    ignored = variants().ignored | {"-", "'"}
    words = batch.lower.values()
    stems = batch.lower._replace(keys=list(map(stem, batch.lower.keys))).values()
    found = {(term.first, term.stop): term for term in exact_terms(batch)}
    for opening, limit in pairwise(batch.sentence_bounds.tolist()):
        content = [token for token in range(opening, limit) if stems[token] not in ignored]
        for place, first in enumerate(content):
            bag: list[str] = []
            for last in content[place : place + LONGEST_CANDIDATE]:
                if last - first >= LONGEST_CANDIDATE:
                    break
                bag = sorted([*bag, stems[last]])
                if (sense := varied.get(tuple(bag))) is not None:
                    written = tuple(word for word in words[first : last + 1] if word != "-")
                    similarity = 1.0 if written in exact else VARIANT_SIMILARITY
                    term = _found(first, last + 1, exact.get(written, sense), similarity)
                    found.setdefault((first, last + 1), term)
    return list(found.values())


def _found(first: int, stop: int, sense: int, similarity: float = 1.0) -> ConceptMatch:
    terminology = embedded_terminology()
    types = _types(terminology.types[terminology.type_numbers[sense]])
    return ConceptMatch(first, stop, sense_concept_ids()[sense], types, similarity)


@cache
def _types(main: str) -> tuple[str, ...]:
    if main in _CLINICAL_DRUGS:
        return main, "T200"
    return tuple(dict.fromkeys([main, main.partition("/")[0]]))


@cache
def _term_tables() -> tuple[dict[tuple[str, ...], int], dict[tuple[str, ...], int]]:
    """Map each term's words, and their sorted stems, to its sense. Acronyms have no variants."""
    terminology = embedded_terminology()
    matcher, is_acronym = terminology.matcher, terminology.is_acronym.tolist()
    ignored = variants().ignored | {"'"}
    stems = {word: stem(word) for word in matcher.words}
    paths: list[tuple[str, ...]] = []
    exact, varied = {}, dict[tuple[str, ...], int]()
    for parent, word, sense in zip(*matcher.edges.T.tolist(), matcher.values.tolist(), strict=True):
        path = (*(paths[parent] if parent >= 0 else ()), matcher.words[word])
        paths.append(path)
        if sense >= 0 and not is_acronym[sense]:
            exact[path] = sense
            bag = sorted(root for root in map(stems.__getitem__, path) if root not in ignored)
            varied.setdefault(tuple(bag), sense)
    return exact, varied
