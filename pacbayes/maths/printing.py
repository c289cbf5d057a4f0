"""Format numbers as text: a bound is rounded up, and a confidence down."""

import math
from collections.abc import Iterable
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal
from html import escape

_EXACT = Context(prec=700)  # holds any sum of two floats, whatever context the caller has set


def value(x: float, rounding: str = ROUND_HALF_EVEN) -> str:
    """Six decimals, or six digits in scientific notation for a nonzero value below 1e-4 or from 1e9."""
    if math.isinf(x):
        return "∞"
    if 0 < x < 1e-4 or x >= 1e9:
        return f"{float(Context(6, rounding).create_decimal(Decimal(x))):.5e}"
    return f"{Decimal(x).quantize(Decimal('1e-6'), rounding, _EXACT):f}"


def bound(x: float) -> str:
    """An upper bound, rounded up."""
    return value(x, ROUND_CEILING)


def risk_percent(x: float) -> str:
    """An upper bound as a percentage, rounded up to three decimals, or to three digits if it is tiny."""
    percent = _EXACT.scaleb(Decimal(x), 2)
    return _percent(percent, min(-3, percent.adjusted() - 2), ROUND_CEILING)


def confidence_percent(*deltas: float) -> str:
    """1 − Σδ as a percentage, rounded down. δ counts as the decimal that was typed, so 0.05 gives 95%."""
    left = Decimal(1)
    for delta in deltas:
        left = _EXACT.subtract(left, Decimal(repr(delta)))
    return _percent(_EXACT.scaleb(left, 2), -6, ROUND_FLOOR)


def _percent(percent: Decimal, exponent: int, rounding: str) -> str:
    rounded = percent.quantize(Decimal(f"1e{exponent}"), rounding, _EXACT).normalize(_EXACT)
    return f"{rounded:f}%" if exponent > -9 else f"{rounded:e}%"


def html_table(rows: Iterable[tuple[str, str]], *notes: str) -> str:
    """How a result displays in a notebook."""
    cells = "".join(f"<tr><th>{escape(label)}</th><td>{escape(text)}</td></tr>" for label, text in rows)
    return f"<table>{cells}</table>" + "".join(f"<p>{escape(note)}</p>" for note in notes)
