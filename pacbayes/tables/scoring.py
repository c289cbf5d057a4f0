"""A column that could be a classifier: its loss on each row, and any reason to doubt that it is one."""

from typing import NamedTuple

import numpy as np

from pacbayes.tables.cells import Array, Column
from pacbayes.tables.classes import Classes
from pacbayes.tables.names import is_mark
from pacbayes.tables.values import TRUTH_VALUES

# A column is better than chance if it is right more often by this many standard errors. In a table too
# small to show that, Cohen's kappa must reach the second value.
_SURE, _LEAST_KAPPA = 3.5, 0.3
_CHANCE = "holds classes, but is no better than chance"
_MANY = 10  # classifiers
_LEAST_KNOWN = 0.05  # a column with a smaller share of true classes holds them only by accident


class Scored(NamedTuple):
    column: Column
    losses: Array  # booleans if each is 0 or 1. A missing cell has the worst loss, and a bad one NaN
    predictions: Array | None = None
    skill: float = 0  # standard errors above chance
    is_skilled: bool = False
    fits: bool = True  # whether most of its cells are classes, or losses
    doubt: str = ""  # with one, it is a classifier only if the user names it


def score_predictions(columns: list[Column], classes: Classes) -> dict[Column, Scored]:
    """The columns that hold classes, with the best first."""
    found = [_score(column, classes) for column in columns if _holds_classes(column, classes)]
    found.sort(key=lambda each: -each.skill)
    scored = {each.column: each for each in found}
    # Among many weak classifiers, some fall short of `_SURE` by luck. They stay near the median one.
    if len(found) >= _MANY and not (median := found[len(found) // 2]).doubt:
        for each in found:
            if each.doubt == _CHANCE and each.skill > max(1, median.skill - _SURE):
                scored[each.column] = each._replace(doubt="")
    undoubted = [each for each in scored.values() if not each.doubt]
    for each in undoubted[1:]:
        if _marks_a_split(each, undoubted[0], classes.labels):
            doubt = f"holds classes, but marks the rows on which {undoubted[0].column.name!r} does worse"
            scored[each.column] = each._replace(doubt=doubt)
    return scored


def _holds_classes(column: Column, classes: Classes) -> bool:
    """Probabilities do not, though many of them may be exactly 0 or 1."""
    if column.fractions and not classes.label.fractions:
        return False
    return column.mostly(classes.is_class, share=_LEAST_KNOWN)


def _score(column: Column, classes: Classes) -> Scored:
    predictions, n = classes.predicted(column), len(classes.labels)
    losses = predictions != classes.labels
    shares = np.bincount(predictions, minlength=classes.count)[: classes.count] / n
    # The agreement of two independent columns with these shares of the classes, and its variance.
    both = shares * classes.shares
    chance = float(both.sum())
    variance = chance + chance**2 - float(both @ (shares + classes.shares))
    if np.count_nonzero(classes.shares) == 1:  # then only a coin can stand for chance
        chance, variance = 0.5, 0.25
    gain = 1 - int(np.count_nonzero(losses)) / n - chance
    skill = float(gain / np.sqrt(max(variance, 1e-12) / n))

    is_skilled = skill > _SURE or gain > _LEAST_KAPPA * (1 - chance)
    fits, doubt = classes.fill(column), ""
    if not losses.any():
        doubt = "is never wrong"
    elif not is_skilled:
        doubt = _CHANCE
    elif not fits:
        doubt = "may hold predictions, but most of its values are not classes"
    return Scored(column, losses, predictions, skill, is_skilled, fits, doubt)


def _marks_a_split(flag: Scored, best: Scored, labels: Array) -> bool:
    """Whether a much weaker column has a value that goes with the best one's mistakes, in both classes.

    A flag for a split is better than chance if its parts have different mixes of classes. But a real
    classifier's mistakes go with another's in the same way in each class.
    """
    if len(flag.column.values) != 2 or flag.skill > 0.6 * best.skill:
        return False
    assert flag.predictions is not None
    scores = []
    for predicted in flag.predictions[0], flag.predictions[flag.column.codes.argmax()]:
        own, others = flag.losses[labels == predicted], best.losses[labels == predicted]
        if not (own.any() and others.any()):
            return False
        expected = others.mean() * np.count_nonzero(own)
        scores.append((np.count_nonzero(own & others) - expected) / np.sqrt(expected * (1 - own.mean()) + 1))
    return bool(min(scores) < -2 and max(scores) > 2)


def score_losses(columns: list[Column], are_scores: bool) -> dict[Column, Scored]:
    """The columns that hold mostly numbers from 0 to 1."""
    found = [column for column in columns if _holds_losses(column.sample)]
    finest = max(map(_kind, found), default=0)
    scored = {}
    for column in found:
        values = np.where((column.numbers >= 0) & (column.numbers <= 1), column.numbers, np.nan)
        values = np.where(column.missing, 1, 1 - values if are_scores else values)
        if np.all((values == 0) | (values == 1)):
            values = values.astype(bool)
        doubt = ""
        if len(values) == 1 and len(found) > 1:
            doubt = "is the same in every row"
        elif _kind(column) < finest and not is_mark(column.name):  # it may be a flag, such as is_test
            doubt = "has only two values, and is not written like the other losses"
        scored[column] = Scored(column, values.take(column.codes), doubt=doubt)
    return scored


def _holds_losses(column: Column) -> bool:
    losses = column.counts @ ((column.numbers >= 0) & (column.numbers <= 1))
    return bool(losses and 2 * losses >= column.counts @ ~column.missing)


def _kind(column: Column) -> int:
    """0 for true and false, 1 for 0 and 1, and 2 for fractions."""
    if len(column.values) > 1 and np.any((column.numbers > 0) & (column.numbers < 1)):
        return 2
    return 0 if column.mostly(lambda text: text.lower() in TRUTH_VALUES) else 1
