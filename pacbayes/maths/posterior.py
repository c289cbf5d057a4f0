"""A Gaussian posterior over the weights of some `Features`, and its certificate.

The classifier is the sign of f, and y is ±1. If f(x) is N(m, v), the Gibbs classifier errs there with
probability Φ(−y·m/√v), so its loss needs no sampling. f(x) = 0 counts as an error.

A sum of d products is within d·EPS of the sum of their sizes, in any order. Each step below moves its
result that far toward the larger bound.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from pacbayes.maths.certificate import Certificate, certify_summary
from pacbayes.maths.checks import Floats
from pacbayes.maths.features import EPS, Features

TINY = 1e-300  # covers whatever underflowed
# For Φ, which SciPy gives to a few ulp of its argument and of its value, and for a pairwise sum.
GAUSSIAN_MARGIN = 2.0**-43


def lengths(rows: Floats) -> Floats:
    return np.asarray(np.linalg.norm(rows, axis=1))


def gibbs_loss(margins: Floats, least_variances: Floats, most_variances: Floats) -> float:
    """At or above the mean of Φ(−y·m/√v), from a lower bound on each y·m and both bounds on each v."""
    with np.errstate(all="ignore"):
        variances = np.where(margins > 0, most_variances + TINY, least_variances - TINY)
        z = margins / np.sqrt(variances)
        z *= 1 - np.sign(z) * 16 * EPS
        # With no variance left, or after an overflow, all that is sure is that a loss is at most 1.
        losses = np.where(np.isfinite(margins) & ~np.isnan(z), ndtr(-z), 1)
        return min(1.0, float(losses.mean()) * (1 + GAUSSIAN_MARGIN) + TINY)


@dataclass(frozen=True)
class Posterior:
    """w is N(mean, factor·factorᵀ), where the prior has N(0, I). `factor` is Cholesky's."""

    mean: Floats
    factor: Floats

    @classmethod
    def prior(cls, features: Features) -> "Posterior":
        """The prior; with a `direction`, a step so small that it changes nothing but the vote."""
        size = features.values.shape[1]
        return cls(np.zeros(size) if features.direction is None else np.full(1, EPS), np.eye(size))

    def latent(self, features: Features) -> tuple[Floats, Floats]:
        """The mean and the standard deviation of f at each row. The vote is the sign of the mean."""
        spread = lengths(features.values @ self.factor)
        return features.offset + features.for_mean @ self.mean, np.sqrt(spread**2 + features.remainder)

    def kl_divergence(self) -> float:
        """KL(Q‖P), never below its exact value."""
        size, logs = len(self.factor), np.log(self.factor.diagonal())
        squares = float(np.sum(self.factor**2) + np.sum(self.mean**2))
        divergence = (squares - size) / 2 - float(logs.sum())
        if not self.mean.any() and np.array_equal(self.factor, np.eye(size)):
            return 0.0
        return divergence + GAUSSIAN_MARGIN * (squares + size + float(np.abs(logs).sum()))

    def gibbs_loss(self, features: Features, y: Floats) -> float:
        """q̂, never below its exact value."""
        values, rounding = features.values, (len(self.factor) + 4) * EPS
        prior_deviation = np.sqrt(lengths(values) ** 2 + features.remainder)
        moved = features.rounding * prior_deviation

        margins = y * (features.offset + features.for_mean @ self.mean)
        margins -= rounding * (np.abs(features.offset) + np.abs(features.for_mean) @ np.abs(self.mean))
        margins -= moved * np.linalg.norm(self.mean) + TINY

        spread = lengths(values @ self.factor)
        slack = 2 * rounding * (np.abs(values) @ lengths(self.factor)) + moved * np.linalg.norm(self.factor)
        remainder_slack = 3 * moved * prior_deviation
        least = np.maximum(spread - slack, 0) ** 2 + np.maximum(features.remainder - remainder_slack, 0)
        return gibbs_loss(margins, least, (spread + slack) ** 2 + features.remainder + remainder_slack)

    def certify(self, features: Features, y: Floats, delta: float, priors: int = 1) -> Certificate:
        """The certificate, where the prior was the best of `priors` that were fixed without these rows.

        The KL is then the one to their even mixture, at most ln(priors) more: the same as δ/priors.
        """
        divergence = self.kl_divergence() + math.log(priors) * (1 + GAUSSIAN_MARGIN)
        return certify_summary(self.gibbs_loss(features, y), divergence, len(y), delta)
