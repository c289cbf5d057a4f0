"""Input validation. Each check returns the clean value, or raises an InputError that names it."""

import math
import reprlib
from itertools import combinations
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pacbayes.maths.errors import Field, InputError, field_error

Floats = NDArray[np.float64]

SUM_TOLERANCE = 1e-5
MAX_COUNT = 10**300  # keeps 1/n a normal float


def unmasked(name: str, value: Any) -> None:
    """Refuse a NumPy mask, which `np.asarray` would drop; in a list of masked rows too."""
    if _has_mask(value):
        raise field_error(name, "has masked entries, but a mask cannot be used here. Fill or remove them")


def _has_mask(value: Any, depth: int = 8) -> bool:
    if isinstance(value, np.ma.MaskedArray):
        return bool(np.ma.is_masked(value))
    if not isinstance(value, list | tuple) or depth == 0:
        return False
    # Looking at the types first spares a long list of numbers a call for each.
    nested = any(issubclass(kind, list | tuple | np.ma.MaskedArray) for kind in set(map(type, value)))
    return nested and any(_has_mask(entry, depth - 1) for entry in value)


def same_labels(axis: int = -1, /, **values: Any) -> None:
    """Refuse pandas objects whose labels along `axis` disagree, because entries are paired by position.

    The last axis is a Series' index and a DataFrame's columns; pass 0 to compare rows, as of X and y.
    The default index, 0, 1, 2 …, names nothing, so it disagrees only with itself in another order.
    """
    labelled = [
        (name, value.axes[axis])
        for name, value in values.items()
        if isinstance(getattr(value, "axes", None), list) and len(value.axes) >= -axis
    ]
    for (name, labels), (other, others) in combinations(labelled, 2):
        if len(labels) != len(others) or labels.equals(others):
            continue  # a difference in length has a message of its own
        mine, theirs, default = labels.tolist(), others.tolist(), list(range(len(labels)))
        one_names_nothing = default in (mine, theirs) and set(mine) != set(theirs)
        if mine == theirs or one_names_nothing:
            continue
        ours, yours = next(pair for pair in zip(mine, theirs, strict=True) if pair[0] != pair[1])
        word = "index" if axis == 0 else "label"  # beside y, "label" would mean a class
        raise InputError(
            Field(other),
            f" has the {word} {yours!r} where ",
            Field(name),
            f" has {ours!r}. Put them in the same order with .reindex(), or drop the labels with .to_numpy()",
        )


def floats(name: str, value: Any) -> Floats:
    """An array of any shape."""
    unmasked(name, value)
    try:
        given = np.asarray(value)
        if given.dtype.kind not in "biufO" or value is None:
            raise TypeError
        return given.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError):
        raise field_error(name, f"must be numeric, not {reprlib.repr(value)}") from None


def numbers(name: str, value: ArrayLike, high: float = math.inf) -> Floats:
    """An array of any shape, with every entry in [0, high]."""
    array = floats(name, value)
    if array.size and not (array.min() >= 0 and array.max() <= high):
        bad = float(array[~((array >= 0) & (array <= high))][0])
        verb = "contains" if array.ndim else "is"
        if math.isnan(bad):
            raise field_error(name, f"{verb} NaN, which is not a number")
        cause = "negative" if high == math.inf else f"outside [0, {high:g}]"
        raise field_error(name, f"{verb} {bad!r}, which is {cause}")
    return array


def number(name: str, value: Any, high: float = math.inf) -> float:
    """One number in [0, high]."""
    array = numbers(name, value, high)
    if array.ndim:
        raise field_error(name, f"must be one number, not {reprlib.repr(value)}")
    return float(array) + 0.0  # −0.0 would print with its sign


def probability(name: str, value: Any) -> float:
    """One number in (0, 1)."""
    result = number(name, value)
    if not 0 < result < 1:
        raise field_error(name, f"is {result:g}, but must lie strictly between 0 and 1")
    return result


def count(name: str, value: Any, least: int = 1) -> int:
    """A whole number; 1e6 is one, True is not."""
    whole = isinstance(value, Integral) or (
        isinstance(value, float | np.floating) and float(value).is_integer()
    )
    if whole and int(value) > MAX_COUNT:
        raise field_error(name, f"is above the limit of {MAX_COUNT:.0e}")
    if not whole or isinstance(value, bool) or value < least:
        raise field_error(name, f"must be a whole number from {least} up, not {reprlib.repr(value)}")
    return int(value)


def vector(name: str, value: ArrayLike, high: float = 1) -> Floats:
    """One number in [0, high] for each classifier."""
    array = numbers(name, value, high)
    if array.ndim != 1:
        raise field_error(name, f"must be a list with one number per classifier, not of shape {array.shape}")
    if not array.size:
        raise field_error(name, "is empty, but needs at least one classifier")
    return array


def weights(name: str, value: ArrayLike) -> Floats:
    """A distribution. It is returned undivided: dividing by the sum here would round it."""
    array = vector(name, value, math.inf)
    with np.errstate(over="ignore"):
        total = array.sum()
    if abs(total - 1) > SUM_TOLERANCE + 1e-15:  # 3 × 0.33333 is on the line, and rounds to just past it
        raise field_error(name, f"sums to {total:.10g}, not 1")
    return array


def same_length(name: str, size: int, other: str, other_size: int) -> None:
    if size != other_size:
        raise length_error(name, size, other, other_size)


def length_error(name: str, size: int, other: str, other_size: int) -> InputError:
    entries = "entry" if size == 1 else "entries"
    return InputError(Field(name), f" has {size} {entries} but ", Field(other), f" has {other_size}")


def weights_or_uniform(name: str, value: ArrayLike | None, other: str, size: int) -> Floats:
    """A distribution over as many classifiers as `other` has; None is the uniform one."""
    array = np.full(size, 1 / size) if value is None else weights(name, value)
    same_length(name, array.size, other, size)
    return array


def broadcast(q: ArrayLike, name: str, other: ArrayLike, high: float = math.inf) -> tuple[Floats, ...]:
    """`q` in [0, 1] and `other` in [0, high], in one shape."""
    arrays = numbers("q", q, 1), numbers(name, other, high)
    for axis in -1, -2:
        same_labels(axis, q=q, **{name: other})
    try:
        return np.broadcast_arrays(*arrays)
    except ValueError:
        first, second = (f" has shape {array.shape}" for array in arrays)
        raise InputError(Field("q"), first, " but ", Field(name), second) from None
