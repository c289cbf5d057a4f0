"""Rows that are not examples: totals, means, units, repeated headers and the rows of `describe()`."""

import numpy as np

from pacbayes.maths.errors import InputError, Message
from pacbayes.tables.cells import Array, Cells, Column
from pacbayes.tables.classes import Classes, if_real
from pacbayes.tables.names import short
from pacbayes.tables.values import form, is_missing

_SUMMARY_ROWS = 8  # as many as pandas' describe() has
_WORDS = {"count", "mean", "std", "min", "max", "median", "average", "sum", "total", "accuracy", "freq"}
_DELETE = "Delete it, and any other summary rows"


def check_summary_names(cells: Cells) -> None:
    """Refuse a repeated header, and a row whose name in the first column is that of a summary."""
    first = cells.columns[0]
    if first.name in first.values.tolist():
        row = int(np.argmax(first.codes == first.texts.index(first.name)))
        if all(column.text(row) == column.name for column in cells.columns[:2]):
            raise ValueError(f"{cells.place(row)} repeats the header. Delete it, and any repeated rows")
    if len(first.values) == len(first.codes) and first.mostly(str.isdecimal):
        for row in range(len(first.codes))[-_SUMMARY_ROWS:]:
            if first.text(row).lower() in _WORDS:
                raise ValueError(f"{cells.place(row)} is a summary, named {first.text(row)!r}. {_DELETE}")


def check_odd_labels(cells: Cells, classes: Classes, predictions: list[Column]) -> list[Message]:
    """A summary has a label of its own, and cells of another form than the classes.

    A row with a rare class could look the same, so a row at either end may get only a caution.
    """
    label, rows = classes.label, len(cells.lines)
    is_single = (label.counts == 1) & ~label.missing
    if not is_single.any() or is_single.sum() > max(2 * _SUMMARY_ROWS, rows / 10):  # as free answers are
        return []
    forms = np.array(list(map(form, label.texts)))
    usual_form = forms[label.counts.argmax()]
    is_odd = is_single & ~np.isin(forms, [usual_form, *forms[(label.counts > 2) & ~label.missing]])
    cautions: list[Message] = []
    for row in np.flatnonzero(is_single.take(label.codes)):
        text, has_odd_label = label.text(row), is_odd[label.codes[row]]
        is_outer = row in (0, rows - 1)
        if classes.is_declared(text) or not (has_odd_label or is_outer):
            continue
        texts = [each.text(row) for each in predictions]
        if has_odd_label:
            odd_cells = [form(each) != usual_form or not classes.is_class(each) for each in texts]
        else:
            odd_cells = [form(each) != usual_form for each in texts if not is_missing(each)]
        if 2 * sum(odd_cells) > len(odd_cells):
            cause = f"its label is {short(text)!r}, and its cells are not classes"
            raise InputError(f"{cells.place(row)} is not an example: {cause}. {_DELETE}", *if_real(text))
        cautions.append(
            (f"Only {cells.place(row)} has the label {short(text)!r}. If it is a summary, delete it.",)
        )
    return cautions[:3]


def check_means(cells: Cells, losses: Array) -> list[Message]:
    """A row of means has no label that shows what it is, so its values must. `losses` is rows × columns."""
    for row in range(2, len(losses))[-_SUMMARY_ROWS:]:
        own, above = losses[row], losses[:row]
        if np.isin(own, (0, 1)).all() or not _rounds_to(above.mean(axis=0), own):
            continue
        # One row can equal the mean by chance. Hardly so under 0s and 1s, or with a standard deviation next.
        is_last = row == len(losses) - 1
        if np.isin(above, (0, 1)).all() or (
            not is_last and _rounds_to(above.std(axis=0, ddof=1), losses[row + 1])
        ):
            raise ValueError(f"{cells.place(row)} equals the mean of the rows above it. {_DELETE}")
        if is_last:
            return [(f"{cells.place(row).title()} equals the mean. If it is a summary, delete it.",)]
    return []


def _rounds_to(exact: Array, written: Array) -> bool:
    """Whether `written` is `exact`, rounded to as many decimals as it has, which count as two at least."""
    decimals = np.clip([len(f"{each:.12f}".rstrip("0")) - len("0.") for each in written], 2, None)
    return bool(np.all(np.abs(exact - written) <= 0.501 * 10.0**-decimals))
