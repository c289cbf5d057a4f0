"""Learn a Gaussian posterior's mean and covariance by minimising its own certificate.

Every posterior has a valid certificate, so nothing here needs care for rounding, and stopping early is
safe. The steps are natural gradients, which do not depend on the features' units: some twenty suffice.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import ndtr

from pacbayes.maths.checks import Floats
from pacbayes.maths.features import EPS, Features, inverse_factor
from pacbayes.maths.posterior import TINY, Posterior
from pacbayes.maths.steps import budget, upper_risk

Tick = Callable[[], object] | None

STEPS = 200
_IDLE_GAIN = 1e-4  # relative; the path ends after _IDLE_STEPS steps in a row that gain less
_IDLE_STEPS = 3
_FIRST_RATE, _LEAST_RATE = 0.02, 1e-9


@dataclass(frozen=True)
class _Evaluated:
    """A posterior, and what both its objective and its gradient are made from."""

    posterior: Posterior
    spread: Floats  # the features, in the coordinates in which the posterior's covariance is I
    deviation: Floats
    z: Floats  # each row's margin, in standard deviations
    loss: float
    risk: float


def path(
    features: Features,
    y: Floats,
    delta: float,
    *,
    steps: int = STEPS,
    kl_weight: float = 1.0,
    start: Posterior | None = None,
) -> Iterator[Posterior]:
    """The prior or `start`, and then up to `steps` posteriors, each better than the last. y is ±1.

    What falls is the upper risk with the KL multiplied by `kl_weight`, which must be positive. Whatever
    the weight, `Posterior.certify` is sound for each one, and for any blend of two means and two factors.
    """

    def evaluate(posterior: Posterior) -> _Evaluated:
        spread = features.values @ posterior.factor
        deviation = np.sqrt(np.einsum("ij,ij->i", spread, spread) + features.remainder)
        z = y * (features.offset + features.for_mean @ posterior.mean) / deviation
        loss = float(ndtr(-z).mean())
        risk = upper_risk(loss, budget(kl_weight * posterior.kl_divergence(), len(y), delta))
        return _Evaluated(posterior, spread, deviation, z, loss, risk)

    here = evaluate(start or Posterior.prior(features))
    yield here.posterior
    rate, idle = _FIRST_RATE * min(1, kl_weight), 0
    for _ in range(steps):
        step = _descent(here, features, y, kl_weight)
        there = evaluate(step(rate))
        while not there.risk < here.risk:  # which a NaN is not either
            rate /= 3
            if rate < _LEAST_RATE:
                return
            there = evaluate(step(rate))
        gained_little = there.risk > here.risk * (1 - _IDLE_GAIN * rate)
        idle = idle + 1 if gained_little else 0
        here, rate = there, min(1.0, 1.5 * rate)
        yield here.posterior
        if idle == _IDLE_STEPS:
            return


def learn(
    features: Features, y: Floats, delta: float, start: Posterior | None = None, tick: Tick = None, **how: Any
) -> Posterior:
    """The end of the `path`, whose other arguments are `how`. `tick` is called at each step."""
    for posterior in path(features, y, delta, start=start, **how):
        last = posterior
        if tick:
            tick()
    return last


def narrowed(features: Features) -> Posterior:
    """A second start, which is narrow wherever the features are large.

    One feature in large units drowns the rest under the prior, which is then a local minimum.
    """
    n, size = features.values.shape
    unit = 1.0 if features.direction is None else float(np.mean(features.direction**2)) + EPS**2
    # QR, because the Gram matrix would square the condition number. Flipped, for the lower factor.
    stacked = np.vstack([features.values / math.sqrt(n * unit), np.eye(size)])
    root = np.asarray(np.linalg.qr(stacked[:, ::-1], mode="r"))
    root = root * np.sign(root.diagonal())[:, None]  # a Cholesky factor has a positive diagonal
    factor = np.triu(np.linalg.inv(root))[::-1, ::-1]
    return Posterior(np.zeros(size) if features.direction is None else np.ones(1), factor.copy())


def _descent(
    here: _Evaluated, features: Features, y: Floats, kl_weight: float
) -> Callable[[float], Posterior]:
    """The posterior after a step, as a function of the step's rate. A rate of 1 is Newton's."""
    mean, factor = here.posterior.mean, here.posterior.factor
    identity = np.eye(len(factor))
    # To first order the upper risk p moves as KL + loss_weight·Σ losses does.
    q, p = np.clip([here.loss, here.risk], TINY, 1 - 1e-9)
    loss_weight = math.log(p / q * (1 - q) / (1 - p)) / kl_weight
    with np.errstate(under="ignore"):
        by_mean = loss_weight * np.exp(-(here.z**2) / 2) / (math.sqrt(2 * math.pi) * here.deviation)
        # A loss's second derivative in the mean is twice its first in the variance, so one array is both.
        by_variance = by_mean * here.z / here.deviation
        gradient = mean - (y * by_mean) @ features.for_mean
        curvature = factor.T @ factor - identity + (here.spread.T * by_variance) @ here.spread

    def step(rate: float) -> Posterior:
        # The square keeps the precision positive definite where the loss is not convex.
        grown = identity + rate * curvature
        precision = (identity + grown @ grown.T) / 2
        try:  # factorised from the far corner, so that the covariance's factor is the lower one
            new = factor @ inverse_factor(precision[::-1, ::-1])[::-1, ::-1].T
        except np.linalg.LinAlgError:
            return here.posterior
        if features.direction is None:
            return Posterior(mean - rate * new @ (new.T @ gradient), new)
        scale = mean - rate * gradient / (1 + np.abs(by_variance) @ features.direction**2)
        return Posterior(np.maximum(scale, mean / 2), new)  # positive, so that the vote stays the same

    return step
