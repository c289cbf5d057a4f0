"""The cells of a table of losses."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pacbayes.formats.columns import Choice
from pacbayes.formats.numbers import parse_number
from pacbayes.formats.sheet import MISSING, Sheet
from pacbayes.maths.errors import Field, InputError, Message

_GAP = -1.0  # an empty cell, or a marker of a missing value


def read_losses(sheet: Sheet, choice: Choice) -> NDArray[Any]:
    """Classifiers × rows; of booleans if every loss is 0 or 1."""
    if not any(np.isnan(_loss(name)) for name in sheet.header.names):
        raise ValueError(f"{choice.header} holds losses: add a first line that names the classifiers")
    columns, kept = choice.classifiers, []
    parts: list[NDArray[Any]] = []
    while sheet.has_more():
        losses = None
        if columns == choice.classifiers:  # else the columns that were left out must be watched
            losses = sheet.read_plain(columns, float, lambda cells: cells.min() >= 0 and cells.max() <= 1)
        if losses is None:
            losses = _typed_losses(sheet, choice, columns, first=not parts)
        kept.append(losses.max(axis=1) != _GAP)
        losses = losses.T.compress(kept[-1], axis=1)
        if losses.size:
            parts.append(losses == 1 if ((losses == 0) | (losses == 1)).all() else losses)
    sheet.keep(np.concatenate(kept))
    table = np.concatenate(parts, axis=1)
    _check_last_row(sheet, table)
    return table


def _typed_losses(sheet: Sheet, choice: Choice, columns: list[int], first: bool) -> NDArray[np.float64]:
    """The next block. The first shows which of `columns` hold no losses, and the rest must bear that out."""
    codes, texts = sheet.read(columns)
    values, held = np.empty(len(texts)), np.flatnonzero(np.bincount(codes.ravel()))
    values[held] = [_loss(texts[code]) for code in held]
    losses = values[codes]
    is_loss, mistakes = losses >= 0, np.isnan(losses).sum(axis=0)
    if first and is_loss.any():
        for index in np.flatnonzero(~is_loss.any(axis=0)):
            if mistakes[index] > 1 and not choice.explicit:
                choice.left_out[columns[index]] = "no value is a loss"
            elif not mistakes[index] and columns[index] in choice.nameless:
                choice.left_out[columns[index]] = "empty"
    used = np.isin(columns, choice.classifiers)
    bad = is_loss != used
    bad[np.ix_((losses[:, used] == _GAP).all(axis=1), used)] = False  # a row of gaps is left out
    if not bad.any():
        return losses[:, used]
    for index in np.flatnonzero(np.where(used, mistakes > max(1, len(bad) / 2), bad.any(axis=0))):
        choice.left_out.pop(columns[index], None)
        choice.doubts.setdefault(columns[index], "holds many cells that are no loss in [0, 1]")
    choice.settled()
    row, index = np.unravel_index(bad.argmax(), bad.shape)
    cell, line, name = texts[codes[row, index]], sheet.lines[row - len(bad)], choice.names[columns[index]]
    cause = f"holds {cell[:40]!r}, which is not a loss in [0, 1]" if cell else "is empty"
    raise InputError(
        f"line {line}, column {name!r}, {cause}. Mend it, or leave the column out with ",
        Field("ignore"),
        f"; or, if line {sheet.header.line} is a title, delete that" if line == sheet.lines[0] else "",
    )


def _loss(cell: str) -> float:
    """NaN if the cell is neither a loss nor a gap."""
    try:
        loss = parse_number("loss", {"true": "1", "false": "0"}.get(cell.lower(), cell.replace(",", ".")))
    except ValueError:
        loss = np.nan
    if 0 <= loss <= 1 and "_" not in cell:  # to Python, 0_1 is 1
        return loss
    return _GAP if not cell or MISSING.fullmatch(cell) else np.nan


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
