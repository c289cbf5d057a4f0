"""Reading and certifying one table: what a worker is given, and what it hands back."""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from pacbayes.formats.report import Report, report
from pacbayes.formats.table import DoubtfulColumns, Preview, Settings, Table, preview, read_table
from pacbayes.maths.errors import InputError, Message
from pacbayes.views.data.uploads import SMALL, File
from pacbayes.web.workers import Workers

# One table of each kind at a time bounds the memory.
_SMALL_TABLES, _LARGE_TABLES = Workers(), Workers()


class Outcome(NamedTuple):
    preview: Preview | None = None
    report: Report | None = None
    problem: Message = Message()
    doubtful: tuple[str, ...] = ()  # columns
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
        return _SMALL_TABLES if self.file.size <= SMALL else _LARGE_TABLES

    def __call__(self) -> Outcome:
        read = _read(*self.reading)
        if isinstance(read, Outcome):
            return read
        top, table = read
        try:
            return Outcome(top, report(table, self.delta, self.optimise, self.optimise_vote))
        except ValueError as error:
            return Outcome(top, problem=_message(error))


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
            return Outcome(top, None, _message(error), doubtful, unreadable=True)
    return _LAST[key]


def _message(error: ValueError) -> Message:
    return Message(*error.args) if isinstance(error, InputError) else Message(str(error))
