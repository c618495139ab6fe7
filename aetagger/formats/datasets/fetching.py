"""Downloads the public corpora."""

from pathlib import Path
from urllib.parse import quote

from aetagger.errors import InputError
from aetagger.formats.datasets.catalogue import DATASETS, dataset_folder


def fetch_dataset(name: str, *, mirror: str | None = None, progress: bool = False) -> Path:
    """Download the files that are missing or altered, check their SHA-256, and return the folder.

    `mirror` is the address of a folder that holds the same files.
    """
    import pooch

    folder, dataset = dataset_folder(name), DATASETS[name]
    if not dataset.files:
        raise InputError(
            f"{name} is not fetched for you: download it from {dataset.address} "
            f"and put its files in {folder}"
        )
    for file, digest in dataset.files.items():
        address = f"{(mirror or dataset.address).rstrip('/')}/{quote(file)}"
        try:
            pooch.retrieve(address, f"sha256:{digest}", file, folder, progressbar=progress)
        except (OSError, ValueError) as error:  # the errors of requests are OSErrors
            raise InputError(f"cannot fetch {address}: {error}") from error
    return folder
