import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics import classification_report
from seqeval.metrics.sequence_labeling import get_entities

from aetagger import Document, Entity, InputError, score_documents
from aetagger.evaluation.mismatches import align
from aetagger.evaluation.scores import match_overlaps

tags = st.sampled_from(["O", "O", "B-AE", "I-AE", "B-Drug", "I-Drug"])
spans = st.builds(lambda start, size: (start, start + size), st.integers(0, 12), st.integers(1, 6))
entities = st.lists(
    st.builds(lambda span, label: Entity(*span, label), spans, st.sampled_from("AB"))
)


def from_tags(row):
    found = [Entity(first, last + 1, label) for label, first, last in get_entities(row)]
    return Document("x" * len(row), found)


def most_pairs(first, second):
    if not first:
        return 0
    (start, end), *rest = first
    options = [other for other in second if other[0] < end and start < other[1]]
    return max([most_pairs(rest, second), *(1 + most_pairs(rest, second - {o}) for o in options)])


@given(st.lists(st.lists(st.tuples(tags, tags), min_size=1, max_size=12), max_size=5))
def test_exact_scores_equal_seqevals(sentences):
    sentences = [[("B-AE", "B-AE")], *sentences]
    gold, found = ([[pair[side] for pair in row] for row in sentences] for side in (0, 1))
    scores = score_documents(list(map(from_tags, gold)), list(map(from_tags, found)))
    report = classification_report(gold, found, output_dict=True, zero_division=0)
    for name, ours in {"micro avg": scores, **scores.by_label}.items():
        theirs = [report[name][key] for key in ("precision", "recall", "f1-score", "support")]
        assert [ours.precision, ours.recall, ours.f1, ours.gold] == pytest.approx(theirs)


@given(st.sets(spans, max_size=6), st.sets(spans, max_size=6))
def test_lenient_matching_finds_as_many_pairs_as_brute_force(first, second):
    pairs = match_overlaps(first, second)
    assert len(pairs) == most_pairs(list(first), second)
    assert all(a in first and b in second and a[0] < b[1] and b[0] < a[1] for a, b in pairs)
    assert len({a for a, _ in pairs}) == len({b for _, b in pairs}) == len(pairs)


@pytest.mark.parametrize("order", [1, -1])
def test_one_prediction_over_two_gold_spans_is_one_hit(marked, order):
    gold = marked("[rash:AE] and [fever:AE]")
    gold.entities = gold.entities[::order]
    scores = score_documents([gold], [marked("[rash and fever:AE]")], lenient=True)
    assert (scores.hits, scores.gold, scores.predicted) == (1, 2, 1)


def test_only_labels_that_were_looked_for_count(marked):
    gold = [marked("[rash:AE] on aspirin", annotated_labels=["AE"])]
    found = [marked("[rash:AE] on [aspirin:Drug]")]
    assert score_documents(gold, found).f1 == 1
    assert [match.kind for match in align(gold, found)] == ["exact"]


@given(entities, entities)
def test_alignment_accounts_for_every_scored_span_once(gold, found):
    gold, found = [Document("x" * 20, gold)], [Document("x" * 20, found)]
    matches, scores = align(gold, found), score_documents(gold, found, labels=["A", "B"])
    assert sum(match.kind == "exact" for match in matches) == scores.hits
    assert sum(bool(match.gold) for match in matches) == scores.gold
    assert sum(bool(match.found) for match in matches) == scores.predicted
    for match in matches:
        if match.gold and match.found:
            assert (match.gold.label != match.found.label) == (match.kind == "wrong type")


@pytest.mark.parametrize("compare", [score_documents, align])
def test_corpora_of_different_texts_are_refused(compare, marked):
    with pytest.raises(InputError, match="texts of document 2 differ") as refusal:
        compare([Document(""), marked("[rash:AE]")], [Document(""), marked("[pain:AE]")])
    assert "rash" not in str(refusal.value)
    with pytest.raises(InputError, match="1 gold documents"):
        compare([Document("rash")], [])


def test_corpora_with_other_label_names_are_refused(marked):
    gold, found = [marked("[rash:ADR]")] * 10, [marked("[rash:AE]")] * 10
    with pytest.raises(InputError, match=r"share no label.* has AE\. The corpus has ADR"):
        score_documents(gold, found)
    assert score_documents(gold[:1], found[:1]).f1 == 0  # one wrong label is only an error
    assert score_documents(gold, [Document("rash")] * 10).f1 == 0
    assert score_documents(gold, found, labels=["ADR"]).f1 == 0
