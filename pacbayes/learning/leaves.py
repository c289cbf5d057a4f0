"""Recognise the training rows of bagged trees, by counting the rows of each bag in each leaf."""

import math
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln, xlogy
from sklearn import ensemble
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier

from pacbayes.learning.labels import Indices
from pacbayes.learning.members import BAGGED, checked_input, with_columns
from pacbayes.learning.reuse import COINCIDENCE


def fit_record(model: Any) -> tuple[int, bool]:
    """How many rows a bagged model was fitted on, and whether weights drew its bags. Both are private."""
    return model._n_samples, getattr(model, "_sample_weight", None) is not None  # noqa: SLF001


def innermost(model: Any, X: Any) -> tuple[Any, Any]:
    """The estimator that decides, inside any pipelines, searches and frozen wrappers, and its input."""
    if isinstance(model, FrozenEstimator):
        return innermost(model.estimator, X)
    if isinstance(model, Pipeline):
        for _, step in model.steps[:-1]:
            # A sampler, in imbalanced-learn's pipelines, acts only in fit().
            X = step.transform(X) if hasattr(step, "transform") else X
        return innermost(model.steps[-1][1], X)
    return innermost(model.best_estimator_, X) if hasattr(model, "best_estimator_") else (model, X)


def fills_leaves(tree: Any, rows: Any, labels: Indices, bag: NDArray[Any]) -> bool:
    """Whether the bag, with no weights, puts as many of each class into each leaf as fit() did."""
    nodes, is_leaf = tree.tree_, tree.tree_.children_left < 0
    if not np.isin(labels[bag], tree.classes_).all():
        return False
    counts = np.zeros((nodes.node_count, len(tree.classes_)))
    np.add.at(counts, (tree.apply(rows[bag]), np.searchsorted(tree.classes_, labels[bag])), 1)
    fitted = nodes.weighted_n_node_samples[:, None] * nodes.value[:, 0]
    if tree.monotonic_cst is not None:  # which clips the classes' shares
        counts, fitted = counts.sum(axis=1), nodes.weighted_n_node_samples
    return bool(np.allclose(counts[is_leaf], fitted[is_leaf], rtol=1e-9, atol=1e-9))


def trained_on(model: Any, X: Any) -> bool:
    """Whether X begins with the training rows of bagged trees, in their order, beyond coincidence."""
    if isinstance(model, ensemble.VotingClassifier):
        return any(trained_on(*innermost(member, X)) for member in model.estimators_)
    if type(model) not in BAGGED or not isinstance(model.estimators_[0], DecisionTreeClassifier):
        return False
    X = checked_input(model, X)
    if X.shape[0] < fit_record(model)[0]:
        return False
    chances: dict[bytes, float] = {}
    # A warm start leaves bagging with the bags of its last members only.
    bags = model.estimators_samples_
    members = islice(with_columns(model, X), len(model.estimators_) - len(bags), None)
    for (tree, rows), bag in zip(members, bags, strict=True):
        distinct, repeats = np.unique(bag, return_counts=True)
        is_leaf, leaf = tree.tree_.children_left < 0, tree.apply(rows[distinct])
        # A tree counts a repeated row once, whatever the weights. Under metadata routing it is given copies.
        if tree.tree_.n_node_samples[0] == len(distinct):
            repeats = np.ones_like(repeats)
        counts = np.bincount(leaf, repeats, minlength=len(is_leaf))[is_leaf]
        if not np.array_equal(counts, tree.tree_.n_node_samples[is_leaf]):
            return False
        # The most that fresh rows' chance of these counts can be, given where the repeated rows fall.
        single = np.bincount(leaf[repeats == 1])
        total, by_leaf = single.sum(), xlogy(single, single) - gammaln(single + 1)
        chance = gammaln(total + 1) - xlogy(total, total) + by_leaf.sum()
        # Trees that share a bag count once.
        chances[distinct.tobytes()] = min(chance, chances.get(distinct.tobytes(), 0))
        if sum(chances.values()) < math.log(COINCIDENCE):
            return True
    return False
