import numpy as np
import pytest
from scipy.special import rel_entr, softmax

from pacbayes import certify, kl_upper, optimal_posterior
from tests import cases


def risks(posteriors, errors, n, delta, prior):
    divergence = rel_entr(posteriors, prior / prior.sum()).sum(axis=1).clip(0)
    return kl_upper((posteriors @ errors).clip(0, 1), (divergence + np.log(2 * np.sqrt(n) / delta)) / n)


@pytest.mark.parametrize(
    ("errors", "prior", "best", "risk"),
    [
        ([0, 0.1, 0.3], None, [1, 0, 0], 0.0684456727930024),
        ([0.1, 0.12, 0.3], None, [0.89223, 0.10777, 0], 0.246634277807895),
        ([0, 0.1], [1e-8, 1 - 1e-8], [1, 0], 0.216607516812436),
        ([0, 0.1], [1e-9, 1 - 1e-9], [0.0000244, 0.9999756], 0.233783411077602),
        ([1, 1], [0.3, 0.7], [0.3, 0.7], 1),
    ],
)
def test_known_minima_from_mpmath(errors, prior, best, risk):
    posterior = optimal_posterior(errors, 100, prior=prior)
    assert posterior == pytest.approx(best, abs=1e-5)
    assert certify(posterior, errors, 100, prior=prior).upper_risk == pytest.approx(risk, rel=1e-11, abs=0)


def two_basins(rng):
    """The better a classifier, the less prior it has: the cases with several local minima."""
    for _ in range(150):
        m, n = int(rng.integers(2, 7)), int(10 ** rng.uniform(1, 4))
        errors = np.sort(rng.uniform(0, 0.4, m)) * (np.arange(m) > 0)
        prior = softmax(np.maximum(-600, n * (errors - errors[-1]) * rng.uniform(1, 3)))
        yield {"errors": errors, "n": n, "delta": 0.05, "prior": prior}


def test_no_other_posterior_beats_the_best():
    rng = np.random.default_rng(10)
    for case in [*cases.experiments(10, 150), *two_basins(rng)]:
        case.pop("posterior", None)
        with np.errstate(all="raise"):
            best = optimal_posterior(**case)
        with np.errstate(divide="ignore"):
            tilted = softmax(
                np.log(case["prior"]) - np.logspace(-1, 8, 2000)[:, None] * case["errors"], axis=1
            )
        random = rng.dirichlet(np.full(best.size, 0.3), 500)
        rivals = np.vstack([tilted, random, 0.999 * best + 0.001 * random, np.eye(best.size)])
        assert certify(best, **case).upper_risk <= risks(rivals, **case).min() + 1e-9, case


def test_a_hundred_thousand_classifiers():
    errors = np.random.default_rng(11).uniform(0.05, 0.5, 100_000)
    tilted = softmax(-np.logspace(2, 4, 40)[:, None] * errors, axis=1)
    best = certify(optimal_posterior(errors, 1000), errors, 1000).upper_risk
    assert best <= risks(tilted, errors, 1000, 0.05, np.ones(errors.size)).min()
