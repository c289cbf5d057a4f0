"""Reading and certifying one table: what a worker is given, and what it hands back."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from pacbayes.formats.report import Report, report
from pacbayes.formats.table import Columns, DoubtfulColumns, Preview, Settings, Table, preview, read_table
from pacbayes.maths.errors import InputError, Message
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


class Outcome(NamedTuple):
    preview: Preview | None = None
    report: Report | None = None
    problem: Message = Message()
    columns: Columns | None = None  # of a table with `doubtful` ones, as they would be without those
    doubtful: tuple[str, ...] = ()
    unreadable: bool = False  # so it is the same for any δ and any posterior
    crashed: bool = False  # so another try may do better


@dataclass(frozen=True)
class Job:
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

    def __call__(self) -> Outcome:
        read = _read(*self.reading)
        if isinstance(read, Outcome) and read.doubtful:  # to mark the other columns; most visitors go on so
            rest = _read(self.file, replace(self.settings, ignore=self.settings.ignore + read.doubtful))
            return read if isinstance(rest, Outcome) else read._replace(columns=rest[1].columns)
        if isinstance(read, Outcome):
            return read
        top, table = read
        try:
            certified = report(table, self.delta, self.optimise, self.optimise_vote, self.file.name)
        except ValueError as error:
            return Outcome(top, None, _message(error), table.columns)
        return Outcome(top, certified, columns=table.columns)


# This process's last table, so that another δ costs no second reading. Only the same bytes find it.
_LAST: dict[tuple[str, Settings], tuple[Preview | None, Table]] = {}


def _read(file: File, settings: Settings) -> tuple[Preview | None, Table] | Outcome:
    if (key := (file.sha256, settings)) not in _LAST:
        _LAST.clear()
        data, top = b"".join(file.chunks), None
        with suppress(ValueError):  # reading it fails too, and says why
            top = preview(data, settings)
        try:
            _LAST[key] = top, read_table(data, settings)
        except ValueError as error:
            doubtful = error.columns if isinstance(error, DoubtfulColumns) else ()
            return Outcome(top, None, _message(error), doubtful=doubtful, unreadable=True)
    return _LAST[key]


def _message(error: ValueError) -> Message:
    return Message(*error.args) if isinstance(error, InputError) else Message(str(error))
