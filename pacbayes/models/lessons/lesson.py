"""What a lesson is, and what the simulated ones share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import comb

from pacbayes.maths.checks import Floats
from pacbayes.models.chart import Axis, Chart, Series

TRIALS = 1000  # with the controls' fixed choices, this caps the work that a visitor can ask for
N, DELTA = 100, 0.05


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


def trials(
    certificates: Floats, risks: ArrayLike, x: Floats, axis: Axis, truth: Series, **facts: Any
) -> Outcome:
    """A dot for each training set, and a count of those whose certificate is below the true risk."""
    failed = certificates < np.asarray(risks)
    series = {
        "held": Series("certificate held", x[~failed], certificates[~failed]),
        "failed": Series("certificate failed", x[failed], certificates[failed]),
        "truth": truth,
    }
    chart = Chart(axis, Axis("certified upper risk", 0, 1.02), series)
    return Outcome(chart, {"failures": int(failed.sum()), "trials": TRIALS, "n": N, "delta": DELTA, **facts})


def trials_in_a_row(certificates: Floats, risk: float, exact: float) -> Outcome:
    """`trials` where the true risk is always the same, and the chance of failing is known."""
    axis, truth = Axis("training set", 0, TRIALS), Series("true risk", [0, TRIALS], [risk, risk])
    return trials(certificates, risk, np.arange(1.0, TRIALS + 1), axis, truth, risk=risk, exact=exact)
