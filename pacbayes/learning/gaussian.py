"""Binary linear models, support vector machines and Gaussian processes, read as Gaussian posteriors."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import validate_data

from pacbayes.learning.labels import training_indices
from pacbayes.learning.progress import progress
from pacbayes.learning.refusal import kind, refusal
from pacbayes.learning.result import ModelCertificate, from_gibbs
from pacbayes.maths.checks import Floats
from pacbayes.maths.features import EPS
from pacbayes.maths.fitted import certify_expansion, certify_linear
from pacbayes.maths.kernels import Kernel, polynomial_kernel, rbf_kernel
from pacbayes.maths.laplace import certify_laplace
from pacbayes.maths.reduction import MAX_CELLS

FEATURES_NOTE = "No scaler or selection of features may have been fitted on these rows."
_KERNEL_NOTE = "The kernel must have been fixed without these rows; for the best of G kernels, use δ/G."
_LEARN_IT = 'or use CertifiedClassifier(kernel="rbf"), which chooses gamma and pays for that'
_PROBE_ROWS = 100


def linear(model: Any, X: Any, y: ArrayLike, delta: float) -> ModelCertificate:
    X, signs = _binary(model, X, y)
    weights, intercept = _dense(model.coef_).ravel(), _dense(model.intercept_).item()
    with progress() as tick:
        return from_gibbs("linear", certify_linear(weights, intercept, X, signs, delta, tick), FEATURES_NOTE)


def support_vectors(model: Any, X: Any, y: ArrayLike, delta: float) -> ModelCertificate:
    if model.kernel == "linear":
        return linear(model, X, y, delta)
    if model.kernel not in ("rbf", "poly") or (model.kernel == "poly" and model.coef0 < 0):
        reason = "has a kernel that is not known to be positive semidefinite, so it gives no prior"
        raise refusal(reason, 'Use "linear", "rbf", or "poly" with coef0 ≥ 0')
    if model.gamma == "scale":
        reason = 'has gamma="scale", which takes the kernel, and so the prior, from these rows'
        raise refusal(reason, f"Give gamma a number that you chose without them, {_LEARN_IT}")
    probe = X.tocsr()[:_PROBE_ROWS] if hasattr(X, "tocsr") else X[:_PROBE_ROWS]
    X, signs = _binary(model, X, y)
    if not isinstance(X, np.ndarray) and math.prod(X.shape) > MAX_CELLS:
        raise refusal(f"has a kernel, which needs X dense, and the limit for that is {MAX_CELLS:,} cells")
    X, columns = _dense(X), X.shape[1]
    gamma = 1 / columns if model.gamma == "auto" else float(model.gamma)
    kernel = rbf_kernel(gamma, columns)
    if model.kernel == "poly":
        kernel = polynomial_kernel(gamma, model.coef0, model.degree, columns)
    points, weights = _dense(model.support_vectors_), _dense(model.dual_coef_).ravel()
    intercept = float(model.intercept_[0])

    # libsvm predicts with the gamma that it was fitted with, whatever set_params() has done since.
    ours = kernel.between(X[:_PROBE_ROWS], points) * weights
    theirs = model.decision_function(probe)
    if (np.abs(ours.sum(axis=1) + intercept - theirs) > 1e-6 * (np.abs(ours).sum(axis=1) + 1)).any():
        raise refusal("does not decide as its settings say, so they changed after fit()", "Fit it again")
    with progress() as tick:
        gibbs = certify_expansion(kernel, points, weights, intercept, X, signs, delta, tick)
    return from_gibbs("kernel", gibbs, FEATURES_NOTE, _KERNEL_NOTE)


def process(model: Any, X: Any, y: ArrayLike, delta: float) -> ModelCertificate:
    X, signs = _binary(model, X, y)
    laplace = model.base_estimator_  # which keeps the settings that it was fitted with
    if laplace.optimizer is not None and laplace.kernel_.n_dims:
        reason = "tuned its kernel, which is the prior, on these rows"
        raise refusal(reason, f"Pass optimizer=None and a kernel that you chose without them, {_LEARN_IT}")
    kernel = Kernel(laplace.kernel_, laplace.kernel_.diag, _rounding(laplace.kernel_, X.shape[1]))
    alpha = laplace.y_train_ - laplace.pi_
    gibbs = certify_laplace(kernel, _dense(laplace.X_train_), alpha, laplace.W_sr_, _dense(X), signs, delta)
    return from_gibbs("gaussian_process", gibbs, FEATURES_NOTE, _KERNEL_NOTE)


def _rounding(kernel: Any, columns: int) -> float:
    """`Kernel.rounding` for one of scikit-learn's kernels, if it is positive semidefinite.

    WhiteKernel is left out because its noise at a training row is not the noise that predict() meets, and
    ExpSineSquared because it is no kernel in more than one dimension.
    """
    match kind(kernel):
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
    if len(model.classes_) != 2 or np.shape(getattr(model, "intercept_", 0)) not in {(), (1,)}:
        reason = "does not tell just two classes apart, as a Gaussian posterior's bound needs"
        raise refusal(reason, "Bag it, for an out-of-bag bound with any number of classes")
    X = validate_data(model, X, reset=False, dtype=np.float64, accept_sparse="csr")
    return X, 2.0 * training_indices(model.classes_, y, X.shape[0]) - 1


def _dense(array: Any) -> Floats:
    return np.asarray(array.toarray() if hasattr(array, "toarray") else array, dtype=np.float64)
