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
from pacbayes.maths.kernels import Kernel
from pacbayes.maths.learner import Tick, learn, narrowed
from pacbayes.maths.posterior import ALLOWANCE, TINY
from pacbayes.maths.reduction import MAX_POINTS, Subspace, centres, check_size


def certify_linear(
    weights: Floats, intercept: float, X: Any, y: Floats, delta: float, tick: Tick = None
) -> Certificate:
    """For weights·x + intercept, against the prior N(0, I) on both. X may be sparse."""
    features = Subspace(X, y)(X)
    errors = (len(weights) + 4) * EPS * (abs(X) @ np.abs(weights))
    return _around(features, X @ weights, errors, float(np.sum(weights**2)), intercept, y, delta, tick)


def certify_expansion(
    kernel: Kernel,
    points: Floats,
    weights: Floats,
    intercept: float,
    X: Floats,
    y: Floats,
    delta: float,
    tick: Tick = None,
) -> Certificate:
    """For Σ weightᵢ·k(x, pointᵢ) + intercept, against the prior GP(0, k + 1)."""
    check_size(X, MAX_POINTS)
    inducing = centres(points, MAX_POINTS, np.random.default_rng(0))
    gram = kernel.between(inducing, inducing)
    rounding = (kernel.rounding + len(gram) * EPS) * math.sqrt(gram.diagonal().max())
    features = kernel_features(whitening(gram), kernel.between(X, inducing), kernel.variances(X), rounding)
    return _around(features, *kernel.expansion(X, points, weights), intercept, y, delta, tick)


def _around(
    features: Features,
    values: Floats,
    errors: Floats,
    squared_norm: float,
    intercept: float,
    y: Floats,
    delta: float,
    tick: Tick,
) -> Certificate:
    errors = errors + 4 * EPS * (np.abs(values) + abs(intercept))
    norm = math.sqrt((squared_norm + intercept**2) * (1 + ALLOWANCE) + TINY)
    features = replace(features, direction=(values + intercept - y * errors) / norm)
    return learn(features, y, delta, narrowed(features), tick=tick).certify(features, y, delta)
