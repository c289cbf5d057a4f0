"""Positive semidefinite kernels, each with a bound on its rounding."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pacbayes.maths.checks import Floats
from pacbayes.maths.features import EPS, rbf

_BLOCK_CELLS = 2**21


class Expansion(NamedTuple):
    """A function g in a kernel's space: its value at each row, a bound on that value's error, and ‖g‖²."""

    values: Floats
    errors: Floats
    squared_norm: float  # never below its exact value


@dataclass(frozen=True)
class Kernel:
    """`between` is k(x, z) for each pair, within `rounding`·√(k(x, x)·k(z, z)). `variances` is k(x, x)."""

    between: Callable[[Floats, Floats], Floats]
    variances: Callable[[Floats], Floats]
    rounding: float

    def blocks(self, X: Floats, points: Floats) -> Iterator[Floats]:
        """k(x, z), a few rows of X at a time, so that memory does not grow with rows × points."""
        step = max(1, _BLOCK_CELLS // len(points))
        return (self.between(X[row : row + step], points) for row in range(0, len(X), step))

    def expansion(self, X: Floats, points: Floats, weights: Floats) -> Expansion:
        """g(x) = Σ weightᵢ·k(x, pointᵢ)."""
        size = float(np.abs(weights) @ np.sqrt(self.variances(points)))
        rounding = 2 * (self.rounding + (len(points) + 4) * EPS)
        own, values = (np.concatenate([k @ weights for k in self.blocks(A, points)]) for A in (points, X))
        errors = rounding * size * np.sqrt(self.variances(X))
        return Expansion(values, errors, float(own @ weights) + rounding * size**2)


def rbf_kernel(gamma: float, columns: int) -> Kernel:
    return Kernel(lambda X, Z: rbf(X, Z, gamma), lambda X: np.ones(len(X)), (columns + 8) * EPS)


def polynomial_kernel(gamma: float, constant: float, degree: int, columns: int) -> Kernel:
    """(γ·x·z + constant)^degree, which is a kernel only if the constant is not negative."""
    return Kernel(
        lambda X, Z: (gamma * (X @ Z.T) + constant) ** degree,
        lambda X: (gamma * np.einsum("ij,ij->i", X, X) + constant) ** degree,
        (degree + 1) * (columns + 8) * EPS,
    )
