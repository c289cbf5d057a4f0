"""Matrix products that carry a bound on their own rounding, for covariances that are nearly singular.

A plain product loses as many digits as the condition number has. Here each factor is split into leading
bits, whose product is exact in floats, and a tail, which recovers some seven digits.
"""

import math
from typing import NamedTuple

import numpy as np

from pacbayes.maths.checks import Floats
from pacbayes.maths.features import EPS, inverse_factor
from pacbayes.maths.posterior import TINY

_WHITE_ENOUGH = 1e-11


class Ball(NamedTuple):
    """Each exact entry is within `radius` of `centre`."""

    centre: Floats
    radius: Floats


def exact(matrix: Floats) -> Ball:
    return Ball(matrix, np.zeros_like(matrix))


def _leading(rows: Floats, bits: int) -> Floats:
    """Each row, rounded to whole multiples of 2⁻ᵇⁱᵗˢ of a power of two above its largest entry."""
    shift = bits - np.frexp(np.abs(rows).max(axis=1, keepdims=True))[1]
    result: Floats = np.ldexp(np.rint(np.ldexp(rows, shift)), -shift)
    return result


def times(a: Floats, b: Ball) -> Ball:
    """a·b."""
    size = a.shape[1]
    bits, rounding = (53 - size.bit_length()) // 2, (size + 4) * EPS
    a_head, b_head = _leading(a, bits), _leading(b.centre.T, bits).T
    a_tail, b_tail = a - a_head, b.centre - b_head
    centre = a_head @ b_head + (a_head @ b_tail + a_tail @ b.centre)
    radius = (np.abs(a_head) + np.abs(a_tail)) @ (rounding * np.abs(b_tail) + (1 + rounding) * b.radius)
    return Ball(centre, radius + rounding * (np.abs(a_tail) @ np.abs(b.centre)) + EPS * np.abs(centre) + TINY)


def congruent(transform: Floats, matrix: Ball) -> Ball:
    """T·M·Tᵀ, for the symmetric part of M."""
    left = times(transform, matrix)
    centre, radius = times(transform, Ball(left.centre.T, left.radius.T))
    return Ball((centre + centre.T) / 2, (radius + radius.T) / 2 + EPS * np.abs(centre + centre.T))


class Whitened(NamedTuple):
    """The `transforms`, in turn, take a covariance to within `distance` of I in the 2-norm."""

    transforms: list[Floats]
    distance: float
    log_determinant: tuple[float, float]  # of the covariance: at least, and at most


def whitened(covariance: Floats) -> Whitened | None:
    """None if floats cannot show that the covariance is positive definite."""
    identity = np.eye(len(covariance))
    matrix, transforms = exact(covariance), []
    for _ in range(2):  # the second round corrects the first, which is only as good as Cholesky's factor
        try:
            transforms.append(inverse_factor(matrix.centre / 2 + matrix.centre.T / 2))
        except np.linalg.LinAlgError:
            return None
        matrix = congruent(transforms[-1], matrix)
        excess = matrix.centre - identity
        distance = 1.001 * float(np.linalg.norm(np.abs(excess) + matrix.radius))
        if distance < _WHITE_ENOUGH:
            break
    if not distance < 0.5:
        return None
    # A triangular matrix's determinant is its diagonal's product, and x − x² ≤ ln(1 + x) ≤ x for |x| < ½.
    terms = np.concatenate([excess.diagonal(), *(-2 * np.log(t.diagonal()) for t in transforms)])
    slack = 8 * EPS * np.abs(terms).sum() + 1.001 * matrix.radius.trace()
    middle = math.fsum(terms.tolist())
    return Whitened(transforms, distance, (middle - slack - distance**2, middle + slack))
