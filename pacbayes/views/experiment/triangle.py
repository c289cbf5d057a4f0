"""All posteriors over three classifiers, as a triangle shaded by upper risk."""

import base64
import io
from functools import cache, lru_cache
from typing import Any

import numpy as np
from PIL import Image

from pacbayes.maths import steps
from pacbayes.maths.certificate import certify
from pacbayes.maths.checks import Floats
from pacbayes.maths.optimal import optimal_posterior

# The first classifier's corner is at the top, the second's at the left, in the SVG's units.
CORNERS = np.array([[150, 0], [0, 260], [300, 260]])
_BANDS = np.linspace(255, 12, 12).astype(int)  # of a mask, so that the page's own colour shows through
_COARSE = (75, 65)  # the risks are computed here, and interpolated for the picture
_FINE = (450, 390)


@cache
def _grid() -> Floats:
    """The posterior at each pixel; outside the triangle, one nearby."""
    x, y = np.meshgrid(*((np.arange(size) + 0.5) / size for size in _COARSE))
    weights = np.stack([1 - y, (1 + y) / 2 - x, x - (1 - y) / 2], axis=-1).clip(min=0)
    grid: Floats = weights / weights.sum(axis=-1, keepdims=True)
    return grid


@lru_cache(maxsize=64)
def shaded_triangle(
    errors: tuple[float, ...], prior: tuple[float, ...], n: int, delta: float
) -> dict[str, Any]:
    """The picture, the range of its colours, and the best posterior."""
    best = optimal_posterior(errors, n, delta, prior=prior)
    lowest = certify(best, errors, n, delta, prior=prior).upper_risk
    highest = max(certify(corner, errors, n, delta, prior=prior).upper_risk for corner in np.eye(3))
    risks = steps.upper_risks(_grid(), np.array(errors), np.array(prior), n, delta)
    highest = max(highest, risks.max())
    shades = (risks - lowest) / (highest - lowest) if highest > lowest else np.ones_like(risks)
    smooth = Image.fromarray(shades.astype(np.float32)).resize(_FINE, Image.Resampling.BILINEAR)
    image = Image.fromarray((np.asarray(smooth) * len(_BANDS)).clip(0, len(_BANDS) - 1).astype(np.uint8))
    image.putpalette(_BANDS.repeat(3).tolist())
    png = io.BytesIO()
    image.save(png, "png", compress_level=3)
    url = "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
    return {"image": url, "lowest": lowest, "highest": highest, "best": best.tolist(), "corners": CORNERS}
