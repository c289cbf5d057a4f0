"""Dimension reduction to a few hundred directions or points, so that time is linear in the data.

They may depend on the data in any way (see `features`). A poor choice only loosens the bound.
"""

from typing import Any

import numpy as np

from pacbayes.maths.checks import Floats
from pacbayes.maths.features import EPS, Features, with_intercept

MAX_DIRECTIONS = 300
MAX_POINTS = 256
MAX_CELLS = 2 * 10**8  # of rows or columns, times directions; a fit holds some four such arrays at once
MAX_VALUE = 1e100  # its square, times any number of rows, is still a float
_LABEL_DIRECTIONS = 20
_CENTRE_ROWS = 10_000


def check_size(X: Any, directions: int) -> None:
    limit = MAX_CELLS // directions
    for size, kind in zip(X.shape, ("rows", "columns"), strict=True):
        if size > limit:
            raise ValueError(f"X has {size:,} {kind}, but the limit for this model is {limit:,}")
    if (largest := max(X.max(), -X.min())) > MAX_VALUE:
        raise ValueError(f"X has a value of size {largest:.3g}. The limit is {MAX_VALUE:g}, so scale it")


class Subspace:
    """Features of the linear prior N(0, I): X itself or, if it is wide, its projection on `basis`.

    X may be sparse. The basis spans X's main directions, and those in which a ridge regression on y lies.
    """

    def __init__(self, X: Any, y: Floats) -> None:
        check_size(X, min(X.shape[1], MAX_DIRECTIONS))
        self.basis = _basis(X, y) if X.shape[1] > MAX_DIRECTIONS else None

    def __call__(self, X: Any) -> Features:
        dense = isinstance(X, np.ndarray)
        if self.basis is None:
            return Features(with_intercept(X if dense else X.toarray()))
        values = X @ self.basis
        squares = np.einsum("ij,ij->i", X, X) if dense else np.asarray(X.multiply(X).sum(axis=1)).ravel()
        remainder = np.maximum(squares - np.einsum("ij,ij->i", values, values), 0)
        columns, size = self.basis.shape
        return Features(with_intercept(values), remainder, rounding=(columns + size) * size**0.5 * EPS)


def _basis(X: Any, y: Floats) -> Floats:
    """B, with BᵀB ⪯ I in spite of rounding."""
    if X.shape[0] <= MAX_DIRECTIONS:
        spanning = X.T @ np.eye(X.shape[0])
    else:
        sketch = X.T @ np.random.default_rng(0).normal(size=(X.shape[0], MAX_DIRECTIONS - _LABEL_DIRECTIONS))
        spanning = X.T @ (X @ np.linalg.qr(sketch).Q)
        # Conjugate directions of least squares (partial least squares): each fits what the others left.
        directions, residual = np.empty((X.shape[1], 0)), y
        for _ in range(_LABEL_DIRECTIONS):
            directions = np.linalg.qr(np.column_stack([directions, X.T @ residual])).Q
            scores = with_intercept(X @ directions)
            residual = y - scores @ np.linalg.lstsq(scores, y)[0]
        spanning = np.column_stack([directions, spanning])
    basis = np.linalg.qr(spanning).Q
    excess = np.linalg.norm(basis.T @ basis - np.eye(basis.shape[1])) + 2 * basis.size * EPS
    shrunk: Floats = basis / (1 + excess)
    return shrunk


def centres(X: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Up to `count` inducing points, by a few rounds of k-means. Centres cover more than rows do."""
    rows = X[rng.permutation(len(X))[:_CENTRE_ROWS]]
    middle = rows.mean(axis=0)
    rows = rows - middle
    points = rows[:count].copy()
    rounds = 3 if len(rows) > count else 0  # with fewer rows, each is a point
    for _ in range(rounds):
        nearest = (np.einsum("ij,ij->i", points, points) - 2 * rows @ points.T).argmin(axis=1)
        members = (nearest == np.arange(count)[:, None]).astype(np.float64)
        sizes = members.sum(axis=1, keepdims=True)
        points = np.where(sizes > 0, members @ rows / sizes.clip(min=1), points)
    result: Floats = points + middle
    return result
