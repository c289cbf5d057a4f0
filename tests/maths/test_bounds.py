import math

import numpy as np
import pytest
from mpmath import mp, mpf

from pacbayes import certify, certify_summary, compare_bounds, holdout_bound, samples_needed
from tests import cases, oracle

WORKED = certify([0.8, 0.1, 0.1], [0, 0.1, 0.3], 100)


def test_every_bound_is_sound_and_tight():
    rng = np.random.default_rng(8)
    for case in cases.experiments(8, 2000):
        n, delta, catoni_c = case["n"], mpf(case["delta"]), 10 ** rng.uniform(-6, 3)
        bounds = compare_bounds(certify(**case), catoni_c=catoni_c)
        q = oracle.gibbs_loss(case["posterior"], case["errors"])
        divergence = oracle.kl_divergence(case["posterior"], case["prior"])
        c = oracle.budget(divergence, n, delta)
        closed_forms = {
            "quadratic": (mp.sqrt(q + c / 2) + mp.sqrt(c / 2)) ** 2,
            "pinsker": q + mp.sqrt(c / 2),
            "refined_pinsker": q + (mp.sqrt(2 * q * c) if q else 0) + 2 * c,
            "catoni": mp.expm1(-catoni_c * q - (divergence - mp.log(delta)) / n) / mp.expm1(-catoni_c),
        }
        for key, exact in closed_forms.items():
            assert min(1, exact) <= bounds[key] <= min(1, exact * (1 + 1e-12) + 1e-13 / min(1, catoni_c)), (
                key,
                case,
            )
        assert oracle.is_at_or_above_upper_root(
            bounds["kl_n_plus_1"], q, (divergence + mp.log((n + 1) / delta)) / n
        )
        assert bounds["kl_exact"] <= bounds["kl"] == certify(**case).upper_risk


@pytest.mark.parametrize("n", [1, 2, 3, 100, 999, 10_000, 10_001, 10**5, 10**9, 10**12])
def test_exact_constant_is_never_too_small(n):
    # ξ(n) = 1 + ∫ e⁻ˣ(1 + x/n)ⁿ⁻¹ dx, since mpmath's incomplete gamma stalls at large n.
    xi = 1 + mp.quad(
        lambda x: mp.exp((n - 1) * mp.log1p(x / n) - x), [k * mp.sqrt(n) for k in (0, 1, 4, 16, 200)]
    )
    assert n > 1000 or abs(xi - oracle.xi(n)) < 1e-30
    for loss in 0, 1e-6, 0.04, 0.9:
        exact = oracle.kl_upper(loss, mp.log(xi / mpf(0.05)) / n)
        bound = compare_bounds(certify_summary(loss, 0, n))["kl_exact"]
        assert exact <= bound <= exact * (1 + (1e-11 if n <= 10_000 else 1e-5))


def test_bad_arguments_to_compare_bounds_are_named():
    with pytest.raises(ValueError, match="catoni_c"):
        compare_bounds(WORKED, catoni_c=0)
    with pytest.raises(ValueError, match="certificate must be a Certificate"):
        compare_bounds(0.15)


@pytest.mark.parametrize("target", [0.9, 0.1, 0.05, 0.0401])
def test_samples_needed_is_the_smallest_n_that_is_enough(target):
    n = samples_needed(WORKED.gibbs_loss, WORKED.kl_divergence, target)
    budget, one_fewer = (oracle.budget(WORKED.kl_divergence, size, 0.05) for size in (n, n - 1))
    assert budget <= oracle.kl(WORKED.gibbs_loss, target) < one_fewer


@pytest.mark.parametrize(("divergence", "target"), [(1, 0.04), (1, 0.01), (math.inf, 0.5)])
def test_samples_needed_says_when_no_n_is_enough(divergence, target):
    with pytest.raises(ValueError, match="no n is enough"):
        samples_needed(0.04, divergence, target)
    assert samples_needed(0.04, divergence, 1) == 1


def test_holdout_bound_is_never_below_the_exact_quantile():
    rng = np.random.default_rng(9)
    for _ in range(600):
        n = int(10 ** rng.uniform(0, 12))
        few = min(n - 1, int(10 ** rng.uniform(-0.5, 4)))
        mistakes = few if rng.uniform() < 0.7 else n - 1 - few
        delta = float(rng.choice([0.05, 0.5, 0.999, 10 ** rng.uniform(-200, 0)]))
        bound = holdout_bound(mistakes, n, delta)
        assert oracle.binomial_cdf(mistakes, n, bound) <= delta, (mistakes, n, delta)
        if bound < 0.99:
            assert oracle.binomial_cdf(mistakes, n, bound * (1 - 1e-7)) > delta, (mistakes, n, delta)


@pytest.mark.parametrize("n", [10**6, 10**9, 10**12])
@pytest.mark.parametrize(("share", "delta"), [(0.5, 0.5), (0.3, 0.05), (0.01, 1e-9), (0.9, 1e-200)])
def test_holdout_bound_is_sound_with_many_mistakes(n, share, delta):
    k = int(n * share)
    bound, width = mpf(holdout_bound(k, n, delta)), mp.sqrt(share * (1 - share) / n)
    scale = mp.loggamma(n + 1) - mp.loggamma(k + 1) - mp.loggamma(n - k) - mp.log(delta)
    points = [bound + width * step for step in (0, 0.1, 0.5, 2, 6, 20)]
    tail_over_delta = mp.quad(lambda p: mp.exp(scale + k * mp.log(p) + (n - k - 1) * mp.log1p(-p)), points)
    assert 0.999 < tail_over_delta <= 1


def test_holdout_bound_at_its_edges():
    assert holdout_bound(100, 100) == 1
    for n, delta in (100, 0.05), (10**15, 0.05), (10**4, 1e-300):
        exact = -mp.expm1(mp.log(delta) / n)
        assert exact <= holdout_bound(0, n, delta) <= exact * (1 + 1e-10)
    with pytest.raises(ValueError, match="mistakes is 5, which is more than n = 4"):
        holdout_bound(5, 4)
