"""An error of 1 certifies nothing: more data pulls the bound toward the error, never below it."""

import numpy as np

from pacbayes.maths.certificate import certify_summary
from pacbayes.models.chart import risk_against_n
from pacbayes.models.lessons.lesson import DELTA, Control, Lesson, Outcome


def run(_: np.random.Generator, error: float, size: int) -> Outcome:
    certificate = certify_summary(error, 0, size, DELTA)
    return Outcome(risk_against_n(certificate), {"certificate": certificate})


LESSON = Lesson(
    "An error of 1 certifies nothing",
    {
        "error": Control("Training error", (0.1, 0.5, 0.9, 1), 1),
        "size": Control("Sample size", (10, 100, 10_000, 1_000_000), 100),
    },
    run,
)
