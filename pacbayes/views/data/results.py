"""Certifying a table in a worker, and which result the page shows: after a bad upload, the last good one."""

import logging
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from pacbayes.formats.columns import ColumnRoles
from pacbayes.formats.record import Record
from pacbayes.formats.report import Report, report
from pacbayes.formats.settings import Refusal, Settings
from pacbayes.views.data.columns import Column, with_choices
from pacbayes.views.data.uploads import SMALL, File, example
from pacbayes.web.workers import Workers

_KEPT = 6  # results, so that Back seldom waits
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
    out = dict.fromkeys(roles.left_out.keys() - roles.ignored if roles else (), "out")
    found = out | {roles.label: "label"} if roles else {}
    doubtful = read.columns if isinstance(read, Refusal) else ()
    columns = []
    for position, name in enumerate(sheet.header.shown_names):
        role = "doubtful" if name in doubtful else found.get(position, "classifier")
        cells = [row[position][:80] if position < len(row) else "" for row in sheet.header.first_rows[:3]]
        columns.append(Column(position, name, role, cells))
    return columns, read


@dataclass(frozen=True, eq=False)
class Shown:
    record: Record | None = None  # without one, no number is shown
    file: File | None = None  # that the result is for
    report: Report | None = None  # while another is awaited, the last one, which only holds its place
    awaited: TableJob | None = None
    problem: str = ""  # with a paper's numbers

    # The table that the link asks for. After a bad upload, the result above is another's.
    job: TableJob | None = None
    result: TableResult | None = None
    columns: Sequence[Column] = ()

    @property
    def refusal(self) -> ValueError | None:
        return self.result.problem if self.result else None


class Results:
    def __init__(self) -> None:
        self._results: dict[object, TableResult] = {}  # by job, or by what could not be read
        self._last = self._good = Shown()

    def without_table(self, shown: Shown) -> Shown:
        self._last = self._good = shown
        return shown

    def of_table(self, job: TableJob, paper: Shown) -> Shown:
        result, good = self._find(job), self._good
        # A refused choice of columns shows no result: the one before it would pass for this table's.
        is_new_upload = job.file is not example() and job.file is not good.file
        if not (result and result.problem and good.record and is_new_upload):
            shown = self._shown(job)
        elif good.job:  # with today's δ and posterior
            shown = self._shown(replace(job, file=good.job.file, settings=good.job.settings))
        else:
            shown = paper
        columns = self._last.columns if self._last.job and self._last.job.file is job.file else ()
        columns = with_choices(result.columns if result else columns, job.settings)
        self._last = replace(shown, job=job, result=result, columns=columns)
        if result and result.report:
            self._good = self._last
        return self._last

    def _shown(self, job: TableJob) -> Shown:
        if result := self._find(job):
            return Shown(result.report.record if result.report else None, job.file, result.report)
        return Shown(None, job.file, self._good.report if self._good.file is job.file else None, awaited=job)

    def _find(self, job: TableJob) -> TableResult | None:
        if job.file is example() and job not in self._results:  # quick enough for a link's first HTML
            self.keep(job, Workers.run_now(job))
        return self._results.get(job) or self._results.get((job.file, job.settings))

    def keep(self, job: TableJob, done: Future[TableResult]) -> None:
        try:
            result = done.result()
        except ValueError as error:
            result = TableResult([], problem=error, crashed=True)
        except Exception as error:
            logging.getLogger("pacbayes").error("A visitor's table failed", exc_info=error)
            cause = f"the work failed ({type(error).__name__}); the server's log has the cause"
            result = TableResult([], problem=ValueError(cause), crashed=True)
        self._results = dict(list(self._results.items())[1 - _KEPT :])
        self._results[(job.file, job.settings) if result.problem and not result.crashed else job] = result

    def forget(self) -> None:
        """All but the last good result: the others may have crashed, and they keep their files in memory."""
        job, result = self._good.job, self._good.result
        self._results = {job: result} if job and result else {}
