import math

import numpy as np
import pytest
from mpmath import mpf

from pacbayes import kl, kl_lower, kl_upper
from tests import cases, oracle

RNG = np.random.default_rng(1)
Q, BUDGET = cases.probabilities(RNG, 10_000), cases.budgets(RNG, 10_000)
BUDGET[:1500] = Q[:1500] * 10 ** RNG.uniform(-6, 3, 1500)  # where the solver's start is worst
PAIRS = list(zip(Q.tolist(), BUDGET.tolist(), strict=True))


@pytest.mark.parametrize("one_by_one", [True, False])
def test_upper_root_is_never_too_low_and_within_1e_12(one_by_one):
    roots = [kl_upper(*pair) for pair in PAIRS] if one_by_one else kl_upper(Q, BUDGET).tolist()
    for (q, budget), p in zip(PAIRS, roots, strict=True):
        assert q <= p <= 1
        assert oracle.is_at_or_above_upper_root(p, q, budget), (q, budget)
        closer = mpf(p) / (1 + mpf(1e-12))
        assert budget < 1e-100 or closer <= q or oracle.kl(q, closer) <= budget, (q, budget)


def test_lower_root_is_never_too_high_and_within_1e_10():
    for (q, budget), p in zip(PAIRS, kl_lower(Q, BUDGET).tolist(), strict=True):
        assert 0 <= p <= q
        assert oracle.is_at_or_below_lower_root(p, q, budget), (q, budget)
        closer = max(mpf(p) * (1 + mpf(1e-10)), p + mpf(1e-300))
        assert budget < 1e-100 or closer >= q or oracle.kl(q, closer) <= budget, (q, budget)


def test_the_oracle_catches_a_root_that_is_slightly_low():
    assert not oracle.is_at_or_above_upper_root(0.98343564208531542 * (1 - 1e-15), 0.9, 0.1)
    assert oracle.kl_upper(0.9, 0.1) == pytest.approx(0.98343564208531542, rel=1e-15, abs=0)


def test_edges_have_their_closed_forms():
    assert kl_upper(0, 0.05) == pytest.approx(-math.expm1(-0.05), rel=1e-13, abs=0)
    assert kl_lower(1, 0.05) == pytest.approx(math.exp(-0.05), rel=1e-13, abs=0)
    assert (kl_upper(1, 0.05), kl_lower(0, 0.05)) == (1, 0)
    assert (kl_upper(0.04, 0), kl_lower(0.04, 0)) == (0.04, 0.04)
    assert (kl_upper(0.04, math.inf), kl_lower(0.04, math.inf)) == (1, 0)


def test_kl_keeps_its_digits_even_between_nearly_equal_coins():
    q = Q[:2000]
    p = np.concatenate([Q[2000:3000], q[1000:] * (1 - 10 ** RNG.uniform(-16, 0, 1000))])
    for a, b, divergence in zip(q, p, kl(q, p), strict=True):
        assert divergence == pytest.approx(float(oracle.kl(a, b)), rel=1e-12, abs=1e-300), (a, b)


@pytest.mark.parametrize("function", [kl, kl_upper, kl_lower])
def test_functions_broadcast_and_raise_no_floating_point_flag(function):
    edges = np.array(cases.EDGES)
    with np.errstate(all="raise"):
        table = function(edges[:, None], edges)
    assert table.shape == (8, 8)
    assert not np.isnan(table).any()
    assert type(function(0.5, 0.25)) is type(function(0, np.float32(0.5))) is float
    assert function([], 0.5).shape == (0,)


@pytest.mark.parametrize(
    ("q", "budget", "message"),
    [
        (math.nan, 0.1, "q is NaN"),
        (1.5, 0.1, r"q is 1.5, which is outside \[0, 1\]"),
        (-0.1, 0.1, "q is -0.1"),
        (0.1, -1.0, "budget is -1.0, which is negative"),
        (0.1, [0.1, math.nan], "budget contains NaN"),
        ("0.1", 0.1, "q must be numeric"),
        ([0.1, 0.2], [1, 2, 3], r"q has shape \(2,\) but budget has shape \(3,\)"),
    ],
)
def test_bad_input_is_named(q, budget, message):
    for inverse in kl_upper, kl_lower:
        with pytest.raises(ValueError, match=message):
            inverse(q, budget)
