"""Out-of-bag bounds for forests and bagging, after checking that each member saw only its own bag."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import sklearn
from numpy.typing import ArrayLike, NDArray
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from pacbayes.learning import members
from pacbayes.learning.labels import Indices, training_indices, with_classes
from pacbayes.learning.leaves import fills_leaves, fit_record
from pacbayes.learning.refusal import refusal, sklearn_name
from pacbayes.learning.result import INDEPENDENT, ModelCertificate
from pacbayes.maths.vote import certify_vote, least_vote_bound, vote_mistakes

_TREES = {"DecisionTreeClassifier", "ExtraTreeClassifier"}
# Before 1.9 a random split depends on whether values are missing outside the bag, and before 1.8 the rows
# with missing values do not all reach the leaves that counted them.
TREES_TAKE_MISSING = tuple(map(int, sklearn.__version__.split(".")[:2])) >= (1, 9)
_WEIGHTED = "has class or sample weights, through which a member can see the labels outside its bag"
_OWN_ROWS = "Pass its training rows in their order, and fit it with no sample weights"
# Bagging hands a member that takes weights every row, with a weight of 0 outside its bag.
_takes_all_rows = partial(has_fit_parameter, parameter="sample_weight")
_REFITTED = 3  # members that are neither trees nor made of steps
_ROUTED = (
    "If metadata routing was on, it gave the member the rows outside its bag too: turn it off, or call "
    "set_fit_request(sample_weight=False) on each step"
)
_SETTINGS_NOTE = (
    "These rows, and the out-of-bag score, must not have chosen a setting, a scaler or the features. For the "
    "best of G models, pass candidates=G."
)


def certify(model: Any, X: Any, y: ArrayLike, delta: float) -> ModelCertificate:
    X = members.checked_input(model, X)
    n, weighted = fit_record(model)
    if weighted or getattr(model, "class_weight", None) is not None:
        raise refusal(_WEIGHTED, "Fit it without them")
    _check_member(model.estimators_[0])
    if not TREES_TAKE_MISSING and sklearn_name(model.estimators_[0]) in _TREES and (X != X).sum():
        reason = "was fitted with missing values, which let a tree see outside its bag in this scikit-learn"
        raise refusal(reason, "Fit it with scikit-learn 1.9 or newer")
    if X.shape[0] != n:
        raise refusal(f"was fitted on {n:,} rows, but X has {X.shape[0]:,}", _OWN_ROWS)
    labels, bags = training_indices(model.classes_, y, n), model.estimators_samples_
    if len(bags) != len(model.estimators_):
        raise refusal("used warm_start, so the bags of its first members are lost", "Fit it in one call")

    in_bag = np.zeros((n, len(bags)), dtype=bool)
    for i, bag in enumerate(bags):
        in_bag[bag, i] = True
    if in_bag.all(axis=0).any():
        reason = "has a member that was trained on every row, so none is out of bag"
        raise refusal(reason, "Fit it with bootstrap=True, or with a smaller max_samples")
    # Metadata routing can hand every row to a member made of steps. The model does not record whether it was
    # on, so all such members are fitted again.
    has_steps = any(hasattr(part, "fit") for part in model.estimators_[0].get_params().values())
    remedy = f"{_OWN_ROWS}. {_ROUTED}" if has_steps else _OWN_ROWS
    for i, ((member, rows), bag) in enumerate(zip(members.with_columns(model, X), bags, strict=True)):
        if sklearn_name(member) in _TREES:
            same = fills_leaves(member, rows, labels, bag)
        elif _takes_all_rows(member) and len(np.unique(labels[bag])) < len(model.classes_):
            raise _all_rows_error(member, "so a member learns of a class that its bag lacks")
        else:
            same = (i >= _REFITTED and not has_steps) or _fits_again(member, rows, labels, bag)
        if not same:
            raise refusal(f"does not match X and y: member {i} was fitted on other rows", remedy)

    predicted = members.predictions(model, X)
    vote = certify_vote(np.ma.masked_array(predicted != labels[:, None], in_bag), delta)
    vote = replace(vote, notes=(members.COUNTED_VOTE_NOTE, *vote.notes))
    notes = INDEPENDENT, _SETTINGS_NOTE, members.COUNTED_VOTE_NOTE
    risk = least_vote_bound(vote)
    result = ModelCertificate("out_of_bag", risk, vote.gibbs, vote, notes, vote.gibbs.n, delta)
    result = with_classes(result, model.classes_, y, predicted)
    first = np.full(n, np.bincount(predicted[0]).argmax())  # the vote's class on the first row
    return replace(result, predicts_one_class=vote_mistakes(predicted, first, vote.posterior) == 0)


def _check_member(member: Any) -> None:
    parts = [member, *member.get_params().values()]
    if any(sklearn_name(part) == "FrozenEstimator" for part in parts):
        raise refusal("has a frozen member, which may have seen any row", "Bag an unfitted one")
    if not _takes_all_rows(member):
        return
    if getattr(member, "class_weight", None) is not None:
        raise refusal(_WEIGHTED, "Fit it without them")
    match sklearn_name(member):
        case "SVC" if member.kernel != "linear" and member.gamma == "scale":
            raise _all_rows_error(member, 'and gamma="scale" is computed from all of them')
        case "SVC" if member.kernel in ("linear", "rbf", "poly", "sigmoid"):
            pass
        case "LogisticRegression" if member.solver not in ("sag", "saga"):  # their step may use all rows
            pass
        case name if name not in {"LinearSVC", *_TREES}:
            raise _all_rows_error(member, "and it is not known to ignore those")


def _fits_again(member: Any, rows: Any, labels: Indices, bag: NDArray[Any]) -> bool:
    """Whether a copy of the member, which has the same seed, decides alike once it is fitted on the bag."""
    method = next(name for name in ("decision_function", "predict_proba", "predict") if hasattr(member, name))
    scores = getattr(member, method)(rows)
    tolerance = 1e-4 * np.abs(scores).max()

    def decides_alike(copy: Any) -> bool:
        again = getattr(copy, method)(rows)
        return bool(again.shape == scores.shape and np.abs(again - scores).max() <= tolerance)

    weights = np.bincount(bag, minlength=len(labels))
    if _takes_all_rows(member) and decides_alike(clone(member).fit(rows, labels, sample_weight=weights)):
        return True
    # Under metadata routing with no request, even a member that takes weights gets only its bag.
    return decides_alike(clone(member).fit(rows[bag], labels[bag]))


def _all_rows_error(member: Any, harm: str) -> ValueError:
    name = type(member).__name__
    return refusal(
        f"gives each {name} the rows outside its bag too, with a weight of 0, {harm}",
        f"Use make_pipeline({name}(…)) as the member: a pipeline gets only the rows of its bag",
    )
