"""Groups a report's drug mentions into products: a brand and its generic name are one."""

import numpy as np

from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.coding import Coder
from aetagger.cases.context import Context
from aetagger.cases.word_groups import among
from aetagger.document import Concept
from aetagger.kernels import Flags, Ints, Longs, Objects
from aetagger.labels import DRUGS


class Products:
    """The drug mentions of a batch. Get it with `cases.get(Products)`.

    Attributes:
        mentions: each drug's index among all mentions. The other arrays follow this one.
        names: the name of its concept in the embedded terminology, or else its words.
        owners: its product. Products are numbered in the order of their first mentions.
        leaders: for each product, its first mention, as an index of these arrays.
        is_alias: whether it only renames the drug before it, as in "isoniazid (INH)".
    """

    def __init__(self, cases: CaseBatch) -> None:
        context = cases.get(Context)
        self.mentions: Longs = cases.having(*DRUGS).nonzero()[0]
        self.first: Ints = cases.spans.first[self.mentions]
        self.stop: Ints = cases.spans.stop[self.mentions]
        self.reports: Ints = cases.reports[self.mentions]
        self.texts = list(map(cases.texts.__getitem__, self.mentions.tolist()))
        self.concepts: Objects = cases.get(Coder.load().match_mentions)[0].take(self.mentions)
        concepts = self.concepts.tolist()
        self.names = list(map(_name, concepts, self.texts))
        self.is_alias = self._find_aliases(context)
        self.is_vaccine: Flags = cases.having("vaccine")[self.mentions]
        self.is_vaccine |= context.has((self.first, self.stop), "vaccine")
        self.is_vaccine |= np.array([bool(one and one.vaccine_type) for one in concepts], np.bool_)

        keys = list(zip(self.reports.tolist(), self.names, strict=True))
        renamed: dict[tuple[int, str], tuple[int, str]] = {}
        for alias in self.is_alias.nonzero()[0].tolist():
            renamed.setdefault(keys[alias], renamed.get(keys[alias - 1], keys[alias - 1]))
        leaders: dict[tuple[int, str], int] = {}
        led_by = list(map(leaders.setdefault, map(renamed.get, keys, keys), range(len(keys))))
        self.leaders: Longs = np.fromiter(leaders.values(), np.int64, len(leaders))
        self.owners: Longs = self.leaders.searchsorted(led_by)

    def _find_aliases(self, context: Context) -> Flags:
        is_alias: Flags = np.zeros(len(self.first), np.bool_)
        marks = context.groups.take(self.stop)
        leads_on = self.stop[:-1] + 1 == self.first[1:]
        is_alias[1:] = leads_on & among("open").take(marks[:-1])
        if is_alias.any():
            is_alias[1:] &= self.stop[1:] < context.bounds(self.first[:-1])[2]
            is_listed = np.concatenate([leads_on, [False]])
            is_alias &= among("close")[marks] | (among("comma")[marks] & ~is_listed)
        return is_alias


def product_names(texts: list[str]) -> list[str]:
    """Return the name of each drug's concept, or else its words, in lower case."""
    return list(map(_name, Coder.load().code(texts, ["drug"] * len(texts)), texts))


def _name(concept: Concept | None, text: str) -> str:
    return (concept.name if concept else text).lower()
