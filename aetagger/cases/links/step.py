"""The links step: roles first, then the links that follow from them.

A link is what the report states. It is no finding of causation.
"""

import numpy as np

from aetagger.cases.case_batch import RELATION_TYPES, CaseBatch
from aetagger.cases.links.attributes import link_attributes
from aetagger.cases.links.events import link_events
from aetagger.cases.links.products import Products
from aetagger.cases.links.roles import ROLES, assign_roles
from aetagger.labels import DRUGS

_ROLE_NAMES = np.array([None if role == "none" else role for role in ROLES], object)


def link_mentions(cases: CaseBatch) -> None:
    """Set each drug's role, and the links from drugs to their attributes and events."""
    if not cases.having(*DRUGS).any():
        return
    products = cases.get(Products)
    cases.roles[products.mentions] = _ROLE_NAMES[cases.get(assign_roles).indexes[products.owners]]
    events = link_events(cases)
    attributes = link_attributes(cases)
    tails = np.concatenate([attributes.tails, events.tails])
    heads = np.concatenate([attributes.heads, events.heads])
    meanings = map(cases.scheme.meaning, cases.spans.labels)
    types = [RELATION_TYPES.index(one) if one in RELATION_TYPES else -1 for one in meanings]
    links = np.array([np.take(types, cases.spans.label_ids[tails]), heads, tails], np.int32).T
    cases.links = links[(tails * len(cases.spans) + heads).argsort(kind="stable")]
