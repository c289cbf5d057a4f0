"""Which result the page shows: the one that was asked for, or after a bad upload the last good one."""

import logging
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace

from pacbayes.formats.record import Record
from pacbayes.formats.report import Report
from pacbayes.views.data.columns import Column, with_choices
from pacbayes.views.data.jobs import TableJob, TableResult
from pacbayes.views.data.uploads import File, example
from pacbayes.web.workers import Workers

_KEPT = 6  # results, so that Back seldom waits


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
