"""A table of predictions or losses, from the bytes of a CSV or TSV file."""

import hashlib
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from pacbayes.formats.columns import Choice, Columns, DoubtfulColumns, Settings
from pacbayes.formats.losses import read_losses
from pacbayes.formats.predictions import Predictions
from pacbayes.formats.sheet import Progress, Sheet
from pacbayes.maths.errors import Message

__all__ = ["MAX_BYTES", "Columns", "DoubtfulColumns", "Preview", "Settings", "Table", "preview", "read_table"]

MAX_BYTES = 2**31
_DEFAULTS = Settings()


@dataclass(frozen=True, eq=False)
class Table:
    sha256: str
    columns: Columns
    cautions: tuple[Message, ...]  # what could be right, but is more often a mistake
    losses: NDArray[Any]  # examples × classifiers; of booleans if every loss is 0 or 1
    predictions: NDArray[Any] | None = None  # classes, as numbers
    labels: NDArray[Any] | None = None


@dataclass(frozen=True)
class Preview:
    """The top of a file. `names` are as `Settings` and `Columns` have them, and each row is as long."""

    names: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


def read_table(data: bytes, settings: Settings = _DEFAULTS, progress: Progress = lambda share: None) -> Table:
    """Read predictions or losses. A ValueError names the line or the column, and the way out."""
    sheet, sha256 = Sheet(data, settings, progress), hashlib.sha256(data).hexdigest()
    choice = Choice(sheet.header.names, sheet.header.line, settings)
    if settings.losses:
        losses = read_losses(sheet, choice)
        return Table(sha256, choice.settled(), tuple(sheet.cautions), losses.T)
    classes = Predictions(sheet, choice, settings.classes).checked()
    labels, predictions = classes[0], classes[1:]
    return Table(
        sha256, choice.settled(), tuple(sheet.cautions), (predictions != labels).T, predictions.T, labels
    )


def preview(data: bytes, settings: Settings = _DEFAULTS) -> Preview:
    """The header and up to eight rows, also where `read_table` refuses. A file with no header raises."""
    header = Sheet(data, settings).header
    names = tuple(name or f"column {column + 1}" for column, name in enumerate(header.names))
    padding = [""] * len(names)
    rows = (tuple(cell[:80] for cell in (row + padding)[: len(names)]) for row in header.first_rows)
    return Preview(names, tuple(rows))
