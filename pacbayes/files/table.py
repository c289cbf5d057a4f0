"""What the cells of a table mean: predictions beside a true class, or losses."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pacbayes.files.numbers import parse_number
from pacbayes.files.sheet import Sheet

MAX_BYTES = 2**31
MAX_CLASSES = 50_000
_ROW_NUMBERS = re.compile(r"((row|sample|example|image)[ _.-]?)?(id|idx|index)|row", re.IGNORECASE)
_UNNAMED = re.compile(r"(Unnamed: \d+)?")  # pandas writes an index with no name, and reads it back with this
_NUMBER = re.compile(r"[+-]?(\d{1,50}([.,]\d{0,50})?|[.,]\d{1,50})([eE][+-]?\d{1,3})?")
_MISSING = {"na", "n/a", "#n/a", "<na>", "nan", "null", "none", "?"}


@dataclass(frozen=True, eq=False)
class Table:
    sha256: str
    classifiers: tuple[str, ...]
    skipped: tuple[str, ...]
    losses: NDArray[Any]  # examples × classifiers; of booleans if every loss is 0 or 1
    predictions: NDArray[np.uint16] | None = None
    labels: NDArray[np.uint16] | None = None


def read_table(
    data: bytes,
    label: str | None = "label",
    ignore: Iterable[str] = (),
    progress: Callable[[float], None] = lambda share: None,
) -> Table:
    """Read predictions, with the true class in the column `label`; or losses, if `label` is None."""
    sheet = Sheet(data, label)
    truth, columns, skipped = _sort_columns(sheet, label, ignore)
    known = hashlib.sha256(data).hexdigest(), tuple(sheet.names[column] for column in columns), skipped
    if truth is None:
        return Table(*known, _read_losses(sheet, columns, progress).T)
    codes = _read_classes(sheet, [truth, *columns], progress)
    return Table(*known, (codes[1:] != codes[0]).T, codes[1:].T, codes[0])


def _sort_columns(
    sheet: Sheet, label: str | None, ignore: Iterable[str]
) -> tuple[int | None, list[int], tuple[str, ...]]:
    """The column of true classes, the columns of classifiers, and the names of those left out."""
    header = f"the header, line {sheet.header_line},"
    folded = [name.casefold() for name in sheet.names]
    ignored = {name.strip().casefold() for name in ignore}
    for name in sorted(ignored.difference(folded)):
        raise ValueError(f"--ignore names {name!r}, but {header} has no such column")
    if label is None and all(_NUMBER.fullmatch(name) and float(_point(name)) <= 1 for name in folded):
        raise ValueError(f"{header} holds losses: add a first line that names the classifiers")

    truths, columns, skipped = [], [], []
    for column, name in enumerate(sheet.names):
        if label is not None and folded[column] == label.strip().casefold():
            truths.append(column)
        elif folded[column] in ignored:
            skipped.append(name)
        elif _UNNAMED.fullmatch(name):
            if name or column == 0:
                skipped.append(name or "the unnamed index")
        elif _ROW_NUMBERS.fullmatch(name) or folded[column] == "label":
            raise ValueError(_no_classifier(name, "going by its name"))
        else:
            columns.append(column)
    if len(truths) > 1:
        raise ValueError(f"{header} has {len(truths)} columns named {label!r}: rename all but one")
    if not columns:
        raise ValueError(f"{header} names no classifier; if that line is a title, delete it")
    for name, count in Counter(sheet.names[column] for column in columns).items():
        if count > 1:
            raise ValueError(f"{header} has {count} columns named {name!r}: rename all but one")
    return truths[0] if truths else None, columns, tuple(skipped)


def _no_classifier(name: str, why: str) -> str:
    return f"column {name!r} is no classifier, {why}: leave it out with --ignore {name!r}"


def _blocks(
    sheet: Sheet, columns: list[int], progress: Callable[[float], None]
) -> Iterable[tuple[int, Any, Any]]:
    """For each block: its first row, the distinct cells of `columns`, and each cell's index into those."""
    nameless = [column for column, name in enumerate(sheet.names) if column and not name]
    start = 0
    for cells, indices in sheet.blocks(progress):
        empty = np.from_dlpack(pc.binary_length(cells)) == 0
        for column in nameless:
            if not empty[indices[column]].all():
                raise ValueError(
                    f"column {column + 1} has values but no name in line {sheet.header_line}: name it, or "
                    "delete that line if it is a title"
                )
        if len(columns) < len(indices):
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


def _point(number: str) -> str:
    return number.replace(",", ".")


def _read_losses(sheet: Sheet, columns: list[int], progress: Callable[[float], None]) -> NDArray[Any]:
    parts = []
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
            raise ValueError(
                f"{sheet.place(start + row, columns[column])} holds {cell[:40]!r}, "
                "which is not a loss in [0, 1]. Mend it, or leave the column out with --ignore"
                + f"; or, if line {sheet.header_line} is a title, delete that"
                * (start + row == 0)
            )
        wrong = losses == 1
        parts.append(wrong if (wrong | (losses == 0)).all() else losses)
    return np.ascontiguousarray(np.concatenate(parts, axis=1))


def _loss(cell: str) -> float:
    try:
        return parse_number("loss", {"true": "1", "false": "0"}.get(cell.lower(), cell))
    except ValueError:
        return np.nan


def _class(cell: str) -> str:
    """One spelling for each class: 1, 1.0 and 1,0 are the same."""
    if _NUMBER.fullmatch(cell):
        exact = f"{Decimal(_point(cell)):zf}"
        return exact.rstrip("0").removesuffix(".") if "." in exact else exact
    return unicodedata.normalize("NFC", cell)


def _read_classes(sheet: Sheet, columns: list[int], progress: Callable[[float], None]) -> NDArray[np.uint16]:
    """Each cell's class as a number, in an array of columns × rows whose first column is the truth."""
    classes: dict[str, int] = {}
    parts = []
    for _, cells, indices in _blocks(sheet, columns, progress):
        (used,) = np.nonzero(np.bincount(indices.ravel()))
        codes = np.zeros(len(cells), np.int64)
        spelled = cells.to_pylist()
        codes[used] = [classes.setdefault(_class(spelled[index]), len(classes)) for index in used]
        if len(classes) > MAX_CLASSES:
            name = sheet.names[columns[int(np.argmax([np.unique(column).size for column in indices]))]]
            raise ValueError(_no_classifier(name, f"as it takes the table past {MAX_CLASSES:,} classes"))
        parts.append(codes.astype(np.uint16)[indices])
    table = np.ascontiguousarray(np.concatenate(parts, axis=1))
    _check_classes(sheet, columns, table, list(classes))
    return table


def _check_classes(sheet: Sheet, columns: list[int], table: NDArray[np.uint16], classes: list[str]) -> None:
    """A classifier may predict a class that no row has. These are the cases where it is a mistake."""
    true = np.bincount(table[0], minlength=len(classes)) > 0
    spellings = {name.casefold(): name for name, is_true in zip(classes, true, strict=True) if is_true}
    for code, name in enumerate(classes):
        twin = spellings.get(name.casefold(), name)
        if name.casefold() in _MISSING and not (true[code] and (table[1:] == code).any()):
            problem = "which marks a missing value: fill it in, or delete the row"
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
                _no_classifier(sheet.names[column], f"as most of its values, like {example!r}, are no class")
            )
