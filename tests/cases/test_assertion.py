"""Every text here and in assertion.tsv is invented. [[ ]] marks the mention."""

from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from aetagger.analysis.cues import Cues
from aetagger.cases.assertion.step import assert_mentions
from aetagger.cases.case_batch import CaseBatch
from aetagger.document import Document, Entity

ROWS = Path(__file__).with_name("assertion.tsv").read_text("utf-8").splitlines()[1:]
CASES = [tuple(row.replace("\\n", "\n").split("\t")) for row in ROWS]


def judge(marked_texts, label="AE", cues=None):
    documents = [
        Document(
            marked.replace("[[", "").replace("]]", ""),
            [Entity(marked.index("[["), marked.index("]]") - 2, label)],
        )
        for marked in marked_texts
    ]
    cases = CaseBatch.of_labelled(documents, cues)
    assert_mentions(cases)
    return list(zip(cases.assertions, cases.assertion_cues, strict=True))


@pytest.mark.parametrize(("marked", "expected"), CASES)
def test_case_as_written_and_in_capitals(marked, expected):
    assert [assertion for assertion, _ in judge([marked, marked.upper()])] == [expected] * 2


def test_the_cue_is_given_as_written():
    assert judge(["Didn’t have a [[fever]].", "Had a [[fever]].", "[[MI]] was RULED OUT"]) == [
        ("negated", "Didn’t have"),
        ("present", None),
        ("negated", "was RULED OUT"),
    ]


def test_a_learned_assertion_names_its_signal_or_heading():
    texts = ["He dreads [[hair loss]].", "Past history:\n- gout\n- [[asthma]]"]
    assert judge(texts) == [("hypothetical", "dreads"), ("historical", "Past history")]


def test_a_label_with_no_meaning_is_judged_as_an_event_is():
    texts = [marked for marked, _ in CASES if "[[afebrile" not in marked.lower()]
    differing = [
        text
        for text, own, usual in zip(texts, judge(texts, "Finding"), judge(texts), strict=True)
        if own != usual
    ]
    assert differing == []


def test_a_dose_has_no_assertion():
    assert judge(["Did not take [[5 mg]].", "Took [[5 mg]]."], "Dosage") == [(None, None)] * 2


def test_a_test_with_a_negative_result_was_still_done():
    found = judge(["[[MRI]] was negative.", "[[MRI]] was not done."], "Lab")
    assert found == [("present", None), ("negated", "was not done")]


def test_afebrile_is_true_as_a_status():
    assert judge(["She was [[afebrile]]."], "Status") == [("present", None)]


def test_own_cues_replace_the_shipped_ones():
    cues = Cues([("negated", "before", "kein")])
    assert judge(["Kein [[Fieber]]", "No [[fever]]"], cues=cues) == [
        ("negated", "Kein"),
        ("present", None),
    ]


def test_no_spans():
    assert judge([]) == []


PIECES = st.sampled_from(
    ["no", "denies", "PMH", "if", "was ruled out", "were absent", "or", "rash", *":,-?().\n"]
)
FRAGMENTS = st.lists(PIECES, max_size=6).map(" ".join)


@seed(0)
@settings(deadline=None)
@given(st.lists(st.tuples(FRAGMENTS, FRAGMENTS), min_size=2, max_size=4))
def test_texts_in_a_batch_do_not_affect_each_other(sides):
    texts = [f"{left} [[fever]] {right}" for left, right in sides]
    assert judge(texts) == [judge([text])[0] for text in texts]
