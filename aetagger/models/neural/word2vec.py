"""Reads word2vec's text and binary files, which may be far larger than memory."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np

from aetagger.errors import InputError
from aetagger.files import PathLike
from aetagger.kernels import Floats

# Files list the commonest words first. Rarer ones would only swell the model.
COMMON_WORDS = 100_000


def read_word2vec(path: PathLike, wanted: Collection[str]) -> tuple[list[str], Floats]:
    """Return the common and the wanted words, in lower case, and their vectors.

    A file whose name ends in `.bin` is binary.
    """
    binary = Path(path).suffix.lower() == ".bin"
    vectors: dict[str, Floats] = {}
    with Path(path).open("rb") as file:
        try:
            count, width = map(int, file.readline(100).split())
            rows = _binary_rows(file, count, width) if binary else _text_rows(file, count)
            for rank, (written, numbers) in enumerate(rows):
                word = written.decode(errors="replace").lower()
                if word not in vectors and (rank < COMMON_WORDS or word in wanted):
                    vectors[word] = (
                        np.frombuffer(numbers, "<f4", width)
                        if binary
                        else np.array(numbers.split(), np.float32).reshape(width)
                    )
            return list(vectors), np.asarray_chkfinite(np.stack(list(vectors.values())))
        except (ValueError, EOFError) as error:
            raise InputError(
                f"{path} is not a whole word2vec {'binary' if binary else 'text'} file: it needs a "
                "line with the count and width, then each word and its numbers"
            ) from error


def _text_rows(file: BinaryIO, count: int) -> Iterator[tuple[bytes, bytes]]:
    for _ in range(count):
        word, numbers = file.readline().split(b" ", 1)
        yield word, numbers


def _binary_rows(file: BinaryIO, count: int, width: int) -> Iterator[tuple[bytes, bytes]]:
    for _ in range(count):
        word = b""
        while (byte := file.read(1)) != b" ":
            if not byte:
                raise EOFError
            word += byte
        yield word.lstrip(b"\n"), file.read(4 * width)
