"""A table of predictions or losses, from the bytes of a CSV or TSV file."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from pacbayes.formats.columns import ColumnRoles, Columns
from pacbayes.formats.losses import read_losses
from pacbayes.formats.predictions import Predictions
from pacbayes.formats.selection import select_rows
from pacbayes.formats.settings import DoubtfulColumns, Fix, Refusal, Settings
from pacbayes.formats.sheet import Progress, Sheet
from pacbayes.maths.errors import Message

__all__ = [
    "MAX_BYTES",
    "Columns",
    "DoubtfulColumns",
    "Fix",
    "Preview",
    "Refusal",
    "Settings",
    "Table",
    "preview",
    "read_table",
]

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


@dataclass(frozen=True)
class Preview:
    """The top of a file. `names` are as `Settings` and `Columns` have them, and each row is as long."""

    names: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


def read_table(data: bytes, settings: Settings = _DEFAULTS, progress: Progress = lambda share: None) -> Table:
    """Read predictions or losses. A ValueError names the line or the column, and what to do."""
    sheet, sha256 = Sheet(data, settings, progress), hashlib.sha256(data).hexdigest()
    roles = ColumnRoles(sheet.header, settings)
    if settings.where:
        select_rows(sheet, roles)
    if settings.losses:
        losses = read_losses(sheet, roles)
        return Table(sha256, roles.settled(), tuple(sheet.cautions), losses.T, settings.where, sheet.rows)
    reader = Predictions(sheet, roles)
    classes = reader.checked()
    labels, predictions = classes[0], classes[1:]
    return Table(
        sha256,
        roles.settled(),
        tuple(sheet.cautions),
        (predictions != labels).T,
        settings.where,
        sheet.rows,
        predictions.T,
        labels,
        reader.class_names,
    )


def preview(data: bytes, settings: Settings = _DEFAULTS) -> Preview:
    """The header and up to eight rows, also where `read_table` refuses. A file with no header raises."""
    header = Sheet(data, settings).header
    names = tuple(name or f"column {column + 1}" for column, name in enumerate(header.names))
    padding = [""] * len(names)
    rows = (tuple(cell[:80] for cell in (row + padding)[: len(names)]) for row in header.first_rows[:8])
    return Preview(names, tuple(rows))
