from functools import partial

from hypothesis import given
from hypothesis import strategies as st

from aetagger.evaluation import overlap
from aetagger.evaluation.overlap import OverlapIndex, near_duplicates

texts = st.lists(st.lists(st.sampled_from(["a", "b", "c"]), max_size=8).map(" ".join), max_size=6)


def runs(text):
    words = tuple(text.split())
    return [words[start : start + 3] for start in range(max(len(words) - 2, bool(words)))]


def story(name, length=40):
    return " ".join(f"{name}{'x' * place}" for place in range(length))


@given(texts, texts)
def test_shared_runs_equal_a_plain_count(indexed, asked):
    known = {run for text in indexed for run in runs(text)}
    expected = [sum(run in known for run in runs(text)) for text in asked]
    assert OverlapIndex(indexed, run=3).shared_runs(asked).tolist() == expected


def test_a_tokenised_corpus_matches_the_report_it_came_from():
    index = OverlapIndex(["On 01 / 04 / 2000 , T 37 . 5 ; Guillain - Barre"], run=9)
    assert index.shared_runs(["on 01/04/2000, t 37.5; GUILLAIN-BARRÉ \ud800"]).tolist() == [1]


def test_edited_and_extended_copies_are_near_duplicates(monkeypatch):
    monkeypatch.setattr(overlap, "batches_of", partial(overlap.batches_of, size=2))
    original = story("a")
    edited, extended = original.replace("axxxxx ", "other "), f"{original} {story('b', 20)}"
    found = near_duplicates([original, story("c"), edited, "", extended, story("a", 10), ""])
    assert found.tolist() == [0, 1, 0, 2, 0, 3, 4]


def test_a_shared_opening_does_not_hide_or_make_duplicates():
    reports = [f"{story('z', 15)} {story(name)}" for name in "abcdefa"]
    assert near_duplicates(reports).tolist() == [0, 1, 2, 3, 4, 5, 0]


def test_thousands_of_copies_are_one_cluster():
    assert set(near_duplicates([story("a", 8)] * 3000).tolist()) == {0}
