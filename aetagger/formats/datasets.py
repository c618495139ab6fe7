"""The public corpora, with the splits and exclusions that the benchmarks use."""

import json
import os
from collections import Counter
from pathlib import Path

from aetagger.document import Document
from aetagger.formats import brat, conll, fda, phee, pubtator
from aetagger.formats.source import Options, open_source

SPLITS = ("train", "validation", "test")
_REMAINDERS = {"train": (3, 4), "validation": (2,), "test": (1,)}
_FDA_TWINS = {"361253-1", "392389-1", "564723-1", "569352-1", "607939-1", "641694-1"}
_FILES = {
    "vaers_gbs": ("vaers_gbs_train.txt", "vaers_gbs_valid.txt", "vaers_gbs_test.txt"),
    "phee": ("train.json", "dev.json", "test.json"),
    "bc5cdr": tuple(f"CDR_{name}Set.PubTator.txt" for name in ("Training", "Development", "Test")),
}


def data_folder() -> Path:
    """Return the folder that holds `corpora/` and `reports/`."""
    return Path(os.environ["AETAGGER_DATA"])


def load_dataset(name: str, split: str = "train") -> list[Document]:
    """Return one split of a public corpus."""
    folder = data_folder() / "corpora" / name
    if name in _FILES:
        with open_source(folder / _FILES[name][SPLITS.index(split)], Options()) as source:
            if name == "phee":
                return [phee.parse(json.loads(line), Counter()) for line in source.lines()]
            documents = list((pubtator if name == "bc5cdr" else conll).read(source))
        if name == "vaers_gbs":
            for number, document in enumerate(documents):
                document.group = f"{split}:{number // 20}"
        return documents
    if name == "vaers_fda":
        documents = [report for report in fda.read_folder(folder) if report.id not in _FDA_TWINS]
    else:
        documents = []
        for path in sorted(folder.glob("*.ann")):
            with open_source(path, Options()) as source:
                documents += brat.read(source)
    return [d for d in documents if int(d.id.partition("-")[0]) % 5 in _REMAINDERS[split]]
