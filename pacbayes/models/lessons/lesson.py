"""What a lesson is, and what the simulated ones share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import comb

from pacbayes.maths.checks import Floats
from pacbayes.models.chart import Axis, Chart, Series

TRIALS = 1000  # with the controls' fixed choices, this caps the work that a visitor can ask for
N, DELTA = 100, 0.05
CERTIFIED = "certified upper risk"


class Control(NamedTuple):
    label: str
    choices: tuple[Any, ...]
    default: Any


class Outcome(NamedTuple):
    chart: Chart
    facts: Mapping[str, Any]  # for the lesson's text


@dataclass(frozen=True)
class Lesson:
    title: str
    controls: Mapping[str, Control]  # in a link, each is limits_<name>
    run: Callable[..., Outcome]  # takes a random generator, then the controls by name


def binomial_pmf(n: int, p: float) -> Floats:
    k = np.arange(n + 1)
    pmf: Floats = comb(n, k) * p**k * (1 - p) ** (n - k)
    return pmf


def trials(certificates: Floats, risks: ArrayLike, x: Floats, frame: Chart, **facts: Any) -> Outcome:
    """A dot in `frame` for each training set, and a count of the certificates below their true risk."""
    failed = certificates < np.asarray(risks)
    dots = {
        "held": Series("certificate held", x[~failed], certificates[~failed]),
        "failed": Series("certificate failed", x[failed], certificates[failed]),
    }
    counts = {"failures": int(failed.sum()), "trials": TRIALS, "n": N, "delta": DELTA}
    return Outcome(replace(frame, series={**dots, **frame.series}), counts | facts)


def trials_in_a_row(certificates: Floats, risk: float, exact: float, low: float, high: float) -> Outcome:
    """`trials` where the true risk is always the same, and the chance of failing is known."""
    truth = Series("true risk", [0, TRIALS], [risk, risk])
    frame = Chart(Axis("training set", 0, TRIALS), Axis(CERTIFIED, low, high), {"truth": truth})
    return trials(certificates, risk, np.arange(1.0, TRIALS + 1), frame, risk=risk, exact=exact)
