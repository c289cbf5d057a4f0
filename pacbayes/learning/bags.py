"""Out-of-bag bounds, once it is clear that no member has seen anything outside its bag."""

from dataclasses import replace
from typing import Any

import numpy as np
import sklearn
from numpy.typing import ArrayLike, NDArray
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from pacbayes.learning import members
from pacbayes.learning.labels import Indices, training_indices
from pacbayes.learning.leaves import fills_leaves, fit_record
from pacbayes.learning.refusal import kind, refusal
from pacbayes.learning.result import INDEPENDENT, ModelCertificate
from pacbayes.maths.vote import certify_voters
from pacbayes.maths.voters import voters

_TREES = {"DecisionTreeClassifier", "ExtraTreeClassifier"}
# Before 1.9 a random split depends on whether values are missing outside the bag, and before 1.8 the rows
# with missing values do not all reach the leaves that counted them.
TREES_TAKE_MISSING = tuple(map(int, sklearn.__version__.split(".")[:2])) >= (1, 9)
_REFITTED = 3  # members that are not trees
_SETTINGS_NOTE = (
    "No setting, scaler or selection of features may have been chosen on these rows, by the out-of-bag score "
    "either; for the best of G models, use δ/G."
)


def certify(model: Any, X: Any, y: ArrayLike, delta: float) -> ModelCertificate:
    X = members.as_members_take(model, X)
    n, weighted = fit_record(model)
    if weighted or getattr(model, "class_weight", None) is not None:
        raise _weights()
    _check_member(model.estimators_[0])
    if not TREES_TAKE_MISSING and kind(model.estimators_[0]) in _TREES and (X != X).sum():
        reason = "was fitted with missing values, which let a tree see outside its bag in this scikit-learn"
        raise refusal(reason, "Fit it with scikit-learn 1.9 or newer")
    if X.shape[0] != n:
        raise _other_rows(f"was fitted on {n:,} rows, but X has {X.shape[0]:,}")
    labels, bags = training_indices(model.classes_, y, n), model.estimators_samples_
    if len(bags) != len(model.estimators_):
        raise refusal("has lost its first members' bags to a warm start", "Fit it in one call")

    in_bag = np.zeros((n, len(bags)), dtype=bool)
    for i, bag in enumerate(bags):
        in_bag[bag, i] = True
    if in_bag.all(axis=0).any():
        reason = "has a member that was trained on every row, so none is out of bag"
        raise refusal(reason, "Fit it with bootstrap=True, or with a smaller max_samples")
    for i, ((member, rows), bag) in enumerate(zip(members.with_columns(model, X), bags, strict=True)):
        if kind(member) in _TREES:
            same = fills_leaves(member, rows, labels, bag)
        elif _takes_all_rows(member) and len(np.unique(labels[bag])) < len(model.classes_):
            raise _saw_all_rows(member, "which tells it of a class that its bag lacks")
        else:
            same = i >= _REFITTED or _fits_again(member, rows, labels, bag)
        if not same:
            raise _other_rows(
                f"does not match X and y: the bag of member {i} does not give that member again"
            )

    table = voters(np.ma.masked_array(members.predictions(model, X) != labels[:, None], in_bag))
    vote, thirds = certify_voters(table, delta), certify_voters(table, delta / 3)
    vote = replace(vote, notes=(members.COUNTED, *vote.notes))
    risk = min(thirds.first_order, thirds.tandem, thirds.c_bound)
    notes = INDEPENDENT, _SETTINGS_NOTE, members.COUNTED
    return ModelCertificate("out_of_bag", risk, vote.gibbs, vote, notes, vote.gibbs.n, delta)


def _takes_all_rows(member: Any) -> bool:
    """Bagging hands such a member every row, with a weight of 0 outside its bag; any other, only its bag."""
    return bool(has_fit_parameter(member, "sample_weight"))


def _check_member(member: Any) -> None:
    parts = [member, *member.get_params().values()]
    if any(kind(part) == "FrozenEstimator" for part in parts):
        raise refusal("has a frozen estimator in its members, which no bag trained", "Bag an unfitted one")
    if not _takes_all_rows(member):
        return
    if getattr(member, "class_weight", None) is not None:
        raise _weights()
    match kind(member):
        case "SVC" if member.kernel != "linear" and member.gamma == "scale":
            raise _saw_all_rows(member, 'from which gamma="scale" takes its value; give gamma a number')
        case "SVC" if member.kernel in ("linear", "rbf", "poly", "sigmoid"):
            pass
        case "LogisticRegression" if member.solver not in ("sag", "saga"):  # their step may use all rows
            pass
        case name if name not in {"LinearSVC", *_TREES}:
            raise _saw_all_rows(member, "and it is not known to ignore those")


def _fits_again(member: Any, rows: Any, labels: Indices, bag: NDArray[Any]) -> bool:
    """Whether a copy of the member, which has the same seed, decides alike once it is fitted on the bag."""
    method = next(name for name in ("decision_function", "predict_proba", "predict") if hasattr(member, name))
    scores = getattr(member, method)(rows)

    def alike(copy: Any) -> bool:
        again = getattr(copy, method)(rows)
        return bool(
            again.shape == scores.shape and np.abs(again - scores).max() <= 1e-4 * np.abs(scores).max()
        )

    if _takes_all_rows(member):
        weights = np.bincount(bag, minlength=len(labels))
        if alike(clone(member).fit(rows, labels, sample_weight=weights)):
            return True
    return alike(clone(member).fit(rows[bag], labels[bag]))  # as metadata routing does for any member


def _weights() -> ValueError:
    reason = "has class or sample weights, through which a member can see the labels outside its bag"
    return refusal(reason, "Fit it without them")


def _other_rows(reason: str) -> ValueError:
    return refusal(reason, "Pass its training rows in their order, and fit it with no sample weights")


def _saw_all_rows(member: Any, harm: str) -> ValueError:
    name = type(member).__name__
    return refusal(
        f"gives each {name} the rows outside its bag too, with a weight of 0, {harm}",
        f"Bag make_pipeline({name}(…)), which gets its bag alone",
    )
