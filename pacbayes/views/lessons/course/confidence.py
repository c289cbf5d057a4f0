"""What "95%" means: the certificate is random, and fails for at most δ of all training sets."""

import numpy as np
from scipy.special import softmax

from pacbayes.maths import steps
from pacbayes.plots.chart import Axis, Chart, Series
from pacbayes.views.lessons.lesson import FAILURE_PROBABILITY, Lesson, LessonControl
from pacbayes.views.lessons.trials import CERTIFIED, TRIALS, trials
from pacbayes.web.view import Context

RISKS = np.array([0.2, 0.25, 0.3, 0.35, 0.4])


def run(seed: int, n: int, delta: float) -> Context:
    errors = np.random.default_rng(seed).binomial(n, RISKS, (TRIALS, RISKS.size)) / n
    posteriors = softmax(-2 * np.sqrt(n) * errors, axis=1)  # chosen after seeing each sample
    certificates = steps.upper_risks(posteriors, errors, np.full(RISKS.size, 1 / RISKS.size), n, delta)
    risks = posteriors @ RISKS
    truth = Series("true risk", [0, 1], [0, 1])
    frame = Chart(Axis("true risk of the chosen Q", 0.19, 0.38), Axis(CERTIFIED, 0.1, 0.8), {"truth": truth})
    return trials(certificates, risks, risks, frame) | {"risks": RISKS}


CONTROLS = {"n": LessonControl("Sample size", (20, 100, 1000), 100), "delta": FAILURE_PROBABILITY}
LESSON = Lesson("What “95%” means", CONTROLS, run, seeds=3)
