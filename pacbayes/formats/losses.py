"""The cells of a table of losses."""

import io
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pacbayes.formats.cells import MISSING, cell_text, first
from pacbayes.formats.columns import Choice
from pacbayes.formats.sheet import Progress, Sheet
from pacbayes.maths.errors import Field, InputError, Message

_GAP = -1.0  # an empty cell, or a marker of a missing value; NaN is any other cell that is no loss
_MOST_MISTAKES = 1000  # distinct ones; the table is refused in any case, so the rest need no look
_SPELLINGS = {b'"': b"", b",": b".", b"\n": b"!", b"\t": b" ", b"\xc2\xa0": b" ", b" %": b"%", b"%": b"e-2"}
_SPELLINGS |= {b"true": b"1", b"false": b"0", b"\0": b"\n", b"/": b"\n"}
_NO_NUMBER = re.compile(rb"\n[0-9.e+ -]*+[^\n]+")


def read_losses(sheet: Sheet, choice: Choice, progress: Progress) -> NDArray[Any]:
    """Classifiers × rows; of booleans if every loss is 0 or 1."""
    columns = choice.classifiers
    if not np.isnan(_values("".join(f"{name}\0" for name in choice.names).encode())).any():
        raise ValueError(f"{choice.header} holds losses: add a first line that names the classifiers")
    parts: list[NDArray[Any]] = []
    kept, rows, mistake, merge = [], 0, None, True
    for cells in sheet.blocks(progress):
        if mistake:
            continue
        indices, values = cells.distinct(columns, merge)
        numbers = _values(values)
        if not merge and np.isnan(numbers).any():  # perhaps only more gaps than were looked at
            indices, values = cells.distinct(columns)
            numbers = _values(values)
        merge = 2 * numbers.size < indices.size or _GAP in numbers
        losses = numbers.take(indices.T)
        gaps, others = losses == _GAP, np.isnan(losses)
        if not rows:
            used = _choose_columns(choice, gaps, others)
        kept.append(~gaps[used].all(axis=0))
        if (bad := np.where(used[:, None], (gaps | others) & kept[-1], ~(gaps | others))).any():
            column, row = first(bad)
            cell = cell_text(values.split(b"\0")[indices[row, column]])
            mistake = rows + row, choice.names[columns[column]], cell
        losses = losses[used][:, kept[-1]] if not (used.all() and kept[-1].all()) else losses
        wrong = losses == 1
        parts.append(np.ascontiguousarray(wrong if (wrong | (losses == 0)).all() else losses))
        rows += len(cells)
    if mistake:
        row, name, cell = mistake
        cause = f"holds {cell[:40]!r}, which is not a loss in [0, 1]" if cell else "is empty"
        if name not in choice.settled().classifiers:
            cause = "holds a loss, but the cells above it do not"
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


def _choose_columns(choice: Choice, gaps: NDArray[np.bool_], others: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Which columns hold losses, going by the first block. The other blocks must bear that out."""
    columns, lossless = choice.classifiers, np.asarray((gaps | others).all(axis=1))
    for column, none, mistakes in zip(columns, lossless, others.sum(axis=1), strict=True):
        spare = (mistakes > 1 and not choice.explicit) or (not mistakes and column in choice.nameless)
        if none and spare and not lossless.all():
            choice.left_out[column] = "no value is a loss" if mistakes else "empty"
        elif mistakes > max(1, gaps.shape[1] / 2):
            choice.doubts.setdefault(column, "holds mostly what is no loss in [0, 1]")
    choice.settled()
    return np.isin(columns, choice.classifiers)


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


def _values(cells: bytes) -> NDArray[np.float64]:
    """Reads 0.25, 0,25, 25%, 1/4 and TRUE, from cells that each end with a NUL."""
    lines = cells.lower()
    for old, new in _SPELLINGS.items():
        lines = lines.replace(old, new) if old[:1] in lines else lines
    losses = _floats(lines)
    if b"/" in cells:
        text = np.frombuffer(cells, np.uint8)
        (last,) = np.nonzero(text[(text == 0) | (text == ord("/"))] == 0)
        parts = np.diff(last, prepend=-1)
        with np.errstate(all="ignore"):
            losses = np.select(
                [parts == 1, parts == 2], [losses[last], losses[last - 1] / losses[last]], np.nan
            )
    losses = np.where((losses >= 0) & (losses <= 1), losses, np.nan)
    if (others := np.flatnonzero(np.isnan(losses))[:_MOST_MISTAKES]).size:
        ends = np.append(-1, np.flatnonzero(np.frombuffer(cells, np.uint8) == 0))
        for index in others:
            if not (cell := cell_text(cells[ends[index] + 1 : ends[index + 1]])) or MISSING.fullmatch(cell):
                losses[index] = _GAP
    return losses


def _floats(lines: bytes) -> NDArray[np.float64]:
    """The number on each line, or NaN."""
    import pandas as pd  # slow to import, and most commands read no table

    lines = b"loss\n" + lines
    if lines[4:].translate(None, b"0123456789.e+- \n"):
        lines = _NO_NUMBER.sub(b"\n", lines)
    # Before 3.1, pandas drops digits unless it is told not to; from then on, it warns if it is told.
    old = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
    options = {"skip_blank_lines": False, "skipinitialspace": True, "low_memory": False}
    column = pd.read_csv(io.BytesIO(lines), **options, **({"float_precision": "round_trip"} if old else {}))
    floats: NDArray[np.float64] = pd.to_numeric(column["loss"], errors="coerce").to_numpy(float)
    return floats
