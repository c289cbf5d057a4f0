"""A picture as plain data: lines and dots, each named for the quantity that it shows."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pacbayes.maths import steps
from pacbayes.maths.certificate import Certificate


class Axis(NamedTuple):
    label: str
    start: float
    end: float


class Series(NamedTuple):
    label: str
    x: ArrayLike
    y: ArrayLike


@dataclass(frozen=True)
class Chart:
    x: Axis
    y: Axis
    series: Mapping[str, Series]  # keyed by a style in figures/chart.py
    log_x: bool = False


def risk_against_n(c: Certificate, reach: int = 1, **more: Series) -> Chart:
    """The upper risk as n grows, to well past both the certificate's own n and `reach`."""
    decades = max(6, math.ceil(math.log10(max(c.n, reach)) + 0.5))
    sizes = np.unique(np.logspace(0, decades, 90).round())
    risks = [
        steps.upper_risk(c.gibbs_loss, steps.budget(c.kl_divergence, n, c.delta)) for n in sizes.tolist()
    ]
    series = {
        "risk": Series("upper risk", sizes, risks),
        "loss": Series("Gibbs loss q̂", sizes[[0, -1]], [c.gibbs_loss] * 2),
        **more,
        "now": Series("now", [float(c.n)], [c.upper_risk]),
    }
    return Chart(Axis("sample size n", 1, sizes[-1]), Axis("risk", -0.03, 1.04), series, log_x=True)
