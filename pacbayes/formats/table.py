"""A table of predictions or losses, from the bytes of a CSV or TSV file."""

import hashlib
from typing import Any, NamedTuple

from numpy.typing import NDArray

from pacbayes.formats.columns import ColumnRoles, Columns
from pacbayes.formats.losses import read_losses
from pacbayes.formats.predictions import Predictions
from pacbayes.formats.selection import select_rows
from pacbayes.formats.settings import Settings
from pacbayes.formats.sheet import Progress, Sheet
from pacbayes.maths.errors import Message

MAX_BYTES = 2**31
_DEFAULTS = Settings()


class Table(NamedTuple):
    sha256: str
    columns: Columns
    cautions: tuple[Message, ...]  # what could be right, but is more often a mistake
    where: tuple[str, ...]
    file_rows: int  # with those that `where` leaves out
    losses: NDArray[Any]  # examples × classifiers; of booleans if every loss is 0 or 1
    predictions: NDArray[Any] | None  # classes, as numbers
    labels: NDArray[Any] | None  # 0 for a missing value
    class_names: dict[int, str]


def read_table(data: bytes, settings: Settings = _DEFAULTS, progress: Progress = lambda share: None) -> Table:
    """Read predictions or losses. A ValueError names the line or the column, and what to do."""
    sheet = Sheet(data, settings, progress)
    return read_rows(sheet, ColumnRoles(sheet.header, settings), hashlib.sha256(data).hexdigest())


def read_rows(sheet: Sheet, roles: ColumnRoles, sha256: str) -> Table:
    """The rest of `read_table`. After a refusal, `roles` still says what is known about each column."""
    if roles.settings.where:
        select_rows(sheet, roles)
    predictions = labels = None
    names: dict[int, str] = {}
    if roles.settings.losses:
        losses = read_losses(sheet, roles).T
    else:
        classes, names = Predictions(sheet, roles).checked()
        losses, predictions, labels = (classes[1:] != classes[0]).T, classes[1:].T, classes[0]
    read = roles.settled(), tuple(sheet.cautions), roles.settings.where, sheet.rows
    return Table(sha256, *read, losses, predictions, labels, names)
