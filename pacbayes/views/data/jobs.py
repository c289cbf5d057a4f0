"""Reading and certifying one table: what a worker is given, and what it hands back."""

from dataclasses import dataclass
from typing import NamedTuple

from pacbayes.formats.columns import ColumnRoles
from pacbayes.formats.report import Report, report
from pacbayes.formats.settings import Refusal, Settings
from pacbayes.formats.sheet import Sheet
from pacbayes.formats.table import Table, read_rows
from pacbayes.maths.errors import InputError
from pacbayes.views.data.columns import Column, preview
from pacbayes.views.data.uploads import SMALL, File
from pacbayes.web.workers import Workers

# One table of each kind at a time bounds the memory.
_SMALL_TABLES, _LARGE_TABLES = Workers(), Workers()


def _workers(size: int) -> Workers:
    return _SMALL_TABLES if size <= SMALL else _LARGE_TABLES


def warm_up(size: int) -> None:
    _workers(size).submit(_import_pandas)


def _import_pandas() -> None:
    import pandas  # noqa: F401


class TableResult(NamedTuple):
    columns: list[Column]
    report: Report | None = None
    problem: InputError | None = None
    unreadable: bool = False  # so it is the same for any δ and any posterior
    crashed: bool = False  # so another try may do better


@dataclass(frozen=True)
class TableJob:
    file: File
    settings: Settings
    delta: float
    optimise: bool
    optimise_vote: bool

    @property
    def reading(self) -> tuple[File, Settings]:
        return self.file, self.settings

    @property
    def workers(self) -> Workers:
        return _workers(self.file.size)

    def __call__(self) -> TableResult:
        if (key := (self.file.sha256, self.settings)) not in _LAST:
            _LAST.clear()
            _LAST[key] = _read(*self.reading)
        columns, table = _LAST[key]
        if isinstance(table, InputError):
            return TableResult(columns, problem=table, unreadable=True)
        try:
            certified = report(table, self.delta, self.optimise, self.optimise_vote, self.file.name)
        except ValueError as error:
            return TableResult(columns, problem=_input_error(error))
        return TableResult(columns, certified)


# This process's last table, so that another δ costs no second reading. Only the same bytes find it.
_LAST: dict[tuple[str, Settings], tuple[list[Column], Table | InputError]] = {}


def _read(file: File, settings: Settings) -> tuple[list[Column], Table | InputError]:
    sheet = roles = None
    table: Table | InputError
    try:
        sheet = Sheet(b"".join(file.chunks), settings)
        roles = ColumnRoles(sheet.header, settings)
        table = read_rows(sheet, roles, file.sha256)
    except ValueError as error:
        table = _input_error(error)
    doubtful = table.columns if isinstance(table, Refusal) else ()
    return preview(sheet.header, roles, doubtful) if sheet else [], table


def _input_error(error: ValueError) -> InputError:
    """Without its traceback, which would keep the file in memory."""
    error.__context__ = None
    return error.with_traceback(None) if isinstance(error, InputError) else InputError(str(error))
