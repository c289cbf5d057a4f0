"""Which rows are examples, and which column holds their true classes."""

import unicodedata
from collections import Counter
from fnmatch import fnmatchcase
from typing import NamedTuple

import numpy as np

from pacbayes.maths.errors import Field, InputError, Message, field_error
from pacbayes.tables.cells import Array, Cells, Column, only
from pacbayes.tables.classes import NO_LABEL, Classes, if_real
from pacbayes.tables.names import LABEL, counted, folded, listed
from pacbayes.tables.settings import Settings
from pacbayes.tables.summaries import check_odd_labels, check_summary_names


class Rows(NamedTuple):
    cells: Cells  # of the examples alone
    classes: Classes | None  # None for a table of losses
    selecting: Counter[str]  # how many conditions of `where` each column has
    file_rows: int  # with those that `where` leaves out
    cautions: list[Message]


def choose_rows(cells: Cells, settings: Settings) -> Rows:
    cautions: list[Message] = [(caution,) for caution in cells.cautions]
    cells = _without_empty_rows(cells, settings)
    file_rows = len(cells.lines)
    check_summary_names(cells)

    wanted: dict[Column, Array] = {}  # conditions on one column are alternatives
    selecting: Counter[str] = Counter()
    for condition in dict.fromkeys(settings.where):
        column, value = _column_and_value(cells, condition)
        wanted[column] = _matches(column, value, cautions) | wanted.get(column, False)
        selecting[column.name] += 1
    chosen = np.ones(file_rows, bool)
    for column, values in wanted.items():
        chosen &= values.take(column.codes)
    if not chosen.any():
        raise InputError("no row matches all the conditions of ", Field("where"), ". Remove one of them")
    cells = cells.take(chosen)

    classes = None
    if settings.has_label:
        classes = Classes(_label(cells, settings), settings.classes)
        predictions = [each for each in cells.columns if each is not classes.label and classes.fill(each)]
        cautions += check_odd_labels(cells, classes, predictions)
        if (is_blank := _has_only_missing(classes, predictions)).any():
            first = is_blank.argmax()
            rows = f"{counted(is_blank.sum(), 'row')}, from {cells.place(first)},"
            advice = if_real(classes.label.text(first))
            cautions.append((f"Left out {rows} with no true class and no prediction", *advice, "."))
            if is_blank.all():
                raise InputError(f"column {classes.label.name!r} holds only missing values", *advice)
            cells = cells.take(~is_blank)
            classes = Classes(_label(cells, settings), settings.classes)
    return Rows(cells, classes, selecting, file_rows, cautions)


def _without_empty_rows(cells: Cells, settings: Settings) -> Cells:
    is_empty = np.ones(len(cells.lines), bool)
    for column in cells.columns:
        if column.values.dtype == float or "" not in column.texts:
            return cells
        is_empty &= column.codes == column.texts.index("")
    if is_empty.all():
        raise ValueError("there are no rows below the header")
    if is_empty.any() and not settings.has_label:  # pandas, Polars and DuckDB write a missing value so
        raise ValueError(
            f"{cells.place(is_empty.argmax())} is empty, which may stand for an example on which the model "
            "failed. If so, write NA there, which counts as the worst loss. Only if no example belongs "
            f"there, as below a title, delete it. Empty {cells.unit}s in all: {is_empty.sum():,}"
        )
    return cells.take(~is_empty)


def _column_and_value(cells: Cells, condition: str) -> tuple[Column, str]:
    """Of COLUMN=VALUE. Both may hold an = of their own."""
    signs = [position for position, character in enumerate(condition) if character == "="]
    if not signs:
        raise field_error("where", f"is {condition!r}, but must be COLUMN=VALUE, such as split=test")
    names = {folded(column.name) for column in cells.columns}
    sign = next((each for each in signs if folded(condition[:each]) in names), signs[0])
    value = unicodedata.normalize("NFC", condition[sign + 1 :]).strip()
    return only(cells.named(condition[:sign], "where")), value


def _matches(column: Column, value: str, cautions: list[Message]) -> Array:
    """The column's values that equal `value`; failing that, those in that folder or of that pattern."""
    matches = np.array([text == value for text in column.texts])
    if not matches.any():
        folder = value.replace("\\", "/").rstrip("/") + "/"
        paths = (text.replace("\\", "/") for text in column.texts)
        matches = np.array([path.startswith(folder) or fnmatchcase(path, value) for path in paths])
    if not matches.any():
        cause = f"asks for {value!r} in column {column.name!r}, but no row has that value"
        raise field_error("where", f"{cause}. It has {listed(map(repr, column.texts))}")
    if near := [text for text in column.texts if text != value and _letters(text) == _letters(value)]:
        cautions.append((f"The rows with {near[0]!r} are left out, because it is not exactly {value!r}.",))
    return matches


def _letters(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip(". ")


def _label(cells: Cells, settings: Settings) -> Column:
    if settings.label:
        return only(cells.named(settings.label, "label"))
    ignored = set(map(folded, settings.ignore))
    usual = [each for each in cells.columns if LABEL.fullmatch(folded(each.name))]
    usual = [each for each in usual if folded(each.name) not in ignored]
    if not usual:
        raise InputError(
            f"no column is named 'label'. The table has {listed(each.name for each in cells.columns)}. Name "
            "the column of true classes with ",
            Field("label"),
            ", or use ",
            Field("losses"),
            " or ",
            Field("scores"),
            " if the cells are between 0 and 1",
        )
    named = set(map(folded, settings.classifiers + settings.keep))
    exact = [each for each in usual if folded(each.name) == "label"]
    label = only(exact) if exact else usual[0]
    rivals = [each for each in usual if folded(each.name) not in named]
    rivals = [each for each in rivals if not np.array_equal(each.codes, label.codes)]
    if exact:  # beside `ground_truth`, a column named `label` is often a model's output
        rivals = list(filter(Classes(label, ()).fill, rivals))
    if rivals:
        names = listed(each.name for each in usual if each is label or each in rivals)
        cause = f"more than one column could hold the true classes: {names}. Choose one with "
        raise InputError(cause, Field("label"))
    return label


def _has_only_missing(classes: Classes, predictions: list[Column]) -> Array:
    is_blank: Array = classes.labels == NO_LABEL
    for column in predictions if is_blank.any() else ():
        is_blank &= classes.missing(column).take(column.codes)
    return is_blank
