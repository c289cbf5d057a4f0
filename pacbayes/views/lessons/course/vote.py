"""The certificate is for the Gibbs classifier: the same three error rates, and very different votes."""

from functools import cache

import numpy as np

from pacbayes.maths.vote import VoteCertificate, certify_vote
from pacbayes.plots.chart import Axis, Chart, Series
from pacbayes.views.lessons.lesson import Lesson, LessonControl
from pacbayes.web.view import Context

ROWS, MISTAKES = 1000, 200


@cache
def _vote(pairs: int) -> tuple[float, VoteCertificate]:
    """The vote's error and bounds, when `pairs` percent of each voter's mistakes are shared with another."""
    shared = MISTAKES * pairs // 100
    one_errs = np.eye(3, dtype=bool)
    two_err = ~one_errs
    wrong = np.vstack([one_errs.repeat(MISTAKES - shared, axis=0), two_err.repeat(shared // 2, axis=0)])
    losses = np.pad(wrong, [(0, ROWS - len(wrong)), (0, 0)])
    return float(np.mean(losses.sum(axis=1) >= 2)), certify_vote(losses)


def run(pairs: int) -> Context:
    shares = range(0, 101, 5)
    errors, votes = zip(*map(_vote, shares), strict=True)
    error, vote = _vote(pairs)
    series = {
        "truth": Series("the vote's training error", shares, errors),
        "risk": Series("Gibbs certificate", shares, [each.gibbs.upper_risk for each in votes]),
        "loss": Series("first-order", shares, [each.first_order for each in votes]),
        "budget": Series("tandem", shares, [each.tandem for each in votes]),
        "kl": Series("C-bound", shares, [each.c_bound for each in votes]),
        "now": Series("now", [pairs], [error]),
    }
    chart = Chart(Axis("mistakes made in pairs, %", -2, 102), Axis("error, or bound", -0.03, 0.9), series)
    return {"rows": ROWS, "voter_error": MISTAKES / ROWS, "chart": chart, "vote_error": error, "vote": vote}


CONTROLS = {"pairs": LessonControl("Mistakes made in pairs, %", (0, 20, 40, 60, 80, 100), 0, opening=100)}
LESSON = Lesson("The certificate is for the Gibbs classifier", CONTROLS, run)
