"""The certificate is for the Gibbs classifier: the same three error rates, and very different votes."""

from functools import cache

import numpy as np

from pacbayes.maths.vote import VOTE_BOUNDS, VoteCertificate, certify_vote
from pacbayes.models.chart import Axis, Chart, Series
from pacbayes.models.lessons.lesson import Control, Lesson, Outcome

ROWS, MISTAKES = 1000, 200
SHARES = (0, 20, 40, 60, 80, 100)


@cache
def _vote(pairs: int) -> tuple[float, VoteCertificate]:
    """The vote's risk and bounds, when `pairs` percent of each voter's mistakes are shared with another."""
    shared = MISTAKES * pairs // 100
    alone = np.eye(3, dtype=bool)
    wrong = np.vstack([alone.repeat(MISTAKES - shared, axis=0), ~alone.repeat(shared // 2, axis=0)])
    losses = np.pad(wrong, [(0, ROWS - len(wrong)), (0, 0)])
    return float(np.mean(losses.sum(axis=1) >= 2)), certify_vote(losses)


def run(_: np.random.Generator, pairs: int) -> Outcome:
    shares = range(0, 101, 5)
    risks, votes = zip(*map(_vote, shares), strict=True)
    risk, vote = _vote(pairs)
    series = {
        "truth": Series("the vote's risk", shares, risks),
        "risk": Series("Gibbs certificate", shares, [each.gibbs.upper_risk for each in votes]),
        **{
            style: Series(label, shares, [getattr(each, key) for each in votes])
            for style, (key, (label, _)) in zip(("loss", "budget", "kl"), VOTE_BOUNDS.items(), strict=True)
        },
        "now": Series("now", [pairs], [risk]),
    }
    chart = Chart(Axis("mistakes made in pairs, %", -2, 102), Axis("risk", -0.03, 0.9), series)
    return Outcome(chart, {"risk": risk, "vote": vote, "n": ROWS, "error": MISTAKES / ROWS})


LESSON = Lesson(
    "The certificate is for the Gibbs classifier",
    {"pairs": Control("Mistakes made in pairs, %", SHARES, 0)},
    run,
)
