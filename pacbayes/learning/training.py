"""`certify_model` on training rows: check any pipeline, and choose the method for its classifier."""

from typing import Any

from numpy.typing import ArrayLike
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted

from pacbayes.learning import bags, gaussian
from pacbayes.learning.classifier import CertifiedClassifier
from pacbayes.learning.refusal import refusal, sklearn_name
from pacbayes.learning.result import ModelCertificate
from pacbayes.maths.errors import field_error
from pacbayes.maths.rows import check_not_standardised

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
            "Pass its best_estimator_, with candidates=G if it compared G fixed kernels, forests or bagged "
            "models. Tuning only the C or alpha of one linear model or SVC needs no candidates",
        )
    # Before the steps, because changing those would not help such a model.
    if sklearn_name(model) not in _METHODS and not isinstance(model, CertifiedClassifier):
        raise refusal(
            f"is a {type(model).__name__}, which has no bound on its training rows",
            "Use scikit-learn's own linear models, SVC, GaussianProcessClassifier, forests or bagging",
        )
    if steps or not _is_made_of_trees(model):
        check_not_standardised(X)
    for step in steps:
        if sklearn_name(step) not in _STATELESS:
            raise refusal(
                f"has a {type(step).__name__} before its classifier. That step may have seen these rows, but "
                "the prior must not depend on them",
                "Transform X with constants, or with a step fitted on other rows, and fit the classifier "
                "alone. CertifiedClassifier(prior_share=0.5) scales X itself",
            )
        X = step.transform(X)
    if isinstance(model, CertifiedClassifier):
        raise refusal("is a CertifiedClassifier", "Read its certificate_")
    try:
        check_is_fitted(model)
    except NotFittedError:
        raise field_error("model", "is not fitted. Call its fit() first") from None
    return _METHODS[type(model).__name__](model, X, y, delta)


def _is_made_of_trees(model: Any) -> bool:
    """A tree splits the same rows whatever a column's scale, so a scaler tells it nothing."""
    member = getattr(model, "estimator_", None)
    return sklearn_name(member) in ("DecisionTreeClassifier", "ExtraTreeClassifier")


def _unwrapped(model: Any) -> tuple[Any, list[Any]]:
    """The classifier inside any pipelines and frozen wrappers, and the steps in front of it."""
    if sklearn_name(model) == "FrozenEstimator":
        return _unwrapped(model.estimator)
    if sklearn_name(model) != "Pipeline":
        return model, []
    classifier, later = _unwrapped(model.steps[-1][1])
    earlier = [step for _, step in model.steps[:-1] if step not in (None, "passthrough")]
    return classifier, earlier + later
