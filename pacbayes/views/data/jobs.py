"""Reading and certifying one table: what a worker is given, and what it hands back."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from pacbayes.formats.columns import ColumnRoles
from pacbayes.formats.report import Report, report
from pacbayes.formats.settings import Refusal, Settings
from pacbayes.views.data.columns import Column
from pacbayes.views.data.uploads import SMALL, File
from pacbayes.web.workers import Workers

_SMALL_TABLES, _LARGE_TABLES = Workers(), Workers()  # one of each kind at a time bounds the memory
# This process's last table, so that another δ costs no second reading. Only the same bytes find it.
_LAST: dict[tuple[str, Settings], tuple[list[Column], Any]] = {}


def workers_for(size: int) -> Workers:
    return _SMALL_TABLES if size <= SMALL else _LARGE_TABLES


def import_pandas() -> None:
    import pandas  # noqa: F401


class TableResult(NamedTuple):
    columns: list[Column]
    report: Report | None = None
    problem: ValueError | None = None
    crashed: bool = False  # so another try may do better


@dataclass(frozen=True)
class TableJob:
    file: File
    settings: Settings
    delta: float
    optimise: bool
    optimise_vote: bool

    def __call__(self) -> TableResult:
        if (key := (self.file.sha256, self.settings)) not in _LAST:
            _LAST.clear()
            _LAST[key] = _read(self.file, self.settings)
        columns, table = _LAST[key]
        if isinstance(table, ValueError):
            return TableResult(columns, problem=table)
        certified = report(table, self.delta, self.optimise, self.optimise_vote, self.file.name)
        return TableResult(columns, certified)


def _read(file: File, settings: Settings) -> tuple[list[Column], Any]:
    """The columns, with the roles that the reader found by itself; and the table, or why there is none."""
    from pacbayes.formats.sheet import Sheet  # these bring pandas, which is slow to import
    from pacbayes.formats.table import read_rows

    sheet = roles = None
    try:
        sheet = Sheet(b"".join(file.chunks), settings)
        roles = ColumnRoles(sheet.header, settings)
        read: Any = read_rows(sheet, roles, file.sha256)
    except ValueError as error:
        read, error.__context__ = error.with_traceback(None), None  # or they would keep the file in memory
    if not sheet:
        return [], read
    out = dict.fromkeys(roles.left_out.keys() - roles.ignored, "out") if roles else {}
    found = {**out, roles and roles.label: "label"}
    doubtful, columns = read.columns if isinstance(read, Refusal) else (), []
    for position, name in enumerate(sheet.header.shown_names):
        role = "doubtful" if name in doubtful else found.get(position, "classifier")
        cells = [row[position][:80] if position < len(row) else "" for row in sheet.header.first_rows[:3]]
        columns.append(Column(position, name, role, cells))
    return columns, read
