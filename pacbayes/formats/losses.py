"""The cells of a table of losses."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pacbayes.formats.columns import NOT_PREDICTIONS, ColumnRoles, counted, listed
from pacbayes.formats.numbers import parse_number
from pacbayes.formats.selection import check_rows
from pacbayes.formats.sheet import Sheet
from pacbayes.formats.values import SUMMARY_ROWS, is_missing

_GAP = -1.0  # an empty cell, or a marker of a missing value
_DECIMAL = re.compile(r"0,\d+|1,0+")
_TWO_DECIMALS = 0.00501  # the most that rounding moves a mean


def read_losses(sheet: Sheet, roles: ColumnRoles) -> NDArray[Any]:
    """Classifiers × rows; of booleans if every loss is 0 or 1."""
    if not any(np.isnan(_loss(name)) for name in sheet.header.names):
        raise ValueError(f"line {sheet.header.line} holds losses, not names. Add a line of names above it")
    _check_decimal_commas(roles)
    _check_empty_rows(sheet)
    columns, gaps = roles.classifiers, []
    parts: list[NDArray[Any]] = []
    while sheet.has_more():
        losses = None
        if columns == roles.classifiers:  # else the columns that were left out must be watched
            losses = sheet.read_plain(columns, float, lambda cells: cells.min() >= 0 and cells.max() <= 1)
        if losses is None:
            losses = _typed_losses(sheet, roles, columns, first=not parts)
        gaps.append(losses[:, 0] == _GAP)
        if not gaps[-1].all() or parts:
            losses = np.ascontiguousarray(losses.T)
            losses[:, gaps[-1]] = 1
            parts.append(losses == 1 if ((losses == 0) | (losses == 1)).all() else losses)
    if not parts:
        raise ValueError("every row holds only missing values")
    missing = np.concatenate(gaps)
    # Until a block has a loss, it is not known which columns are classifiers.
    above = np.ones((len(parts[0]), missing.size - sum(part.shape[1] for part in parts)), bool)
    table = np.concatenate([above, *parts], axis=1)
    check_rows(sheet, roles)
    _check_means(sheet, table)
    if missing.any():
        where = f"{counted(int(missing.sum()), 'row')}, from line {sheet.lines[missing.argmax()]}"
        sheet.caution(f"The losses are missing in {where}. They count as 1, the worst loss.")
    if names := listed(roles.names[roles.classifiers[i]] for i in np.flatnonzero(~table.any(axis=1))):
        sheet.caution(f"Every loss is 0 for {names}. Check that these are really losses.")
    return table


def _check_decimal_commas(roles: ColumnRoles) -> None:
    """Cut in two at its comma, 0,51 would be a loss of 0 beside a column to leave out."""
    if roles.header.delimiter != ",":
        return
    rows = [row for row in roles.header.first_rows if len(row) == len(roles.names)]
    for column in roles.classifiers:
        if column + 1 == len(roles.names) or NOT_PREDICTIONS.fullmatch(roles.folded[column + 1]):
            continue
        numbers = [f"{row[column]},{row[column + 1]}" for row in rows]
        if all(map(_DECIMAL.fullmatch, numbers)) and (odd := set(numbers) - {"0,0", "0,1", "1,0"}):
            raise ValueError(
                f"columns {roles.names[column]!r} and {roles.names[column + 1]!r} look like one number with "
                f"a decimal comma, such as {min(odd)}. Save the file with decimal points, or with semicolons"
            )


def _check_empty_rows(sheet: Sheet) -> None:
    """pandas writes NaN as an empty cell, so an empty row may be an example on which the model failed."""
    if found := sheet.find_empty_row():
        line, is_followed = found
        advice = "If the model failed on that example, write 1 as its loss. If not, delete the line"
        if is_followed and line > sheet.header.line:
            raise ValueError(f"line {line} has only empty cells. {advice}")
        if not is_followed:
            sheet.caution(f"Empty rows are left out, from line {line}. {advice}.")


def _typed_losses(sheet: Sheet, roles: ColumnRoles, columns: list[int], first: bool) -> NDArray[np.float64]:
    """The next block. The first shows which of `columns` hold no losses; the later ones must agree."""
    codes, texts = sheet.read(columns)
    values, held = np.empty(len(texts)), np.flatnonzero(np.bincount(codes.ravel()))
    values[held] = [_loss(texts[code]) for code in held]
    losses = values[codes]
    is_loss, mistakes = losses >= 0, np.isnan(losses).sum(axis=0)
    if first and is_loss.any():
        for index in np.flatnonzero(~is_loss.any(axis=0)):
            if mistakes[index] > 1 and columns[index] not in roles.chosen:
                roles.left_out[columns[index]] = "no value is a loss"
            elif not mistakes[index] and columns[index] in roles.nameless:
                roles.left_out[columns[index]] = "empty"
    used = np.isin(columns, roles.classifiers)
    bad = is_loss != used
    bad[np.ix_((losses[:, used] == _GAP).all(axis=1), used)] = False  # a whole row may be missing
    if not bad.any():
        return losses[:, used]
    for index in np.flatnonzero(np.where(used, mistakes > max(1, len(bad) / 2), bad.any(axis=0))):
        roles.left_out.pop(columns[index], None)
        roles.doubts.setdefault(columns[index], "has many cells that are not losses between 0 and 1")
    if roles.doubtful:
        check_rows(sheet, roles)
    row, index = np.unravel_index(bad.argmax(), bad.shape)
    cell, line, name = texts[codes[row, index]], sheet.lines[row - len(bad)], roles.names[columns[index]]
    cause = f"holds {cell[:40]!r}, which is not a loss between 0 and 1" if cell else "is empty"
    advice = "Correct the cell. If the row is a summary, such as a count, delete all such rows"
    if losses[row, index] == _GAP:
        advice = "If the model failed on that example, write 1 as its loss"
    elif line == sheet.lines[0]:
        advice = f"Correct the cell. If line {sheet.header.line} is a title, delete that line"
    raise ValueError(f"line {line}, column {name!r}, {cause}. {advice}")


def _loss(cell: str) -> float:
    """NaN if the cell is neither a loss nor a gap."""
    try:
        loss = parse_number("loss", {"true": "1", "false": "0"}.get(cell.lower(), cell.replace(",", ".")))
    except ValueError:
        loss = np.nan
    if 0 <= loss <= 1 and "_" not in cell:  # to Python, 0_1 is 1
        return loss
    return _GAP if not cell or is_missing(cell) else np.nan


def _check_means(sheet: Sheet, table: NDArray[Any]) -> None:
    """A row of means has no label that shows what it is, so its values must show it."""
    if table.dtype == bool or (n := table.shape[1]) < 3:
        return
    is_fraction = np.asarray(((table > 0) & (table < 1)).any(axis=0))
    few = np.count_nonzero(is_fraction) <= min(SUMMARY_ROWS, n - 2)
    for row in np.flatnonzero(is_fraction) if few else range(max(2, n - SUMMARY_ROWS), n):
        others = table[:, ~is_fraction] if few else table[:, :row]
        if not is_fraction[row] or np.abs(table[:, row] - others.mean(axis=1)).max() > _TWO_DECIMALS:
            continue
        cause = f"{sheet.lines[row]} equals the mean of the other rows"
        # One row can equal the mean by chance. Hardly so among 0s and 1s, or with a standard deviation next.
        if few or (row + 1 < n and np.allclose(table[:, row + 1], others.std(axis=1, ddof=1), 1e-3, 0)):
            raise ValueError(f"line {cause}, so it is not an example. Delete it, and any other summary rows")
        if row == n - 1 or np.allclose(table[:, row], others.mean(axis=1), 1e-6, 0):
            sheet.caution(f"Line {cause}. If it is a summary, delete all such rows.")
            return
