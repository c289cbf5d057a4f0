"""Certifying a table in a worker, and which result the page shows: after a bad upload, the last good one."""

import logging
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import NamedTuple

from pacbayes.formats.record import Record
from pacbayes.maths.errors import InputError
from pacbayes.tables.questions import Questions
from pacbayes.tables.report import Report, Table, report
from pacbayes.tables.settings import Settings
from pacbayes.views.data.columns import Column, with_choices, with_roles
from pacbayes.views.data.uploads import MAX_UPLOAD, SMALL, File, example
from pacbayes.web.workers import Workers

_KEPT = 6  # results, so that Back seldom waits
_SMALL_TABLES, _LARGE_TABLES = Workers(), Workers()  # one of each kind at a time bounds the memory
# This process's last table, so that another δ costs no second reading. Only the same bytes find it.
_LAST: dict[tuple[str, str, Settings], tuple[list[Column], Table | ValueError]] = {}


def workers_for(size: int, name: str = "") -> Workers:
    is_packed = name.lower().endswith((".xlsx", ".parquet"))  # so its size says little
    return _LARGE_TABLES if size > SMALL or is_packed else _SMALL_TABLES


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
        key = self.file.name, self.file.sha256, self.settings
        if key not in _LAST:
            _LAST.clear()
            _LAST[key] = _read(self.file, self.settings)
        columns, table = _LAST[key]
        if isinstance(table, ValueError):
            return TableResult(columns, problem=table)
        try:
            certified = report(table, self.delta, self.optimise, self.optimise_vote)
        except InputError as error:
            return TableResult(columns, problem=error)
        return TableResult(columns, certified)


def _read(file: File, settings: Settings) -> tuple[list[Column], Table | ValueError]:
    """The columns, with their roles as far as they are known; and the table, or why there is none."""
    from pacbayes.tables.steps import read_cells, read_losses  # these bring pandas, which is slow to import

    columns = []
    try:
        cells = read_cells(file.name, b"".join(file.chunks), settings, MAX_UPLOAD)
        for position, each in enumerate(cells.columns):
            first_cells = [each.text(row)[:80] for row in range(min(3, len(cells.lines)))]
            columns.append(Column(position, each.name, "unknown", first_cells))
        table = read_losses(cells, settings)
    except ValueError as error:
        error.__traceback__ = error.__context__ = None  # or they would keep the file in memory
        if isinstance(error, Questions):
            columns = with_roles(columns, error.columns, error.questions)
        return columns, error
    return with_roles(columns, table.columns), table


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

    def of_table(self, job: TableJob) -> Shown:
        result, good = self._find(job), self._good.job
        is_refused = result is not None and result.problem is not None
        # A refused choice of columns shows no result: the one before it would pass for this table's.
        # A refused upload leaves the visitor's last one on show, with today's δ and posterior.
        if is_refused and good and good.file is not job.file and example() not in (good.file, job.file):
            shown = self._shown(replace(job, file=good.file, settings=good.settings))
        else:
            shown = self._shown(job)
        columns: Sequence[Column] = ()
        if result:
            columns = result.columns
        elif self._last.job and self._last.job.file is job.file:
            columns = self._last.columns
        self._last = replace(shown, job=job, result=result, columns=with_choices(columns, job.settings))
        if result and result.report:
            self._good = self._last
        return self._last

    def _shown(self, job: TableJob) -> Shown:
        if result := self._find(job):
            return Shown(result.report.record if result.report else None, job.file, result.report)
        last_report = self._good.report if self._good.file is job.file else None
        return Shown(file=job.file, report=last_report, awaited=job)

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
        if result.problem and not result.crashed:  # another δ would be refused too
            self._results[job.file, job.settings] = result
        else:
            self._results[job] = result

    def forget(self) -> None:
        """All but the last good result: the others may have crashed, and they keep their files in memory."""
        job, result = self._good.job, self._good.result
        self._results = {job: result} if job and result else {}
