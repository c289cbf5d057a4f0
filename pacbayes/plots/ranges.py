"""Ranges that an axis may take. The browser keeps its range while that is in the list, and otherwise takes
the first: so axes hold still between nearby states, and a change reads as movement."""

import math

Range = tuple[float, float]


def _round_sizes(smallest: float, largest: float) -> list[float]:
    decades = range(math.floor(math.log10(smallest)), math.floor(math.log10(largest)) + 1)
    sizes = (float(f"{digit}e{decade}") for decade in decades for digit in (1, 2, 3, 5))
    return [size for size in sizes if smallest <= size <= largest]


def risk_ranges(low: float, high: float) -> list[Range]:
    """Parts of [0, 1] that hold [low, high], and in which it takes up an eighth of the width or more."""
    span = max(high - low, 1e-12 * high, 1e-300)
    ranges = []
    for width in _round_sizes(span, min(1, 8 * span)):
        margin, half = 0.04 * width, width / 2
        first = max(0, math.ceil((high + margin - width) / half))
        starts = {min(half * k, 1 - width) for k in range(first, first + 2)} | {1 - width}
        ranges += [
            (start, start + width)
            for start in sorted(float(f"{start:.14g}") for start in starts)
            if (start == 0 or start + margin <= low)
            and (start + width >= 1 or high <= start + width - margin)
        ]
    # Best is a range from 0, filled about halfway.
    return sorted(ranges, key=lambda r: (r[0] > 0, abs(math.log(2 * span / (r[1] - r[0])))))


def budget_tops(budget: float) -> list[float]:
    """Heights that leave room for a label on each side of the budget's line."""
    return sorted(_round_sizes(budget / 0.72, budget / 0.2), key=lambda top: abs(budget / top - 0.55))


def animation_axes(risk: float, budget: float) -> tuple[float, float]:
    """The ends of both axes, for an animation in which the upper risk and the budget reach these."""
    return min(1.0, math.ceil(10 * risk + 0.3) / 10), _round_sizes(budget / 0.75, 3 * budget)[0]
