"""What the text of a cell means: a number, a class written in another way, or a missing value."""

import re
from decimal import Decimal

SUMMARY_ROWS = 8  # as many as pandas' describe() has
NUMBER = re.compile(r"[+-]?(\d{1,50}([.,]\d{0,50})?|[.,]\d{1,50})([eE][+-]?\d{1,3})?")
# What R, pandas, C and databases write for a value that they lack; and LibreOffice's Err:502.
_MISSING = re.compile(
    r"#?n/?a|<na>|-?nan(\(\w*\))?|-?1[.,]#\w+|null|none|\?|\\n|#¡?¿?[\w/]+[!?]|[^\W\d]+ ?: ?5\d\d",
    re.IGNORECASE,
)
_NUMBER_OR_COLOUR = re.compile(r"#[\dA-F]+")


def is_missing(text: str) -> bool:
    """In every language, a spreadsheet's error is # and then capitals: #N/A, #NV, #Н/Д."""
    if text.startswith("#") and text == text.upper():
        return len(text) > 1 and not _NUMBER_OR_COLOUR.fullmatch(text)
    return _MISSING.fullmatch(text) is not None


def meaning(text: str) -> str:
    """What 1, 1.0, 01 and True have in common."""
    if NUMBER.fullmatch(text):
        exact = f"{Decimal(text.replace(',', '.')):zf}"
        return exact.rstrip("0").removesuffix(".") if "." in exact else exact
    return {"true": "1", "false": "0"}.get(text.lower(), text)


def form(value: str) -> str:
    """Whether a `meaning` is a whole number, a fraction or a word."""
    if NUMBER.fullmatch(value.removesuffix("%")):
        return "fraction" if "." in value or "%" in value else "whole"
    return "word"
