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
    name = kind(model)
    if name == "FrozenEstimator":
        return certify(model.estimator, X, y, delta)
    if name == "Pipeline":
        steps = [step for _, step in model.steps[:-1] if step not in (None, "passthrough")]
        for step in steps:
            if kind(step) not in _STATELESS:
                raise refusal(
                    f"has a {type(step).__name__} before its classifier, which may have seen these rows, and "
                    "the prior must not",
                    "Transform X yourself, with constants or with a step fitted on other rows, and pass the "
                    "classifier alone; or use CertifiedClassifier(prior_share=0.5), which scales X itself",
                )
            X = step.transform(X)
        return certify(model.steps[-1][1], X, y, delta)
    if hasattr(model, "best_estimator_"):
        raise refusal(
            "is a search, which tuned its settings on these rows",
            "If it tuned only the C or alpha of a linear model or an SVC, pass its best_estimator_; if it "
            "chose among G fixed kernels or forests, pass that with delta/G",
        )
    if isinstance(model, CertifiedClassifier):
        raise refusal("is a CertifiedClassifier", "Read its certificate_")
    if name not in _METHODS:
        raise refusal(
            f"is a {type(model).__name__}, which has no bound on its training rows",
            "Use scikit-learn's own linear models, SVC, GaussianProcessClassifier, forests or bagging",
        )
    try:
        check_is_fitted(model)
    except NotFittedError:
        raise InputError(Field("model"), " is not fitted: call its fit() first") from None
    return _METHODS[name](model, X, y, delta)
