"""The bound within each class, and the rule for a bound that is true but worthless."""

import pytest

from pacbayes.maths.holdout import class_bounds, why_worthless
from tests import oracle


@pytest.mark.parametrize(("mistakes", "sizes"), [([9, 10], [950, 50]), ([0, 3, 1], [7, 40, 2])])
def test_each_class_spends_an_equal_share_of_delta(mistakes, sizes):
    for wrong, n, bound in zip(mistakes, sizes, class_bounds(mistakes, sizes, 0.05), strict=True):
        share = oracle.mpf(0.05) / len(sizes)
        assert share * (1 - 1e-8) < oracle.binomial_cdf(wrong, n, bound) <= share


def test_a_bound_is_worthless_from_the_error_of_the_commonest_class_up():
    assert why_worthless(0.0199, [20, 980]) == why_worthless(0.99) == ""
    assert "commonest class" in why_worthless(0.02, [20, 980])
    assert "50 of the 100" in why_worthless(0.6, [20, 50, 30])
    assert "nothing" in why_worthless(1.0)
    assert "single class" in why_worthless(0.3, predicts_one_class=True)
