"""The certificate for a Gaussian posterior over linear classifiers (Langford 2005; Germain et al. 2009).

Each product carries a bound on its error, and q̂ and KL are moved that far upward. In the tests against
mpmath, both are too high by at most 1e-10 for a covariance whose condition number is 10, by 1e-8 at 1e8,
and by 1e-4 at 1e14 (for KL, times 1 + KL).
"""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pacbayes.maths import checks
from pacbayes.maths.bernoulli import divergence_term
from pacbayes.maths.certificate import Certificate, certify_summary
from pacbayes.maths.checks import Floats
from pacbayes.maths.enclosure import Ball, congruent, exact, times, whitened
from pacbayes.maths.errors import Field, InputError, field_error
from pacbayes.maths.features import EPS
from pacbayes.maths.posterior import GAUSSIAN_MARGIN, TINY, gibbs_loss
from pacbayes.maths.rows import check_independent, check_not_standardised

_ASYMMETRY = 1e-6  # of a correlation; an inverse, or a matrix kept in float32, is not exactly symmetric
_BLOCK_CELLS = 2**20


def gaussian_kl(
    mean: ArrayLike,
    covariance: ArrayLike,
    prior_mean: ArrayLike | None = None,
    prior_covariance: ArrayLike | None = None,
) -> float:
    """KL(Q‖P) in nats, from the posterior Q = N(mean, covariance) to a Gaussian prior.

    It is never below its exact value. It is infinite if a covariance is singular, or too nearly so for
    floats to tell. Time is linear in d without a matrix, and cubic with one.

    Parameters
    ----------
    mean : array_like
        The d weights.
    covariance : float or array_like
        One variance, d variances, or a d × d matrix. Variances, not standard deviations.
    prior_mean, prior_covariance : float or array_like, optional
        The same for the prior, which is N(0, I) by default.

    Examples
    --------
    >>> round(gaussian_kl([1, 2], [[0.5, -0.2], [-0.2, 0.25]]), 9)
    3.107552011
    """
    return _divergence(*_gaussians(mean, covariance, prior_mean, prior_covariance))


def certify_gaussian(
    mean: ArrayLike,
    covariance: ArrayLike,
    X: ArrayLike,
    y: ArrayLike,
    delta: float = 0.05,
    *,
    prior_mean: ArrayLike | None = None,
    prior_covariance: ArrayLike | None = None,
    independent: bool = False,
) -> Certificate:
    """Certify the Gibbs classifier sign(w·x), where w is drawn from N(mean, covariance).

    The Gibbs loss is exact, with no sampling, and w·x = 0 counts as an error. The risk of the single
    classifier sign(mean·x) is at most twice the upper risk.

    Parameters
    ----------
    mean, covariance : array_like
        The posterior, as in `gaussian_kl`. It may be learnt from `X` and `y`.
    X : array_like
        n × d. No intercept is added: append a column of ones for that. Whatever made these features, a
        scaler too, must not have been fitted on these rows.
    y : array_like
        n labels, each −1 or +1.
    delta : float
        The chance that the bound fails.
    prior_mean, prior_covariance : float or array_like, optional
        The prior, chosen without these rows; N(0, I) by default.
    independent : bool
        As in `certify_model`.

    Examples
    --------
    >>> X, y = [[1, 2], [2, 0.5], [-1, -1], [0.5, -2]] * 25, [1, 1, -1, -1] * 25
    >>> round(certify_gaussian([1, 2], 1, X, y).upper_risk, 6)
    0.16774
    """
    checks.same_labels(0, X=X, y=y)
    gaussians = _gaussians(mean, covariance, prior_mean, prior_covariance, X=X)
    mean, covariance, *_ = gaussians
    X, y, delta = _finite("X", X), _finite("y", y), checks.probability("delta", delta)
    if X.ndim != 2 or not len(X) or X.shape[1] != mean.size:
        cause = f" has shape {X.shape}, but needs at least one row, and a column for each of the {mean.size}"
        raise InputError(Field("X"), cause, " entries of ", Field("mean"))
    if y.shape != (len(X),):
        raise InputError(Field("y"), f" has shape {y.shape} but ", Field("X"), f" has {len(X)} rows")
    if (other := y[np.abs(y) != 1]).size:
        raise field_error("y", f"contains {other[0]:g}, but each label must be −1 or +1")
    check_independent(X, y, independent)
    check_not_standardised(X)

    step = max(1, _BLOCK_CELLS // mean.size)
    with np.errstate(all="ignore"):  # an overflow ends as a loss of 1
        moments = [
            _moments(mean, covariance, X[row : row + step] * y[row : row + step, None])
            for row in range(0, len(y), step)
        ]
    return certify_summary(gibbs_loss(*np.hstack(moments)), _divergence(*gaussians), len(y), delta)


def _moments(mean: Floats, covariance: Floats, rows: Floats) -> Floats:
    """For each row y·x: at most mean·(y·x), and at most and at least xᵀΣx."""
    # A row's length does not change its loss, and a power of two keeps its squares in range.
    scaled = np.ldexp(rows, -np.frexp(np.abs(rows).max(axis=1, keepdims=True))[1])
    would_underflow = ((np.abs(scaled) < TINY) & (rows != 0)).any(axis=1, keepdims=True)
    rows = np.where(would_underflow, rows, scaled)
    rounding = (mean.size + 4) * EPS
    margins = rows @ mean - rounding * (np.abs(rows) @ np.abs(mean)) - TINY
    image = times(rows, exact(covariance)) if covariance.ndim == 2 else exact(rows * covariance)
    terms = image.centre * rows
    slack = (rounding * np.abs(terms) + (image.radius + TINY) * np.abs(rows) * (1 + rounding)).sum(axis=1)
    return np.stack([margins, terms.sum(axis=1) - slack, terms.sum(axis=1) + slack])


def _divergence(mean: Floats, covariance: Floats, prior_mean: Floats, prior_covariance: Floats) -> float:
    """½[tr(Σ₀⁻¹Σ) − d + (μ − μ₀)ᵀΣ₀⁻¹(μ − μ₀) + ln(det Σ₀/det Σ)]."""
    if np.array_equal(mean, prior_mean) and np.array_equal(covariance, prior_covariance):
        return 0.0
    variances = covariance.diagonal() if covariance.ndim == 2 else covariance
    with np.errstate(all="ignore"):  # an overflow ends as an infinite KL
        logs = np.log(variances)
        uncorrelated = float(logs.sum())  # the log determinant, if the covariance were diagonal
        slack = 64 * EPS * float(np.abs(logs).sum())
        least_log_determinant = uncorrelated - slack
        if covariance.ndim == 2:
            white = whitened(covariance)
            least_log_determinant = white.log_determinant[0] if white else -math.inf
        if prior_covariance.ndim == 2:
            matrix = covariance if covariance.ndim == 2 else np.diag(covariance)
            twice = _against_matrix(mean - prior_mean, matrix, prior_covariance, least_log_determinant)
        else:
            twice = _against_variances(mean - prior_mean, variances, prior_covariance)
            if covariance.ndim == 2:  # the correlations cost this much more
                twice += uncorrelated + slack - least_log_determinant
    return math.inf if math.isnan(twice) else float(twice) / 2 * (1 + GAUSSIAN_MARGIN) + TINY


def _against_variances(shift: Floats, variances: Floats, prior: Floats) -> float:
    """Twice the KL between independent weights. No term is negative, so nothing cancels."""
    ratio = variances / prior
    spread = divergence_term(np.ones_like(ratio), ratio, (prior - variances) / prior)  # r − 1 − ln r
    spread = np.where(ratio > TINY, spread, np.log(prior) - np.log(variances) - 1)
    return float(np.sum(spread + (shift / np.sqrt(prior)) ** 2))


def _against_matrix(shift: Floats, covariance: Floats, prior: Floats, log_determinant: float) -> float:
    """Twice the KL, in the coordinates in which the prior is white."""
    if not (white := whitened(prior)):
        return math.inf
    matrix, column = exact(covariance), Ball(shift[:, None], EPS * np.abs(shift[:, None]))
    for transform in white.transforms:
        matrix, column = congruent(transform, matrix), times(transform, column)
    squares = (matrix.centre + matrix.radius).trace() + np.sum((np.abs(column.centre) + column.radius) ** 2)
    trace = squares / (1 - white.distance)
    terms = np.array([trace, -shift.size, white.log_determinant[1], -log_determinant])
    return float(terms.sum() + 64 * EPS * np.abs(terms).sum())


def _finite(name: str, value: Any) -> Floats:
    """An array of finite numbers, of any shape and sign."""
    if hasattr(value, "toarray"):
        raise field_error(name, "is sparse, but must be a dense array. Call its toarray()")
    array = checks.floats(name, value)
    if not np.isfinite(array).all():
        raise field_error(name, f"contains {array[~np.isfinite(array)][0]}, but must be finite")
    return array


def _gaussians(
    mean: Any, covariance: Any, prior_mean: Any, prior_covariance: Any, **others: Any
) -> tuple[Floats, Floats, Floats, Floats]:
    """Checked means, and covariances as d variances or a matrix."""
    matrices = {"covariance": covariance, "prior_covariance": prior_covariance}
    indices = {f"{name}.T": value.T for name, value in matrices.items() if hasattr(value, "columns")}
    checks.same_labels(mean=mean, prior_mean=prior_mean, **matrices, **indices, **others)
    mean = _finite("mean", mean)
    if mean.ndim != 1 or not mean.size:
        raise field_error("mean", f"must be a list of weights, not of shape {mean.shape}")
    prior_mean = _finite("prior_mean", 0 if prior_mean is None else prior_mean)
    if prior_mean.shape not in {(), mean.shape}:
        cause = f" has shape {prior_mean.shape} but "
        raise InputError(Field("prior_mean"), cause, Field("mean"), f" has {mean.size} entries")
    covariance = _covariance("covariance", covariance, mean.size)
    prior = _covariance("prior_covariance", 1 if prior_covariance is None else prior_covariance, mean.size)
    prior_variances = prior.diagonal() if prior.ndim == 2 else prior
    if prior_variances.min() == 0:
        raise field_error("prior_covariance", "has a variance of 0, but each must be positive")
    return mean, covariance, np.broadcast_to(prior_mean, mean.shape), prior


def _covariance(name: str, value: Any, size: int) -> Floats:
    array = _finite(name, value)
    if array.shape not in {(), (size,), (size, size)}:
        cause = f" has shape {array.shape}, but must be a number, {size} variances or {size} × {size}, as "
        raise InputError(Field(name), cause, Field("mean"), f" has {size} entries")
    variances = array.diagonal() if array.ndim == 2 else np.broadcast_to(array, size)
    if variances.min() < 0:
        raise field_error(name, f"has the variance {variances.min():g}, which is negative")
    is_diagonal = array.ndim < 2 or np.count_nonzero(array) == np.count_nonzero(variances)
    if is_diagonal:
        return variances
    with np.errstate(all="ignore"):
        deviations = np.sqrt(np.maximum(variances, TINY))
        correlations = (array / deviations / deviations[:, None]).clip(-2, 2)
    if np.abs(correlations - correlations.T).max() > _ASYMMETRY:
        raise field_error(name, "is not symmetric; for a Cholesky factor L, pass L @ L.T")
    if np.linalg.eigvalsh(correlations + correlations.T)[0] < -16 * size * EPS * size:
        raise field_error(name, "has a negative eigenvalue, but must be positive definite")
    return array
