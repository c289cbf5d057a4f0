"""From a file to its losses. `report.py` has the last step."""

import hashlib
from pathlib import PurePath

from pacbayes.tables.cells import Cells
from pacbayes.tables.delimited import Progress, read_delimited
from pacbayes.tables.frames import READERS, read_frame
from pacbayes.tables.losses import collect_losses
from pacbayes.tables.report import Table
from pacbayes.tables.roles import assign_roles
from pacbayes.tables.rows import choose_rows
from pacbayes.tables.settings import Settings

MAX_BYTES = 2**31


def read_cells(
    name: str,
    data: bytes,
    settings: Settings,
    max_bytes: int = MAX_BYTES,
    progress: Progress = lambda share: None,
) -> Cells:
    """The ending of `name` chooses the format. `max_bytes` holds after unpacking."""
    ending = PurePath(name).suffix.lower()
    if ending in READERS:
        cells = read_frame(ending, data, settings, max_bytes)
    else:
        cells = read_delimited(data, settings, progress)
    return cells._replace(name=name, sha256=hashlib.sha256(data).hexdigest())


def read_losses(cells: Cells, settings: Settings) -> Table:
    """A ValueError names the line or the column, and what to do. `Questions` is one of them."""
    rows = choose_rows(cells, settings)
    roles = assign_roles(rows, settings)
    return collect_losses(rows, roles, settings)
