"""Recognise a model's training rows where it kept a trace of them: in its leaves, or as support vectors."""

import math
from collections import Counter
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from scipy.special import bdtrc, gammaln, xlogy
from sklearn.ensemble import VotingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier

from pacbayes.learning.members import BAGGED, checked_input, fit_record, predict_options, with_columns
from pacbayes.maths.errors import field_error

_COINCIDENCE = 1e-12  # the chance of refusing fresh rows, for each model that is looked at


def check_unseen(model: Any, X: Any) -> None:
    model, X = innermost(model, X)
    is_bagged = type(model) in BAGGED
    if is_bagged and isinstance(model.estimators_[0], DecisionTreeClassifier):
        is_seen = _fills_leaves(model, checked_input(model, X))
    elif is_bagged or type(model) is VotingClassifier:
        for member, rows in with_columns(model, checked_input(model, X)):
            check_unseen(member, rows)
        return
    else:
        is_seen = _keeps_rows(model, X)
    if is_seen:
        raise field_error(
            "X",
            "holds the rows that trained the model, so a bound for held-out rows would be false. Pass rows "
            'that the model never saw, or use certify_model(model, X, y, rows="training")',
        )


def innermost(model: Any, X: Any) -> tuple[Any, Any]:
    """The estimator that decides, inside any pipelines, searches and frozen wrappers, and its input."""
    if isinstance(model, FrozenEstimator):
        return innermost(model.estimator, X)
    if isinstance(model, Pipeline):
        for _, step in model.steps[:-1]:
            # A sampler, in imbalanced-learn's pipelines, acts only in fit().
            X = step.transform(X) if hasattr(step, "transform") else X
        return innermost(model.steps[-1][1], X)
    if hasattr(model, "best_estimator_"):
        return innermost(model.best_estimator_, X)
    return model, X


def _fills_leaves(model: Any, X: Any) -> bool:
    """Whether X begins with the training rows of bagged trees, in their order, beyond coincidence."""
    if X.shape[0] < fit_record(model)[0]:
        return False
    log_chances: dict[bytes, float] = {}  # by bag, so that trees that share one count once
    bags = model.estimators_samples_
    # A warm start leaves bagging with the bags of its last members only.
    members = islice(with_columns(model, X), len(model.estimators_) - len(bags), None)
    for (tree, rows), bag in zip(members, bags, strict=True):
        distinct, repeats = np.unique(bag, return_counts=True)
        is_leaf = tree.tree_.children_left < 0
        leaf = tree.apply(rows[distinct], **predict_options(model))
        # A tree counts a repeated row once, whatever the weights. Under metadata routing it is given copies.
        if tree.tree_.n_node_samples[0] == len(distinct):
            repeats = np.ones_like(repeats)
        counts = np.bincount(leaf, repeats, minlength=len(is_leaf))[is_leaf]
        if not np.array_equal(counts, tree.tree_.n_node_samples[is_leaf]):
            return False
        # The repeated rows are taken as given, and only the others as evidence.
        log_chance, key = _log_chance(np.bincount(leaf[repeats == 1])), distinct.tobytes()
        log_chances[key] = min(log_chance, log_chances.get(key, 0))
        if sum(log_chances.values()) < math.log(_COINCIDENCE):
            return True
    return False


def _log_chance(counts: NDArray[Any]) -> float:
    """The logarithm of the highest chance that any multinomial distribution gives these counts."""
    total = counts.sum()
    log_orders = gammaln(total + 1) - gammaln(counts + 1).sum()
    return float(log_orders + xlogy(counts, counts).sum() - xlogy(total, total))


def _keeps_rows(model: Any, X: Any) -> bool:
    """Whether X holds an SVM's support vectors or a binary Gaussian process's rows, beyond coincidence.

    A fresh sample of Poisson size holds each given row just once with a chance of at most 1/e, whatever
    the distribution, and independently of the others. Fixing the size at n costs a factor of e·√n.
    """
    if hasattr(model, "support_vectors_"):
        kept = model.support_vectors_
    else:
        kept = getattr(getattr(model, "base_estimator_", None), "X_train_", None)
    has_numbers = isinstance(kept, np.ndarray) and kept.size and kept.dtype.kind in "biuf"
    if not has_numbers or issparse(X):
        return False
    known, counts = _row_counts(kept), _row_counts(X)
    found_once = sum(counts[row] == 1 for row in known)
    chance = math.e * math.sqrt(len(X)) * bdtrc(found_once - 1, len(known), 1 / math.e)
    return bool(chance < _COINCIDENCE)


def _row_counts(rows: Any) -> Counter[bytes]:
    return Counter(row.tobytes() for row in np.asarray(rows, np.float64))
