"""Has a teacher label whatever people left open. Its labels are model-labelled."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from aetagger.decoding.chain import Chain
from aetagger.document import Document
from aetagger.formats.reading import read_corpus
from aetagger.formats.writing import write_documents
from aetagger.linear.weights import NEVER
from aetagger.models.base import Model
from aetagger.text.batch import Batch
from aetagger.text.partial import allowed_tags
from aetagger.text.spans import document_slices, to_entities

_DOCUMENTS_PER_PART = 10_000


def teach(
    teacher: Model,
    documents: Sequence[Document],
    *,
    folder: Path | None = None,
    progress: bool = False,
) -> list[Document]:
    """Return the documents with complete labels. Parts already in `folder` are not done again."""
    identity = hashlib.sha256(teacher.to_bundle().to_bytes() if folder else b"").digest()
    taught = []
    starts = range(0, len(documents), _DOCUMENTS_PER_PART)
    for start in tqdm(starts, "Labelling", disable=not progress or None):
        part = documents[start : start + _DOCUMENTS_PER_PART]
        if folder is None:
            taught += _complete(teacher, part)
            continue
        file = folder / f"model-labelled-{content_key(identity, part)}.jsonl.gz"
        if not file.exists():
            write_documents(_complete(teacher, part), file)
        taught += read_corpus(file)
    return taught


def content_key(*items: object) -> str:
    """Name a piece of saved work after all that it depends on."""
    return hashlib.sha256(ascii(items).encode()).hexdigest()[:16]


def _complete(teacher: Model, documents: Sequence[Document]) -> list[Document]:
    batch = Batch([document.text for document in documents])
    emissions = np.log(teacher.tag_probabilities(batch) + np.float32(1e-9))
    emissions[~allowed_tags(batch, documents, teacher.labels)] = NEVER
    chain = Chain.bio(np.zeros((emissions.shape[1],) * 2, np.float32))
    spans = chain.spans(emissions, batch.sentence_bounds, teacher.labels)
    entities = to_entities(batch, spans)
    return [
        Document(document.text, entities[own], document.id, group=document.group)
        for document, own in zip(documents, document_slices(batch, spans.first), strict=True)
    ]
