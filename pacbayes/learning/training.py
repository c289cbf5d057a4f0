"""A classifier on the rows that trained it: choose the method, once nothing in front has seen the rows."""

from typing import Any

from numpy.typing import ArrayLike
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted

from pacbayes.learning import bags, gaussian
from pacbayes.learning.classifier import CertifiedClassifier
from pacbayes.learning.refusal import kind, refusal
from pacbayes.learning.result import ModelCertificate
from pacbayes.maths.errors import Field, InputError

# Each of these predicts its second class where coef_·x + intercept_ > 0. How it was fitted, with weights or
# with cross-validation, only moves the posterior.
_LINEAR = (
    "LinearDiscriminantAnalysis",
    "LinearSVC",
    "LogisticRegression",
    "LogisticRegressionCV",
    "PassiveAggressiveClassifier",
    "Perceptron",
    "RidgeClassifier",
    "RidgeClassifierCV",
    "SGDClassifier",
)
_METHODS = {
    **dict.fromkeys(_LINEAR, gaussian.linear),
    **dict.fromkeys(["SVC", "NuSVC"], gaussian.support_vectors),
    "GaussianProcessClassifier": gaussian.process,
    **dict.fromkeys(["RandomForestClassifier", "ExtraTreesClassifier", "BaggingClassifier"], bags.certify),
}
_STATELESS = {"Binarizer", "Normalizer", "PolynomialFeatures"}  # whose fit() reads only the number of columns


def certify(model: Any, X: Any, y: ArrayLike, delta: float) -> ModelCertificate:
    model, steps = _unwrapped(model)
    if hasattr(model, "best_estimator_"):
        raise refusal(
            "is a search, which tuned its settings on these rows",
            "If it tuned only the C or alpha of a single linear model or SVC, pass its best_estimator_; if "
            "it chose among G fixed kernels, forests or bagged models, pass that with delta/G",
        )
    # Before the steps, because mending those would not help such a model.
    if kind(model) not in _METHODS and not isinstance(model, CertifiedClassifier):
        raise refusal(
            f"is a {type(model).__name__}, which has no bound on its training rows",
            "Use scikit-learn's own linear models, SVC, GaussianProcessClassifier, forests or bagging",
        )
    for step in steps:
        if kind(step) not in _STATELESS:
            raise refusal(
                f"has a {type(step).__name__} before its classifier, which may have seen these rows, and "
                "the prior must not",
                "Fit the classifier alone, on an X that you transformed with constants or with a step fitted "
                "on other rows; or use CertifiedClassifier(prior_share=0.5) alone, which scales X itself",
            )
        X = step.transform(X)
    if isinstance(model, CertifiedClassifier):
        raise refusal("is a CertifiedClassifier", "Read its certificate_")
    try:
        check_is_fitted(model)
    except NotFittedError:
        raise InputError(Field("model"), " is not fitted: call its fit() first") from None
    return _METHODS[type(model).__name__](model, X, y, delta)


def _unwrapped(model: Any) -> tuple[Any, list[Any]]:
    """The classifier inside any pipelines and frozen wrappers, and the steps in front of it."""
    if kind(model) == "FrozenEstimator":
        return _unwrapped(model.estimator)
    if kind(model) != "Pipeline":
        return model, []
    classifier, later = _unwrapped(model.steps[-1][1])
    return classifier, [step for _, step in model.steps[:-1] if step not in (None, "passthrough")] + later
