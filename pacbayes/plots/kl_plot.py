"""kl(q̂‖p) against p, with the budget as a level line and the upper risk where they cross."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from bokeh.models import HoverTool, Range1d

from pacbayes.maths.bernoulli import kl
from pacbayes.maths.bounds import BOUNDS
from pacbayes.maths.certificate import Certificate, printed
from pacbayes.maths.inverse import kl_lower, kl_upper
from pacbayes.maths.printing import risk_percent
from pacbayes.plots import ranges
from pacbayes.plots.canvas import COLOUR, FONT, Marks, empty_figure, font, source
from pacbayes.plots.ranges import Range

_HIGHEST = 1e6  # no finite kl between floats comes near; it stands for ∞ at p = 0 and p = 1
_LABEL = ("x", "y", "text", "anchor", "dx", "dy")  # the browser adds the offsets, away from the anchor


def kl_figure(truth: bool = False) -> Any:
    plot = empty_figure(x_axis_label="true risk p", y_axis_label="kl(q̂‖p)")
    plot.extra_y_ranges = {"frame": Range1d(start=0, end=1)}
    plot.vstrip(
        x0="low",
        x1="high",
        source=source("band", "low", "high"),
        color=COLOUR["risk"],
        fill_alpha=0.1,
        line_alpha=0,
    )
    if truth:
        mark = source("truth", "x")
        plot.vspan(x="x", source=mark, line_color=COLOUR["ink"], line_dash=[1, 3], line_width=1.5)
        plot.scatter(
            "x", 0.025, source=mark, y_range_name="frame", marker="triangle", size=13, color=COLOUR["ink"]
        )
    for prefix, alpha in ("ghost:", 0.2), ("", 1):  # the browser moves a source's old data into its ghost
        line = {"line_width": 2, "line_alpha": alpha}
        curve = plot.line("p", "kl", source=source(prefix + "curve", "p", "kl"), color=COLOUR["ink"], **line)
        plot.hspan(y="y", source=source(prefix + "level", "y"), line_color=COLOUR["budget"], **line)
        crossing = source(prefix + "crossing", "x", "y", "floor")
        plot.segment("x", "y", "x", "floor", source=crossing, color=COLOUR["risk"], line_dash=[5, 4], **line)
        plot.scatter("x", "y", source=crossing, size=11, color=COLOUR["risk"], alpha=alpha)
    plot.scatter("x", 0, source=source("loss", "x"), marker="diamond", size=15, color=COLOUR["loss"])
    plot.line(
        "p", "y", source=source("parabola", "p", "y"), color=COLOUR["kl"], line_width=2, line_dash=[2, 4]
    )
    plot.scatter("x", "y", source=source("pinsker", "x", "y"), marker="square", size=9, color=COLOUR["kl"])

    text: Marks = {
        "text": "text",
        "anchor": {"field": "anchor"},
        "x_offset": "dx",
        "y_offset": "dy",
        "padding": 2,
        "text_font": {"value": FONT},
    }
    backed = {"background_fill_color": COLOUR["paper"], "background_fill_alpha": 0.85, "border_radius": 3}
    for role in "loss", "budget", "risk":
        plot.text("x", "y", source=source(f"{role}_label", *_LABEL), **text, **backed, **font("", role, 13))
    for name, role in [("band_label", "risk")] + [("truth_label", "ink")] * truth:
        look = {**text, **backed, **font("", role, 12)}
        plot.text("x", "y", source=source(name, *_LABEL), y_range_name="frame", **look)
    plot.add_tools(
        HoverTool(
            renderers=[curve],
            mode="vline",
            line_policy="none",  # at the pointer, since the curve may be above the frame
            tooltips=[("p", "@p{%.6g}"), ("kl", "@kl{%.4g}")],
            formatters={"@p": "printf", "@kl": "printf"},
        )
    )
    return plot


def kl_truth_figure() -> Any:
    return kl_figure(truth=True)


def kl_marks(c: Certificate, pinsker: bool = False) -> Marks:
    low, level = kl_lower(c.gibbs_loss, c.budget), _level(c)
    relaxed = BOUNDS["pinsker"].risk(c, 1)
    x_ranges = ranges.risk_ranges(low, min(1, relaxed) if pinsker else c.upper_risk)
    narrowest = min(x_ranges, key=lambda r: r[1] - r[0])
    curve = _curve(c.gibbs_loss, narrowest, (min(x_ranges)[0], max(end for _, end in x_ranges)))
    parabola = curve["p"] * pinsker
    return {
        "figure": kl_figure,
        "data": {
            "curve": curve,
            "parabola": {"p": parabola, "y": [2 * (p - c.gibbs_loss) ** 2 for p in parabola]},
            "pinsker": {"x": [relaxed], "y": [level]} if pinsker and relaxed <= 1 else {"x": [], "y": []},
            **_crossing(c, low, float),
        },
        "x": [{"range": _padded(r), "labels": _labels(c, low, r)} for r in x_ranges],
        # q̂'s label goes below 0.
        "y": [{"range": [_short(-0.17 * top, top), top]} for top in ranges.budget_tops(level)],
        "description": _description(c),
    }


def kl_truth_marks(c: Certificate, true_risk: float, end: float, top: float) -> Marks:
    """One frame of an animation, on axes that reach `end` and `top`, with the true risk marked.

    Every frame has the same number of points, at the same heights, so that one can glide into the next.
    """
    low, limits = kl_lower(c.gibbs_loss, c.budget), (0.0, end)
    heights = 1.1 * top * np.linspace(0, 1, 15) ** 2
    p = np.append(kl_lower(c.gibbs_loss, heights[:0:-1]), kl_upper(c.gibbs_loss, heights))
    heights = np.append(heights[:0:-1], heights)
    crossing = _crossing(c, low, lambda x: float(f"{x:.4g}"))
    crossing["crossing"]["floor"] = [-top] * len(crossing["crossing"]["x"])
    side = 1 if true_risk < end / 2 else -1
    label = [round(true_risk + side * 0.015 * end, 3), "bottom_left" if side > 0 else "bottom_right"]
    return {
        "figure": kl_truth_figure,
        "data": {
            "curve": {"p": p.round(4).tolist(), "kl": [_short(y, top) for y in heights.tolist()]},
            **crossing,
            "truth": {"x": [round(true_risk, 3)]},
            "truth_label": {"y": [0], "text": [f"true risk {true_risk:.3f}"]},
        },
        "x": [{"range": _padded(limits), "labels": _labels(c, low, limits) | {"truth_label": label}}],
        "y": [{"range": [_short(-0.36 * top, top), top]}],  # the true risk's label goes below q̂'s
        "description": f"{_description(c)} The true risk is {true_risk:.3f}.",
    }


def _level(c: Certificate) -> float:
    """The budget, or where the labels go if its line is out of sight."""
    return c.budget if c.budget < _HIGHEST / 10 else 1.0


def _crossing(c: Certificate, low: float, shortened: Callable[[float], float]) -> Marks:
    drawn = _level(c) == c.budget
    crosses = drawn and c.gibbs_loss < 1
    low, loss, high, level = map(shortened, (low, c.gibbs_loss, c.upper_risk, _level(c)))
    values = printed(c)
    risk = "no upper crossing: " * (not crosses) + f"risk ≤ {risk_percent(c.upper_risk)}"
    return {
        "band": {"low": [low], "high": [high]},
        "level": {"y": [level] * drawn},
        "crossing": {"x": [high] * crosses, "y": [level] * crosses, "floor": [-level] * crosses},
        "loss": {"x": [loss]},
        "risk_label": {"y": [level], "text": [risk]},
        "budget_label": {"y": [level], "text": [f"budget {values['budget']}"]},
        "loss_label": {"y": [0], "text": [f"q̂ {values['gibbs_loss']}"]},
        "band_label": {"y": [1], "text": ["risks still possible"]},
    }


def _description(c: Certificate) -> str:
    values = printed(c)
    return (
        f"The curve kl(q̂‖p) is zero at q̂ = {values['gibbs_loss']}, and stays within the budget of "
        f"{values['budget']} up to p = {values['upper_risk']}."
    )


def _short(x: float, width: float) -> float:
    """`x` with the digits that can show on an axis of this width."""
    return round(x, 4 - math.floor(math.log10(width)))


def _padded(limits: Range) -> list[float]:
    start, end = limits
    width = end - start
    return [_short(start - 0.02 * width, width), _short(end + 0.02 * width, width)]


@lru_cache(maxsize=256)
def _curve(q: float, narrow: Range, wide: Range) -> dict[str, list[float]]:
    """Points dense enough for every range on offer, and denser toward 0 and 1, where kl turns upward."""
    width = narrow[1] - narrow[0]
    near = width * np.array([1e-4, 1e-3, 3e-3, 6e-3, 0.01, 0.015, 0.03, 0.05])
    outer = np.linspace(*wide, 41)
    p = np.concatenate(
        [np.linspace(*narrow, 51), outer[(outer < narrow[0]) | (outer > narrow[1])], near, 1 - near]
    )
    p = np.unique([q, *(_short(x, width) for x in p.tolist() if wide[0] <= x <= wide[1])]).clip(0, 1)
    return {"p": p.tolist(), "kl": [float(f"{y:.3g}") for y in np.minimum(kl(q, p), _HIGHEST)]}


def _labels(c: Certificate, low: float, limits: Range) -> Marks:
    """Each label has a row of its own: the top, above the level line, below it, and below zero."""
    start, end = limits

    def has_room(x: float, share: float = 0.52) -> bool:
        return x - start <= share * (end - start)

    def label(x: float, above: bool, rightward: bool) -> list[Any]:
        return [_short(x, end - start), ("bottom" if above else "top") + ("_left" if rightward else "_right")]

    room = has_room(c.upper_risk)
    at_end = has_room(c.upper_risk, 0.6)  # the budget's label is shorter, and clear of the curve there
    return {
        "risk_label": label(c.upper_risk, above=not room, rightward=room),
        "budget_label": label(end if at_end else start, room, not at_end),
        "loss_label": label(c.gibbs_loss, False, has_room(c.gibbs_loss, 0.35)),  # away from the drop line
        "band_label": label(low if has_room(low) else c.upper_risk, False, has_room(low)),
    }
