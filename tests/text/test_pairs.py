import pickle

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from aetagger.text.pairs import MISSING, find_pairs, pair_table
from aetagger.text.words import WordIndex, Words

numbers = st.integers(-3, 3) | st.integers(-(2**31), 2**31 - 1)
pairs = st.lists(st.tuples(numbers, numbers), max_size=60)


def as_array(rows):
    return np.array(rows, np.int32).reshape(-1, 2)


@given(pairs, pairs)
def test_a_pair_table_answers_as_a_dict_does(stored, others):
    indexes = {pair: index for index, pair in enumerate(stored)}
    found = find_pairs(pair_table(as_array(stored)), as_array(stored + others))
    assert found.tolist() == [indexes.get(pair, MISSING) for pair in stored + others]


def test_a_large_grid_of_pairs_is_all_found():
    grid = np.indices((400, 400), np.int32).reshape(2, -1).T
    assert (find_pairs(pair_table(grid), grid) == np.arange(len(grid))).all()


@given(st.dictionaries(st.text(max_size=3), st.integers(0, 99)), st.lists(st.text(max_size=3)))
def test_a_word_index_answers_as_a_dict_does(entries, others):
    index = pickle.loads(pickle.dumps(WordIndex(entries, -7)))
    words = [*entries, *others]
    assert index.find(words).tolist() == [entries.get(word, -7) for word in words]
    plain = Words("".join(f"{word}\0" for word in words if "\0" not in word))
    assert index.find(plain).tolist() == [entries.get(word, -7) for word in plain]
