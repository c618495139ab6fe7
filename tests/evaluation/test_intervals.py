import pytest
from scipy import stats

from aetagger import Document, InputError
from aetagger.evaluation.intervals import (
    Estimate,
    bootstrap_interval,
    corrected_t_test,
    mean_interval,
    paired_bootstrap,
    paired_t_test,
)
from aetagger.evaluation.scores import Counts, Scores

GOLD = [Document("")] * 100


def scores(hits):
    """Documents with one gold and one predicted span each, so that F1 is the share of hits."""
    return Scores(sum(hits), len(hits), len(hits), {}, [Counts(hit, 1, 1) for hit in hits])


def test_the_mean_has_students_interval():
    runs = [0.61, 0.58, 0.66, 0.63]
    expected = stats.ttest_1samp(runs, 0).confidence_interval()
    assert mean_interval(runs) == pytest.approx((0.62, *expected))
    assert mean_interval([0.5]) == Estimate(0.5, None, None)


def test_the_t_test_is_scipys_and_is_always_defined():
    first, second = [0.7, 0.6, 0.8, 0.75], [0.65, 0.62, 0.7, 0.7]
    assert paired_t_test(first, second) == pytest.approx(stats.ttest_rel(first, second).pvalue)
    assert paired_t_test(first, first) == 1
    assert paired_t_test([1, 2], [0, 1]) == 0


@pytest.mark.parametrize("folds", [4, 10])
def test_the_corrected_test_widens_the_plain_one_by_nadeau_and_bengios_factor(folds):
    first, second = [0.7, 0.6, 0.8, 0.75], [0.65, 0.62, 0.7, 0.7]
    plain, factor = stats.ttest_rel(first, second), (1 + 4 / (folds - 1)) ** 0.5
    (mean, low, high), p = corrected_t_test(first, second, folds)
    assert p == pytest.approx(2 * stats.t.sf(plain.statistic / factor, 3))
    assert mean == pytest.approx(0.045) == (low + high) / 2
    assert high - mean == pytest.approx(factor * (plain.confidence_interval().high - mean))
    assert corrected_t_test([0.5], [0.25], folds) == (Estimate(0.25), None)


def test_the_bootstrap_of_a_share_is_binomial():
    expected = [count / 100 for count in stats.binom.interval(0.95, 100, 0.5)]
    estimate = bootstrap_interval(GOLD, scores([0, 1] * 50))
    assert estimate == pytest.approx((0.5, *expected), abs=0.015)


def test_a_group_is_redrawn_as_one():
    run = scores([0] * 50 + [1] * 50)
    halves = [Document("", group=name) for name in "ab" for _ in range(50)]
    assert bootstrap_interval(halves, run) == (0.5, 0, 1)
    assert bootstrap_interval([Document("", group="a")] * 100, run) == (0.5, None, None)


def test_pairing_finds_a_gain_that_the_separate_intervals_hide():
    better, worse = scores([1] * 58 + [0] * 42), scores([1] * 50 + [0] * 50)
    assert bootstrap_interval(GOLD, better).low < bootstrap_interval(GOLD, worse).high
    difference, p = paired_bootstrap(GOLD, better, worse)
    assert difference.value == pytest.approx(0.08)
    assert difference.low > 0
    assert p < 0.01
    assert paired_bootstrap(GOLD, better, better) == ((0, 0, 0), 1)


@pytest.mark.parametrize("wins", [2, 3, 6])
def test_a_few_wins_give_no_smaller_p_than_the_sign_test(wins):
    _, p = paired_bootstrap(GOLD[:wins], scores([1] * wins), scores([0] * wins))
    assert p == pytest.approx(stats.binomtest(wins, wins).pvalue)


def test_p_counts_groups_and_only_those_in_which_the_systems_differ():
    halves = [Document("", group=name) for name in "ab" for _ in range(50)]
    assert paired_bootstrap(halves, scores([1] * 100), scores([0] * 100)).p == 0.5
    assert paired_bootstrap(GOLD, scores([1] * 100), scores([1] * 97 + [0] * 3)).p == 0.25


def test_repeated_runs_are_averaged():
    assert bootstrap_interval(GOLD, [scores([0, 1] * 50), scores([1, 0] * 50)]) == pytest.approx(
        (0.5, 0.5, 0.5)
    )


def test_scores_of_other_documents_are_refused():
    with pytest.raises(InputError, match="100 documents"):
        bootstrap_interval(GOLD, scores([1]))
