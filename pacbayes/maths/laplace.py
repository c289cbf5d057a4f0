"""Seeger's (2002) bound for the Laplace posterior of a Gaussian-process classifier.

The prior is GP(0, k). The posterior's mean is Σ αᵢ·k(·, zᵢ), and it adds the precision Wᵢ at each point zᵢ.
That is a Gaussian process for any α and any W ≥ 0, so the bound does not rest on how well they were fitted.

All else comes from B = I + W^½·K·W^½ ⪰ I. The rounding in K, in Cholesky's factor and in the solves each
amounts to a change in B of at most a multiple of its trace, so the B that was used lies within a factor
1 ± η of the exact one.
"""

import math

import numpy as np

from pacbayes.maths.certificate import Certificate, certify_summary
from pacbayes.maths.checks import Floats
from pacbayes.maths.features import EPS
from pacbayes.maths.kernels import Expansion, Kernel
from pacbayes.maths.posterior import GAUSSIAN_MARGIN, gibbs_loss


def certify_laplace(
    kernel: Kernel, points: Floats, mean: Expansion, root_w: Floats, X: Floats, y: Floats, delta: float
) -> Certificate:
    """`mean` is the posterior's mean at X, `root_w` is W^½, and y is ±1."""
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
