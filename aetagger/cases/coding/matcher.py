"""Codes mentions of one kind, each by its own text, which may be a list or an acronym."""

from collections.abc import Sequence
from itertools import chain, compress, repeat

import numpy as np

from aetagger.cases.coding import lists
from aetagger.cases.coding.search import TermSearch
from aetagger.cases.coding.term_index import KIND_NUMBERS, Kind
from aetagger.cases.coding.word_codes import CACHE_SIZE
from aetagger.document import Concept

Match = tuple[Concept, float] | tuple[None, None]
UNCODED: Match = None, None
EXACT = 1.0
LONGEST_MENTION = 200  # in characters


class Matcher:
    """Codes many mentions at a time, and remembers the `matches` of those that it has met."""

    def __init__(self, search: TermSearch, kind: Kind) -> None:
        self.matches: dict[str, Match] = {}
        self._search, self._kind = search, kind
        self._separator = lists.DRUG_SEPARATOR if kind == Kind.DRUG else lists.CONDITION_SEPARATOR

    def match(self, texts: Sequence[str]) -> list[Match]:
        """Return each text's concept and score."""
        matches = self.matches
        if new := set(texts).difference(matches):
            if max(map(len, new)) > LONGEST_MENTION:
                new = {text for text in new if len(text) <= LONGEST_MENTION}
            matches.update(self._match_new(new))
            if len(matches) > CACHE_SIZE:
                self.matches = {}  # a new one, as other threads may be reading this
        return list(map(matches.get, texts, repeat(UNCODED)))

    def _match_new(self, texts: set[str]) -> dict[str, Match]:
        """Code each text whole, then revise those that are lists or have a name in brackets."""
        bracketed = {
            text: [piece for piece in map(str.strip, text.replace(")", "(").split("(")) if piece]
            for text in (texts if self._kind == Kind.DRUG else ())
            if "(" in text
        }
        pieces = set(chain(*bracketed.values()))
        lists_found = filter(self._separator.search, chain(texts, pieces))
        listing = {text: self._items(text) for text in lists_found}
        pieces.update(*chain(*listing.values()))
        found = self._match_whole([*texts, *pieces])
        found |= {text: self._of_list(text, items, found) for text, items in listing.items()}
        for text, names in bracketed.items():
            found[text] = _most_specific(found[text], [found[name] for name in names])
        for piece in pieces - texts:
            del found[piece]
        return found

    def _match_whole(self, texts: list[str]) -> dict[str, Match]:
        search, literals = self._search, self._search.index.literals[self._kind]
        phrases = search.words.phrases(texts)
        concepts, scores = search.match(
            phrases, np.full(len(texts), KIND_NUMBERS[self._kind], np.int32)
        )
        found = dict(zip(texts, zip(concepts.tolist(), scores.tolist(), strict=True), strict=True))
        for text in compress(texts, search.may_be_literal(phrases).tolist()):
            if (number := literals.get(text, literals.get(text.lower()))) is not None:
                found[text] = (search.concept(number), EXACT) if number >= 0 else UNCODED
        return found

    def _items(self, text: str) -> list[list[str]]:
        """Return the wordings to try for each item of a list, the item as it stands first."""
        items = [item for item in map(str.strip, self._separator.split(text)) if item]
        if not 1 < len(items) <= lists.MOST_ITEMS or lists.NEGATION.search(text):
            return []
        if self._kind == Kind.DRUG:
            return [[item] for item in items]
        last = len(items) - 1
        return [
            [item, *lists.completions(item, items[0] * (at > 0), items[last] * (at < last))]
            for at, item in enumerate(items)
        ]

    def _of_list(self, text: str, items: list[list[str]], found: dict[str, Match]) -> Match:
        """A list whose items are all coded is all of them, unless it is a term as it stands."""
        whole = found[text]
        coded = [next((found[one] for one in tries if found[one][0]), UNCODED) for tries in items]
        if not coded or UNCODED in coded:
            return whole
        if whole[0] and whole[1] == EXACT:
            # Keys ignore punctuation, but "fever, seizure" is no febrile seizure.
            is_plain_list = self._kind != Kind.DRUG and all(found[one[0]][0] for one in items)
            is_name = whole[0].name.lower() == text.lower()
            if is_name or not is_plain_list or not any(mark in text for mark in ",;/"):
                return whole
        joined = lists.combination(*(concept for concept, _ in coded if concept))
        if not joined.vaccine_type and any(part.vaccine_type for part in joined.parts):
            return whole  # "flu" in "Tylenol Cold and Flu" is no vaccine
        if self._kind == Kind.DRUG and joined.parts:  # the terminology may have its own record
            listed, score = self._match_whole([joined.name])[joined.name]
            joined = listed if listed and score == EXACT else joined
        return joined, min(score for _, score in coded if score)


def _most_specific(whole: Match, names: list[Match]) -> Match:
    """Choose for "ZOSTER (SHINGRIX)" or "Lasix (furosemide)": a vaccine's product comes first."""
    if whole[1] == EXACT:
        return whole
    for concept, score in reversed(names):
        if concept and score and concept.vaccine_type not in (None, concept.name):
            return concept, score
    return whole if whole[0] else names[0] if names else UNCODED
