"""The cells of a table of losses."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pacbayes.formats.columns import Choice
from pacbayes.formats.sheet import MISSING, Progress, Sheet, cell_text, distinct, first
from pacbayes.maths.errors import Field, InputError, Message

_GAP = -1.0  # an empty cell, or a marker of a missing value; NaN is any other cell that is no loss
_MOST_MISTAKES = 1000  # distinct ones; the table is refused in any case, so the rest need no look


def read_losses(sheet: Sheet, choice: Choice, progress: Progress) -> NDArray[Any]:
    """Classifiers × rows; of booleans if every loss is 0 or 1."""
    columns = choice.classifiers
    if not np.isnan(_values([name.encode() for name in choice.names])).any():
        raise ValueError(f"{choice.header} holds losses: add a first line that names the classifiers")
    parts: list[NDArray[Any]] = []
    kept, rows, mistake = [], 0, None
    for cells in sheet.blocks(progress):
        if mistake:
            continue
        indices, values = distinct(cells[:, columns])
        losses = _values(values)[indices.T]
        gaps, others = losses == _GAP, np.isnan(losses)
        if not rows:
            for index in np.flatnonzero(gaps.all(axis=1)):
                if columns[index] in choice.nameless:
                    choice.left_out[columns[index]] = "empty"
            for index in np.flatnonzero(others.sum(axis=1) > max(1, len(cells) / 2)):
                choice.doubts.setdefault(columns[index], "holds mostly what is no loss in [0, 1]")
            used = np.array([column not in choice.left_out for column in columns])
            choice.settled()
        kept.append(~gaps.all(axis=0))
        if (bad := np.where(used[:, None], gaps | others, ~gaps) & kept[-1]).any():
            column, row = first(bad)
            mistake = rows + row, choice.names[columns[column]], cell_text(cells[row, columns[column]])
        losses = losses[used][:, kept[-1]] if not (used.all() and kept[-1].all()) else losses
        wrong = losses == 1
        parts.append(np.ascontiguousarray(wrong if (wrong | (losses == 0)).all() else losses))
        rows += len(cells)
    if mistake:
        row, name, cell = mistake
        cause = f"holds {cell[:40]!r}, which is not a loss in [0, 1]" if cell else "is empty"
        title = "" if row else f"; or, if line {sheet.header.line} is a title, delete that"
        raise InputError(
            f"{sheet.place(row, name)} {cause}. Mend it, or leave the column out with ",
            Field("ignore"),
            title,
        )
    if not (keep := np.concatenate(kept)).all():
        sheet.keep(keep)
    table = np.concatenate(parts, axis=1)
    _check_last_row(sheet, table)
    return table


def _check_last_row(sheet: Sheet, table: NDArray[Any]) -> None:
    """There is no label to give away a row of means, so its values must."""
    above, last = table[:, :-1], table[:, -1]
    if above.shape[1] < 2 or np.isin(last, (0, 1)).all() or np.abs(above.mean(axis=1) - last).max() > 0.00501:
        return
    if ((above == 0) | (above == 1)).all():
        raise ValueError(f"line {sheet.lines[-1]} is the mean of the rows above, and no example: delete it")
    sheet.cautions.append(
        Message(f"Line {sheet.lines[-1]} equals the mean of the rows above: delete it if it is no example.")
    )


def _values(cells: list[bytes]) -> NDArray[np.float64]:
    """Reads 0.25, 0,25, 25%, 1/4 and TRUE. The spellings are evened out all at once, for speed."""
    joined = b"\0".join(cells).lower().replace(b'"', b"").replace(b",", b".")
    for old, new in (b"true", b"1"), (b"false", b"0"), (b"\xc2\xa0", b" "), (b" %", b"%"), (b"%", b"e-2"):
        joined = joined.replace(old, new)
    plain = joined.replace(b"_", b"!").split(b"\0")  # float() would read 0_1 as 1
    values: list[float] = []
    rest, mistakes = iter(plain), 0
    while len(values) < len(plain) and mistakes < _MOST_MISTAKES:
        try:
            values.extend(map(_fraction if b"/" in joined else float, rest))
        except (ValueError, ZeroDivisionError):  # what was read before it is kept
            values.append(math.nan)
            mistakes += 1
    losses = np.full(len(cells), np.nan)
    losses[: len(values)] = values
    losses[~((losses >= 0) & (losses <= 1))] = np.nan
    for index in np.flatnonzero(np.isnan(losses))[:_MOST_MISTAKES]:
        if not (cell := cell_text(cells[index])) or MISSING.fullmatch(cell):
            losses[index] = _GAP
    return losses


def _fraction(cell: bytes) -> float:
    numerator, slash, denominator = cell.partition(b"/")
    return float(numerator) / float(denominator) if slash else float(cell)
