"""The hold-out bound, for one classifier fixed before the data (Clopper and Pearson 1934; Langford 2005)."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import betaincc, betainccinv

from pacbayes.maths import checks, steps
from pacbayes.maths.checks import Floats
from pacbayes.maths.errors import Field, InputError
from pacbayes.maths.inverse import kl_upper

_LEAST_DELTA = 1e-300  # below this, δ·Pᵢ loses digits and could round up by a lot
# SciPy states no error bound for the binomial tail, so the tail must clear δ by _TAIL_MARGIN, and the
# answer then rises by _MARGIN. The tests hold the result against mpmath over the whole range below.
_TAIL_MARGIN = 1e-11
_MARGIN = 1e-12
_EXACT_UP_TO_N = 10**12
_EXACT_FROM_DELTA = 1e-200


def holdout_bound(mistakes: int, n: int, delta: float = 0.05) -> float:
    """With probability 1 − δ, a fixed classifier with `mistakes` on `n` held-out examples risks at most this.

    It is the 1 − δ quantile of Beta(mistakes + 1, n − mistakes), rounded up. To pick the best of m
    classifiers on the same examples, pass δ/m. Past n = 1e12, or below δ = 1e-200, the answer is the
    slightly looser kl_upper(mistakes/n, ln(1/δ)/n).

    Parameters
    ----------
    mistakes, n : int
        How many examples it gets wrong, and of how many. None of them trained or chose it.
    delta : float
        The chance that the bound fails.

    Examples
    --------
    >>> round(holdout_bound(4, 100), 6)
    0.089196
    """
    mistakes, n = checks.count("mistakes", mistakes, least=0), checks.count("n", n)
    delta = checks.probability("delta", delta)
    if mistakes > n:
        raise InputError(Field("mistakes"), f" is {mistakes}, which is more than ", Field("n"), f" = {n}")

    low, high = 0.0, steps.upper_risk(mistakes / n, -math.log(delta) / n)  # Chernoff's bound on the tail
    if mistakes == n or n > _EXACT_UP_TO_N or delta < _EXACT_FROM_DELTA:
        return high
    # Bisection keeps `high` on the safe side throughout, which `betainccinv` does not promise.
    middle = high / 2
    while low < middle < high:
        if betaincc(mistakes + 1, n - mistakes, middle) <= delta * (1 - _TAIL_MARGIN):
            high = middle
        else:
            low = middle
        middle = (low + high) / 2
    return min(1.0, high * (1 + _MARGIN))


def class_bounds(mistakes: Sequence[int], sizes: Sequence[int], delta: float) -> list[float]:
    """A bound on the error within each true class, from its mistakes and rows. All hold together at 1 − δ."""
    return [holdout_bound(wrong, n, delta / len(sizes)) for wrong, n in zip(mistakes, sizes, strict=True)]


def why_worthless(bound: float, class_sizes: Sequence[int] = (), predicts_one_class: bool = False) -> str:
    """The sentences to print after a bound that is true but shows no skill; "" for a useful bound."""
    reasons = []
    n = sum(class_sizes)
    others = n - max(class_sizes, default=0)
    if bound == 1:
        reasons.append("This bound guarantees nothing.")
    elif n and bound >= others / n:
        reasons.append(
            "This bound is no better than always predicting the commonest class, which is wrong on "
            f"{others:,} of the {n:,} examples ({100 * others / n:.3g}%)."
        )
    if predicts_one_class:
        reasons.append("The classifier predicts a single class for all the examples.")
    return " ".join(reasons)


class Occam(NamedTuple):
    classifier: int  # from 1
    mistakes: int
    rounded: bool  # its error was not a whole number of mistakes
    risk: float


def occam(errors: Floats, prior: Floats, n: int, delta: float) -> Occam:
    """Occam's bound is each classifier's hold-out bound at δ·Pᵢ, so all hold at once. This is the least."""
    nearest = np.round(errors * n)  # not the ceiling, since 0.07·100 is just above 7 in floats
    mistakes = np.where(nearest / n < errors, nearest + 1, nearest)
    with np.errstate(under="ignore"):
        deltas = delta * (prior / prior.sum())
    usable = (deltas >= _LEAST_DELTA) & (mistakes < n)
    # Good enough to choose by. Chernoff's bound stands in where SciPy gives NaN, as it can at a huge n.
    chernoff = kl_upper(mistakes / n, -np.log(np.maximum(deltas, _LEAST_DELTA)) / n)
    rough = np.where(usable, np.fmin(betainccinv(mistakes + 1, n - mistakes, deltas), chernoff), 1)
    i = int(np.lexsort((errors, rough))[0])  # the least bound; in a tie, the least error
    risk = holdout_bound(int(mistakes[i]), n, float(deltas[i])) if usable[i] else 1.0
    return Occam(i + 1, int(mistakes[i]), bool(mistakes[i] / n != errors[i]), risk)
