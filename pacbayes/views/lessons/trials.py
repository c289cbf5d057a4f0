"""A certificate on each of many training sets, for the lessons that count its failures."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import comb

from pacbayes.maths.checks import Floats
from pacbayes.plots.chart import Axis, Chart, Series
from pacbayes.views.lessons.lesson import DELTA, N
from pacbayes.web.view import Context

TRIALS = 1000  # with the controls' fixed choices, this caps the work that a visitor can ask for
CERTIFIED = "certified upper risk"


def binomial_pmf(n: int, p: float) -> Floats:
    k = np.arange(n + 1)
    return np.asarray(comb(n, k) * p**k * (1 - p) ** (n - k), np.float64)


def trials(certificates: Floats, risks: ArrayLike, x: Floats, frame: Chart) -> Context:
    """A dot in `frame` for each training set, and a count of the certificates below their true risk."""
    failed = certificates < np.asarray(risks)
    dots = {
        "held": Series("certificate held", x[~failed], certificates[~failed]),
        "failed": Series("certificate failed", x[failed], certificates[failed]),
    }
    chart = replace(frame, series={**dots, **frame.series})
    return {"chart": chart, "failures": int(failed.sum()), "trials": TRIALS}


def trials_in_a_row(certificates: Floats, risk: float, exact: float, low: float, high: float) -> Context:
    """`trials` where the true risk is always the same, and the chance of failing is known."""
    truth = Series("true risk", [0, TRIALS], [risk, risk])
    frame = Chart(Axis("training set", 0, TRIALS), Axis(CERTIFIED, low, high), {"truth": truth})
    facts = {"risk": risk, "exact": exact, "n": N, "delta": DELTA}
    return trials(certificates, risk, np.arange(1.0, TRIALS + 1), frame) | facts
