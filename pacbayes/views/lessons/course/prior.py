"""The prior must come first: pick the luckiest of many coin flippers, and then pay for it or not."""

import math

import numpy as np

from pacbayes.maths import steps
from pacbayes.maths.inverse import kl_upper
from pacbayes.views.lessons.lesson import DELTA, Lesson, LessonControl, N
from pacbayes.views.lessons.trials import TRIALS, binomial_pmf, trials_in_a_row
from pacbayes.web.view import Context

RISK = 0.5


def run(seed: int, coins: int, prior: str) -> Context:
    divergence = math.log(coins) if prior == "Honest" else 0.0
    by_mistakes = kl_upper(np.arange(N + 1) / N, steps.budget(divergence, N, DELTA))
    pmf = binomial_pmf(N, RISK)
    # Drawing how many classifiers make each number of mistakes costs the same, however many there are.
    fewest = (np.random.default_rng(seed).multinomial(coins, pmf, TRIALS) > 0).argmax(axis=1)
    exact = -math.expm1(coins * math.log1p(-pmf[by_mistakes < RISK].sum()))
    return trials_in_a_row(by_mistakes[fewest], RISK, exact, 0.35, 0.75)


CONTROLS = {
    "coins": LessonControl("Classifiers", (10, 100, 1000, 10_000), 10_000),
    "prior": LessonControl("Prior", ("Honest", "Peeked"), "Honest", opening="Peeked"),
}
LESSON = Lesson("The prior must come first", CONTROLS, run, seeds=3)
