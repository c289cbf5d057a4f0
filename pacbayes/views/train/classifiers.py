"""The two families of classifiers, sign(w·a(x)) under the prior N(0, I). Neither depends on any sample.

Each feature is a function of x₁ times a function of x₂, so f on a whole grid is two small matrix products.
That makes the true risk cheap, and lets the browser draw a boundary from its weights.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pacbayes.maths.checks import Floats
from pacbayes.maths.features import Features, rbf, whitening
from pacbayes.maths.posterior import Posterior
from pacbayes.views.train.populations import NODES

_GAMMA, _GAP = 0.5, 0.9


def _straight(x: Floats) -> Floats:
    return np.column_stack([np.ones_like(x), x])


def _bumps(count: int) -> Callable[[Floats], Floats]:
    """The features of the kernel exp(−γ(x − x′)²) at `count` evenly spaced inducing points."""
    points = _GAP * (np.arange(count) - (count - 1) / 2)[:, None]
    return lambda x: rbf(x[:, None], points, _GAMMA) @ whitening(rbf(points, points, _GAMMA)).T


@dataclass(frozen=True)
class Family:
    across: Callable[[Floats], Floats]
    up: Callable[[Floats], Floats]
    size: int  # how many of the products are features: a line leaves out the last, x₁·x₂

    def features(self, X: Floats) -> Features:
        products = self.across(X[:, 0])[:, :, None] * self.up(X[:, 1])[:, None, :]
        return Features(products.reshape(len(X), -1)[:, : self.size].copy())

    def on_nodes(self, posterior: Posterior) -> tuple[Floats, Floats]:
        """The mean and the standard deviation of f at the NODES."""
        across, up = self._at_nodes
        a, b = across.shape[1], up.shape[1]
        mean, covariance = np.zeros(a * b), np.zeros((a * b, a * b))
        mean[: self.size] = posterior.mean
        covariance[: self.size, : self.size] = posterior.factor @ posterior.factor.T
        paired = covariance.reshape(a, b, a, b).transpose(0, 2, 1, 3).reshape(a * a, b * b)
        variance = _pairs(across) @ paired @ _pairs(up).T
        return across @ mean.reshape(a, b) @ up.T, np.sqrt(np.maximum(variance, 0))

    @cached_property
    def _at_nodes(self) -> tuple[Floats, Floats]:
        return self.across(NODES[0]), self.up(NODES[1])


def _pairs(rows: Floats) -> Floats:
    return (rows[:, :, None] * rows[:, None, :]).reshape(len(rows), -1)


FAMILIES = {"line": Family(_straight, _straight, 3), "curve": Family(_bumps(8), _bumps(6), 48)}
