"""The public corpora, with the splits and exclusions that the benchmarks use."""

import os
import zlib
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.formats.datasets import fda, tac
from aetagger.formats.inputs import read_paths
from aetagger.formats.io.source import Options, SkippedCounts

SPLITS = ("train", "validation", "test")
# For corpora with no official split: the ID's number modulo 5. Remainder 0 is held in reserve.
_REMAINDERS = {"train": (3, 4), "validation": (2,), "test": (1,)}
# Each nearly repeats one of the FDA test reports.
_FDA_TWINS = {"361253-1", "392389-1", "564723-1", "569352-1", "607939-1", "641694-1"}
# The reports of other corpora that share text with a corpus's test split.
_IN_TEST_SPLIT = {
    "vaers_gbs": {"270318-1", "567063-1"},
    "phee": {"3084231", "7369302", "8308951", "11147747"},
}
# CoNLL files do not mark reports, so runs of sentences stand in for them as groups.
_SENTENCES_PER_GROUP = 20


@dataclass(frozen=True)
class Dataset:
    """A corpus's format and address, and the SHA-256 of each file, in the order of SPLITS."""

    format: str
    address: str
    files: dict[str, str] = field(default_factory=dict)


_GITHUB = "https://raw.githubusercontent.com"
DATASETS = {
    "vaers_gbs": Dataset(
        "conll",
        f"{_GITHUB}/UT-Tao-group/Vaccine-AE-recognition/5cd57e8b41952664321acdffc2f2763a53e64d54",
        {
            "vaers_gbs_train.txt": (
                "3cef3799fc7f2175b96bd3be51c4a52ae3c027d718b4390fe34792da04243dbf"
            ),
            "vaers_gbs_valid.txt": (
                "6cc4795157618f7fa46daa23f6ce502879e377dfa3bd7577b803544693fa71cf"
            ),
            "vaers_gbs_test.txt": (
                "3db3c2f5fab095a581481791265be2af792bb374f8592746e0fe5a4b58af7cd5"
            ),
        },
    ),
    "vaers_fda": Dataset(
        "csv",
        f"{_GITHUB}/FDA/VAERS-Annotations/301c66aea979b432ab075c4629eda5808dd01870",
        {
            fda.NARRATIVES: "13edbcc8dbc97ced83475ad455656329afb956cacd48f58a6f5aac83047a77d7",
            fda.CLINICAL: "a0f60905364a6202d4c5124e788d9bf4959a898f8c20d4de659bab2ea9c41695",
            fda.TEMPORAL: "b2d9feb5b27627c532384389c06405db7229e23c403f636aa3569f09db80b2a4",
        },
    ),
    "phee": Dataset(
        "jsonl",
        f"{_GITHUB}/ZhaoyueSun/phee-with-chatgpt/a90c680b08464e731635eb2d2f2c49be6ad5e3e5"
        "/data/datasets/phee2/source",
        {
            "train.json": "381210851bfc8ac7e34eeba1e134bb4b9be595f29806eb687c42b7623f536ace",
            "dev.json": "3fef1a8efe87bf144c6eca2ede1e5ade5c6d77444477924483d22f955385375f",
            "test.json": "230bca8c6164d40c54b5e7b7eb9f7eb560da94b27229d940cbc516f157aba4e8",
        },
    ),
    "maccrobat": Dataset("brat", "https://doi.org/10.6084/m9.figshare.9764942"),
    "psytar": Dataset(
        "conll",
        f"{_GITHUB}/basaldella/psytarpreprocessor/dce7fd9fc91930dd9de0f4793529d5695a10e681/data/all",
        {
            "train.txt": "a3f2e583e58151646ef27aee512030a8a08870e795125e6d991f85403190f296",
            "dev.txt": "44695ea90f18c9200bda81149240e7f4eea929671c540f8f4b185f8184b554b5",
            "test.txt": "ee7bdb555a282943a9ab57f2ee2fe01b07b8c2405d10deeae9f40170a6b8c6e4",
        },
    ),
    "tac2017": Dataset(
        "xml",
        "https://github.com/tatonetti-lab/onsides-task1/tree"
        "/0de03581ef9e31d2978a22236af2545b10fff4c8/data/TAC2017/train_xml",
    ),
    "bc5cdr": Dataset(
        "pubtator",
        f"{_GITHUB}/patverga/bran/32378da8ac339393d9faa2ff2d50ccb3b379e9a2/data/cdr",
        {
            "CDR_TrainingSet.PubTator.txt.gz": (
                "241ea22f23683247e4b469b7b3557aea331a2af918fdfb121bd79c6e61dea778"
            ),
            "CDR_DevelopmentSet.PubTator.txt.gz": (
                "9d665595c24d45271b99a53aea75eac611ee725ce6bf9d74cdb3f7987e2fef2d"
            ),
            "CDR_TestSet.PubTator.txt.gz": (
                "355e9895bd024554c4dc3cc923a99d2d0a199aec80fa7b60a615c84ba4517051"
            ),
        },
    ),
}


def data_folder() -> Path:
    """Return the folder that holds `corpora/`: AETAGGER_DATA, or else the user's cache."""
    if chosen := os.environ.get("AETAGGER_DATA"):
        return Path(chosen).expanduser()
    from pooch import os_cache

    return Path(os_cache("aetagger"))


def dataset_folder(name: str) -> Path:
    """Return where a corpus belongs, whether or not it is there yet."""
    if name not in DATASETS:
        raise InputError(f"unknown dataset {name!r}; choose from {', '.join(DATASETS)}")
    return data_folder() / "corpora" / name


def fetched_folder(name: str) -> Path:
    """Return the folder of a corpus that is there, or say how to get it."""
    if not _files(name, folder := dataset_folder(name)):
        raise InputError(f"{name} is not in {folder}; run: aetagger data fetch {name}")
    return folder


def load_dataset(
    name: str,
    split: str = "train",
    *,
    scored_on: Collection[str] = (),
    folder: Path | None = None,
    losses: SkippedCounts | None = None,
) -> list[Document]:
    """Return one split of a public corpus.

    Parameters
    ----------
    name : {"vaers_gbs", "vaers_fda", "phee", "maccrobat", "bc5cdr", "psytar", "tac2017"}
        The corpus, as `aetagger data fetch` names it.
    split : {"train", "validation", "test"}, default="train"
        The part to read. TAC 2017's are parts of its official training set.
    scored_on : collection of str, default=()
        The corpora on which a model trained on this one will be scored. Reports that share text
        with their test splits are left out.
    folder : Path, optional
        Where the files are. By default `corpora/NAME`, under AETAGGER_DATA or your cache folder.
    losses : Counter, optional
        Counts the annotations that could not be kept as they were.

    Returns
    -------
    list of Document
        The texts, with people's labels.

    Raises
    ------
    InputError
        If the name or split is unknown, or the files are absent or not as published.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as name:
    ...     folder = pathlib.Path(name)
    ...     for file in "train.txt", "dev.txt", "test.txt":
    ...         _ = (folder / file).write_text("No B-ADR\\nappetite I-ADR\\n")
    ...     [sentence] = load_dataset("psytar", "test", folder=folder)
    >>> sentence.entities[0].text
    'No appetite'
    """
    if split not in SPLITS:
        raise InputError(f"unknown split {split!r}; choose from {', '.join(SPLITS)}")
    folder = folder or fetched_folder(name)
    files = _files(name, folder)
    losses = Counter() if losses is None else losses
    if name == "tac2017":
        files = [file for file in files if _split_of_drug(file.stem) == split]
        documents = [section for file in files for section in tac.read_label(file, losses)]
    elif name == "vaers_fda":
        reports = (report for report in fda.read_folder(folder) if report.id not in _FDA_TWINS)
        documents = [report for report in reports if _in_split(report.id, split)]
    else:
        if name == "maccrobat":
            files = [file for file in files if _in_split(file.stem, split)]
        else:
            files = [files[SPLITS.index(split)]]
        documents = list(read_paths(files, Options(format=DATASETS[name].format, losses=losses)))
    if DATASETS[name].format == "conll":
        for number, document in enumerate(documents):
            document.group = f"{split}:{number // _SENTENCES_PER_GROUP}"
    shared = {id for other in scored_on for id in _IN_TEST_SPLIT.get(other, ())}
    return [document for document in documents if document.id not in shared]


def find_dataset(path: Path) -> tuple[str, Path, str | None] | None:
    """Recognise a corpus by its folder or file. Return its name, its folder and a file's split."""
    folder = path if path.is_dir() else path.parent
    # The others' file names are too common to go by. PHEE's records are recognised anywhere.
    by_folder = [
        name for name in ("maccrobat", "psytar", "tac2017") if name in path.resolve().name.lower()
    ]
    for name in ("vaers_gbs", "vaers_fda", "bc5cdr", *(by_folder if path.is_dir() else ())):
        files = _files(name, folder)
        if files and path.is_dir():
            return name, folder, None
        if path in files:
            return name, folder, None if name == "vaers_fda" else SPLITS[files.index(path)]
    return None


def _in_split(id: str, split: str) -> bool:
    return int(id.partition("-")[0]) % 5 in _REMAINDERS[split]


def _split_of_drug(name: str) -> str:
    return {1: "test", 2: "validation"}.get(zlib.crc32(name.upper().encode()) % 5, "train")


def _files(name: str, folder: Path) -> list[Path]:
    """Return all the files of a corpus, gzipped or not, or none if any is missing."""
    if name == "tac2017":
        return sorted(folder.glob("*.xml"))
    if name == "maccrobat":
        return sorted(file for file in folder.glob("*.ann") if file.stem.isdecimal())
    unpacked = [folder / file.removesuffix(".gz") for file in DATASETS[name].files]
    files = [file if file.exists() else file.with_name(f"{file.name}.gz") for file in unpacked]
    return files if all(map(Path.exists, files)) else []
