"""Pairs events and facts with the drugs that they may be about: those at hand, and the suspects."""

import numpy as np

from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.classifier.examples import Numbers, Range, bucket, flag
from aetagger.cases.context import Context
from aetagger.cases.counting import count_in, is_among
from aetagger.cases.links.products import Products
from aetagger.cases.links.roles import ROLES, SUSPECT, Roles
from aetagger.cases.pairs import Pairs, describe_pairs, nearby
from aetagger.kernels import Longs
from aetagger.text.column import Column

# Bounds the work for a report that names very many suspects.
_MOST_SUSPECTS = 8


def drug_candidates(cases: CaseBatch, tokens: Numbers, roles: Roles) -> Pairs:
    """Pair each token with the drugs of its sentence, and one mention of each other suspect.

    The heads index the drug mentions of Products.
    """
    batch, products = cases.batch, cases.get(Products)
    tails, heads = nearby(batch, tokens, products.first)
    suspects = (roles.indexes == SUSPECT).nonzero()[0]
    far = nearby(
        batch,
        tokens,
        products.first[products.leaders[suspects]],
        most=_MOST_SUSPECTS,
        back=len(batch),
        ahead=len(batch),
    )
    owners = suspects[far.heads]
    count = len(products.leaders)
    unnamed = ~is_among(far.tails * count + owners, tails * count + products.owners[heads])
    far_tails, owners = far.tails[unnamed], owners[unnamed]

    # A suspect is represented by its last mention before the tail, or else by its first.
    named = (~products.is_alias).nonzero()[0]
    named = named[products.owners[named].argsort(kind="stable")]
    places = products.owners[named] * len(batch) + products.first[named]
    last = named[places.searchsorted(owners * len(batch) + tokens[far_tails]) - 1]
    is_before = (products.owners[last] == owners) & (products.first[last] < tokens[far_tails])
    tails = np.concatenate([tails, far_tails])
    heads = np.concatenate([heads, np.where(is_before, last, products.leaders[owners])])
    order = (tails * len(products.first) + heads).argsort(kind="stable")
    return Pairs(tails[order], heads[order])


def describe_drug_pairs(
    cases: CaseBatch, tails: Range, drugs: Longs, roles: Roles
) -> tuple[dict[str, Range], dict[str, Column]]:
    """Return the ranges and traits of pairs, given each one's tail tokens and drug mention."""
    context, products = cases.get(Context), cases.get(Products)
    heads = products.first[drugs], products.stop[drugs]
    ranges, traits = describe_pairs(context, tails, heads, products.first[~products.is_alias])
    owners = products.owners[drugs]
    suspects = products.first[roles.indexes[products.owners] == SUSPECT]
    first_mentions = products.first[products.leaders]
    report = ranges["earlier"][0], ranges["later"][1]
    sentence = ranges["before"][0], ranges["after"][1]
    traits |= {
        "role": Column(roles.indexes[owners].astype(np.int32), ROLES),
        "vaccine": flag(products.is_vaccine[drugs]),
        "named_before": bucket(first_mentions[owners] < tails[0], 1),
        "suspects": count_in(first_mentions[roles.indexes == SUSPECT], report, 1, 2, 3),
        "suspects_in_sentence": count_in(suspects, sentence, 1),
    }
    return ranges, traits
