"""A table of 0-1 losses, and how often its classifiers err alone and in pairs."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pacbayes.maths.checks import Floats
from pacbayes.maths.errors import Field, InputError, field_error

Flags = NDArray[np.bool_]

MAX_OUT_OF_BAG = 5000  # members; each pair has rows of its own, so memory grows with the square
_BLOCK_CELLS = 2**18
_PRODUCT_ROWS = 4096  # far below 2²⁴, up to which float32 counts exactly


class Pairs(NamedTuple):
    """For each pair of members, on the rows that score both: how often both err, and just one."""

    tandem_loss: Floats
    disagreement: Floats
    n: int  # the fewest rows of any pair


@dataclass(frozen=True, eq=False)
class Voters:
    """Examples × classifiers. Out of bag, `scored` is False, and so is `wrong`, where a row trained one."""

    wrong: Flags
    scored: Flags | None = None

    @cached_property
    def sizes(self) -> NDArray[np.intp]:
        n, m = self.wrong.shape
        return np.full(m, n) if self.scored is None else np.count_nonzero(self.scored, axis=0)

    @cached_property
    def errors(self) -> Floats:
        errors: Floats = np.count_nonzero(self.wrong, axis=0) / self.sizes
        return errors

    @property
    def n(self) -> int:
        return int(self.sizes.min())

    @property
    def pair_n(self) -> int:
        return self.n if self.scored is None else self.pairs.n

    @cached_property
    def pairs(self) -> Pairs:
        # For a pair, `rows` score both members, and `first` of those are mistakes of the first member.
        both = _together(self.wrong, self.wrong)
        if self.scored is None:
            rows, first = np.array(float(self.n)), both.diagonal()[:, None]
        else:
            rows, first = _together(self.scored, self.scored), _together(self.wrong, self.scored)
        size = rows.clip(min=1)
        return Pairs(both / size, (first + first.T - 2 * both) / size, int(rows.min()))

    def statistics(self, posterior: Floats) -> tuple[float, float]:
        """The tandem loss and the disagreement of two voters drawn from the posterior."""
        if self.scored is None:
            return pair_statistics(self.wrong, posterior)
        q = posterior / math.fsum(posterior.tolist())
        with np.errstate(under="ignore"):
            return float(q @ self.pairs.tandem_loss @ q), float(q @ self.pairs.disagreement @ q)


def voters(losses: ArrayLike) -> Voters:
    """Checked losses. A masked cell is a row that trained that member, whatever lies under the mask."""
    try:
        table: Any = np.ma.asarray(losses)  # which also finds the masks of a list's rows
    except ValueError:
        raise field_error("losses", "must be a table whose rows all have the same length") from None
    if table.ndim != 2 or not table.size:
        cause = f" must be a table of examples × classifiers, not of shape {table.shape}"
        raise InputError(Field("losses"), cause)
    scored = ~np.ma.getmaskarray(table) if np.ma.is_masked(table) else None
    wrong = _zero_one(np.asarray(table.data), scored)
    result = Voters(wrong, scored)
    m = wrong.shape[1]
    if scored is not None and m > MAX_OUT_OF_BAG:
        raise field_error("losses", f"has {m:,} members, but the out-of-bag limit is {MAX_OUT_OF_BAG:,}")
    if not result.n:
        cause = f"[:, {result.sizes.argmin()}] is all masked, but each member needs a row that it did not see"
        raise InputError(Field("losses"), cause)
    return result


def _zero_one(table: NDArray[Any], scored: Flags | None) -> Flags:
    if table.dtype == bool:
        return table if scored is None else table & scored
    plain = table
    if table.dtype == object:  # pandas' NA is neither equal nor unequal to a number
        plain = np.frompyfunc(_comparable_or_none, 1, 1)(table)
    wrong: Flags = plain == 1
    invalid = ~wrong & (plain != 0)
    if scored is not None:
        wrong &= scored
        invalid &= scored
    if invalid.any():
        row, column = np.unravel_index(invalid.argmax(), invalid.shape)
        cause = f"[{row}, {column}] is {table.item(row, column)!r}, but must be 0 or 1"
        raise InputError(Field("losses"), cause)
    return wrong


def _comparable_or_none(cell: Any) -> Any:
    return cell if isinstance(cell == 1, bool | np.bool_) else None


def _together(first: Flags, second: Flags) -> Floats:
    """For each column of one table and each of the other, the rows on which both are set."""
    counts = np.zeros((first.shape[1], second.shape[1]))
    for start in range(0, len(first), _PRODUCT_ROWS):
        block = first[start : start + _PRODUCT_ROWS].astype(np.float32)
        other = block if second is first else second[start : start + _PRODUCT_ROWS].astype(np.float32)
        counts += block.T @ other
    return counts


def blocks(table: NDArray[Any]) -> Iterator[slice]:
    """Runs of rows whose temporaries stay in the processor's cache."""
    size = max(1, _BLOCK_CELLS // table.shape[1])
    return (slice(start, start + size) for start in range(0, len(table), size))


def weigh(flags: Flags, weights: Floats) -> Floats:
    """The weight that is flagged in each row. `@` would cast slowly where the columns are contiguous."""
    totals: Floats = flags.astype(np.float64) @ weights
    return totals


def pair_statistics(wrong: Flags, posterior: Floats) -> tuple[float, float]:
    """How often two voters drawn from the posterior both err, and how often just one of them does."""
    weights = posterior / math.fsum(posterior.tolist())
    with np.errstate(under="ignore"):
        erring = np.concatenate([weigh(wrong[block], weights) for block in blocks(wrong)]).clip(max=1)
        return float(np.mean(erring**2)), float(2 * np.mean(erring * (1 - erring)))
