"""A table of predictions or losses, from the bytes of a CSV or TSV file."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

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


@dataclass(frozen=True, eq=False)
class Table:
    sha256: str
    columns: Columns
    cautions: tuple[Message, ...]  # what could be right, but is more often a mistake
    losses: NDArray[Any]  # examples × classifiers; of booleans if every loss is 0 or 1
    where: tuple[str, ...]
    file_rows: int  # with those that `where` leaves out
    predictions: NDArray[Any] | None = None  # classes, as numbers
    labels: NDArray[Any] | None = None  # 0 for a missing value
    class_names: Mapping[int, str] = field(default_factory=dict)


def read_table(data: bytes, settings: Settings = _DEFAULTS, progress: Progress = lambda share: None) -> Table:
    """Read predictions or losses. A ValueError names the line or the column, and what to do."""
    sheet = Sheet(data, settings, progress)
    return read_rows(sheet, ColumnRoles(sheet.header, settings), hashlib.sha256(data).hexdigest())


def read_rows(sheet: Sheet, roles: ColumnRoles, sha256: str) -> Table:
    """The rest of `read_table`. After a refusal, `roles` still says what is known about each column."""
    where = roles.settings.where
    if where:
        select_rows(sheet, roles)
    if roles.settings.losses:
        losses = read_losses(sheet, roles)
        return Table(sha256, roles.settled(), tuple(sheet.cautions), losses.T, where, sheet.rows)
    reader = Predictions(sheet, roles)
    classes = reader.checked()
    labels, predictions = classes[0], classes[1:]
    table = Table(
        sha256, roles.settled(), tuple(sheet.cautions), (predictions != labels).T, where, sheet.rows
    )
    return replace(table, predictions=predictions.T, labels=labels, class_names=reader.class_names)
