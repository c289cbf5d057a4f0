from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import ndtr

from pacbayes import certify_gaussian
from pacbayes.maths.features import Features, InducingPoints, with_intercept
from pacbayes.maths.learner import learn, narrowed, path
from tests import gaussian_oracle as exact
from tests.oracle import mp

RNG = np.random.default_rng(0)
X = RNG.normal(size=(200, 2))
Y = np.where(X[:, 0] + X[:, 1] ** 2 / 2 + 0.3 * RNG.normal(size=200) > 0.5, 1.0, -1.0)
LINE = Features(with_intercept(X))


def test_the_path_starts_at_the_prior_and_only_falls():
    certificates = [posterior.certify(LINE, Y, 0.05) for posterior in path(LINE, Y, 0.05)]
    assert (certificates[0].kl_divergence, certificates[0].gibbs_loss) == (0, pytest.approx(0.5))
    assert all(np.diff([certificate.upper_risk for certificate in certificates]) < 0)
    assert len(list(path(LINE, Y, 0.05, steps=3))) == 4


def test_the_path_ends_where_a_search_without_gradients_does():
    def risk(z):
        factor = np.zeros((3, 3))
        factor[np.tril_indices(3)] = z[3:]
        return certify_gaussian(z[:3], factor @ factor.T, LINE.values, Y).upper_risk

    best = minimize(risk, [1, 0, 0, 0.5, 0, 0.5, 0, 0, 0.5], method="BFGS", options={"eps": 1e-6}).fun
    assert learn(LINE, Y, 0.05).certify(LINE, Y, 0.05).upper_risk == pytest.approx(best, rel=1e-3)


def test_a_lighter_kl_buys_a_lower_loss_and_a_worse_certificate():
    features = InducingPoints(X[:20], 1)(X)
    ends = [list(path(features, Y, 0.05, kl_weight=weight))[-1] for weight in (10, 1, 0.01)]
    timid, best, eager = (posterior.certify(features, Y, 0.05) for posterior in ends)
    assert timid.gibbs_loss > best.gibbs_loss > eager.gibbs_loss
    assert best.upper_risk < min(timid.upper_risk, eager.upper_risk)


def test_a_feature_in_huge_units_does_not_drown_the_others():
    features = Features(
        with_intercept(np.column_stack([X, np.random.default_rng(1).normal(1.7e9, 1e7, 200)]))
    )
    assert learn(features, Y, 0.05, narrowed(features)).gibbs_loss(features, Y) < 0.25


def test_a_pinned_mean_keeps_its_sign_even_when_it_is_wrong():
    features = replace(LINE, direction=-X[:, 0])
    assert all(posterior.mean[0] > 0 for posterior in path(features, Y, 0.05, start=narrowed(features)))


@pytest.mark.parametrize("shift", [0, 1e6])
def test_every_iterate_of_a_kernel_posterior_is_certified_just_above_its_exact_values(shift):
    rows, y = X[:25] + shift, Y[:25]
    kernel = InducingPoints(rows[[0, 1, 2, 3, 3]], 0.1)  # a repeated point leaves only the jitter
    features, transform = kernel(rows), mp.matrix(kernel.transform.tolist())
    seen = transform * exact.rbf(kernel.points, kernel.points, 0.1) * transform.T
    assert max(mp.eigsy(seen, eigvals_only=True)) < 1  # so w can be N(0, I) under the prior
    values = exact.rbf(rows, kernel.points, 0.1) * transform.T
    for posterior in list(path(features, y, 0.05, kl_weight=0.1))[1::4]:
        mean, factor = exact.vector(posterior.mean), mp.matrix(posterior.factor.tolist())
        moments = []
        for row in values.tolist():
            a = mp.matrix([*row, 1])
            moments.append(((a.T * mean)[0], mp.norm(factor.T * a) ** 2 + 2 - mp.norm(a) ** 2))
        found, loss = posterior.certify(features, y, 0.05, priors=32), exact.loss(moments, y)
        divergence = exact.divergence(mean, factor * factor.T, 0 * mean, mp.eye(6)) + mp.log(32)
        assert loss <= found.gibbs_loss <= loss + 1e-8
        assert divergence <= found.kl_divergence <= divergence + 1e-9
        assert np.mean((1 + y) / 2 - y * ndtr(np.divide(*posterior.latent(features)))) == pytest.approx(
            float(loss)
        )
