import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import gamma
from scipy.stats.contingency import odds_ratio, relative_risk

from aetagger.summary.disproportionality import disproportionality

cells = st.integers(1, 100_000)


def test_a_worked_example():
    # PRR = (20/100) / (100/9900), with SE(ln) = sqrt(1/20 - 1/100 + 1/100 - 1/9900) = 0.22338.
    # ROR = (20 * 9800) / (80 * 100), with SE(ln) = sqrt(1/20 + 1/80 + 1/100 + 1/9800) = 0.26945.
    # 1.2 reports are expected, so IC = log2(20.5 / 1.7).
    expected = 19.8, 12.780, 30.677, 24.5, 14.448, 41.545, 3.5920, 2.8416
    assert disproportionality(20, 80, 100, 9800) == pytest.approx(expected, rel=1e-4)


@given(cells, cells, cells, cells)
def test_the_measures_agree_with_scipy(a, b, c, d):
    measures = disproportionality(a, b, c, d)
    risk, odds = relative_risk(a, a + b, c, c + d), odds_ratio([[a, b], [c, d]], kind="sample")
    assert measures[:3] == pytest.approx((risk.relative_risk, *risk.confidence_interval()))
    assert measures[3:6] == pytest.approx((odds.statistic, *odds.confidence_interval()))
    expected = (a + b) * (a + c) / (a + b + c + d)
    exact = math.log2(gamma.ppf(0.025, a + 0.5, scale=1 / (expected + 0.5)))
    assert measures.ic025 == pytest.approx(exact, abs=0.07)


def test_an_empty_cell_is_corrected_only_where_it_would_divide():
    assert disproportionality(3, 7, 0, 90).prr == pytest.approx((3.5 / 11) / (0.5 / 91))
    only_report = disproportionality(1, 0, 5, 5)
    assert (only_report.prr, only_report.ror) == (2, 3)


def test_nothing_to_compare_with():
    assert disproportionality(3, 7, 0, 0) is None
