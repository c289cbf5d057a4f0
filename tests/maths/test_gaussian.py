import math

import numpy as np
import pandas as pd
import pytest

from pacbayes import certify_gaussian, gaussian_kl
from tests import gaussian_oracle as exact
from tests import oracle

X = np.array([[1, 2], [2, 0.5], [-1, -1], [0.5, -2]] * 25)
Y = np.array([1, 1, -1, -1] * 25)
S = [[0.5, -0.2], [-0.2, 0.25]]


def covariance(rng, size, form, condition):
    spectrum = np.geomspace(1, 1 / condition, size) * 10 ** rng.uniform(-2, 2)
    if form != "matrix":
        return spectrum if form == "vector" else spectrum[-1]
    rotation = np.linalg.qr(rng.normal(size=(size, size)))[0]
    return rotation * spectrum @ rotation.T


@pytest.mark.parametrize("prior_form", ["number", "vector", "matrix"])
@pytest.mark.parametrize("form", ["number", "vector", "matrix"])
@pytest.mark.parametrize(("condition", "tolerance"), [(10, 1e-10), (1e8, 1e-8), (1e14, 1e-4)])
def test_each_value_is_just_above_the_exact_one(form, prior_form, condition, tolerance):
    rng = np.random.default_rng(0)
    for size in [1, 2, 3, 6] * 3:
        mean, prior_mean = rng.normal(size=(2, size))
        spread, prior = covariance(rng, size, form, condition), covariance(rng, size, prior_form, condition)
        rows, y = rng.normal(size=(12, size)), rng.choice([-1, 1], 12)
        if form == "matrix":  # a row, and a margin, along the direction in which xᵀΣx cancels
            values, vectors = np.linalg.eigh(spread)
            rows[:6] = vectors[:, 0]
            mean += (np.sqrt(values[0]) - mean @ rows[0]) * rows[0]
        found = certify_gaussian(mean, spread, rows, y, prior_mean=prior_mean, prior_covariance=prior)
        posterior = exact.vector(mean), exact.matrix(spread, size)
        loss = exact.linear_loss(*posterior, rows, y)
        divergence = exact.divergence(*posterior, exact.vector(prior_mean), exact.matrix(prior, size))
        assert loss <= found.gibbs_loss <= loss + tolerance
        assert divergence <= found.kl_divergence <= divergence + tolerance * (1 + divergence)
        assert oracle.is_at_or_above_upper_root(found.upper_risk, loss, oracle.budget(divergence, 12, 0.05))


@pytest.mark.parametrize("condition", [1, 1e6, 1e13])
def test_the_kl_between_nearly_equal_gaussians_is_not_too_low(condition):
    rng = np.random.default_rng(1)
    for form in ["vector", "matrix"] * 10:
        prior, mean = covariance(rng, 4, form, condition), np.zeros(4)
        spread = prior * (1 + 10 ** rng.uniform(-15, -3))
        zero = exact.vector(mean)
        divergence = exact.divergence(zero, exact.matrix(spread, 4), zero, exact.matrix(prior, 4))
        assert divergence <= gaussian_kl(mean, spread, 0, prior) <= divergence + 1e-6
        assert gaussian_kl(mean, prior, mean, prior) == 0


def test_a_million_variances_are_one_call():
    closed_form = 10**6 * (0.25 - 1 - math.log(0.25) + 0.5**2) / 2
    assert gaussian_kl(np.full(10**6, 0.5), np.full(10**6, 0.25)) == pytest.approx(closed_form, rel=1e-12)


@pytest.mark.parametrize("singular", [0, [1, 0], [[1, 1], [1, 1]]])
def test_a_singular_posterior_guarantees_nothing(singular):
    found = certify_gaussian([1, 2], singular, X, Y)
    assert (found.kl_divergence, found.upper_risk) == (math.inf, 1)


def test_values_at_the_ends_of_the_floats_are_sound():
    assert certify_gaussian([1, 2], S, 0 * X, Y).gibbs_loss == 1
    for scale in 2.0**-1000, 2.0**1000:
        assert certify_gaussian([1, 2], S, scale * X, Y) == certify_gaussian([1, 2], S, X, Y)
    assert gaussian_kl([0], 1e-300, 0, 1e300) == pytest.approx((600 * math.log(10) - 1) / 2)
    assert gaussian_kl([0], 1e300, 0, 1e-300) == gaussian_kl([1e300, 0], S, -1e300, S) == math.inf


NAMED = pd.Series({"a": 1, "b": 2})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"y": (Y + 1) // 2}, "y contains 0, but each label must be −1 or"),
        ({"y": Y[1:]}, r"y has shape \(99,\) but X has 100 rows"),
        ({"X": X[:, :1]}, "X has shape"),
        ({"X": X * [1, np.nan]}, "X contains nan"),
        ({"X": np.ma.masked_less(X, 0)}, "X has masked entries"),
        ({"y": np.ma.masked_less(Y, 0)}, "y has masked entries"),
        ({"mean": [[1, 2]]}, "mean must be a list of weights"),
        ({"mean": ["1", "2"]}, "mean must be numeric"),
        ({"prior_mean": [1, 2, 3]}, "prior_mean has shape"),
        ({"covariance": [1, 1, 1]}, "covariance has shape"),
        ({"covariance": [1, -1]}, "covariance has the variance -1"),
        ({"covariance": [[1, 0], [0.5, 1]]}, "covariance is not symmetric"),
        ({"covariance": [[1, 2], [2, 1]]}, "covariance has a negative eigenvalue"),
        ({"prior_covariance": [1, 0]}, "prior_covariance has a variance of 0"),
        ({"mean": NAMED, "prior_mean": NAMED[::-1]}, "prior_mean has the label 'b'"),
        ({"mean": NAMED, "X": pd.DataFrame(X, columns=["b", "a"])}, "X has the label 'b'"),
        ({"covariance": pd.DataFrame(S, ["b", "a"], ["a", "b"])}, "covariance.T has the label 'b'"),
        ({"X": pd.DataFrame(X), "y": pd.Series(Y)[::-1]}, "y has the index 99"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        certify_gaussian(**{"mean": [1, 2], "covariance": S, "X": X, "y": Y} | change)
