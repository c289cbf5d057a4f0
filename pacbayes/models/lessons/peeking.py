"""The prior must come first: pick the luckiest of m coin flippers, and then pay for it or not."""

import math

import numpy as np

from pacbayes.maths import steps
from pacbayes.maths.inverse import kl_upper
from pacbayes.models.lessons.lesson import (
    DELTA,
    TRIALS,
    Control,
    Lesson,
    N,
    Outcome,
    binomial_pmf,
    trials_in_a_row,
)

RISK = 0.5


def run(rng: np.random.Generator, m: int, prior: str) -> Outcome:
    divergence = math.log(m) if prior == "Honest" else 0.0
    by_mistakes = kl_upper(np.arange(N + 1) / N, steps.budget(divergence, N, DELTA))
    pmf = binomial_pmf(N, RISK)
    # Drawing how many of the m classifiers make each number of mistakes costs the same for any m.
    fewest = (rng.multinomial(m, pmf, TRIALS) > 0).argmax(axis=1)
    exact = -math.expm1(m * math.log1p(-pmf[by_mistakes < RISK].sum()))
    return trials_in_a_row(by_mistakes[fewest], RISK, exact, 0.35, 0.75)


LESSON = Lesson(
    "The prior must come first",
    {
        "m": Control("Classifiers", (10, 100, 1000, 10_000), 10_000),
        "prior": Control("Prior", ("Honest", "Peeked"), "Honest"),
    },
    run,
)
