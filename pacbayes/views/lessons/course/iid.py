"""The data must be i.i.d.: n rows that are copies of n/k examples."""

import numpy as np

from pacbayes.maths import steps
from pacbayes.maths.inverse import kl_upper
from pacbayes.views.lessons.lesson import DELTA, Lesson, LessonControl, N
from pacbayes.views.lessons.trials import TRIALS, binomial_pmf, trials_in_a_row
from pacbayes.web.view import Context

RISK = 0.3


def run(seed: int, k: int) -> Context:
    distinct = N // k
    by_mistakes = kl_upper(np.arange(distinct + 1) / distinct, steps.budget(0.0, N, DELTA))
    exact = binomial_pmf(distinct, RISK)[by_mistakes < RISK].sum()
    mistakes = np.random.default_rng(seed).binomial(distinct, RISK, TRIALS)
    return trials_in_a_row(by_mistakes[mistakes], RISK, exact, 0, 1.02)


CONTROLS = {"k": LessonControl("Copies of each example", (1, 2, 5, 10, 20), 1, opening=10)}
LESSON = Lesson("The data must be i.i.d.", CONTROLS, run, seeds=3)
