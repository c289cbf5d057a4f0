"""Many similar classifiers: a union bound pays for each, and PAC-Bayes only for those that differ.

The thresholds between two neighbouring points all make the same mistakes, so the best posterior weighs
them alike. Taking each such gap as one classifier leaves the loss and the KL as they are, for any m.
"""

import math
from functools import lru_cache

import numpy as np

from pacbayes.maths.certificate import certify
from pacbayes.maths.holdout import holdout_bound
from pacbayes.maths.optimal import optimal_posterior
from pacbayes.plots.chart import Axis, Chart, Series
from pacbayes.views.lessons.lesson import DELTA, Lesson, LessonControl, N
from pacbayes.web.view import Context

SIZES = (3, 10, 100, 1000, 10_000, 100_000)
POINTS = (np.arange(N) + 0.5) / N
LABELS = (POINTS > 0.5) ^ (np.arange(N) % 10 == 3)
# Of a threshold that has 0, 1, … N of the points at or below it, and says 1 for the others.
MISTAKES = np.array([np.sum((np.arange(N) >= below) != LABELS) for below in range(N + 1)])


@lru_cache(maxsize=64)
def _solve(m: int) -> Context:
    # How many of the thresholds (j + ½)/m lie below each point; in whole numbers, since some tie with one.
    below = ((2 * np.arange(N) + 1) * m + N - 1) // (2 * N)
    edges = np.array([0, *below, m])
    used = np.flatnonzero(np.diff(edges))  # the gaps that hold a threshold
    first = edges[used]
    counts = np.diff(edges)[used]
    errors = MISTAKES[used] / N
    posterior = optimal_posterior(errors, N, DELTA, prior=counts / m)
    heights = posterior / counts
    return {
        "occam": holdout_bound(int(MISTAKES[used].min()), N, DELTA / m),
        "certificate": certify(posterior, errors, N, DELTA, prior=counts / m),
        "bars": np.column_stack([(first + 0.5) / m, (first + counts - 0.5) / m, heights / heights.max()]),
    }


def run(m: int) -> Context:
    sizes, now = sorted({*SIZES, m}), _solve(m)
    series = {
        "budget": Series("Occam, best threshold", sizes, [_solve(size)["occam"] for size in sizes]),
        "risk": Series("PAC-Bayes, best Q", sizes, [_solve(k)["certificate"].upper_risk for k in sizes]),
        "now": Series("now", [m, m], [now["occam"], now["certificate"].upper_risk]),
    }
    top = max(0.33, now["certificate"].upper_risk + 0.02)
    return now | {
        "chart": Chart(Axis("thresholds m", 2.5, 1.3e5), Axis("upper risk", 0.16, top), series, log_x=True),
        "points": list(zip(POINTS, LABELS, strict=True)),
        "log_m": math.log(m),
    }


CONTROLS = {"m": LessonControl("Thresholds m", SIZES, 100, opening=10_000, between=True)}
LESSON = Lesson("When PAC-Bayes wins", CONTROLS, run)
