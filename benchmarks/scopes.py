"""Negation and hedge cues and scopes on BioScope: run `python -m benchmarks.scopes`.

A cue is right if it overlaps a gold cue, since ours include their verbs ("did not have"). Scopes
are scored by token, and include their cues.
"""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

import numpy as np
from defusedxml.ElementTree import parse
from tabulate import tabulate

from aetagger.analysis.cues import Cues
from aetagger.analysis.scopes import STATES
from aetagger.document import Document, Entity
from aetagger.evaluation.scores import Counts, score_documents
from aetagger.formats.datasets.catalogue import data_folder
from aetagger.kernels import Flags
from aetagger.text.batch import Batch
from aetagger.text.spans import to_spans


def marked(element: Element, kind: str, start: int = 0) -> Iterator[Entity]:
    """Yield the cues and scopes of one kind within an element that begins at `start`."""
    cues = [element] if element.tag == "cue" else element.findall("cue")
    if element.tag != "sentence" and any(cue.get("type") == kind for cue in cues):
        yield Entity(start, start + len(_text(element)), element.tag)
    start += len(element.text or "")
    for child in element:
        yield from marked(child, kind, start)
        start += len(_text(child)) + len(child.tail or "")


def _text(element: Element) -> str:
    return "".join(element.itertext())


def _runs(batch: Batch, flags: Flags) -> list[Document]:
    """Return the texts, with each run of flagged tokens as a cue."""
    documents = [Document(text) for text in batch.texts]
    goes_on = flags[:-1] & flags[1:] & (np.diff(batch.document_ids) == 0)
    first = np.flatnonzero(flags & ~np.append(False, goes_on)).astype(np.int32)
    stop = np.flatnonzero(flags & ~np.append(goes_on, False)).astype(np.int32) + 1
    for owner, start, end in zip(
        batch.document_ids[first], *batch.offsets(first, stop), strict=True
    ):
        documents[owner].entities.append(Entity(int(start), int(end), "cue"))
    return documents


def main() -> None:
    cues, rows = Cues.load(), []
    for corpus in "abstracts", "full_papers":
        sentences = list(
            parse(data_folder() / f"linguistic/bioscope/{corpus}.xml").iter("sentence")
        )
        batch = Batch(list(map(_text, sentences)))
        for kind, analysis in (
            ("negation", cues.negation_states),
            ("speculation", cues.hedge_states),
        ):
            gold = [Document(_text(each), list(marked(each, kind))) for each in sentences]
            states = analysis(batch).ids
            found = _runs(batch, states == STATES.index("cue"))
            by_cue = score_documents(gold, found, lenient=True, labels=["cue"])
            spans = to_spans(batch, gold, ("cue", "xcope"))
            inside = np.zeros(len(batch), np.bool_)
            for first, stop in zip(spans.first, spans.stop, strict=True):
                inside[first:stop] = True
            marks = states > 0
            by_token = Counts(*(int(flags.sum()) for flags in (marks & inside, inside, marks)))
            scores = [(each.precision, each.recall, each.f1) for each in (by_cue, by_token)]
            rows.append([corpus.replace("_", " "), kind, *scores[0], *scores[1]])
    headers = ["Text", "Kind", "Cue P", "Cue R", "Cue F1", "Scope P", "Scope R", "Scope F1"]
    print(tabulate(rows, headers, "github", floatfmt=".3f"))


if __name__ == "__main__":
    main()
