"""A Gaussian prior over functions, written as a linear model so that one learner serves them all;
and the kernels that give such priors, each with a bound on its rounding.

Under the prior, f(x) = offset(x) + w·a(x) + a remainder, where w is N(0, I) and the remainder is
independent of w. A posterior changes the law of w and leaves the remainder as it is.

The features a(x) may be chosen from the data, because they do not change the prior on f. If f is
GP(0, k), take any points Z and any matrix T with T·k(Z, Z)·Tᵀ ⪯ I, and let w be T·f(Z) plus the
independent noise that fills its covariance up to I. Then a(x) = T·k(Z, x) exactly, however T was
rounded, and the remainder has the variance k(x, x) − ‖a(x)‖².
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pacbayes.maths.checks import Floats

_BLOCK_CELLS = 2**21
EPS = 2.0**-52
# Times k's largest value. It is far above the rounding in k(Z, Z) and in its factor, so T·k·Tᵀ ⪯ I.
JITTER = 1e-6


@dataclass(frozen=True)
class Features:
    """The prior at n rows: a(x) in each row of `values`, the remainder's variance, and the mean.

    Each a(x) is within `rounding`·σ of its exact value and each remainder within 3·`rounding`·σ², where
    σ² is the prior's variance there.

    `direction` pins the posterior's mean to a fitted function g, and leaves only its scale to learn. It
    holds g(x)/N for some N ≥ ‖g‖, the norm in the prior's kernel, each rounded toward a wrong answer.
    """

    values: Floats
    remainder: Floats | float = 0.0
    offset: Floats | float = 0.0
    rounding: float = 0.0
    direction: Floats | None = None

    @property
    def for_mean(self) -> Floats:
        """What the posterior's mean multiplies."""
        return self.values if self.direction is None else self.direction[:, None]


def with_intercept(values: Floats) -> Floats:
    return np.column_stack([values, np.ones(len(values))])


def inverse_factor(matrix: Floats) -> Floats:
    """The inverse of the lower Cholesky factor. Raises LinAlgError if there is none."""
    from scipy.linalg import lapack  # slow to import, and `import pacbayes` does not need it

    inverse: Floats = lapack.dtrtri(np.linalg.cholesky(matrix), lower=1)[0]
    return inverse


def whitening(gram: Floats) -> Floats:
    """T, for the inducing points whose kernel matrix this is."""
    return inverse_factor(gram + JITTER * (gram.diagonal().max() or 1) * np.eye(len(gram)))


def kernel_features(transform: Floats, cross: Floats, variances: Floats, rounding: float) -> Features:
    """The features of the kernel k + 1, whose constant is an intercept and comes last.

    `cross` is k(x, Z) and `variances` is k(x, x). Each entry of `cross` is within `rounding`·√k(x, x) of
    its exact value.
    """
    values = cross @ transform.T
    remainder = np.maximum(variances - np.einsum("ij,ij->i", values, values), 0)
    gain = float(np.linalg.norm(np.abs(transform).sum(axis=1)))
    return Features(with_intercept(values), remainder, rounding=gain * rounding + len(transform) * EPS)


def rbf(X: Floats, points: Floats, gamma: float) -> Floats:
    """exp(−γ‖x − z‖²), within (d + 8)·EPS. ‖x‖² − 2x·z + ‖z‖² is faster, but cancels far from 0."""
    from scipy.spatial.distance import cdist  # as above

    with np.errstate(under="ignore", over="ignore"):
        values: Floats = np.exp(-gamma * cdist(X, points, "sqeuclidean"))
    return values


class InducingPoints:
    """Features of the prior GP(0, exp(−γ‖x − x′‖²) + 1). γ must not depend on the rows that count in n."""

    def __init__(self, points: Floats, gamma: float) -> None:
        self.points, self.gamma = points, gamma
        self.transform = whitening(rbf(points, points, gamma))

    def __call__(self, X: Floats) -> Features:
        rounding = (sum(self.points.shape) + 8) * EPS
        return kernel_features(self.transform, rbf(X, self.points, self.gamma), np.ones(len(X)), rounding)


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
        at_points = np.concatenate([block @ weights for block in self.blocks(points, points)])
        values = np.concatenate([block @ weights for block in self.blocks(X, points)])
        errors = rounding * size * np.sqrt(self.variances(X))
        return Expansion(values, errors, float(at_points @ weights) + rounding * size**2)


def rbf_kernel(gamma: float, columns: int) -> Kernel:
    return Kernel(lambda X, Z: rbf(X, Z, gamma), lambda X: np.ones(len(X)), (columns + 8) * EPS)


def polynomial_kernel(gamma: float, constant: float, degree: int, columns: int) -> Kernel:
    """(γ·x·z + constant)^degree, which is a kernel only if the constant is not negative."""
    return Kernel(
        lambda X, Z: (gamma * (X @ Z.T) + constant) ** degree,
        lambda X: (gamma * np.einsum("ij,ij->i", X, X) + constant) ** degree,
        (degree + 1) * (columns + 8) * EPS,
    )
