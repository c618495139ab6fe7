"""No open corpus has two annotators' labels, so these cases are invented."""

import pytest
from nltk.metrics.agreement import AnnotationTask

from aetagger import Agreement, Document, InputError, Relation
from aetagger.annotation.annotators import merge, paired


@pytest.fixture
def annotators(marked):
    """A and B leave six tokens unmarked. They agree twice, and have one dispute of each kind."""
    return [
        [marked(markup)]
        for markup in (
            "[Taxol:Drug] gave [fever:AE] and [severe rash:AE] with "
            "[gout:AE] after [saline:Drug] last week",
            "[Taxol:Drug] gave [fever:AE] and severe [rash:AE] with "
            "[gout:Drug] after saline last week",
            "Taxol gave [fever:Drug] and severe [rash:AE] with "
            "[gout:Old] after saline last [week:AE]",
        )
    ]


def mentions(corpus):
    return [(entity.text, entity.label) for document in corpus for entity in document.entities]


def test_kappa_by_arithmetic(annotators):
    agreement = Agreement(*annotators[:2])
    # Strict, 12 items: 8 agree. A gives AE 3, Drug 2, nothing 7; B gives 2, 2 and 8.
    assert agreement.kappa() == pytest.approx((8 * 12 - 66) / (144 - 66))
    # Unstrict, 11 items: 9 agree. A gives 3, 2 and 6; B gives 2, 2 and 7.
    assert agreement.kappa(strict=False) == pytest.approx((9 * 11 - 52) / (121 - 52))
    # AE against the rest. Strict: 9 of 12 agree, and chance is 3 * 2 + 9 * 10.
    assert agreement.kappa("AE") == pytest.approx((9 * 12 - 96) / (144 - 96))
    # Unstrict: 10 of 11 agree, and chance is 3 * 2 + 8 * 9.
    assert agreement.kappa("AE", strict=False) == pytest.approx((10 * 11 - 78) / (121 - 78))


def test_kappa_of_one_word_spans_is_nltks_on_tokens(marked):
    answers = {"a": "XXOOYYOXOOOY", "b": "XOOOYXOXOYOY"}
    corpora = [
        [marked(" ".join("w" if tag == "O" else f"[w:{tag}]" for tag in tags))]
        for tags in answers.values()
    ]
    task = AnnotationTask([(who, *item) for who in answers for item in enumerate(answers[who])])
    assert Agreement(*corpora).kappa() == pytest.approx(task.kappa())


def test_the_order_of_the_annotators_does_not_matter(annotators):
    first, second, _ = annotators
    assert Agreement(first, second).kappas() == pytest.approx(Agreement(second, first).kappas())


def test_kappa_is_undefined_when_only_one_answer_is_given(marked):
    corpus = [marked("[rash:AE]")]
    assert Agreement(corpus, corpus).kappa() is None


def test_counts_f1_and_kinds_of_disagreement(annotators):
    agreement = Agreement(*annotators[:2])
    total = agreement.table({"Comb": merge(*annotators[:2])}).rows[-1]
    assert total[:4] == ["All", 5, 4, 2]
    assert total[-2:] == pytest.approx([4 / 9, 6 / 9])
    assert [row[:3] for row in agreement.disagreements().rows] == [
        ["boundary", 1, 1],
        ["missed", 1, 1],
        ["label", 1, 1],
    ]
    assert [(row[0], *row[2:4]) for row in agreement.examples().rows] == [
        ("boundary", "severe rash (AE)", "rash (AE)"),
        ("missed by B", "saline (Drug)", None),
        ("label", "gout (AE)", "gout (Drug)"),
    ]


def test_the_tiebreaker_settles_disputes_and_nothing_else(annotators):
    agreed = [("Taxol", "Drug"), ("fever", "AE")]
    assert mentions(merge(*annotators[:2])) == agreed
    assert mentions(merge(*annotators)) == [*agreed, ("rash", "AE"), ("gout", "Old")]
    with pytest.raises(InputError, match="tiebreaker lacks document 1"):
        merge(*annotators[:2], [Document("another report")])


def test_merging_keeps_the_relations_and_assertions_that_both_gave(marked):
    first = marked("[a:Drug] [b:Drug] [c:AE] [d:AE]", relations=[Relation("event", 1, 2)])
    second = marked("a [b:Drug] [c:AE] [d:AE]", relations=[Relation("event", 0, n) for n in (1, 2)])
    for entity in (*first.entities[2:], second.entities[1]):
        entity.assertion = "negated"
    [merged] = merge([first], [second])
    assert merged.relations == [Relation("event", 0, 1)]
    assert [entity.assertion for entity in merged.entities] == [None, "negated", None]


def test_reports_pair_by_text_and_then_by_id(caplog):
    first = [Document("None", id="1"), Document("None", id="2"), Document("rash", id="3")]
    second = [Document("rash", id="x"), Document("None", id="2"), Document("other", id="1")]
    ours, theirs = paired(first, second)
    assert [one.id for one in ours + theirs] == ["2", "3", "2", "x"]
    assert "1 of A and 1 of B" in caplog.text
    with pytest.raises(InputError, match="no report in common"):
        paired(first, [Document("fever")])


def test_a_label_that_one_did_not_look_for_is_no_disagreement(marked):
    first = [marked("[rash:AE] on [Taxol:Drug]")]
    second = [marked("[rash:AE] on Taxol", annotated_labels=["AE"])]
    assert Agreement(first, second).kappas() == {"AE": 1}
    assert merge(first, second)[0].annotated_labels == ["AE"]
