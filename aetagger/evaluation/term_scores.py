"""Scores the terms that a coder gives reports against those that people gave them."""

from collections import defaultdict
from collections.abc import Sequence

from aetagger.document import Document
from aetagger.evaluation.scores import Counts, Scores


def score_terms(coded: Sequence[Document]) -> Scores:
    """Compare each report's `terms` with its `meta["coded_events"]`, ignoring case.

    A term that the coder has never seen counts as missed. `by_label` has each term's counts.

    >>> from aetagger import Term
    >>> meta = {"coded_events": ["Spots", "Heat"]}
    >>> scores = score_terms([Document("rash", meta=meta, terms=[Term("SPOTS", 0.9, 0, 4)])])
    >>> scores.precision, scores.recall
    (1.0, 0.5)
    """
    spellings: dict[str, str] = {}
    by_term: dict[str, Counts] = defaultdict(Counts)
    by_document = []
    for document in coded:
        gold, given = (
            {spellings.setdefault(name.casefold(), name) for name in names}
            for names in (document.meta["coded_events"], [term.name for term in document.terms])
        )
        for name in gold | given:
            by_term[name] += Counts(name in gold and name in given, name in gold, name in given)
        by_document.append(Counts(len(gold & given), len(gold), len(given)))
    total = sum(by_document, Counts())
    by_term = dict(sorted(by_term.items()))
    return Scores(total.hits, total.gold, total.predicted, by_term, by_document)
