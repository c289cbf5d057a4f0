"""A prior that saw some of the rows, honestly: they no longer count in n."""

from functools import lru_cache

import numpy as np

from pacbayes.maths import steps
from pacbayes.maths.certificate import Certificate
from pacbayes.maths.gaussian import certify_gaussian
from pacbayes.plots.chart import Axis, Chart, Series
from pacbayes.views.lessons.lesson import DELTA, Lesson, LessonControl
from pacbayes.web.view import Context

ROWS, FEATURES = 400, 50
SEPARATION = 2.0  # of each class's centre from the origin, in standard deviations
SCALE = 5.0  # of the weights, against the unit variance of P and of Q
SHARES = tuple(range(0, 100, 10))


@lru_cache(maxsize=64)
def _certificates(seed: int) -> list[Certificate]:
    """For each share, at a δ that lets all hold at once. Q is the same in each, and has seen every row."""
    rng = np.random.default_rng(seed)
    y = rng.choice([-1, 1], ROWS)
    X = rng.standard_normal((ROWS, FEATURES)) + y[:, None] * SEPARATION / np.sqrt(FEATURES)
    # Row k is the weights learnt from the first k rows: the mean of y·x, and 0 from none.
    sums = np.vstack([np.zeros(FEATURES), np.cumsum(y[:, None] * X, axis=0)])
    learnt = SCALE * sums / np.arange(ROWS + 1).clip(min=1)[:, None]
    return [
        certify_gaussian(learnt[ROWS], 1, X[k:], y[k:], DELTA / len(SHARES), prior_mean=learnt[k])
        for k in (ROWS * share // 100 for share in SHARES)
    ]


def run(seed: int, share: int) -> Context:
    path = _certificates(seed)
    risks, now = [c.upper_risk for c in path], path[SHARES.index(share)]
    series = {
        "risk": Series("certificate", SHARES, risks),
        "loss": Series("loss q̂", SHARES, [c.gibbs_loss for c in path]),
        "kl": Series("KL/n", SHARES, [c.kl_divergence / c.n for c in path]),
        "budget": Series("ln(2√n/δ)/n", SHARES, [steps.confidence_term(c.n, c.delta) / c.n for c in path]),
        "now": Series("now", [share], [now.upper_risk]),
    }
    y = Axis("risk, or budget", -0.01, max(0.35, max(risks) + 0.02))
    return {
        "rows": ROWS,
        "features": FEATURES,
        "shares": SHARES,
        "chart": Chart(Axis("rows that build the prior, %", -2, 92), y, series),
        "certificate": now,
        "best": SHARES[int(np.argmin(risks))],
        "lowest": min(risks),
    }


CONTROLS = {"share": LessonControl("Rows that build the prior, %", SHARES, 0, opening=30)}
LESSON = Lesson("A prior that learns, honestly", CONTROLS, run, seeds=3)
