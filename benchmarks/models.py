"""Certificates of real models: how tight they are, how fast, and how often they fail."""

import time
import tracemalloc
from unittest import mock

import numpy as np
from scipy.stats import binom
from sklearn import datasets
from sklearn.base import clone
from sklearn.ensemble import BaggingClassifier, RandomForestClassifier
from sklearn.gaussian_process import GaussianProcessClassifier
from sklearn.gaussian_process.kernels import RBF
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from benchmarks.measuring import Row, medians, ratio
from pacbayes import CertifiedClassifier, certify_model
from pacbayes.maths import fitted

DELTA, TRIALS, COIN_TRIALS = 0.05, 200, 20
LEARNERS = {
    "linear learner": CertifiedClassifier(random_state=0),
    "RBF learner": CertifiedClassifier("rbf", random_state=0),
    "linear, prior_share=0.5": CertifiedClassifier(prior_share=0.5, random_state=0),
    "RBF, prior_share=0.5": CertifiedClassifier("rbf", prior_share=0.5, random_state=0),
}
# The Gibbs certificates that L-BFGS reaches with 256 rows as inducing points: linear, and RBF.
TO_BEAT = {"3 against 8": (0.107, 0.125), "odd against even": (0.164, 0.134), "moons": (0.198, 0.093)}


def data_sets():
    """Each with a length scale, which the fitted kernels take as given."""
    X, digit = datasets.load_digits(return_X_y=True)
    pair = np.isin(digit, [3, 8])
    return {
        "3 against 8": (X[pair] / 16, (digit[pair] == 8).astype(int), 3),
        "odd against even": (X / 16, digit % 2, 2),
        "moons": (*datasets.make_moons(1000, noise=0.2, random_state=0), 0.5),
    }


def on_training(model, X, y):
    model = clone(model).fit(X, y)
    return model, getattr(model, "certificate_", None) or certify_model(model, X, y, rows="training")


def on_half(model, X, y):
    half = len(y) // 2
    model = clone(model).fit(X[:half], y[:half])
    return model, certify_model(model, X[half:], y[half:], rows="held_out")


def tightness():
    for name, (X, y, _) in data_sets().items():
        for learner, target in zip(LEARNERS, TO_BEAT[name], strict=False):
            risk = on_training(LEARNERS[learner], X, y)[1].gibbs.upper_risk
            yield Row(f"{name}, {learner}, %", "Gibbs, on all rows", 100 * risk, most=103 * target)


def beside_test_error():
    for name, (X, y, scale) in data_sets().items():
        X, test_X, y, test_y = train_test_split(X, y, test_size=0.25, random_state=0)
        bagging = BaggingClassifier(
            make_pipeline(SVC(C=10)), 50, max_samples=0.5, bootstrap=False, random_state=0
        )
        models = LEARNERS | {
            "linear SVC": SVC(kernel="linear"),
            "RBF SVC": SVC(C=10, gamma=0.5 / scale**2),
            "Gaussian process": GaussianProcessClassifier(100 * RBF(scale), optimizer=None),
            "forest": RandomForestClassifier(random_state=0),
            "50 bagged SVCs": bagging,
        }
        found = {label: on_training(model, X, y) for label, model in models.items()}
        for label, (model, certificate) in (found | {"SVC, half held out": on_half(SVC(C=10), X, y)}).items():
            error = 100 * (1 - model.score(test_X, test_y))
            gibbs = f"Gibbs bound {100 * certificate.gibbs.upper_risk:.2f}%, " if certificate.gibbs else ""
            detail = f"{gibbs}test error {error:.1f}%"
            yield Row(f"{name}, {label}, %", detail, 100 * certificate.model_risk)


def seconds_and_bytes(model, X, y):
    tracemalloc.start()
    start = time.process_time()
    on_training(model, X, y)
    taken, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return taken, peak


def speed():
    X, y, _ = data_sets()["odd against even"]
    rivals = GaussianProcessClassifier(1.0 * RBF()), LEARNERS["RBF learner"]
    times = medians(*(lambda model=model: clone(model).fit(X, y) for model in rivals), rounds=1)
    yield ratio("GaussianProcessClassifier / RBF learner", *times, "s", least=5)

    X, y = datasets.make_classification(100_000, 30, n_informative=10, random_state=0)
    for name in "linear learner", "RBF learner":
        large, small = (seconds_and_bytes(LEARNERS[name], X[:n], y[:n]) for n in (100_000, 10_000))
        yield ratio(f"{name}, 100,000 / 10,000 rows: CPU", large[0], small[0], "s", most=15)
        yield ratio(f"{name}, 100,000 / 10,000 rows: memory", large[1], small[1], "MB", most=11)
    X, y = datasets.make_classification(2000, 10_000, random_state=0)
    large, small = (seconds_and_bytes(LEARNERS["linear learner"], X[:, :d], y) for d in (10_000, 1000))
    yield ratio("linear learner, 10,000 / 1,000 features: CPU", large[0], small[0], "s", most=15)


def methods(gamma):
    return LEARNERS | {
        "hold-out": None,
        "logistic regression": LogisticRegression(),
        "RBF SVC": SVC(C=10, gamma=gamma),
        "Gaussian process": GaussianProcessClassifier(100 * RBF((2 * gamma) ** -0.5), optimizer=None),
        "forest": RandomForestClassifier(15, random_state=0),
        "bagged SVCs": BaggingClassifier(SVC(C=10, gamma=gamma), 10, random_state=0),
    }


def bounds_and_truths(model, X, y, sample):
    """A sample's bounds, each with the exact risk on the population X, y that it was drawn from."""
    if model is None:
        model, certificate = on_half(LogisticRegression(), X[sample], y[sample])
        return [(certificate.model_risk, 1 - model.score(X, y))]
    learnt, learn = [], fitted.learn
    with mock.patch.object(fitted, "learn", lambda *a, **k: learnt.append(learn(*a, **k)) or learnt[0]):
        model, certificate = on_training(model, X[sample], y[sample])
    if certificate.method == "out_of_bag":
        wrong = np.array([member.predict(X) != y for member in model])
        gibbs, vote = wrong.mean(), np.mean(wrong.mean(axis=0) >= 0.5)
    elif isinstance(model, CertifiedClassifier):
        gibbs, vote = model.predict_proba(X)[np.arange(len(y)), 1 - y].mean(), 1 - model.score(X, y)
    else:  # the sample's posterior, scored on the population
        with mock.patch.object(fitted, "learn", side_effect=learnt):
            gibbs, vote = certify_model(model, X, y, rows="training").gibbs.gibbs_loss, 1 - model.score(X, y)
    return [(certificate.gibbs.upper_risk, gibbs), (certificate.model_risk, vote)]


def soundness():
    rng = np.random.default_rng(0)
    X, y = datasets.make_moons(2000, noise=0.3, random_state=0)
    # A method that fails with a chance of just δ stays within this count 999 times in 1,000.
    allowed = binom.ppf(0.999, TRIALS, DELTA)
    for name, model in methods(gamma=1).items():
        trials = np.array(
            [bounds_and_truths(model, X, y, rng.integers(2000, size=60)) for _ in range(TRIALS)]
        )
        failures = np.count_nonzero(trials[..., 0] < trials[..., 1], axis=0).max()
        detail = "mean bound {:.3f}, mean true risk {:.3f}".format(*trials[:, 0].mean(axis=0))
        yield Row(f"{name}, failures in {TRIALS}", detail, failures, most=allowed)


def coin_flips():
    rng = np.random.default_rng(0)
    for columns in 5, 500:
        for name, model in methods(gamma=1 / columns).items():
            bounds = []
            for _ in range(COIN_TRIALS):
                X, y = rng.normal(size=(100, columns)), rng.integers(2, size=100)
                found = on_training(model, X, y)[1] if model is not None else on_half(SVC(), X, y)[1]
                bounds.append(found.gibbs.upper_risk if found.gibbs else found.model_risk)
            # The hold-out bound is exact, so it does fall below the truth in up to δ of the samples.
            allowed = 0 if model is not None else binom.ppf(0.999, COIN_TRIALS, DELTA)
            detail = f"of {COIN_TRIALS} samples of 100 rows; the least is {min(bounds):.3f}"
            below = np.count_nonzero(np.less(bounds, 0.5))
            yield Row(f"{name}, {columns} features, coins below ½", detail, below, most=allowed)


def measure():
    for part in tightness, beside_test_error, speed, soundness, coin_flips:
        yield from part()
