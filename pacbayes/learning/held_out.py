"""Any classifier, on rows that it never saw."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, is_regressor

from pacbayes.learning import leaves, members, reuse
from pacbayes.learning.labels import class_indices, positions, unknown_classes
from pacbayes.learning.result import INDEPENDENT, ModelCertificate
from pacbayes.maths.errors import Field, InputError
from pacbayes.maths.holdout import holdout_bound


def certify(model: Any, X: Any, y: ArrayLike, delta: float) -> ModelCertificate:
    if isinstance(model, BaseEstimator) and is_regressor(model):
        raise InputError(Field("model"), " is a regressor, but must be a classifier")
    predicted = np.asarray(model.predict(X))
    n = len(predicted)
    if not n or predicted.size != n:
        raise InputError(Field("model"), f" must predict one class a row, not the shape {predicted.shape}")
    classes = np.asarray(model.classes_) if hasattr(model, "classes_") else np.unique(predicted)
    labels = class_indices(classes, y, n)
    mistakes = int(np.count_nonzero(positions(classes, predicted, len(classes)) != labels))

    inner, rows = leaves.innermost(model, X)
    if leaves.trained_on(inner, rows) or reuse.keeps_rows(inner, rows):
        raise ValueError(reuse.TRAINING_ROWS)
    vote = members.held_out_vote(inner, rows, y, delta) if isinstance(inner, members.ENSEMBLES) else None
    notes = (*unknown_classes(labels), INDEPENDENT, members.UNSEEN)
    risk = holdout_bound(mistakes, n, delta)
    return ModelCertificate("holdout", risk, vote.gibbs if vote else None, vote, notes, n, delta)
