"""Certify a function that was fitted by other means, with a Gaussian posterior around a multiple of it.

The posterior's vote is the function's own sign. y is ±1.
"""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from pacbayes.maths.certificate import Certificate
from pacbayes.maths.checks import Floats
from pacbayes.maths.features import EPS, Features, kernel_features, whitening
from pacbayes.maths.kernels import Expansion, Kernel
from pacbayes.maths.learner import Tick, learn, narrowed
from pacbayes.maths.posterior import GAUSSIAN_MARGIN, TINY
from pacbayes.maths.reduction import MAX_POINTS, Subspace, centres, check_size


def certify_linear(
    g: Expansion, intercept: float, X: Any, y: Floats, delta: float, tick: Tick
) -> Certificate:
    """For g(x) + intercept, where g(x) = w·x, against the prior N(0, I) on both. X may be sparse."""
    return _around(Subspace(X, y)(X), g, intercept, y, delta, tick)


def certify_expansion(
    kernel: Kernel,
    points: Floats,
    g: Expansion,
    intercept: float,
    X: Floats,
    y: Floats,
    delta: float,
    tick: Tick,
) -> Certificate:
    """For g(x) + intercept, where g(x) = Σ weightᵢ·k(x, pointᵢ), against the prior GP(0, k + 1)."""
    check_size(X, MAX_POINTS)
    inducing = centres(points, MAX_POINTS, np.random.default_rng(0))
    gram = kernel.between(inducing, inducing)
    rounding = (kernel.rounding + len(gram) * EPS) * math.sqrt(gram.diagonal().max())
    features = kernel_features(whitening(gram), kernel.between(X, inducing), kernel.variances(X), rounding)
    return _around(features, g, intercept, y, delta, tick)


def _around(
    features: Features, g: Expansion, intercept: float, y: Floats, delta: float, tick: Tick
) -> Certificate:
    errors = g.errors + 4 * EPS * (np.abs(g.values) + abs(intercept))
    norm = math.sqrt((g.squared_norm + intercept**2) * (1 + GAUSSIAN_MARGIN) + TINY)
    features = replace(features, direction=(g.values + intercept - y * errors) / norm)
    return learn(features, y, delta, narrowed(features), tick=tick).certify(features, y, delta)
