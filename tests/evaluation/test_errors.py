import pytest

from aetagger import score_documents
from aetagger.evaluation.correlations import correlation
from aetagger.evaluation.error_causes import error_causes, without_edge_punctuation
from aetagger.evaluation.error_types import error_examples, error_table
from aetagger.evaluation.mismatches import align


@pytest.mark.parametrize(
    ("gold", "found", "kind", "cause"),
    [
        ("[neutropenia.:AE]", "[neutropenia:AE].", "boundary", "punctuation"),
        ("[The event:AE] ended", "The event ended", "false negative", "pronoun"),
        ("[Death:AE]", "[Death:OSSD]", "wrong type", "ambiguous label"),
        ("[cytolysis:AE]", "cytolysis", "false negative", "unseen mention"),
        ("[mild rash:AE]", "mild [rash:AE]", "boundary", "unseen mention"),
        ("[RASH:AE]", "RASH", "false negative", "other"),
        ("a table", "a [table:AE]", "false positive", "other"),
    ],
)
def test_each_error_has_a_type_and_a_cause(marked, gold, found, kind, cause):
    [match] = align([marked(gold)], [marked(found)])
    assert match.kind == kind
    assert error_causes([match], [marked("[death:OSSD] and [rash:AE]")])[cause] == [match]


def test_nothing_is_called_unseen_without_the_training_data(marked):
    causes = error_causes(align([marked("[cytolysis:AE]")], [marked("cytolysis")]))
    assert "unseen mention" not in causes
    assert len(causes["other"]) == 1


def test_the_error_table_averages_runs(marked):
    gold = [marked("[mild rash:AE] [gout:AE] [cough:AE] [pain:AE] today")]
    run = align(gold, [marked("mild [rash:AE] [gout:Drug] cough [pain:AE] [today:AE]")])
    quarter = "1/4, 25.0%"
    assert error_table(run).rows[:2] == [
        ["AE", quarter, "1/3, 33.3%", quarter, quarter],
        ["Drug", None, "0/1, 0.0%", None, None],
    ]
    assert error_table(run, align(gold, gold)).rows[0][1:3] == ["0.5/4, 12.5%", "0.5/3.5, 14.3%"]
    assert error_examples(run).rows[0][:4] == ["boundary", "#1", "mild rash (AE)", "rash (AE)"]


def test_punctuation_is_trimmed_from_copies(marked):
    gold, found = [marked("[(rash).:AE] [?:AE]")], [marked("([rash:AE]). [?:AE]")]
    assert score_documents(*map(without_edge_punctuation, (gold, found))).f1 == 1
    assert gold[0].entities[0].text == "(rash)."


def test_correlation_uses_the_labels_in_common():
    f1 = {"a": 1, "b": 2, "c": 3, "d": 9}
    assert correlation(f1, {"a": 1, "b": 3, "c": 2})[:2] == pytest.approx((3, 0.5))
    assert correlation(f1, {"a": 1, "b": 3}) == (2, None, None)
    assert correlation(f1, dict.fromkeys(f1, 5)) == (4, None, None)
