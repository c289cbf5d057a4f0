"""A posterior that lowers the tandem bound, which rewards members that are good and err apart.

The search is over z, with Qᵢ = zᵢ²/Σz². In those terms KL curves alike in every direction, however small
a weight is, so L-BFGS needs few steps. Any Q gives a valid bound, so a local minimum is safe.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pacbayes.maths import checks, steps
from pacbayes.maths.checks import Floats
from pacbayes.maths.voters import Voters, blocks, voters, weigh

_ALL_PAIRS_UP_TO = 2000  # members; past that, a pass over the table at each step costs less
_STEPS = 200


def optimal_vote_posterior(
    losses: ArrayLike, delta: float = 0.05, *, prior: ArrayLike | None = None
) -> Floats:
    """A weight for each column of `losses`, chosen to minimise the tandem bound of `certify_vote`.

    The bound holds for all posteriors at once, so choosing this one costs nothing. The search is local.
    It starts from the prior and from near the best member, and never ends above either.

    Parameters
    ----------
    losses, delta, prior
        As in `certify_vote`.

    Examples
    --------
    The first two members are copies, so they share the weight that the third has alone.

    >>> losses = np.zeros((10_000, 3))
    >>> losses[:1000, :2] = losses[1000:2000, 2] = 1
    >>> optimal_vote_posterior(losses).round(2)
    array([0.25, 0.25, 0.5 ])
    """
    from scipy.optimize import minimize  # slow to import, and few callers need it

    table = voters(losses)
    checks.same_labels(losses=losses, prior=prior)
    prior = checks.weights_or_uniform("prior", prior, "each row of losses", table.errors.size)
    prior = prior / prior.sum()
    delta = checks.probability("delta", delta)
    n, with_each = table.pair_n, _tandem_with_each(table)
    if not n:
        return np.asarray(prior)
    log_prior = np.log(np.where(prior > 0, prior, 1))

    def log_bound(z: Floats) -> tuple[float, Floats]:
        """The logarithm of a quarter of the tandem bound, and its gradient."""
        q = z * z / (z @ z)
        paired = with_each(q)
        log_ratio = np.log(np.where(q > 0, q, 1)) - log_prior
        loss = min(max(float(q @ paired), 1e-300), 1.0)
        p = steps.upper_risk(loss, steps.budget(2 * max(float(q @ log_ratio), 0), n, delta))
        if p == 1:
            return 0.0, np.zeros_like(z)
        # From differentiating kl(loss‖p) = budget. A weight of 0 has no gradient in z, and so stays 0.
        by_loss = math.log(p / loss) - math.log1p(-p) + math.log1p(-loss)
        by_q = 2 * (by_loss * paired + log_ratio / n) * (1 - p) / (p - loss)
        return math.log(p), 2 * z * (by_q - q @ by_q) / (z @ z)

    best = np.zeros_like(prior)
    best[np.where(prior > 0, table.errors, np.inf).argmin()] = 1
    options: Any = {"maxfun": _STEPS, "ftol": 1e-12, "gtol": 1e-9}
    with np.errstate(under="ignore"):
        ends = [
            minimize(log_bound, np.sqrt(start), jac=True, method="L-BFGS-B", options=options).x
            for start in (prior, 0.99 * best + 0.01 * prior)
        ]
        z = min([np.sqrt(prior), best, *ends], key=lambda z: log_bound(z)[0])
        posterior: Floats = z * z / (z @ z)
    return posterior


def _tandem_with_each(table: Voters) -> Callable[[Floats], Floats]:
    """From a posterior, how often each member errs together with a voter drawn from it."""
    wrong = table.wrong
    if table.scored is not None or wrong.shape[1] <= _ALL_PAIRS_UP_TO:
        return table.pairs.tandem_loss.dot

    def by_rows(q: Floats) -> Floats:
        total = np.zeros_like(q)
        for block in blocks(wrong):
            total += weigh(wrong[block].T, weigh(wrong[block], q))
        return total / len(wrong)

    return by_rows
