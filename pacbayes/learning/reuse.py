"""Notice some rows that were used twice: copied rows, rows that fitted a scaler, and training rows."""

import math
import warnings
from collections import Counter
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from scipy.special import bdtrc

from pacbayes.learning.result import ModelCertificate
from pacbayes.maths.vote import VoteCertificate

Result = TypeVar("Result", ModelCertificate, VoteCertificate)

COINCIDENCE = 1e-12
TRAINING_ROWS = (
    "X holds the rows that trained the model, so a bound for held-out rows would be false. Pass rows that "
    'the model never saw, or use certify_model(model, X, y, rows="training").'
)
_STANDARDISED = (
    "X looks standardised on these rows: a column has mean 0 and variance 1. The bound does not hold if a "
    "scaler saw them. Scale by constants, or give the unscaled X to CertifiedClassifier(prior_share=0.5)."
)
_EXACT = 1e-6  # a scaler gets this close in float32; a column of n fresh rows, with a chance near n·1e-12


def with_warnings(result: Result, *cautions: str) -> Result:
    """Warn the caller's caller, and put the same words first in the notes."""
    for caution in cautions:
        warnings.warn(caution, stacklevel=3)
    return replace(result, notes=(*cautions, *result.notes))


def copied_row_warnings(X: Any) -> list[str]:
    """Independent rows can be equal, and joined frames can share an index, but resampling repeats both."""
    if not isinstance(X, pd.DataFrame | pd.Series) or X.index.is_unique:
        return []
    hashable = pd.DataFrame(X).apply(lambda column: column.map(repr) if column.dtype == object else column)
    count = pd.util.hash_pandas_object(hashable).duplicated().sum()
    caution = (
        f"{count:,} of X's rows repeat both the index and the values of another. The bound does not hold "
        "for copies, as from oversampling, so remove them. If they are separate examples, reset the index."
    )
    return [caution] if count else []


def scaler_warnings(X: Any) -> list[str]:
    try:
        values = np.asarray(X, dtype=np.float64)
    except (TypeError, ValueError):  # sparse, which a scaler does not centre, or not numbers
        return []
    with np.errstate(all="ignore"):
        centred = values[:, np.abs(values.mean(axis=0)) < _EXACT]
        squares = np.sum(centred**2, axis=0)
        # scikit-learn divides by n, and pandas by n − 1. Whole numbers, such as ±1, get there by chance.
        unit = (np.abs(squares / [[len(values)], [len(values) - 1]] - 1) < _EXACT).any(axis=0)
        return [_STANDARDISED] if (centred[:, unit] % 1).any() else []


def keeps_rows(model: Any, X: Any) -> bool:
    """Whether X holds an SVM's support vectors or a binary Gaussian process's rows, beyond coincidence.

    A fresh sample of Poisson size holds each given row just once with a chance of at most 1/e, whatever
    the distribution, and independently of the others. Fixing the size at n costs a factor of e·√n.
    """
    kept = getattr(getattr(model, "base_estimator_", None), "X_train_", None)
    kept = getattr(model, "support_vectors_", kept)
    if not (isinstance(kept, np.ndarray) and kept.size and kept.dtype.kind in "biuf") or issparse(X):
        return False
    known, counts = (Counter(row.tobytes() for row in np.asarray(rows, np.float64)) for rows in (kept, X))
    once = sum(counts[row] == 1 for row in known)
    return bool(math.e * math.sqrt(len(X)) * bdtrc(once - 1, len(known), 1 / math.e) < COINCIDENCE)
