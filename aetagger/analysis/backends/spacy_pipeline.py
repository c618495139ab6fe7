"""Syntax from a spaCy pipeline; abbreviations and concepts from scispaCy."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from aetagger.analysis.backends.external import folder_digest, load_spacy, pieces
from aetagger.analysis.backends.matches import ConceptMatch, token_run
from aetagger.errors import InputError, MissingDependencyError, require
from aetagger.text.batch import Batch
from aetagger.text.column import Column

_PHRASES = {
    **dict.fromkeys(("VERB", "AUX", "PART"), "VP"),
    **dict.fromkeys(("NOUN", "PROPN", "PRON", "NUM"), "NP"),
    "ADP": "PP",
    "ADJ": "ADJP",
    "ADV": "ADVP",
    "SCONJ": "SBAR",
}


class SpacyPipeline:
    """Parses each batch once, and lays the result over aetagger's tokens."""

    def __init__(self, pipeline: str, *, abbreviations: bool) -> None:
        if abbreviations:
            require("scispacy.abbreviation", extra="scispacy")
        self._nlp = load_spacy(pipeline, extra="spacy")
        if not {"tagger", "parser"} <= set(self._nlp.pipe_names):
            raise InputError(f"the spaCy pipeline {pipeline} needs a tagger and a parser")
        if abbreviations and "abbreviation_detector" not in self._nlp.pipe_names:
            self._nlp.add_pipe("abbreviation_detector")
            # The detector has spaCy warn of every text that defines no abbreviation.
            warnings.filterwarnings("ignore", r"\[W036\]", module="scispacy")
        self.identity = folder_digest(self._nlp.path)
        self._lock = Lock()

    def parsed(self, batch: Batch) -> list[tuple[int, Any]]:
        """Return spaCy's documents, each with its offset into `batch.text`."""
        with self._lock:  # one at a time, so that a result never depends on its neighbours
            return [(offset, self._nlp(text)) for offset, text in pieces(batch)]

    def pos_tags(self, batch: Batch) -> Column:
        """Return each token's fine part of speech."""
        tags, _ = self._laid_over(batch, lambda document: [token.tag_ for token in document])
        return Column.of(tags)

    def phrase_classes(self, batch: Batch) -> Column:
        """Return noun chunks, and runs of one part of speech outside them."""
        tags, continues = self._laid_over(batch, _phrase_tags)
        pairs = zip(tags, continues, strict=True)
        return Column.of([tag.replace("B-", "I-") if inside else tag for tag, inside in pairs])

    def abbreviations(self, batch: Batch, concepts: Sequence[ConceptMatch]) -> list[ConceptMatch]:
        """Give each use of a defined abbreviation the concept that ends its long form."""
        by_stop = {concept.stop: concept for concept in concepts}
        found = []
        for offset, document in batch.get(self.parsed):
            for short in document._.abbreviations:
                run, defined = _run(batch, offset, short), _run(batch, offset, short._.long_form)
                if run and defined and defined[1] in by_stop:
                    found.append(by_stop[defined[1]]._replace(first=run[0], stop=run[1]))
        return found

    def _laid_over(
        self, batch: Batch, describe: Callable[[Any], Iterable[str]]
    ) -> tuple[list[str], list[bool]]:
        """Return each token's value, and whether the token before is in the same spaCy token."""
        documents = batch.get(self.parsed)
        starts = [offset + token.idx for offset, document in documents for token in document]
        values = [value for _, document in documents for value in describe(document)]
        owners = np.searchsorted(starts, batch.starts, side="right") - 1
        return [values[owner] for owner in owners], (np.diff(owners, prepend=-1) == 0).tolist()


class Linker:
    """scispaCy's entity linker, over a folder that holds its index and its knowledge base."""

    def __init__(self, folder: Path, pipeline: SpacyPipeline) -> None:
        generation = require("scispacy.candidate_generation", extra="scispacy")
        bases = sorted(folder.glob("*.jsonl"))
        paths = generation.LinkerPaths.from_directory(folder) if len(bases) == 1 else None
        if paths is None or not paths.is_locally_cached():
            raise MissingDependencyError(
                f"{folder} must hold one .jsonl knowledge base and its index; download a linker's "
                "files from scispaCy, or build the index with "
                "scispacy.candidate_generation.create_tfidf_ann_index(folder, knowledge_base)"
            )
        self._base = require("scispacy.linking_utils", extra="scispacy").KnowledgeBase(bases[0])
        aliases, vectorizer, index = paths.load()
        self._link = require("scispacy.linking", extra="scispacy").EntityLinker(
            candidate_generator=generation.CandidateGenerator(
                index, vectorizer, aliases, self._base
            )
        )
        self._pipeline = pipeline
        self.identity = folder_digest(folder)

    def candidates(self, batch: Batch) -> list[ConceptMatch]:
        """Link the pipeline's entities and its noun chunks. They may overlap."""
        found = []
        for offset, document in batch.get(self._pipeline.parsed):
            chunks = [
                (chunk.label, start, chunk.end)
                for chunk in document.noun_chunks
                if (start := chunk.start + (chunk[0].pos_ == "DET")) < chunk.end
            ]
            for mentions in (document.ents, chunks):
                document.ents = mentions  # the linker reads nothing else
                for mention in self._link(document).ents:
                    if mention._.kb_ents and (run := _run(batch, offset, mention)):
                        code, similarity = min(mention._.kb_ents, key=lambda e: (-e[1], e[0]))
                        types = tuple(sorted(self._base.cui_to_entity[code].types))
                        found.append(ConceptMatch(*run, code, types, round(float(similarity), 4)))
        return found


def _run(batch: Batch, offset: int, span: Any) -> tuple[int, int] | None:
    return token_run(batch, offset + span.start_char, offset + span.end_char)


def _phrase_tags(document: Any) -> list[str]:
    phrases = [_PHRASES.get(token.pos_) for token in document]
    opens = [place == 0 or phrases[place - 1] != phrase for place, phrase in enumerate(phrases)]
    opens.append(True)
    for chunk in document.noun_chunks:
        phrases[chunk.start : chunk.end] = ["NP"] * len(chunk)
        opens[chunk.start : chunk.end + 1] = [True, *[False] * (len(chunk) - 1), True]
    pairs = zip(phrases, opens, strict=False)
    return [f"{'B' if first else 'I'}-{phrase}" if phrase else "O" for phrase, first in pairs]
