"""Certify a function that was fitted by other means: a linear model, an SVM or a Gaussian process.

The vote of each posterior here is the function's own sign. y is ±1.
"""

import math
from dataclasses import replace

import numpy as np

from pacbayes.maths.certificate import Certificate, certify_summary
from pacbayes.maths.checks import Floats
from pacbayes.maths.features import EPS, Expansion, Features, Kernel, kernel_features, whitening
from pacbayes.maths.learner import Tick, learn, narrowed
from pacbayes.maths.posterior import GAUSSIAN_MARGIN, TINY, gibbs_loss
from pacbayes.maths.reduction import MAX_POINTS, centres, check_size


def inducing_features(kernel: Kernel, points: Floats, X: Floats) -> Features:
    """The features of the prior GP(0, k + 1), with inducing points that stand for `points`."""
    check_size(X, MAX_POINTS)
    inducing = centres(points, MAX_POINTS, np.random.default_rng(0))
    gram = kernel.between(inducing, inducing)
    rounding = (kernel.rounding + len(gram) * EPS) * math.sqrt(gram.diagonal().max())
    return kernel_features(whitening(gram), kernel.between(X, inducing), kernel.variances(X), rounding)


def certify_around(
    features: Features, g: Expansion, intercept: float, y: Floats, delta: float, tick: Tick
) -> Certificate:
    """With a Gaussian posterior around a multiple of g(x) + intercept, against the prior of `features`."""
    errors = g.errors + 4 * EPS * (np.abs(g.values) + abs(intercept))
    norm = math.sqrt((g.squared_norm + intercept**2) * (1 + GAUSSIAN_MARGIN) + TINY)
    features = replace(features, direction=(g.values + intercept - y * errors) / norm)
    return learn(features, y, delta, narrowed(features), tick=tick).certify(features, y, delta)


def certify_laplace(
    kernel: Kernel, points: Floats, mean: Expansion, root_w: Floats, X: Floats, y: Floats, delta: float
) -> Certificate:
    """Seeger's (2002) bound for the Laplace posterior of a Gaussian process, under the prior GP(0, k).

    The posterior's `mean` is Σ αᵢ·k(·, zᵢ), and it adds the precision Wᵢ at each point zᵢ; `root_w` is W^½.
    That is a Gaussian process for any α and any W ≥ 0, so the bound holds however well they were fitted.
    All else comes from B = I + W^½·K·W^½ ⪰ I. The rounding in K, in Cholesky's factor and in the solves
    each changes B by at most a multiple of its trace, so the B that was used is within a factor 1 ± η.
    """
    from scipy.linalg import lapack, solve_triangular  # slow to import

    size = len(points)
    b = kernel.between(points, points) * root_w * root_w[:, None]
    b.flat[:: size + 1] += 1
    eta = 16 * (kernel.rounding + (size + 4) * EPS) * float(b.trace())
    if not eta < 0.1:
        return certify_summary(1, math.inf, len(y), delta)
    factor = np.linalg.cholesky(b)

    means, errors, squared_norm = mean
    solved = (solve_triangular(factor, (k * root_w).T, lower=True) for k in kernel.blocks(X, points))
    prior = kernel.variances(X)
    variances = prior - np.concatenate([np.einsum("ij,ij->j", block, block) for block in solved])
    loss = gibbs_loss(y * means - errors, variances - eta * prior, variances + eta * prior)

    log_determinant = 2 * float(np.log(factor.diagonal()).sum())
    trace = float(np.sum(lapack.dtrtri(factor, lower=1)[0] ** 2))
    divergence = (log_determinant + trace - size + squared_norm) / 2
    return certify_summary(loss, divergence * (1 + GAUSSIAN_MARGIN) + size * eta, len(y), delta)
