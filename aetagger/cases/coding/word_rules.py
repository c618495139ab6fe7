"""The word lists of `coding_words.toml`: which words are equivalent, and each word's class."""

import tomllib
from functools import cache
from typing import NamedTuple

from aetagger.analysis.variants import stem
from aetagger.resources.loader import resource_path

WORDS_FILE = "coding_words.toml"

# These follow from a word's shape or from the terminology. The file lists the words of the rest.
COMPUTED_CLASSES = ("end", "unknown", "common", "technical", "finding", "drug", "number", "letter")
LISTED_CLASSES = (
    *("ignored", "measure", "unit", "scale", "side", "ordering", "ambiguous", "salt"),
    *("change", "specimen", "form"),
    *("article", "filler", "degree", "course", "quality", "site", "conjunction"),
    *("cause", "negation", "deficit", "hedge", "normal", "brand_suffix", "maker"),
)
WORD_CLASSES = (*COMPUTED_CLASSES, *LISTED_CLASSES)
END, UNKNOWN, COMMON, TECHNICAL, FINDING, DRUG, NUMBER, LETTER = range(len(COMPUTED_CLASSES))
IGNORED, MEASURE, UNIT, SCALE, SIDE, ORDERING, AMBIGUOUS_WORD, SALT, CHANGE, SPECIMEN, FORM = map(
    WORD_CLASSES.index, LISTED_CLASSES[:11]
)
CONJUNCTION = WORD_CLASSES.index("conjunction")


class WordRules(NamedTuple):
    """The file's tables. All but `unstemmed` hold roots."""

    unstemmed: dict[str, str]
    same: dict[str, str]
    pairs: dict[tuple[str, str], str]
    classes: dict[str, int]
    implied: dict[str, list[str]]
    never_dropped: dict[str, dict[str, list[str]]]

    def root(self, word: str) -> str:
        """Return the form that a lower-case word shares with its variants and equivalents."""
        if word in self.unstemmed:
            return self.unstemmed[word]
        root = stem(word)
        return self.same.get(root, root)


@cache
def word_rules() -> WordRules:
    """Load the word lists, once."""
    tables = tomllib.loads(resource_path(WORDS_FILE).read_text(encoding="utf-8"))
    groups = [group.split("/") for group in tables["unstemmed"].split()]
    unstemmed = {word: group[0].upper() for group in groups for word in group}  # unlike any stem
    rules = WordRules(unstemmed, {}, {}, {}, {}, {})
    listed = [(head, word) for head, words in tables["same"].items() for word in words.split()]
    for head, word in listed:
        if word in rules.unstemmed:
            rules.unstemmed[word] = rules.root(head)
        elif "_" not in word:
            rules.same[stem(word)] = rules.root(head)
    for head, word in listed:
        first, is_pair, second = word.partition("_")
        if is_pair:
            rules.pairs[rules.root(first), rules.root(second)] = rules.root(head)
    for name, words in tables["classes"].items():
        rules.classes.update(
            dict.fromkeys(map(rules.root, words.split()), WORD_CLASSES.index(name))
        )
    for kind, words in tables["implied"].items():
        rules.implied[kind] = list(map(rules.root, words.split()))
    for kind, places in tables["never_dropped"].items():
        rules.never_dropped[kind] = {place: names.split() for place, names in places.items()}
    return rules
