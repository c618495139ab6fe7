"""Concepts from QuickUMLS, over the user's own UMLS index."""

import re
from pathlib import Path
from threading import Lock

from aetagger.analysis.backends.external import folder_digest, load_spacy, pieces
from aetagger.analysis.backends.matches import ConceptMatch, token_run
from aetagger.errors import MissingDependencyError, require
from aetagger.text.batch import Batch

THRESHOLD = 0.8
# What tells hepatitis A from B and type 1 from 2, and hardly moves a trigram similarity.
_DESIGNATOR = re.compile(r"\d+|(?<![\w'’])(?:[a-z]|[ivx]+)\b")


class QuickUMLSMatcher:
    """Checks first for all that QuickUMLS would try to download."""

    def __init__(self, index: Path) -> None:
        quickumls = require("quickumls", extra="umls")
        if not (index / "database_backend.flag").is_file():
            raise MissingDependencyError(
                f"{index} is not a QuickUMLS index; build one from MRCONSO.RRF and MRSTY.RRF with: "
                f"python -m quickumls.install -L -U -d unqlite RRF_FOLDER {index}"
            )
        try:
            require("nltk.corpus", extra="umls").stopwords.words()
        except LookupError:
            raise MissingDependencyError(
                "QuickUMLS needs NLTK's stop words; run: python -m nltk.downloader stopwords"
            ) from None
        self._nlp = load_spacy("en_core_web_sm", extra="umls")
        self.identity = folder_digest(index)
        self._matcher = quickumls.QuickUMLS(
            str(index), threshold=THRESHOLD, accepted_semtypes=None, spacy_component=True
        )
        self._lock = Lock()

    def candidates(self, batch: Batch) -> list[ConceptMatch]:
        """Return the closest concept of each run of words that has one. They may overlap."""
        found = []
        for offset, text in pieces(batch):
            with self._lock:
                # The public `match` ignores `best_match`.
                groups = self._matcher._match(self._nlp(text), best_match=False)
            for group in groups:
                sound = [m for m in group if _designators(m["ngram"]) == _designators(m["term"])]
                run = token_run(batch, offset + group[0]["start"], offset + group[0]["end"])
                if sound and run:
                    best = min(sound, key=lambda m: (-m["similarity"], -m["preferred"], m["cui"]))
                    types = tuple(sorted(best["semtypes"]))
                    found.append(ConceptMatch(*run, best["cui"], types, best["similarity"]))
        return found


def _designators(text: str) -> set[str]:
    return set(_DESIGNATOR.findall(text.lower()))
