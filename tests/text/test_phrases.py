import os
import pickle
import subprocess
import sys

from hypothesis import given
from hypothesis import strategies as st

from aetagger.text.batch import Batch
from aetagger.text.phrases import PhraseMatcher

words = st.sampled_from(["chest", "pain", "left", "arm"])


def found(matcher, *texts):
    batch = Batch(texts)
    first, stop, values = matcher.find(batch)
    return list(zip(batch.slices(first, stop), values.tolist(), strict=True))


def test_case_accents_and_hyphens_are_ignored():
    matcher = PhraseMatcher.of(["Guillain-Barré", "x-ray"], [7, 9])
    assert found(matcher, "GUILLAIN BARRE - X-ray -") == [("GUILLAIN BARRE", 7), ("X-ray", 9)]


def test_no_match_crosses_a_sentence_or_a_text():
    assert found(PhraseMatcher.of(["chest pain"]), "chest", "pain in the chest\n\npain") == []


def test_empty_phrases_match_nothing():
    assert found(PhraseMatcher.of([]), "rash") == []
    assert found(PhraseMatcher.of(["", "-", "rash"]), "- rash") == [("rash", 2)]


@given(st.lists(st.lists(words, min_size=1, max_size=3), max_size=6), st.lists(words, max_size=12))
def test_matches_are_the_leftmost_longest(phrases, text):
    expected, place = [], 0
    while place < len(text):
        fitting = [phrase for phrase in phrases if text[place : place + len(phrase)] == phrase]
        best = max(fitting, key=len, default=[])
        if best:
            expected.append((" ".join(best), phrases.index(best)))
        place += len(best) or 1
    matcher = PhraseMatcher.of(list(map(" ".join, phrases)))
    stored = PhraseMatcher(matcher.words, matcher.edges, matcher.values)
    assert found(matcher, " ".join(text)) == found(stored, " ".join(text)) == expected


def test_a_pickled_matcher_works_where_strings_hash_differently():
    script = """
import pickle, sys
from aetagger.text.batch import Batch
print(pickle.load(sys.stdin.buffer).find(Batch(["rash, chest pain"])).values.tolist())
"""
    done = subprocess.run(
        [sys.executable, "-c", script],
        input=pickle.dumps(PhraseMatcher.of(["chest pain", "rash"])),
        env=os.environ | {"PYTHONHASHSEED": "random"},
        capture_output=True,
        check=True,
    )
    assert done.stdout.strip() == b"[1, 0]"
