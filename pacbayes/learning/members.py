"""An ensemble's members, what each predicts, and the vote's certificate on held-out rows."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn import ensemble
from sklearn.utils.validation import validate_data

from pacbayes.learning.labels import class_indices, positions, unknown_class_notes
from pacbayes.maths import checks
from pacbayes.maths.errors import field_error
from pacbayes.maths.vote import VoteCertificate, certify_vote, vote_mistakes

FORESTS = ensemble.RandomForestClassifier, ensemble.ExtraTreesClassifier
BAGGED = (*FORESTS, ensemble.BaggingClassifier)
ENSEMBLES = (*BAGGED, ensemble.VotingClassifier)

UNSEEN_NOTE = "X must be data that the model never saw, in training or in tuning."
COUNTED_VOTE_NOTE = (
    "The vote that is certified counts each member's predicted class. A forest's predict() averages "
    "probabilities instead, as bagging and soft voting do, and can give another class."
)


def checked_input(model: Any, X: Any) -> Any:
    """As the model's own predict() does: check the column names, then make an array."""
    if not hasattr(model, "estimators_"):
        raise field_error("model", "is not fitted. Call its fit() first, on other data than X")
    if getattr(model, "n_outputs_", 1) != 1:
        raise field_error("model", f"predicts {model.n_outputs_} outputs, but must predict one")
    if isinstance(model, ensemble.VotingClassifier):  # whose members take X as it is
        return X
    if isinstance(model, FORESTS):  # no public method encodes a forest's categories for its trees
        return model._validate_X_predict(X)  # noqa: SLF001
    return validate_data(model, X, reset=False, dtype=None, accept_sparse="csr", ensure_all_finite=False)


def fit_record(model: Any) -> tuple[int, bool]:
    """How many rows a bagged model was fitted on, and whether weights drew its bags. Both are private."""
    return model._n_samples, getattr(model, "_sample_weight", None) is not None  # noqa: SLF001


def with_columns(model: Any, X: Any) -> Iterator[tuple[Any, Any]]:
    """Each member, and the columns of `checked_input` that it reads."""
    subsets = getattr(model, "estimators_features_", [None] * len(model.estimators_))
    for member, columns in zip(model.estimators_, subsets, strict=True):
        yield member, X if columns is None else X[:, columns]


def predict_options(model: Any) -> dict[str, bool]:
    """A forest's trees must take `checked_input` as it is, or they try to encode its categories again."""
    return {"check_input": False} if isinstance(model, FORESTS) else {}


def predictions(model: Any, X: Any) -> NDArray[np.int32]:
    """A column per member, of indices into `model.classes_`; a class beyond those is one past the last."""
    indices = set(range(len(model.classes_)))
    columns = []
    for member, rows in with_columns(model, X):
        # The ensemble fits its members on indices, and a bag may lack some. A frozen member was fitted
        # beforehand, and predicts whatever it was given then.
        own = set(np.asarray(getattr(member, "classes_", list(indices))).tolist())
        predicts_indices = own == indices or (own < indices and isinstance(model, BAGGED))
        column = member.predict(rows, **predict_options(model))
        if not predicts_indices:
            column = positions(model.classes_, column, len(indices))
        columns.append(column.astype(np.int32))
    return np.column_stack(columns)


def held_out_vote(model: Any, X: Any, y: ArrayLike, delta: float, posterior: Any = None) -> VoteCertificate:
    table = predictions(model, checked_input(model, X))
    labels = class_indices(model.classes_, y, len(table))
    vote = certify_vote(table != labels[:, None], delta, posterior=_weights(model, posterior))
    error = vote_mistakes(table, labels, vote.posterior) / len(table)
    notes = *unknown_class_notes(labels), UNSEEN_NOTE, COUNTED_VOTE_NOTE, *vote.notes
    return replace(vote, vote_error=error, notes=notes)


def _weights(model: Any, posterior: Any) -> checks.Floats:
    size = len(model.estimators_)
    names: list[Any] = list(range(size))
    if isinstance(model, ensemble.VotingClassifier):
        kept = [member != "drop" for _, member in model.estimators]
        names = [name for (name, _), keep in zip(model.estimators, kept, strict=True) if keep]
        if posterior is None and model.weights is not None:
            weights = np.compress(kept, model.weights)
            posterior = weights / weights.sum()
    result = checks.weights_or_uniform("posterior", posterior, "model.estimators_", size)
    if hasattr(posterior, "axes"):  # a Series, whose labels may name the members, or their places
        labels = list(posterior.axes[0])
        for order in names, list(range(size)):
            if set(labels) == set(order):
                return result[positions(np.array(labels, dtype=object), order, -1)]
        if isinstance(model, ensemble.VotingClassifier):
            raise field_error("posterior", f"has the labels {labels}, but the members are {names}")
    return result
