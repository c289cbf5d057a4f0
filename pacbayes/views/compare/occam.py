"""The Occam bound: each classifier's hold-out bound at δ·Pᵢ. They all hold at once, by a union bound."""

from typing import NamedTuple

import numpy as np
from scipy.special import betainccinv

from pacbayes.maths.checks import Floats
from pacbayes.maths.holdout import holdout_bound
from pacbayes.maths.inverse import kl_upper

_LEAST_DELTA = 1e-300  # below this, δ·Pᵢ loses digits and could round up by a lot


class Occam(NamedTuple):
    classifier: int  # from 1
    mistakes: int
    rounded: bool  # its error was no whole number of mistakes
    risk: float


def occam(errors: Floats, prior: Floats, n: int, delta: float) -> Occam:
    """The classifier with the smallest bound."""
    nearest = np.round(errors * n)  # not the ceiling, since 0.07·100 is just above 7 in floats
    mistakes = nearest + (nearest / n < errors)
    with np.errstate(under="ignore"):
        deltas = delta * (prior / prior.sum())
    usable = (deltas >= _LEAST_DELTA) & (mistakes < n)
    # Good enough to choose by. Chernoff's bound stands in where SciPy gives NaN, as it can at a huge n.
    chernoff = kl_upper(mistakes / n, -np.log(np.maximum(deltas, _LEAST_DELTA)) / n)
    rough = np.where(usable, np.fmin(betainccinv(mistakes + 1, n - mistakes, deltas), chernoff), 1)
    i = int(np.lexsort((errors, rough))[0])
    risk = holdout_bound(int(mistakes[i]), n, float(deltas[i])) if usable[i] else 1.0
    return Occam(i + 1, int(mistakes[i]), bool(mistakes[i] / n != errors[i]), risk)
