"""What a table's cells hold: losses, or classes.

Plain numbers are parsed as such, which is twice as fast. Anything else, mistakes included, is read again
as text, where each distinct cell is interpreted once.
"""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pacbayes.formats.numbers import parse_number
from pacbayes.formats.sheet import Progress, Sheet

MAX_CLASSES = 50_000
NUMBER = re.compile(r"[+-]?(\d{1,50}([.,]\d{0,50})?|[.,]\d{1,50})([eE][+-]?\d{1,3})?")
_MISSING = {"na", "n/a", "#n/a", "<na>", "nan", "null", "none", "?"}


def no_classifier(name: str, why: str) -> str:
    return f"column {name!r} is no classifier, {why}: mend it, or leave it out with --ignore {name!r}"


def _blocks(sheet: Sheet, columns: list[int], progress: Progress) -> Iterable[tuple[int, Any, Any]]:
    """For each block: its first row, the distinct cells of `columns`, and each cell's index into those."""
    nameless = [column for column, name in enumerate(sheet.names) if column and not name]
    start = 0
    for cells, indices in sheet.texts(progress):
        empty = np.from_dlpack(pc.binary_length(cells)) == 0
        for column in nameless:
            if not empty[indices[column]].all():
                raise ValueError(
                    f"column {column + 1} has values but no name in line {sheet.header_line}: name it, or "
                    "delete that line if it is a title"
                )
        indices = indices[columns]
        if empty.any() and (gaps := empty[indices]).any():
            row, column = _first(gaps)
            raise ValueError(
                f"{sheet.place(start + row, columns[column])} is empty: fill it in, or delete the row"
            )
        yield start, cells, indices
        start += indices.shape[1]


def _first(flags: NDArray[np.bool_]) -> tuple[int, int]:
    """The row and the column of the first cell that is flagged, in an array of columns × rows."""
    row = int(flags.any(axis=0).argmax())
    return row, int(flags[:, row].argmax())


def point(number: str) -> str:
    return number.replace(",", ".")


def read_losses(sheet: Sheet, columns: list[int], progress: Progress) -> NDArray[Any]:
    """Columns × rows; of booleans if every loss is 0 or 1."""
    for kind in "int8", "float64":
        with suppress(pa.ArrowInvalid):
            table = _joined(map(_compact, sheet.numbers(columns, kind, progress)))
            if table.min() >= 0 and table.max() <= 1:
                return table
    return _joined(map(_compact, _typed_losses(sheet, columns, progress)))


def _compact(losses: NDArray[Any]) -> NDArray[Any]:
    wrong: NDArray[np.bool_] = losses == 1
    return wrong if (wrong | (losses == 0)).all() else losses


def _joined(blocks: Iterable[NDArray[Any]]) -> NDArray[Any]:
    return np.ascontiguousarray(np.concatenate(list(blocks), axis=1))


def _typed_losses(sheet: Sheet, columns: list[int], progress: Progress) -> Iterable[NDArray[np.float64]]:
    for start, cells, indices in _blocks(sheet, columns, progress):
        try:
            values = np.from_dlpack(pc.cast(pc.replace_substring(cells, ",", "."), pa.float64()))
        except pa.ArrowInvalid:
            values = np.array([_loss(cell) for cell in cells.to_pylist()])
        losses = values[indices]
        bad = ~((losses >= 0) & (losses <= 1))
        if bad.any():
            row, column = _first(bad)
            cell = cells[indices[column, row]].as_py()
            title = "" if start + row else f"; or, if line {sheet.header_line} is a title, delete that"
            raise ValueError(
                f"{sheet.place(start + row, columns[column])} holds {cell[:40]!r}, "
                f"which is not a loss in [0, 1]. Mend it, or leave the column out with --ignore{title}"
            )
        yield losses


def _loss(cell: str) -> float:
    try:
        return parse_number("loss", {"true": "1", "false": "0"}.get(cell.lower(), cell))
    except ValueError:
        return np.nan


def _class(cell: str) -> str:
    """One spelling for each class: 1, 1.0 and 1,0 are the same."""
    if NUMBER.fullmatch(cell):
        exact = f"{Decimal(point(cell)):zf}"
        return exact.rstrip("0").removesuffix(".") if "." in exact else exact
    return unicodedata.normalize("NFC", cell)


def read_classes(sheet: Sheet, columns: list[int], progress: Progress) -> NDArray[np.uint16]:
    """Each cell's class as a number, in an array of columns × rows whose first column is the truth."""
    table = None
    with suppress(pa.ArrowInvalid):
        numbers = _joined(sheet.numbers(columns, "int16", progress))
        low, high = int(numbers.min()), int(numbers.max())
        table, classes = (numbers - low).view(np.uint16), list(map(str, range(low, high + 1)))
    if table is None:
        table, classes = _typed_classes(sheet, columns, progress)
    _check_classes(sheet, columns, table, classes)
    return table


def _typed_classes(
    sheet: Sheet, columns: list[int], progress: Progress
) -> tuple[NDArray[np.uint16], list[str]]:
    classes: dict[str, int] = {}
    parts = []
    for _, cells, indices in _blocks(sheet, columns, progress):
        (used,) = np.nonzero(np.bincount(indices.ravel()))
        codes = np.zeros(len(cells), np.int64)
        spelled = cells.to_pylist()
        codes[used] = [classes.setdefault(_class(spelled[index]), len(classes)) for index in used]
        if len(classes) > MAX_CLASSES:
            name = sheet.names[columns[int(np.argmax([np.unique(column).size for column in indices]))]]
            raise ValueError(no_classifier(name, f"as it takes the table past {MAX_CLASSES:,} classes"))
        parts.append(codes.astype(np.uint16).take(indices))
    return _joined(parts), list(classes)


def _check_classes(sheet: Sheet, columns: list[int], table: NDArray[np.uint16], classes: list[str]) -> None:
    """A classifier may predict a class that no row has. These are the cases where it is a mistake."""
    true = np.bincount(table[0], minlength=len(classes)) > 0
    spellings = {name.casefold(): name for name, is_true in zip(classes, true, strict=True) if is_true}
    for code, name in enumerate(classes):
        twin = spellings.get(name.casefold(), name)
        if name.casefold() in _MISSING and not (true[code] and (table[1:] == code).any()):
            problem = "which marks a missing value: fill it in, or delete the row"
        elif true[code] and name == sheet.names[columns[0]]:
            problem = "so it repeats the header: delete it, and check that the rows are not repeated too"
        elif twin != name and not true[code]:
            problem = f"but the true classes have {twin!r}: spell each class one way"
        else:
            continue
        row, column = _first(table == code)
        raise ValueError(f"{sheet.place(row, columns[column])} holds {name!r}, {problem}")
    if true.all():
        return
    strangers = [~true[column] for column in table[1:]]
    if all(stranger.all() for stranger in strangers):
        raise ValueError(
            f"no prediction is a class of column {sheet.names[columns[0]]!r}, which has "
            f"{classes[table[0, 0]]!r} where they have {classes[table[1, 0]]!r}: write the classes one way, "
            "or check --label"
        )
    for column, values, stranger in zip(columns[1:], table[1:], strangers, strict=True):
        if stranger.all() or (stranger.mean() > 0.5 and np.unique(values[stranger]).size >= true.sum()):
            example = classes[values[stranger][0]][:40]
            raise ValueError(
                no_classifier(sheet.names[column], f"as most of its values, like {example!r}, are no class")
            )
