"""Bounds on the weighted majority vote, which the Gibbs certificate does not cover."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pacbayes.maths import checks, printing, steps
from pacbayes.maths.certificate import Certificate, certify, rows
from pacbayes.maths.checks import Floats
from pacbayes.maths.inverse import kl_lower

# Each bound's label, and what it is made from.
VOTE_BOUNDS = {
    "first_order": ("First-order bound", "twice the Gibbs certificate"),
    "tandem": ("Tandem bound", "from how often two voters err together (Masegosa et al. 2020)"),
    "c_bound": ("C-bound", "from the Gibbs risk and how often two voters disagree (Lacasse et al. 2006)"),
}
VOTE_NOTE = (
    "The three bounds cover the true risk of the vote weighted by the posterior, in which a tie is an "
    "error. Each holds on its own at 1 − δ; to quote the smallest, use δ/3."
)
_BLOCK_CELLS = 2**18


@dataclass(frozen=True)
class VoteCertificate:
    """Three bounds on the true risk of the vote weighted by `posterior`, each at confidence 1 − δ.

    `gibbs` certifies the Gibbs classifier. `vote_error` is the plurality vote's error on the examples,
    or None if only losses were given. `notes` says what the bounds cover and assume.
    """

    gibbs: Certificate
    posterior: Floats = field(compare=False)
    vote_error: float | None
    first_order: float
    tandem: float
    c_bound: float
    notes: tuple[str, ...] = (VOTE_NOTE,)

    def _repr_html_(self) -> str:
        return printing.html_table([*rows(self.gibbs), *vote_rows(self)], *self.notes)


def vote_rows(vote: VoteCertificate) -> list[tuple[str, str]]:
    error = (
        [] if vote.vote_error is None else [("Vote's error on these rows", printing.value(vote.vote_error))]
    )
    return error + [(label, printing.bound(getattr(vote, key))) for key, (label, _) in VOTE_BOUNDS.items()]


def certify_vote(
    losses: ArrayLike,
    delta: float = 0.05,
    *,
    posterior: ArrayLike | None = None,
    prior: ArrayLike | None = None,
) -> VoteCertificate:
    """Certify the majority vote from a table of 0-1 losses: a row per example, a column per classifier.

    The examples must have played no part in training the classifiers or choosing the prior. `posterior`
    and `prior` are uniform by default. Time is linear in the size of the table.

    >>> losses = np.zeros((1000, 3))
    >>> losses[:100, 0] = losses[100:200, 1] = losses[200:300, 2] = 1
    >>> round(certify_vote(losses).tandem, 6)
    0.237395
    """
    table = _zero_one(losses)
    n, m = table.shape
    posterior = checks.weights_or_uniform("posterior", posterior, "each row of losses", m)
    gibbs = certify(posterior, np.count_nonzero(table, axis=0) / n, n, delta, prior=prior)
    return bound_vote(gibbs, posterior, *pair_statistics(table, posterior))


def _zero_one(losses: ArrayLike) -> NDArray[np.bool_]:
    try:
        table = np.asarray(losses)
    except ValueError:
        raise ValueError("losses must be a table whose rows all have the same length") from None
    if table.ndim != 2 or not table.size:
        raise ValueError(f"losses must be a table of examples × classifiers, not of shape {table.shape}")
    wrong: NDArray[np.bool_] = table == 1
    valid = wrong | (table == 0)
    if not valid.all():
        row, column = np.unravel_index(valid.argmin(), valid.shape)
        raise ValueError(f"losses[{row}, {column}] is {table.item(row, column)!r}, but must be 0 or 1")
    return wrong


def _blocks(table: NDArray[Any]) -> Iterator[slice]:
    size = max(1, _BLOCK_CELLS // table.shape[1])
    return (slice(start, start + size) for start in range(0, len(table), size))


def _weigh(flags: NDArray[np.bool_], weights: Floats) -> Floats:
    """The weight that is flagged in each row. `@` would cast slowly where the columns are contiguous."""
    return flags.astype(np.float64) @ weights


def _rounding(m: int) -> float:
    """A bound on the relative error of a sum of m weights, in any order, and of a mean of such sums."""
    return (m + 64) * 2.0**-52


def pair_statistics(wrong: NDArray[np.bool_], posterior: Floats) -> tuple[float, float]:
    """How often two voters drawn from the posterior both err, and how often just one of them does."""
    weights = posterior / math.fsum(posterior.tolist())
    with np.errstate(under="ignore"):
        erring = np.concatenate([_weigh(wrong[block], weights) for block in _blocks(wrong)]).clip(max=1)
        return float(np.mean(erring**2)), float(2 * np.mean(erring * (1 - erring)))


def bound_vote(
    gibbs: Certificate,
    posterior: Floats,
    tandem_loss: float,
    disagreement: float,
    vote_error: float | None = None,
) -> VoteCertificate:
    """The three bounds, from the Gibbs certificate and `pair_statistics`."""
    n, delta, divergence = gibbs.n, gibbs.delta, gibbs.kl_divergence
    # 1 − W cancels where nearly all voters err, so the disagreement's error scales with the loss.
    slack = 4 * _rounding(posterior.size)
    tandem_loss = tandem_loss * (1 + slack)
    disagreement = max(0.0, disagreement - slack * gibbs.gibbs_loss)

    pair_budget = steps.budget(2 * divergence, n, delta)  # a pair is drawn from Q², against P²
    tandem = 4 * steps.upper_risk(tandem_loss, pair_budget)

    half_delta = math.log(2) / n  # the C-bound spends δ/2 on each of two events
    risk = min(0.5, steps.upper_risk(gibbs.gibbs_loss, gibbs.budget + half_delta))
    apart = kl_lower(disagreement, steps.rounded_up(pair_budget + half_delta))
    # 1 − (1 − 2R)²/(1 − 2D) over one denominator, so that a small bound keeps its digits.
    c_bound = 1.0 if risk == 0.5 else (steps.rounded_up(4 * risk * (1 - risk)) - 2 * apart) / (1 - 2 * apart)

    posterior = posterior / math.fsum(posterior.tolist())
    posterior.flags.writeable = False
    first_order = min(1.0, 2 * gibbs.upper_risk)
    return VoteCertificate(gibbs, posterior, vote_error, first_order, min(1.0, tandem), steps.capped(c_bound))


def vote_mistakes(predictions: NDArray[Any], labels: NDArray[Any], posterior: Floats) -> int:
    """On how many rows the true class fails to win the weighted vote outright. Classes are indices."""
    from scipy.sparse import csr_array  # slow to import, and few callers need it

    tie = _rounding(posterior.size)  # equal totals can differ by this much in floats
    mistakes = 0
    for block in _blocks(predictions):
        right = predictions[block] == labels[block, None]
        support = _weigh(right, posterior)
        (contested,) = np.nonzero(support <= 0.501)
        if contested.size:
            row, voter = np.nonzero(~right[contested])
            classes = predictions[block][contested[row], voter]
            # Sparse, so that the cost does not grow with the number of classes.
            rivals = csr_array((posterior[voter], (row, classes))).max(axis=1).toarray().ravel()
            mistakes += int(np.count_nonzero(support[contested] <= rivals + tie))
    return mistakes
