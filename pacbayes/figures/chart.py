"""The figure for a `Chart`. Each style differs in shape as well as colour; views.css draws its key."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pacbayes.figures.canvas import COLOUR, Marks, blank, source
from pacbayes.models.chart import Chart

_LINES = {"loss": [8, 5], "budget": [2, 4], "kl": [10, 4, 2, 4], "risk": [], "truth": []}
_DOTS = {
    "held": ("circle", "risk", 4, 0.45),
    "failed": ("x", "alarm", 7, 0.9),
    "now": ("circle", "ink", 11, 1),
}


def chart_figure(x_axis_type: str = "linear") -> Any:
    plot = blank(x_axis_type=x_axis_type)
    for style, dash in _LINES.items():
        colour, width = (COLOUR["ink"], 1.5) if style == "truth" else (COLOUR[style], 2.5)
        plot.line("x", "y", source=source(style, "x", "y"), color=colour, line_width=width, line_dash=dash)
    for style, (marker, role, size, alpha) in _DOTS.items():
        look = {"marker": marker, "color": COLOUR[role], "size": size, "alpha": alpha}
        plot.scatter("x", "y", source=source(style, "x", "y"), line_width=1.5 * (marker == "x"), **look)
    return plot


def log_chart_figure() -> Any:
    return chart_figure("log")


def chart_marks(chart: Chart) -> Marks:
    def listed(values: ArrayLike) -> list[float]:
        rounded: list[float] = np.asarray(values, dtype=float).round(5).tolist()
        return rounded

    empty: Marks = {style: {"x": [], "y": []} for style in (*_LINES, *_DOTS)}
    shown = ", ".join(series.label for series in chart.series.values())
    return {
        "figure": "log_chart" if chart.log_x else "chart",
        "data": empty | {style: {"x": listed(s.x), "y": listed(s.y)} for style, s in chart.series.items()},
        "x": [{"range": [chart.x.start, chart.x.end], "label": chart.x.label}],
        "y": [{"range": [chart.y.start, chart.y.end], "label": chart.y.label}],
        "description": f"A plot of {chart.y.label} against {chart.x.label}, showing: {shown}.",
    }
