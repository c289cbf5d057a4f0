"""The betting bound, for one fixed predictor with losses in [0, 1].

The method is Waudby-Smith and Ramdas's, and Orabona and Jun's; the bets are ours.
For losses x₁ … xₙ and a candidate mean m, a gambler who bets that the losses fall below m ends with

    W(m) = the mean over the bets b of Πᵢ (1 + b·(m − xᵢ)/(1 − m)).

At the true mean each product has expectation 1, so W reaches 1/δ with probability at most δ (Markov).
W rises with m, so the bound is the m at which W = 1/δ. The bets are fixed, so the order of the rows does
not matter. Adaptive bets would assume a random order, and people sort their files.
"""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logsumexp

from pacbayes.maths import checks
from pacbayes.maths.checks import Floats
from pacbayes.maths.errors import field_error

_BETS = (15 / 16, 7 / 8, 3 / 4, *(2.0**-k for k in range(1, 14)))
# With ε = 2⁻⁵³: no factor is below 1/16, so its logarithm is off by under 40ε, relative. NumPy's pairwise
# sum adds under 60ε of the terms' sizes. The margin is 512ε.
_MARGIN = 2.0**-44


def betting_bound(losses: ArrayLike, delta: float = 0.05, *, counts: ArrayLike | None = None) -> float:
    """With probability 1 − δ, a fixed predictor with these held-out losses has at most this mean loss.

    It is never below the exact root. For the best of G predictors, pass δ/G. If each loss stands for
    several rows, `counts` says how many.

    >>> round(betting_bound(np.arange(1000) % 10 / 40), 6)
    0.119659
    """
    from scipy.optimize import brentq  # slow to import

    values, delta = checks.numbers("losses", losses, 1), checks.probability("delta", delta)
    if values.ndim != 1 or not values.size:
        raise field_error("losses", f"must be a list with one loss per row, not of shape {values.shape}")
    if counts is None:
        values, counts = np.unique(values, return_counts=True)
    rows = checks.vector("counts", counts, 2**53)
    checks.same_length("counts", rows.size, "losses", values.size)
    needed = (math.log(len(_BETS)) - math.log(delta)) * (1 + _MARGIN)

    def surplus(mean: float) -> float:
        return _log_total_wealth(values, rows, mean) - needed

    if surplus(1 - _MARGIN) <= 0:
        return 1.0
    bound = float(brentq(surplus, 0, 1 - _MARGIN, xtol=1e-300, rtol=_MARGIN, disp=False))
    step = bound * _MARGIN + 1e-300
    while bound < 1 and surplus(bound) < 0:  # the solver may stop on either side of the root
        bound += step
        step *= 2
    return min(bound, 1.0)


def _log_total_wealth(losses: Floats, counts: Floats, mean: float) -> float:
    """The logarithm of the sum of the bets' products, rounded down."""
    gains = (mean - losses) / (1 - mean)
    log_products = []
    with np.errstate(under="ignore"):
        for bet in _BETS:
            terms = counts * np.log1p(bet * gains)
            log_products.append(terms.sum() - _MARGIN * np.abs(terms).sum())
        return float(logsumexp(log_products))
