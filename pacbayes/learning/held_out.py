"""The hold-out bound for any classifier, on rows that it never saw: overall, and within each class."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, is_regressor

from pacbayes.learning import members, reuse
from pacbayes.learning.labels import class_indices, positions, unknown_class_notes, with_classes
from pacbayes.learning.result import INDEPENDENT, ModelCertificate
from pacbayes.maths.errors import Field, InputError, field_error
from pacbayes.maths.holdout import holdout_bound

_SCORES = (
    " predicts scores, not classes. Use a classifier such as XGBClassifier or LGBMClassifier, or wrap the "
    "model in an object whose predict() returns classes, such as `scores > 0.5` or `scores.argmax(axis=1)`"
)


def certify(model: Any, X: Any, y: ArrayLike, delta: float) -> ModelCertificate:
    predicted = _predicted_classes(model, X, y)
    n = len(predicted)
    classes = np.asarray(model.classes_) if hasattr(model, "classes_") else np.unique(predicted)
    labels = class_indices(classes, y, n)
    wrong = positions(classes, predicted, len(classes)) != labels
    mistakes = Counter(np.asarray(y, dtype=object).ravel()[wrong])

    reuse.check_unseen(model, X)
    notes = [*unknown_class_notes(labels), INDEPENDENT, members.UNSEEN_NOTE]
    vote = None
    inner, rows = reuse.innermost(model, X)
    if isinstance(inner, members.ENSEMBLES):
        try:
            vote = members.held_out_vote(inner, rows, y, delta)
        except (TypeError, ValueError) as error:  # the hold-out bound needs only predict()
            notes.append(f"The vote has no bound, because its members could not be scored: {error}")
    if absent := np.delete(classes, labels[labels >= 0]).tolist():
        notes.append(f"y has no row of the classes {absent}, so they have no bound of their own.")
    risk = holdout_bound(mistakes.total(), n, delta)
    result = ModelCertificate("holdout", risk, vote.gibbs if vote else None, vote, tuple(notes), n, delta)
    result = with_classes(result, classes, y, predicted)
    by_class = tuple(mistakes[name] for name in result.classes)
    return replace(result, mistakes=mistakes.total(), class_mistakes=by_class)


def _predicted_classes(model: Any, X: Any, y: ArrayLike) -> NDArray[Any]:
    if isinstance(model, BaseEstimator) and is_regressor(model):
        raise field_error("model", "is a regressor, but must be a classifier")
    try:
        predicted = np.asarray(model.predict(X))
    except TypeError as error:
        if type(model).__name__ == "Booster":  # XGBoost's takes only a DMatrix
            raise InputError(Field("model"), " is a Booster, which", _SCORES) from error
        raise
    if predicted.dtype.kind == "f":
        fractions = set(predicted[predicted != predicted.round()].tolist())
        known_classes = {*getattr(model, "classes_", ()), *np.asarray(y, dtype=object).flat}
        if fractions - known_classes:
            raise InputError(Field("model"), _SCORES)
    if not predicted.size or predicted.shape[1:] not in {(), (1,)}:
        cause = f" predicts an array of shape {predicted.shape}, but must predict one class for each row"
        raise InputError(Field("model"), cause)
    return predicted
