"""Word classes and vectors, learned from unlabelled reports by `resources/word_classes.py`."""

from functools import cache

import numpy as np

from aetagger.kernels import Floats
from aetagger.resources.arrays import read_arrays, unpack_lines

WORD_CLASSES_FILE = "word_classes.npz"
CLASS_COUNTS = (32, 100, 300, 1000)
VECTOR_SCALE = 127


def word_classes(lower_word: str) -> tuple[int, ...]:
    """Return the word's class among each of CLASS_COUNTS, or nothing for an unknown word."""
    return _classes_by_word().get(lower_word, ())


def common_words() -> list[str]:
    """Return tokens as they are written in reports, the commonest first."""
    return unpack_lines(*read_arrays(WORD_CLASSES_FILE, "common_words"))


@cache
def word_vectors() -> tuple[list[str], Floats]:
    """Return lower-case words, the commonest first, and a row of unit length for each.

    Every caller gets the same two objects, and must not change them.
    """
    words, vectors = read_arrays(WORD_CLASSES_FILE, "words", "vectors")
    return unpack_lines(words), vectors.astype(np.float32) / np.float32(VECTOR_SCALE)


@cache
def _classes_by_word() -> dict[str, tuple[int, ...]]:
    words, classes = read_arrays(WORD_CLASSES_FILE, "words", "classes")
    return dict(zip(unpack_lines(words), zip(*classes.tolist(), strict=True), strict=True))
