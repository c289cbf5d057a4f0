"""Certificates for fitted scikit-learn ensembles. scikit-learn is imported only when one is asked for."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pacbayes.maths import checks
from pacbayes.maths.vote import VoteCertificate, certify_vote, vote_mistakes

NOTES = (
    "X must be data that the members never saw, in training or in tuning; nothing here can check that.",
    "The vote that is certified counts each member's predicted class. A forest's predict() averages "
    "probabilities instead, as bagging and soft voting do, and can give another class.",
)


def certify_ensemble(
    model: Any, X: Any, y: ArrayLike, delta: float = 0.05, *, posterior: ArrayLike | None = None
) -> VoteCertificate:
    """Certify the vote of a fitted random forest, extra-trees, bagging or voting classifier.

    `X` and `y` must be data that the members never saw. The prior is uniform over the members. So is
    the posterior by default, except that a voting classifier's own `weights` are used if it has any.

    The vote that is certified counts each member's predicted class. That is not the forest's
    `predict`, which averages probabilities.
    """
    predictions = _member_predictions(model, X)
    n, m = predictions.shape
    labels = _class_indices(model.classes_, y, n)
    if posterior is None and getattr(model, "weights", None) is not None:
        kept = [w for (_, member), w in zip(model.estimators, model.weights, strict=True) if member != "drop"]
        posterior = np.divide(kept, sum(kept))
    posterior = checks.weights_or_uniform("posterior", posterior, "model.estimators_", m)
    vote = certify_vote(predictions != labels[:, None], delta, posterior=posterior)
    error = vote_mistakes(predictions, labels, vote.posterior) / n
    notes = [*NOTES, *vote.notes]
    if unknown := np.count_nonzero(labels < 0):
        notes.insert(0, f"{unknown} rows of y have a class that the model never saw, and count as errors.")
    return replace(vote, vote_error=error, notes=tuple(notes))


def _member_predictions(model: Any, X: Any) -> NDArray[np.int32]:
    """A column per member. Members are fitted on indices into `model.classes_`, and predict those."""
    from sklearn import ensemble
    from sklearn.utils.validation import validate_data

    forests = ensemble.RandomForestClassifier, ensemble.ExtraTreesClassifier
    if not isinstance(model, (*forests, ensemble.BaggingClassifier, ensemble.VotingClassifier)):
        raise ValueError(
            f"model must be a random forest, extra-trees, bagging or voting classifier, not "
            f"{type(model).__name__}. Of a pipeline, pass model[-1] and the transformed X; for any other "
            "ensemble, give its members' losses to certify_vote"
        )
    if not hasattr(model, "estimators_"):
        raise ValueError("model is not fitted: call its fit() first, on other data than X")
    if getattr(model, "n_outputs_", 1) != 1:
        raise ValueError(f"model predicts {model.n_outputs_} outputs, but must predict one")

    if not isinstance(model, ensemble.VotingClassifier):  # whose members take X as it is
        # As the model's own predict() does: check the column names, then hand the members an array.
        dtype = np.float32 if isinstance(model, forests) else None
        X = validate_data(model, X, reset=False, dtype=dtype, accept_sparse="csr", ensure_all_finite=False)
    subsets = getattr(model, "estimators_features_", [None] * len(model.estimators_))
    columns = [
        member.predict(X if features is None else X[:, features]).astype(np.int32)
        for member, features in zip(model.estimators_, subsets, strict=True)
    ]
    return np.column_stack(columns)


def _class_indices(classes: NDArray[Any], y: ArrayLike, n: int) -> NDArray[np.intp]:
    """Each label's index in `classes`; −1 for a class that the model never saw, and so always misses."""
    given = np.asarray(y, dtype=object)
    if given.shape not in {(n,), (n, 1)}:
        raise ValueError(f"y has shape {given.shape} but X has {n} rows")
    index = {name: i for i, name in enumerate(classes.tolist())}
    for row, label in enumerate(given.flat):
        if label not in index and (label is None or str(label) in {"nan", "<NA>"}):
            raise ValueError(f"y has no label in row {row}")
    labels = np.array([index.get(label, -1) for label in given.flat])
    if labels.max() < 0:
        known = classes[:5].tolist()
        raise ValueError(f"y holds none of the model's classes: it has {given.flat[0]!r}, the model {known}")
    return labels
