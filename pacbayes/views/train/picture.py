"""What plane.js draws: the points, and boundaries as weights with the functions that they multiply.

Numbers travel as text of whole numbers, which is short and compresses well.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from pacbayes.maths.checks import Floats
from pacbayes.maths.posterior import Posterior
from pacbayes.views.train.classifiers import FAMILIES
from pacbayes.views.train.populations import sample

DRAWS = 20
_HALF_SIZE = 3.2, 2.4  # of the picture, across and up
_CELLS = 80, 60
_POINT_UNITS = 64  # to a unit of the plane
_WEIGHT_UNITS = {"line": 200, "curve": 25}  # enough to place a boundary to about a pixel


def points(data: str, n: int, seed: int) -> dict[str, Any]:
    """Each class's points, from left to right: how far each is beyond the last, and how far down."""
    X, y = sample(data, n, seed)
    from_top_left = X * [1, -1] + _HALF_SIZE
    X = np.rint(from_top_left.clip(0, 2 * np.array(_HALF_SIZE)) * _POINT_UNITS)
    classes = (rows[np.argsort(rows[:, 0], kind="stable")] for rows in (X[y > 0], X[y < 0]))
    return {
        "width": 2 * _HALF_SIZE[0] * _POINT_UNITS,
        "classes": [[_text(np.diff(rows[:, 0], prepend=0)), _text(rows[:, 1])] for rows in classes],
    }


@cache
def basis(model: str) -> dict[str, Any]:
    """The features' two factors, at each column and each row of the picture's cells, and the prior."""
    family = FAMILIES[model]
    x, y = (np.linspace(-half, half, cells + 1) for half, cells in zip(_HALF_SIZE, _CELLS, strict=True))
    prior = Posterior(np.zeros(family.size), np.eye(family.size))
    across, down = family.across(x).round(4).tolist(), family.up(-y).round(4).tolist()
    return {"across": across, "down": down, "draws": DRAWS, "prior": weight_changes(model, [prior])[0]}


def weight_changes(model: str, posteriors: Sequence[Posterior]) -> list[str]:
    """For each posterior, its mean and then each draw less the mean, as a change from the one before.

    The draws use the same normal numbers every time, so that a boundary moves and does not flicker.
    """
    normals = np.random.default_rng(1).standard_normal((DRAWS, FAMILIES[model].size))
    weights = np.array([np.vstack([each.mean, normals @ each.factor.T]) for each in posteriors])
    whole = np.rint(weights * _WEIGHT_UNITS[model])
    return [_text(change) for change in np.diff(whole, axis=0, prepend=0)]


def _text(numbers: Floats) -> str:
    return ",".join(map(str, numbers.astype(int).ravel().tolist()))
