"""Bounds on the weighted majority vote, which the Gibbs certificate does not cover."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pacbayes.maths import checks, printing, steps
from pacbayes.maths.certificate import Certificate, certify, certify_summary, rows
from pacbayes.maths.checks import Floats
from pacbayes.maths.inverse import kl_lower
from pacbayes.maths.voters import blocks, voters, weigh

VOTE_BOUNDS = {"first_order": "First-order bound", "tandem": "Tandem bound", "c_bound": "C-bound"}
VOTE_NOTE = (
    "The three bounds cover the true risk of the vote weighted by the posterior, in which a tie is an "
    "error. Each holds on its own at 1 − δ; to quote the smallest, use δ/3."
)
OUT_OF_BAG_NOTE = (
    "Out of bag: each member is scored on at least {n:,} rows that did not train it, and each pair on at "
    "least {pair_n:,}. The bags must have been drawn without regard to the data, and no member may have "
    "seen the labels outside its own."
)


class PairStatistics(NamedTuple):
    """How often two voters both err, how often just one does, and the fewest rows that score a pair."""

    tandem_loss: float
    disagreement: float
    pair_n: int


@dataclass(frozen=True)
class VoteCertificate:
    """Three bounds on the true risk of the vote weighted by `posterior`, each at confidence 1 − δ.

    Attributes
    ----------
    gibbs : Certificate
        The Gibbs classifier's certificate.
    posterior : ndarray
        The vote's weights.
    vote_error : float or None
        The plurality vote's error on the examples; None if only losses were given.
    first_order : float
        Twice the Gibbs certificate.
    tandem : float
        From how often two voters err together (Masegosa et al. 2020).
    c_bound : float
        From the Gibbs risk and how often two voters disagree (Lacasse et al. 2006).
    notes : tuple of str
        What the bounds cover and assume.
    """

    gibbs: Certificate
    posterior: Floats = field(compare=False)
    vote_error: float | None
    first_order: float
    tandem: float
    c_bound: float
    notes: tuple[str, ...] = (VOTE_NOTE,)
    pairs: PairStatistics = field(default=PairStatistics(0, 0, 0), compare=False)  # not in older pickles

    def _repr_html_(self) -> str:
        return printing.html_table([*rows(self.gibbs), *vote_rows(self)], *self.notes)


def vote_rows(vote: VoteCertificate) -> list[tuple[str, str]]:
    bounds = [(label, printing.bound(getattr(vote, key))) for key, label in VOTE_BOUNDS.items()]
    if vote.vote_error is None:
        return bounds
    return [("Vote's error on these rows", printing.value(vote.vote_error)), *bounds]


def certify_vote(
    losses: ArrayLike,
    delta: float = 0.05,
    *,
    posterior: ArrayLike | None = None,
    prior: ArrayLike | None = None,
) -> VoteCertificate:
    """Certify the majority vote from a table of 0-1 losses.

    Time is linear in the size of the table. Out of bag it is rows × members², for up to 5,000 members.

    Parameters
    ----------
    losses : array_like
        A row per example and a column per classifier. No example may have trained a classifier that it
        scores, or chosen the prior. A masked array is out of bag: a masked cell is a row that trained
        that member. Each member, and each pair, is then scored on its own unseen rows, and n is the
        fewest that any has.
    delta : float
        The chance that a bound fails.
    posterior, prior : array_like, optional
        A weight for each column; uniform by default.

    Examples
    --------
    >>> losses = np.zeros((1000, 3))
    >>> losses[:100, 0] = losses[100:200, 1] = losses[200:300, 2] = 1
    >>> round(certify_vote(losses).tandem, 6)
    0.237395
    """
    table = voters(losses)
    checks.same_labels(losses=losses, posterior=posterior, prior=prior)
    posterior = checks.weights_or_uniform("posterior", posterior, "each row of losses", table.errors.size)
    gibbs = certify(posterior, table.errors, table.n, delta, prior=prior)
    vote = bound_vote(gibbs, posterior, PairStatistics(*table.statistics(posterior), table.pair_n))
    if table.scored is None:
        return vote
    return replace(vote, notes=(*vote.notes, OUT_OF_BAG_NOTE.format(n=table.n, pair_n=table.pair_n)))


def _rounding(m: int) -> float:
    """A bound on the relative error of a sum of m weights, in any order, and of a mean of such sums."""
    return (m + 64) * 2.0**-52


def first_order_bound(gibbs: Certificate) -> float:
    """Wherever the posterior's vote errs, at least half of the posterior does."""
    return min(1.0, 2 * gibbs.upper_risk)


def bound_vote(gibbs: Certificate, posterior: Floats, pairs: PairStatistics) -> VoteCertificate:
    tandem_loss, disagreement, pair_n = pairs
    # 1 − W cancels where nearly all voters err, so the disagreement's error scales with the loss.
    slack = 4 * _rounding(posterior.size)
    tandem_loss = tandem_loss * (1 + slack)
    disagreement = max(0.0, disagreement - slack * max(gibbs.gibbs_loss, disagreement))

    tandem = c_bound = 1.0
    if pair_n:
        pair_budget = steps.budget(2 * gibbs.kl_divergence, pair_n, gibbs.delta)  # from Q², against P²
        tandem = min(1.0, 4 * steps.upper_risk(tandem_loss, pair_budget))

        # The C-bound spends δ/2 on each of two events.
        risk = steps.upper_risk(gibbs.gibbs_loss, gibbs.budget + math.log(2) / gibbs.n)
        apart = kl_lower(min(disagreement, 1.0), steps.rounded_up(pair_budget + math.log(2) / pair_n))
        # True rates have D ≤ 2R(1 − R). Out of bag, R and D come from different rows and can break that,
        # which shows that one of the two events has failed.
        spread = steps.rounded_up(4 * risk * (1 - risk)) - 2 * apart
        if risk < 0.5 and apart < 0.5 and spread > 0:
            # 1 − (1 − 2R)²/(1 − 2D) over one denominator, so that a small bound keeps its digits.
            c_bound = steps.capped(spread / (1 - 2 * apart))

    posterior = posterior / math.fsum(posterior.tolist())
    posterior.flags.writeable = False
    return VoteCertificate(gibbs, posterior, None, first_order_bound(gibbs), tandem, c_bound, pairs=pairs)


def least_vote_bound(vote: VoteCertificate) -> float:
    """The smallest of the three bounds, each at δ/3, so that it holds at 1 − δ."""
    c = vote.gibbs
    gibbs = certify_summary(c.gibbs_loss, c.kl_divergence, c.n, c.delta / 3)
    thirds = bound_vote(gibbs, vote.posterior, vote.pairs)
    return min(thirds.first_order, thirds.tandem, thirds.c_bound)


def vote_mistakes(predictions: NDArray[Any], labels: NDArray[Any], posterior: Floats) -> int:
    """On how many rows the true class fails to win the weighted vote outright. Classes are indices."""
    tie = _rounding(posterior.size)  # equal totals can differ by this much in floats
    mistakes = 0
    for block in blocks(predictions):
        right = predictions[block] == labels[block, None]
        support = weigh(right, posterior)
        contested = np.flatnonzero((support > 0) & (support <= 0.501))  # a clear majority needs no count
        mistakes += int(np.count_nonzero(support == 0))
        if contested.size:
            rivals = _heaviest(predictions[block][contested], posterior * ~right[contested])
            mistakes += int(np.count_nonzero(support[contested] <= rivals + tie))
    return mistakes


def _heaviest(classes: NDArray[Any], weights: Floats) -> Floats:
    """The largest total weight that a class has in each row."""
    rows, m = classes.shape
    size = int(classes.max()) + 1
    if size > 8 * m:  # number each row's classes afresh, so that the cost does not grow with their number
        order = classes.argsort(axis=1)
        classes, weights = (np.take_along_axis(each, order, axis=1) for each in (classes, weights))
        is_new = np.diff(classes, axis=1, prepend=classes[:, :1]) != 0
        classes, size = is_new.cumsum(axis=1), m
    slots = classes.astype(np.intp) * rows + np.arange(rows)[:, None]
    totals = np.bincount(slots.ravel(), weights.ravel(), size * rows)
    heaviest: Floats = totals.reshape(size, rows).max(axis=0)
    return heaviest
