"""Checks on the rows X and y, for every function that certifies a model on them."""

from typing import Any

import numpy as np

from pacbayes.maths.copies import count_copies
from pacbayes.maths.errors import field_error

STANDARDISED = (
    "was standardised on these rows: a column has mean 0 and variance 1. No bound holds if a scaler saw "
    "them. Scale by constants, or give the unscaled X to CertifiedClassifier(prior_share=0.5)"
)
_EXACT = 1e-6  # a scaler gets this close in float32; a column of n fresh rows, with a chance near n·1e-12


def check_independent(X: Any, y: Any, independent: bool) -> None:
    """Refuse copied rows, unless the caller states that they are `independent`."""
    if not isinstance(independent, bool | np.bool_):
        raise field_error("independent", f"must be True or False, not {independent!r:.60}")
    if not independent and (copies := count_copies(X, y)):
        raise field_error(
            "X",
            f"has {copies:,} rows that are exact copies of other rows, too many to be chance. Copies are not "
            "independent examples, so a bound would be false. Use the rows as they were before any "
            "oversampling, and split them first. If they really are separate draws, pass independent=True",
        )


def is_standardised(X: Any) -> bool:
    """Whether a column has mean 0 and variance 1 so exactly that a scaler must have seen these rows."""
    try:
        values = np.asarray(X, dtype=np.float64)
    except (TypeError, ValueError):  # sparse, which a scaler does not centre, or not numbers
        return False
    if values.ndim != 2 or len(values) < 2:
        return False
    with np.errstate(all="ignore"):
        centred = values[:, np.abs(values.mean(axis=0)) < _EXACT]
        squares = np.sum(centred**2, axis=0)
    # scikit-learn divides by n, and pandas by n − 1.
    n = len(values)
    has_unit_variance = (np.abs(squares / n - 1) < _EXACT) | (np.abs(squares / (n - 1) - 1) < _EXACT)
    has_fractions = (centred % 1).any(axis=0)  # whole numbers, such as ±1, get there by chance
    return bool((has_unit_variance & has_fractions).any())


def check_not_standardised(X: Any) -> None:
    if is_standardised(X):
        raise field_error("X", STANDARDISED)
