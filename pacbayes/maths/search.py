"""The fit of `CertifiedClassifier`: choose a prior, allow for that choice, and learn the posterior.

y is ±1. With no rows set aside, the prior is one of a few that are fixed in advance. With some, it is
fitted on those, and only the others count in n.
"""

import math
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from pacbayes.maths.certificate import Certificate, certify_summary
from pacbayes.maths.checks import Floats
from pacbayes.maths.features import EPS, Features, InducingPoints
from pacbayes.maths.learner import Tick, learn, narrowed
from pacbayes.maths.posterior import Posterior
from pacbayes.maths.reduction import MAX_DIRECTIONS, MAX_POINTS, Subspace, centres, check_size

OCTAVES = range(-22, 10)  # γ = 2ᵏ. The grid is the same for all data; only the search looks at the rows.
SHARPNESS = (1, 8)  # multiples of a fitted prior's mean: one that leaves room to learn, one that is sure
_PRIOR_KL_WEIGHT = 0.3  # the prior's own KL is never paid, so it may fit its rows more closely
_SCAN_ROWS, _SCAN_POINTS = 1000, 48
_SEARCH_ROWS, _SEARCH_STEPS = 5000, 25


@dataclass(frozen=True)
class Fit:
    """A posterior over the weights of `basis((X − centre)/scale)`, and its certificate."""

    basis: Subspace | InducingPoints
    posterior: Posterior
    certificate: Certificate
    centre: Floats | float = 0.0
    scale: Floats | float = 1.0

    def features(self, X: Floats) -> Features:
        return self.basis((X - self.centre) / self.scale)


class _Trial(NamedTuple):
    risk: float
    posterior: Posterior


def fit_rbf(X: Floats, y: Floats, delta: float, rng: Generator, tick: Tick = None) -> Fit:
    """A wide scan of γ with few points, a local search with all of them, and then a fit on all the rows."""
    check_size(X, MAX_POINTS)
    order, points = rng.permutation(len(y)), centres(X, MAX_POINTS, rng)
    share = delta / len(OCTAVES)

    def trial(octave: int, points: Floats, rows: int) -> _Trial:
        some = order[:rows]
        features = InducingPoints(points, 2.0**octave)(X[some])
        # With this weight, a part of the rows prefers about the γ that all of them would.
        weight = len(some) / len(y)
        posterior = learn(features, y[some], share, steps=_SEARCH_STEPS, kl_weight=weight, tick=tick)
        found = posterior.certify(features, y[some], share)
        on_all_rows = certify_summary(found.gibbs_loss, found.kl_divergence, len(y), share)
        return _Trial(on_all_rows.upper_risk, posterior)

    # The scan is around γ = 1/variance.
    typical = -math.log2(float(np.clip(X.var(axis=0).sum(), EPS**2, EPS**-2)))
    scanned = np.unique(np.clip(round(typical) + np.arange(-5, 8, 2), OCTAVES[0], OCTAVES[-1])).tolist()
    few = centres(points, _SCAN_POINTS, rng)
    best = min(scanned, key=lambda octave: trial(octave, few, _SCAN_ROWS).risk)

    full_trial = cache(lambda octave: trial(octave, points, _SEARCH_ROWS))
    for step in 1, -1:
        while best + step in OCTAVES and full_trial(best + step).risk < full_trial(best).risk:
            best += step

    basis = InducingPoints(points, 2.0**best)
    features = basis(X)
    posterior = learn(features, y, share, full_trial(best).posterior, tick=tick)
    return Fit(basis, posterior, posterior.certify(features, y, delta, len(OCTAVES)))


def fit(X: Floats, y: Floats, delta: float, rbf: bool, aside: int, rng: Generator, tick: Tick) -> Fit:
    """`aside` rows, drawn at random, fit a scaler and the prior."""

    def fit_all(X: Floats, y: Floats) -> Fit:
        if rbf:
            return fit_rbf(X, y, delta, rng, tick)
        basis = Subspace(X, y)
        features = basis(X)
        posterior = learn(features, y, delta, narrowed(features), tick=tick)
        return Fit(basis, posterior, posterior.certify(features, y, delta))

    if not aside:
        return fit_all(X, y)
    check_size(X, MAX_POINTS if rbf else min(X.shape[1], MAX_DIRECTIONS))
    first, rest = np.split(rng.permutation(len(y)), [aside])
    rows, labels = X[first], y[first]
    centre = rows.mean(axis=0)
    deviations = np.where(np.ptp(rows, axis=0) > 0, rows.std(axis=0), 0)  # a constant's may round above 0
    # One scale for all columns suits pixels, and one for each suits mixed units. A constant keeps its own.
    common = float(np.sqrt(np.mean(deviations**2))) or 1.0
    scales: list[Floats | float] = [common, np.where(deviations > 0, deviations, common)]
    fits = [replace(fit_all((rows - centre) / scale, labels), centre=centre, scale=scale) for scale in scales]
    base = min(fits, key=lambda fit: fit.certificate.upper_risk)
    prior = learn(base.features(rows), labels, delta, base.posterior, kl_weight=_PRIOR_KL_WEIGHT, tick=tick)

    # Only the rows set aside made this map, so its values as computed are the prior, rounding and all.
    features = base.features(X[rest])
    white = Features(features.values @ prior.factor, features.remainder)

    def against(sharpness: float) -> Fit:
        centred = replace(white, offset=features.values @ (sharpness * prior.mean))
        found = learn(centred, y[rest], delta / len(SHARPNESS), tick=tick)
        posterior = Posterior(sharpness * prior.mean + prior.factor @ found.mean, prior.factor @ found.factor)
        certificate = found.certify(centred, y[rest], delta, len(SHARPNESS))
        return replace(base, posterior=posterior, certificate=certificate)

    return min(map(against, SHARPNESS), key=lambda fit: fit.certificate.upper_risk)
