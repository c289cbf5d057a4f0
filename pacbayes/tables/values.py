"""What the text of a cell means: a number, a class written in another way, or a missing value."""

import math
import re
from decimal import Decimal
from functools import lru_cache

from pacbayes.formats.numbers import parse_number

NUMBER = re.compile(r"[+-]?(\d{1,50}([.,]\d{0,50})?|[.,]\d{1,50})([eE][+-]?\d{1,3})?")
TRUTH_VALUES = {"true": "1", "false": "0"}
_TYPED_NUMBER = re.compile(r"[\d.,eE+−/% -]+")
# What R, pandas, C and databases write for a value that they lack; and LibreOffice's Err:502.
_MISSING = re.compile(
    r"|#?n/?a|<na>|-?nan(\(\w*\))?|-?1[.,]#\w+|null|none|\?|\\n|#¡?¿?[\w/]+[!?]|[^\W\d]+ ?: ?5\d\d",
    re.IGNORECASE,
)
_NUMBER_OR_COLOUR = re.compile(r"#[\dA-F]*")


def is_missing(text: str) -> bool:
    """In every language, a spreadsheet's error is # and then capitals: #N/A, #NV, #Н/Д."""
    if text.startswith("#") and text == text.upper():
        return not _NUMBER_OR_COLOUR.fullmatch(text)
    return _MISSING.fullmatch(text) is not None


@lru_cache(2**16)  # the columns of a table mostly hold the same texts
def meaning(text: str) -> str:
    """What 1, 1.0, 01 and True have in common."""
    if NUMBER.fullmatch(text):
        exact = f"{Decimal(text.replace(',', '.')):zf}"
        return exact.rstrip("0").removesuffix(".") if "." in exact else exact
    return TRUTH_VALUES.get(text.lower(), text)


def number(text: str) -> float:
    """Reads 0.25, 0,25, 25%, 1/4, true and false. Anything else is NaN."""
    if text.isdecimal():
        return float(text)
    text = TRUTH_VALUES.get(text.lower(), text)
    if not _TYPED_NUMBER.fullmatch(text):
        return math.nan
    try:
        return parse_number("cell", text.replace(",", "."))
    except ValueError:
        return math.nan


def form(text: str) -> str:
    """Whether it is a whole number, a fraction or a word."""
    value = number(text)
    if math.isnan(value):
        return "word"
    return "whole" if value.is_integer() and "%" not in text else "fraction"
