"""Where the points come from. Each class is a curve, blurred by Gaussian noise, so its density is known and
a classifier's true risk is an integral over the plane."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from pacbayes.maths.checks import Floats

MOST_ROWS = 3000
ACCURACY = 0.001  # of a true risk, once it is rounded to three decimals

# The integral's nodes, 0.04 apart. What lies beyond them changes a risk by less than 1e-5.
NODES = np.linspace(-4, 4, 201), np.linspace(-3.4, 3.4, 171)


class Population(NamedTuple):
    name: str
    # The centre, as a complex number, of a point of class y = ±1 that is a share t along its curve.
    curve: Callable[[Floats, Floats], NDArray[Any]]
    noise: float


POPULATIONS = {
    "blobs": Population("Blobs", lambda t, y: y * (1 + 0.5j) + 0 * t, 0.6),
    "moons": Population("Moons", lambda t, y: y * (1.5 * np.exp(1j * np.pi * t) - 0.75 - 0.375j), 0.27),
    "rings": Population("Rings", lambda t, y: (1.15 - 0.55 * y) * np.exp(2j * np.pi * t), 0.24),
    "random": Population("Random labels", lambda t, y: 1.5 * (2 * t - 1) + 0j * y, 0.8),
}


def sample(data: str, n: int, seed: int) -> tuple[Floats, Floats]:
    """n independent points and their labels, ±1. A larger sample begins with the smaller one."""
    population, random = POPULATIONS[data], np.random.default_rng(seed)
    y = np.where(random.random(MOST_ROWS) < 0.5, 1.0, -1.0)
    centres = population.curve(random.random(MOST_ROWS), y)
    noise = population.noise * random.standard_normal((MOST_ROWS, 2))
    return (np.column_stack([centres.real, centres.imag]) + noise)[:n], y[:n]


def true_risk(data: str, mean: Floats, deviation: Floats | float) -> float:
    """The risk of sign(f), where f has this mean and deviation at the NODES. With none, it is the vote's."""
    # An edge is widened to at least half a cell, so that it counts the same wherever in a cell it lies.
    least = np.sqrt(sum(slope**2 for slope in np.gradient(mean))) / 2 + 1e-12
    # The risk is ½ less the covariance of the label with the answer.
    return 0.5 - float(np.vdot(_class_difference(data), ndtr(mean / np.maximum(deviation, least)) - 0.5))


@cache
def _class_difference(data: str) -> Floats:
    """At each node, the chance of a point of class +1 less that of a point of class −1."""
    population, t = POPULATIONS[data], (np.arange(200) + 0.5) / 200

    def chances(y: float) -> Floats:
        centres = population.curve(t, np.full_like(t, y))
        across, up = (
            np.exp(-(((nodes[:, None] - centre) / population.noise) ** 2) / 2)
            for nodes, centre in zip(NODES, (centres.real, centres.imag), strict=True)
        )
        density: Floats = across @ up.T
        return density / (2 * float(density.sum()))

    return chances(1) - chances(-1)
