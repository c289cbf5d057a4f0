"""Tell rows that were copied, as by resampling, from rows that are equal by chance.

Where chance makes rows equal, it makes even more rows nearly equal: the same but for one step in a rounded
value, or but for a category or the label. Copying makes only equal rows. So repeated rows count as copies
if they have no such neighbour, and if they outnumber all the rows that have one.
"""

from typing import Any
from zlib import crc32

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from pacbayes.maths.checks import Floats

_HANDFUL = 10  # this many copies pass
_CATEGORIES = 10  # a column with no more values than this is not a measurement
_LONG_TEXT = 40  # characters; shorter texts may be the names of categories
_DEFAULT_ROWS = 3  # the commonest rows may be blank, or saturated at 0 or 1, so they prove nothing
_COMPARED_COLUMNS = 16  # neighbours are sought in the measured columns that have the most values
_NEARBY_GAPS = 16  # a column's step can vary, as a float's does, so it is read from this many gaps each way

Hashes = NDArray[np.uint64]


def count_copies(rows: Any, labels: Any = None) -> int:
    """How many rows are copies of an earlier one; 0 if chance can explain the rows that are equal.

    `rows` is an array, a list of rows, a sparse matrix or a frame, and may hold text and missing values.
    `labels` has one more value for each row.

    >>> measured = np.random.default_rng(0).normal(size=(100, 2))
    >>> count_copies(np.tile(measured, (3, 1))), count_copies(np.tile(measured > 0, (3, 1)))
    (200, 0)
    """
    is_sparse = hasattr(rows, "tocsr")
    if is_sparse:
        rows = rows.tocsr().astype(np.float64)  # a copy
        rows.sum_duplicates()
        rows.eliminate_zeros()
    columns = [] if is_sparse else _columns(rows)
    if not (is_sparse or columns):
        return 0
    hashes = _sparse_hashes(rows) if is_sparse else np.zeros(len(columns[0]), np.uint64)
    label_columns = [column for column in _columns(labels) if len(column) == len(hashes)]
    for number, column in enumerate([*columns, *label_columns]):
        hashes = _mixed(hashes ^ _value_hashes(column))
        if number == _COMPARED_COLUMNS and len(hashes) - len(np.unique(hashes)) <= _HANDFUL:
            return 0  # wide rows mostly differ in their first columns already
    _, first, sizes = np.unique(hashes, return_index=True, return_counts=True)
    repeats = len(hashes) - len(first)
    if repeats <= _HANDFUL:
        return 0

    distinct = _folded(rows[first]) if is_sparse else [column[first] for column in columns]
    measured = _measurements(distinct)
    if not measured:
        return 0
    others = np.lexsort((first, -sizes))[_DEFAULT_ROWS:]
    sizes, has_neighbour = sizes[others], _has_neighbour(measured)[others]
    unexplained = (sizes[~has_neighbour] - 1).sum()
    return repeats if unexplained > _HANDFUL + sizes[has_neighbour].sum() else 0


def _columns(rows: Any) -> list[NDArray[Any]]:
    """Empty if `rows` is not a table, as a model's own kind of input may not be."""
    if hasattr(rows, "iloc") and rows.ndim == 2:  # a frame, whose columns each have a type of their own
        return [
            _numbers(column.cat.codes if hasattr(column, "cat") else column) for _, column in rows.items()
        ]
    try:
        table = np.asarray(rows, dtype=object if isinstance(rows, list | tuple) else None)
        return [_numbers(column) for column in table.reshape(len(table), -1).T]
    except (TypeError, ValueError):
        return []


def _numbers(column: Any) -> NDArray[Any]:
    """The column as numbers if it holds only numbers, and otherwise as it is."""
    values = np.asarray(column)
    try:
        return values if values.dtype.kind in "biufc" else values.astype(np.float64)
    except (TypeError, ValueError, OverflowError):
        return values


def _value_hashes(column: NDArray[Any]) -> Hashes:
    if column.dtype.kind not in "biuf":
        return np.array([hash(repr(value)) for value in column], np.int64).view(np.uint64)
    values = column.astype(np.float64) + 0.0  # −0.0 equals 0.0
    return np.where(np.isnan(values), np.nan, values).view(np.uint64)  # a NaN has many bit patterns


def _sparse_hashes(rows: Any) -> Hashes:
    entries = rows.tocoo()
    hashes = np.zeros(rows.shape[0], np.uint64)
    np.add.at(
        hashes, entries.row, _mixed(_mixed(entries.col.astype(np.uint64)) ^ _value_hashes(entries.data))
    )
    return hashes


def _mixed(bits: Hashes) -> Hashes:
    """Spread each bit over the whole word, so that unequal rows get unequal hashes."""
    for _ in range(2):
        bits = (bits ^ (bits >> np.uint64(32))) * np.uint64(0x9E3779B97F4A7C15)
    return bits


def _folded(rows: Any) -> list[Floats]:
    """A few sparse columns would be 0 in most rows, so all the measured ones are added up in groups."""
    entries = rows.tocoo()
    column_of_value = np.unique(np.column_stack([entries.col, entries.data]), axis=0)[:, 0]
    columns, values = np.unique(column_of_value.astype(np.intp), return_counts=True)
    measured = columns[values >= _CATEGORIES]  # 0 is one more value
    groups = [measured[start::_COMPARED_COLUMNS] for start in range(_COMPARED_COLUMNS)]
    return [np.asarray(rows[:, group].sum(axis=1)).ravel() for group in groups]


def _measurements(columns: list[NDArray[Any]]) -> list[Floats]:
    """The columns that have the most values. Long texts are as unlikely to repeat as measurements are."""
    numeric = []
    for column in columns:
        if column.dtype.kind in "iuf":
            numeric.append(column)
        elif np.median([len(text) if isinstance(text, str) else 0 for text in column]) >= _LONG_TEXT:
            numeric.append(np.array([crc32(ascii(text).encode()) for text in column]))
    values = np.array([len(np.unique(column)) for column in numeric])
    finest = np.argsort(-values, kind="stable")[:_COMPARED_COLUMNS]
    return [numeric[i].astype(np.float64) for i in finest if values[i] > _CATEGORIES]


def _has_neighbour(columns: list[Floats]) -> NDArray[np.bool_]:
    """For each row, whether another is within one step of it in every column."""
    from scipy.spatial import KDTree  # slow to import

    positions = np.column_stack([_positions(column) for column in columns])
    points, point_of_row, sharers = np.unique(positions, axis=0, return_inverse=True, return_counts=True)
    # The distances are whole numbers, so `eps` changes no answer. It ends each search at the first neighbour.
    distances, _ = KDTree(points).query(points, k=2, eps=0.25, p=np.inf, distance_upper_bound=1.5)
    near: NDArray[np.bool_] = (sharers > 1) | (np.asarray(distances)[:, 1] == 1)
    return near[point_of_row.ravel()]


def _positions(column: Floats) -> NDArray[np.int_]:
    """Number the values in order: 1 apart where they are one step apart, and 2 apart where it is more."""
    values, value_of_row, rows = np.unique(column, return_inverse=True, return_counts=True)
    are_levels = (rows[:-1] > 1) & (rows[1:] > 1)  # values that recur in different rows, however uneven
    with np.errstate(all="ignore"):
        gaps = np.diff(values)
        nearby = sliding_window_view(np.pad(gaps, _NEARBY_GAPS, mode="edge"), 2 * _NEARBY_GAPS + 1)
        is_smallest = gaps < 1.5 * np.fmin.reduce(nearby, axis=1)
        # The steps between the logarithms of counts shrink, but steadily.
        before, after = nearby[:, _NEARBY_GAPS - 1], nearby[:, _NEARBY_GAPS + 1]
        is_steady = (before >= gaps) & (gaps >= after) & (before < 2.5 * after)
    positions = np.zeros(len(values), np.int_)
    positions[1:] = np.where(are_levels | is_smallest | is_steady, 1, 2).cumsum()
    return positions[value_of_row]
