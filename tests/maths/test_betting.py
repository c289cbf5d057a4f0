from collections import Counter

import mpmath
import numpy as np
import pytest
from scipy.stats import binom

from pacbayes.maths.betting import betting_bound

RAMP = np.arange(1000) % 10 / 40


def wealth(losses, mean):
    bets = [mpmath.mpf(15) / 16, mpmath.mpf(7) / 8, mpmath.mpf(3) / 4, *(0.5**k for k in range(1, 14))]
    gains = [((mean - mpmath.mpf(x)) / (1 - mean), k) for x, k in Counter(losses).items()]
    return mpmath.fsum(mpmath.fprod((1 + bet * gain) ** k for gain, k in gains) for bet in bets) / 16


@pytest.mark.parametrize(("delta", "expected"), [(0.05, 0.119658654805), (0.001, 0.123694285486)])
def test_reference_values(delta, expected):
    assert betting_bound(RAMP, delta) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("seed", range(60))
def test_bound_is_never_below_the_exact_root_and_within_1e_11(seed):
    rng = np.random.default_rng(seed)
    values = [*rng.beta(*10 ** rng.uniform(-2, 1, 2), size=rng.integers(1, 12)), 0.0, 1.0][
        : rng.integers(1, 14)
    ]
    counts = rng.integers(1, 10 ** rng.integers(1, 10), len(values)).tolist()
    delta = 10 ** -rng.uniform(0.01, 12)
    bound = betting_bound(values, delta, counts=counts)
    losses = Counter()
    for value, count in zip(values, counts, strict=True):
        losses[float(value)] += count
    with mpmath.workdps(60):
        assert bound == 1 or wealth(losses, mpmath.mpf(bound)) * delta >= 1
        assert wealth(losses, mpmath.mpf(bound) * (1 - 1e-11)) * delta < 1


def test_order_of_the_rows_does_not_matter():
    assert betting_bound(np.sort(RAMP)) == betting_bound(RAMP)


def test_losses_of_one_guarantee_nothing():
    assert betting_bound(np.ones(500)) == 1


@pytest.mark.parametrize("risk", [0.02, 0.3, 0.9])
def test_exact_chance_of_failing_is_below_delta(risk):
    bounds = np.array([betting_bound([0, 1], 0.2, counts=[40 - k, k]) for k in range(41)])
    assert binom.pmf(np.flatnonzero(bounds < risk), 40, risk).sum() <= 0.2


@pytest.mark.parametrize("losses", [[], [[0.1]], [1.5], [np.nan], 0.5, np.ma.array([0.1, 1], mask=[0, 1])])
def test_bad_losses_are_refused_by_name(losses):
    with pytest.raises(ValueError, match=r"^losses "):
        betting_bound(losses)
