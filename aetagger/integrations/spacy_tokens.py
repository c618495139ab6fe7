"""Splits spaCy's tokens where a mention starts or ends inside one, as in `aspirin81mg`.

`Doc.retokenize` is no use here: it takes time in proportion to the whole text for each split,
leaves span groups pointing at the wrong tokens, and gives the pieces their neighbours' tags.
"""

from collections.abc import Collection
from itertools import pairwise

import numpy as np
from spacy.tokens import Doc

_INHERITED = ("TAG", "POS", "MORPH", "LEMMA", "NORM", "ENT_IOB", "ENT_TYPE", "ENT_ID", "ENT_KB_ID")
_CARRIED = ("cats", "user_data", "user_hooks", "user_span_hooks", "user_token_hooks", "_context")
_INSIDE, _BEGINS = 1, 3  # values of ENT_IOB


def split_at(doc: Doc, edges: Collection[int]) -> Doc:
    """Return `doc` if no edge is inside a token, or else a copy with finer tokens."""
    offsets, lengths = doc.to_array(["IDX", "LENGTH"]).T.tolist()
    ends = [offset + length for offset, length in zip(offsets, lengths, strict=True)]
    cuts = set(edges).difference(offsets, ends)
    if not cuts:
        return doc
    text = doc.text
    starts = sorted([*offsets, *cuts])
    parents = np.searchsorted(offsets, starts, side="right") - 1
    words, spaces = [], []
    for (start, following), parent in zip(pairwise([*starts, len(text)]), parents, strict=True):
        words.append(text[start : min(following, ends[parent])])
        spaces.append(following > ends[parent])
    finer = Doc(doc.vocab, words=words, spaces=spaces)
    _inherit(doc, finer, parents)
    for name in _CARRIED:
        setattr(finer, name, getattr(doc, name))
    if doc.tensor.size:
        finer.tensor = doc.tensor[parents]
    for name, group in doc.spans.items():
        finer.spans[name] = group.copy(doc=finer)
    return finer


def _inherit(doc: Doc, finer: Doc, parents: np.ndarray) -> None:
    """Give each piece its token's annotations. Later pieces hang from the first."""
    # A parse implies its sentences.
    names = [*_INHERITED, *(("HEAD", "DEP") if doc.has_annotation("DEP") else ("SENT_START",))]
    table = doc.to_array(names)[parents]
    column = {name: table[:, place] for place, name in enumerate(names)}
    firsts = np.searchsorted(parents, np.arange(len(doc)))
    places = np.arange(len(finer))
    later = places != firsts[parents]
    split = np.bincount(parents)[parents] > 1
    for name in ("LEMMA", "NORM"):
        known = split & (column[name] != 0)
        column[name][known] = finer.to_array(["LOWER"])[known]
    column["ENT_IOB"][later & (column["ENT_IOB"] == _BEGINS)] = _INSIDE
    if "HEAD" in column:
        steps = column["HEAD"].view(np.int64)
        steps[:] = firsts[np.where(later, parents, parents + steps)] - places
        column["DEP"][later] = doc.vocab.strings.add("dep")
    else:
        opens = column["SENT_START"].view(np.int64)
        opens[later & (opens == 1)] = -1 if doc.has_annotation("SENT_START") else 0
    finer.from_array(names, table)
