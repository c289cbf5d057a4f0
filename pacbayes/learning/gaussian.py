"""PAC-Bayes bounds on the training rows of binary linear models, SVMs and Gaussian processes."""

import math
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.validation import validate_data
from tqdm import tqdm

from pacbayes.learning.labels import training_indices, with_classes
from pacbayes.learning.refusal import refusal, sklearn_name
from pacbayes.learning.result import ModelCertificate, from_gibbs
from pacbayes.maths.checks import Floats
from pacbayes.maths.features import EPS, Expansion, Kernel, polynomial_kernel, rbf_kernel
from pacbayes.maths.fitted import certify_around, certify_laplace, inducing_features
from pacbayes.maths.reduction import MAX_CELLS, Subspace

FEATURES_NOTE = "These rows must not have been used to fit a scaler or to select features."
_KERNEL_NOTE = "The kernel must have been fixed without these rows. For the best of G, pass candidates=G."
_USE_OUR_CLASSIFIER = 'or use CertifiedClassifier(kernel="rbf"), whose bound allows for its choice of gamma'
_PROBE_ROWS = 100
_MAX_DOUBTFUL = 0.01  # the share of rows that rounding could flip; up to here they count as errors

# A line on standard error, which appears only once a fit has run for five seconds.
progress = partial(tqdm, desc="Lowering the bound", unit=" steps", delay=5, leave=False)


def linear(model: Any, X: Any, y: ArrayLike, delta: float) -> ModelCertificate:
    rows, signs = _binary(model, X, y)
    weights, intercept = _dense(model.coef_).ravel(), _dense(model.intercept_).item()
    errors = (len(weights) + 4) * EPS * (abs(rows) @ np.abs(weights))
    exact = Expansion(rows @ weights, errors, float(np.sum(weights**2)))
    errors = np.maximum(errors, _linear_predict_errors(model, X, rows))
    predicted = _checked_predictions(model, X, exact, intercept, errors)
    with progress() as line:
        features = Subspace(rows, signs)(rows)
        gibbs = certify_around(features, exact._replace(errors=errors), intercept, signs, delta, line.update)
    return with_classes(from_gibbs("linear", gibbs, FEATURES_NOTE), model.classes_, y, predicted)


def _linear_predict_errors(model: Any, X: Any, rows: Any) -> Any:
    """The most that predict() can round each row's score, in any order of summation."""
    terms = (rows != 0) @ np.ones(rows.shape[1]) + 4
    weights = np.abs(_dense(model.coef_)).ravel()
    if hasattr(model, "support_vectors_"):  # libsvm sums over these, and never uses coef_
        terms += len(model.support_)
        weights = abs(model.support_vectors_).T @ np.abs(_dense(model.dual_coef_)).ravel()
    precision = float(np.finfo(np.result_type(model.decision_function(X), np.float32)).eps)
    return terms * precision * (abs(rows) @ weights)


def _checked_predictions(model: Any, X: Any, g: Expansion, intercept: float, errors: Floats) -> NDArray[Any]:
    """predict(), if it follows the sign of g + intercept, which is certified. `errors` is its rounding."""
    predicted: NDArray[Any] = model.predict(X)
    scores = g.values + intercept
    decided = np.abs(scores) > g.errors  # the others are ties, which the bound counts as errors
    differs = decided & ((predicted == model.classes_[1]) != (scores > 0))
    doubtful = differs | (decided & (np.abs(scores) <= errors))
    if differs.any() or doubtful.mean() > _MAX_DOUBTFUL:
        raise refusal(
            f"rounds so much in predict() that it could change the class of {doubtful.sum():,} of these "
            "rows, and the bound does not cover that",
            "Use float64 for X, here and whenever you predict, or centre the columns with fixed constants",
        )
    return predicted


def support_vectors(model: Any, X: Any, y: ArrayLike, delta: float) -> ModelCertificate:
    if model.kernel == "linear":
        return linear(model, X, y, delta)
    if model.kernel not in ("rbf", "poly") or (model.kernel == "poly" and model.coef0 < 0):
        reason = "has a kernel that is not known to be positive semidefinite, so it gives no prior"
        raise refusal(reason, 'Use "linear", "rbf", or "poly" with coef0 ≥ 0')
    if model.gamma == "scale":
        reason = 'has gamma="scale", which is computed from these rows, but the prior must not depend on them'
        raise refusal(reason, f"Give gamma a number that you chose without them, {_USE_OUR_CLASSIFIER}")
    probe = X.tocsr()[:_PROBE_ROWS] if hasattr(X, "tocsr") else X[:_PROBE_ROWS]
    rows, signs = _binary(model, X, y)
    if not isinstance(rows, np.ndarray) and math.prod(rows.shape) > MAX_CELLS:
        raise refusal(f"has a kernel, so the sparse X must be made dense. The limit is {MAX_CELLS:,} cells")
    rows, columns = _dense(rows), rows.shape[1]
    gamma = 1 / columns if model.gamma == "auto" else float(model.gamma)
    kernel = rbf_kernel(gamma, columns)
    if model.kernel == "poly":
        kernel = polynomial_kernel(gamma, model.coef0, model.degree, columns)
    points, weights = _dense(model.support_vectors_), _dense(model.dual_coef_).ravel()
    intercept = float(model.intercept_[0])

    # libsvm predicts with the gamma that it was fitted with, whatever set_params() has done since.
    ours = kernel.between(rows[:_PROBE_ROWS], points) * weights
    theirs = model.decision_function(probe)
    if (np.abs(ours.sum(axis=1) + intercept - theirs) > 1e-6 * (np.abs(ours).sum(axis=1) + 1)).any():
        raise refusal("has settings that were changed after fit()", "Fit it again")
    g = kernel.expansion(rows, points, weights)
    predicted = _checked_predictions(model, X, g, intercept, g.errors)
    with progress() as line:
        features = inducing_features(kernel, points, rows)
        gibbs = certify_around(features, g, intercept, signs, delta, line.update)
    result = from_gibbs("kernel", gibbs, FEATURES_NOTE, _KERNEL_NOTE)
    return with_classes(result, model.classes_, y, predicted)


def process(model: Any, X: Any, y: ArrayLike, delta: float) -> ModelCertificate:
    rows, signs = _binary(model, X, y)
    laplace = model.base_estimator_  # which keeps the settings that it was fitted with
    if laplace.optimizer is not None and laplace.kernel_.n_dims:
        reason = "tuned its kernel on these rows, but the kernel is the prior and must not depend on them"
        raise refusal(reason, f"Fix the kernel beforehand and pass optimizer=None, {_USE_OUR_CLASSIFIER}")
    kernel = Kernel(laplace.kernel_, laplace.kernel_.diag, _rounding(laplace.kernel_, rows.shape[1]))
    rows, points = _dense(rows), _dense(laplace.X_train_)
    mean = kernel.expansion(rows, points, weights=laplace.y_train_ - laplace.pi_)
    predicted = _checked_predictions(model, X, mean, 0, mean.errors)
    gibbs = certify_laplace(kernel, points, mean, laplace.W_sr_, rows, signs, delta)
    result = from_gibbs("gaussian_process", gibbs, FEATURES_NOTE, _KERNEL_NOTE)
    return with_classes(result, model.classes_, y, predicted)


def _rounding(kernel: Any, columns: int) -> float:
    """`Kernel.rounding` for one of scikit-learn's kernels, if it is positive semidefinite.

    WhiteKernel is left out because its noise at a training row is not the noise that predict() meets, and
    ExpSineSquared because it is not a kernel in more than one dimension.
    """
    match sklearn_name(kernel):
        case "Sum" | "Product":
            return _rounding(kernel.k1, columns) + _rounding(kernel.k2, columns) + EPS
        case "Exponentiation" if kernel.exponent >= 1 and kernel.exponent % 1 == 0:
            return float(kernel.exponent) * (_rounding(kernel.kernel, columns) + 4 * EPS)
        case "ConstantKernel" if kernel.constant_value >= 0:
            return EPS
        case "RBF" | "DotProduct":
            return (columns + 16) * EPS
        case "Matern" if kernel.nu in (0.5, 1.5, 2.5, math.inf):
            return 4 * (columns + 16) * EPS
        case "RationalQuadratic" if kernel.alpha > 0:
            return (columns + 16 + 2 * float(kernel.alpha)) * EPS
    raise refusal(
        f"has the kernel {kernel!r}, for which the bound is not known to hold",
        "Use sums, products and whole powers of ConstantKernel, RBF, DotProduct, RationalQuadratic, and "
        "Matern with nu of 0.5, 1.5 or 2.5",
    )


def _binary(model: Any, X: Any, y: ArrayLike) -> tuple[Any, Floats]:
    """X in float64, sparse if it was, and y as ±1."""
    has_one_output = np.size(getattr(model, "intercept_", 0)) == 1
    if len(model.classes_) != 2 or not has_one_output:
        reason = "is not a binary classifier, but the bound for a Gaussian posterior needs just two classes"
        raise refusal(reason, "Put it in a BaggingClassifier, whose bound takes any number of classes")
    X = validate_data(model, X, reset=False, dtype=np.float64, accept_sparse="csr")
    return X, 2.0 * training_indices(model.classes_, y, X.shape[0]) - 1


def _dense(array: Any) -> Floats:
    return np.asarray(array.toarray() if hasattr(array, "toarray") else array, dtype=np.float64)
