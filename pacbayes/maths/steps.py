"""The four steps from a posterior to a guarantee, on checked input.

The first three return values rounded to nearest, and the last allows for that rounding. With ε = 2⁻⁵³:

- `math.fsum` rounds once, however many classifiers there are, so q̂ is within 4ε, relative.
- Each term of KL is within 20ε·(Qᵢ|ln(Qᵢ/Pᵢ)| + Qᵢ + Pᵢ), so KL is within 20ε·(KL + 3).
- The confidence term is at least ln 2 and within 20ε, so the budget is within 100ε, relative.

`rounded_up` adds 256ε, and the upper risk rises with both q̂ and the budget.
"""

import math
from typing import TypeVar

import numpy as np
from scipy.special import rel_entr

from pacbayes.maths.bernoulli import divergence_term
from pacbayes.maths.checks import Floats
from pacbayes.maths.inverse import kl_upper

ROUNDING_MARGIN = 2.0**-45
_SCALE = 2.0**100  # lifts a subnormal weight to where a division keeps all its digits

Number = TypeVar("Number", float, Floats)


def gibbs_loss(posterior: Floats, errors: Floats) -> float:
    """q̂ = Σ Qᵢ·eᵢ. Dividing by Σ Qᵢ last makes it exactly 1 when every error is."""
    with np.errstate(under="ignore"):
        return math.fsum((posterior * errors).tolist()) / math.fsum(posterior.tolist())


def kl_divergence(posterior: Floats, prior: Floats) -> float:
    """KL(Q‖P) = Σ Qᵢ·ln(Qᵢ/Pᵢ), infinite if Q has weight where P has none."""
    q, p = (weights * (_SCALE / math.fsum(weights.tolist())) for weights in (posterior, prior))
    # Weights that differ only by that scaling's rounding are equal, so Q = P gives exactly 0.
    differ = np.abs(q - p) * 2.0**50 > p
    return math.fsum(divergence_term(q, p, q - p)[differ].tolist()) / _SCALE


def confidence_term(n: int, delta: float) -> float:
    """ln(2√n/δ), as a sum because the quotient can overflow."""
    return math.log(2) + math.log(n) / 2 - math.log(delta)


def budget(kl_divergence: Number, n: int, delta: float) -> Number:
    """c = (KL + ln(2√n/δ))/n."""
    return (kl_divergence + confidence_term(n, delta)) / float(n)


def upper_risk(gibbs_loss: float, budget: float) -> float:
    """The largest p with kl(q̂‖p) ≤ c."""
    return kl_upper(capped(gibbs_loss), rounded_up(budget))


def upper_risks(posteriors: Floats, errors: Floats, prior: Floats, n: int, delta: float) -> Floats:
    """The four steps for a posterior in each row, to draw a picture: without the margin for rounding."""
    losses = (posteriors * errors).sum(axis=-1).clip(max=1)
    divergences = rel_entr(posteriors, prior).sum(axis=-1).clip(min=0)
    risks: Floats = kl_upper(losses, budget(divergences, n, delta))
    return risks


def rounded_up(value: float) -> float:
    """At or above the exact value of a positive result that is within 250ε of it."""
    return value * (1 + ROUNDING_MARGIN)


def capped(risk: float) -> float:
    """A risk rounded up, to at most 1."""
    return min(1.0, rounded_up(risk))
