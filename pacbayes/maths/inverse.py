"""The two inverses of kl, each rounded away from q so that a bound made from it is never optimistic.

Both solve one equation. Let a be the probability that grows and b = 1 − a the one that shrinks, to
b·e⁻ᵘ: a = q for the upper root, a = 1 − q for the lower. With w = 1 − e⁻ᵘ, r = a/b and s = budget/b,
kl = budget becomes

    f(u) = u − r·ln(1 + w/r) − s = 0,        f′(u) = w/(a + b·w).

Why the margin is enough, with ε = 2⁻⁵³:

1. f is convex and increasing, so in exact arithmetic a Newton step from any u > 0 lands at or above
   the root. Stopping after a fixed number of steps can only loosen the bound.
2. That leaves the rounding in the last step. Allow `expm1`, `log1p` and `exp` 4 ulp (8ε) each, which
   covers the libraries behind NumPy and `math`. No term of f exceeds u, so f is off by under 25εu,
   and the new u by under 25εu/f′(u) + εu.
3. The upper root a + b·w moves by b·e⁻ᵘ per unit of u, and u·e⁻ᵘ ≤ w. So it is off by under 26ε,
   relative, and by under 40ε once it has been rounded itself.
4. The lower root b·e⁻ᵘ is off, relative, by as much as u is, and u/w ≤ 1 + u: under 40ε(1 + u).

MARGIN is 128ε. The floors in `_solve` only raise u.
"""

import math
from collections.abc import Callable
from types import ModuleType
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from pacbayes.maths import checks
from pacbayes.maths.checks import Floats

MARGIN = 2.0**-46
_TINY = 1e-307  # near the smallest float that still has all its digits
_UPPER_IS_ONE = 40.0  # from this s up, e⁻ᵘ < ε
_LOWER_IS_ZERO = 800.0  # from this s up, e⁻ᵘ underflows
_BLOCK = 8192  # a block's temporaries stay in the processor's cache


def _solve(a: Any, b: Any, s: Any, xp: ModuleType) -> Any:
    """The root u of f, for floats (`xp` is `math`) or arrays (`numpy`)."""
    a = a + _TINY
    s = s + (1e-26 * a + _TINY)  # keeps u well above its own rounding noise, at a cost of 1.5e-13
    r = a / (b + 1e-100)  # past 1e100, r no longer changes f, and w/r could underflow
    u = xp.sqrt(2 * a) * xp.sqrt(s) + s * (2 - a) / 3  # the root's series in √s; a·s could underflow
    for _ in range(3):  # from this start, the third step reaches full precision for every a and s
        w = -xp.expm1(-u)
        u = u - (u - r * xp.log1p(w / r) - s) * (a / w + b)
    return u


def _upper_root(q: Any, s: Any, xp: ModuleType) -> Any:
    return (q - (1 - q) * xp.expm1(-_solve(q, 1 - q, s, xp))) * (1 + MARGIN)


def _upper(q: Floats, budget: Floats) -> Floats:
    s = np.minimum(budget / (1 - q), _UPPER_IS_ONE)
    root: Floats = np.minimum(_upper_root(q, s, np), 1)
    return root


def _lower(q: Floats, budget: Floats) -> Floats:
    u = _solve(1 - q, q, np.minimum(budget / q, _LOWER_IS_ZERO), np)
    # Below _TINY a float has too few digits for a relative margin to cover its rounding.
    root: Floats = np.maximum(q * np.exp(-u) * (1 - MARGIN * (1 + u)) - _TINY, 0)
    return root


def _apply(root: Callable[[Floats, Floats], Floats], q: ArrayLike, budget: ArrayLike) -> Any:
    q, budget = checks.broadcast(q, "budget", budget)
    shape = q.shape
    q, budget = q.ravel(), budget.ravel()
    result = np.empty(q.size)
    with np.errstate(all="ignore"):  # budget/0 is capped, and 0/0 only arises where the answer is q
        for start in range(0, q.size, _BLOCK):
            block = slice(start, start + _BLOCK)
            result[block] = np.where(budget[block] > 0, root(q[block], budget[block]), q[block])
    return result.reshape(shape) if shape else float(result[0])


@overload
def kl_upper(q: float, budget: float) -> float: ...
@overload
def kl_upper(q: ArrayLike, budget: ArrayLike) -> Any: ...
def kl_upper(q: ArrayLike, budget: ArrayLike) -> Any:
    """The largest p in [q, 1] with kl(q‖p) ≤ budget.

    Never below the exact root, and within 1e-12 of it, relative, for budgets from 1e-100 up.

    Parameters
    ----------
    q : array_like
        An observed rate, in [0, 1].
    budget : array_like
        In nats, from 0 to infinity. It broadcasts with `q`, as in a ufunc; two numbers give a float.

    Examples
    --------
    >>> round(kl_upper(0.9, 0.1), 12)
    0.983435642085
    """
    # NumPy's overhead on one number is thirty times the work.
    if type(q) is float and type(budget) is float:
        is_ordinary = q >= 0 and 0 < budget < _UPPER_IS_ONE * (1 - q)
        if is_ordinary:
            p = _upper_root(q, budget / (1 - q), math)
            return p if p < 1 else 1.0
    return _apply(_upper, q, budget)


@overload
def kl_lower(q: float, budget: float) -> float: ...
@overload
def kl_lower(q: ArrayLike, budget: ArrayLike) -> Any: ...
def kl_lower(q: ArrayLike, budget: ArrayLike) -> Any:
    """The smallest p in [0, q] with kl(q‖p) ≤ budget.

    Never above the exact root, and within 1e-10 of it, relative, or 1e-300, absolute, for budgets
    from 1e-100 up. The parameters and the result are as in `kl_upper`.

    Examples
    --------
    >>> round(kl_lower(0.9, 0.1), 12)
    0.717620860544
    """
    return _apply(_lower, q, budget)
