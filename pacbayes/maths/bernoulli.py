"""The Bernoulli kl divergence, and the term that every KL divergence here is a sum of."""

from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import rel_entr

from pacbayes.maths import checks
from pacbayes.maths.checks import Floats

# (atanh(v) − v)/v³ as a polynomial in v², to full precision for |v| < 0.1.
_ATANH_TAIL = [1 / k for k in range(17, 1, -2)]


def divergence_term(x: Floats, y: Floats, difference: Floats) -> Floats:
    """x·ln(x/y) − x + y, given x − y.

    Over two distributions the −x + y cancel, so these terms add up to KL(x‖y). Unlike x·ln(x/y), none
    is negative, so their sum loses nothing. `rel_entr` owns 0·ln 0, and an x/y that overflows.
    """
    with np.errstate(under="ignore", invalid="ignore"):
        v = difference / (x + y)
        # Close to x = y the two parts cancel; ln(x/y) = 2·atanh(v) takes the common part out.
        close = difference * v + 2 * x * v**3 * np.polyval(_ATANH_TAIL, v * v)
        terms: Floats = np.where(np.abs(v) < 0.1, close, rel_entr(x, y) - difference)
    return terms


@overload
def kl(q: float, p: float) -> float: ...
@overload
def kl(q: ArrayLike, p: ArrayLike) -> Any: ...
def kl(q: ArrayLike, p: ArrayLike) -> Any:
    """kl(q‖p) = q·ln(q/p) + (1 − q)·ln((1 − q)/(1 − p)), in nats, with 0·ln 0 = 0.

    Parameters
    ----------
    q, p : array_like
        The biases of two coins, in [0, 1]. They broadcast as in a ufunc; two numbers give a float.

    Examples
    --------
    >>> round(kl(0.04, 0.15), 6)
    0.063959
    """
    q, p = checks.broadcast(q, "p", p, 1)
    result = divergence_term(q, p, q - p) + divergence_term(1 - q, 1 - p, p - q)
    return result if result.ndim else float(result)
