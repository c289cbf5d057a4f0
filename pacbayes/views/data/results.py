"""Which result the page shows: the one that was asked for, or after a bad upload the last good one."""

import logging
from concurrent.futures import Future
from dataclasses import dataclass, replace

from pacbayes.formats.record import Record
from pacbayes.formats.report import Report
from pacbayes.formats.table import Preview
from pacbayes.maths.errors import Message
from pacbayes.views.data.columns import Column, marked
from pacbayes.views.data.jobs import Job, Outcome
from pacbayes.views.data.uploads import File, example
from pacbayes.web.workers import Workers, WorkerStopped

_KEPT = 6  # outcomes, so that Back seldom waits


@dataclass(frozen=True, eq=False)
class Shown:
    record: Record | None = None  # without one, no number is shown
    file: File | None = None  # that the result is for
    report: Report | None = None  # while another is awaited, the last one, which only holds its place
    awaited: Job | None = None
    problem: str = ""  # with a paper's numbers

    # The table that the link asks for. After a bad upload, the result above is another's.
    job: Job | None = None
    outcome: Outcome | None = None
    top: Preview | None = None

    @property
    def own_report(self) -> Report | None:
        """The report, unless it stands in for a table that was refused."""
        return None if self.outcome and self.outcome.problem else self.report

    @property
    def columns(self) -> list[Column]:
        if not (self.job and self.top):
            return []
        outcome = self.outcome or Outcome()
        return marked(self.top, self.job.settings, outcome.columns, outcome.doubtful)


class Results:
    def __init__(self) -> None:
        self._outcomes: dict[object, Outcome] = {}  # by job, or by what could not be read
        self._last = self._good = Shown()

    def without_table(self, shown: Shown) -> Shown:
        self._last = self._good = shown
        return shown

    def of_table(self, job: Job, paper: Shown) -> Shown:
        outcome, good = self._find(job), self._good
        # A refused choice of columns shows no result: the one before it would pass for this table's.
        is_new_upload = job.file is not example() and job.file is not good.file
        if not (outcome and outcome.problem and good.record and is_new_upload):
            shown = self._result(job)
        elif good.job:  # with today's δ and posterior
            shown = self._result(replace(job, file=good.job.file, settings=good.job.settings))
        else:
            shown = paper
        top = self._last.top if self._last.job and self._last.job.file is job.file else None
        self._last = replace(shown, job=job, outcome=outcome, top=outcome.preview if outcome else top)
        if outcome and outcome.report:
            self._good = self._last
        return self._last

    def _result(self, job: Job) -> Shown:
        if outcome := self._find(job):
            return Shown(outcome.report.record if outcome.report else None, job.file, outcome.report)
        return Shown(None, job.file, self._good.report if self._good.file is job.file else None, awaited=job)

    def _find(self, job: Job) -> Outcome | None:
        if job.file is example() and job not in self._outcomes:  # quick enough for a link's first HTML
            self.keep(job, Workers.run_now(job))
        return self._outcomes.get(job) or self._outcomes.get(job.reading)

    def keep(self, job: Job, done: Future[Outcome]) -> None:
        try:
            outcome = done.result()
        except WorkerStopped as error:
            outcome = Outcome(problem=Message(str(error)), crashed=True)
        except Exception as error:
            logging.getLogger("pacbayes").error("A visitor's table failed", exc_info=error)
            cause = f"the work failed ({type(error).__name__}); the server's log has the cause"
            outcome = Outcome(problem=Message(cause), crashed=True)
        self._outcomes = dict(list(self._outcomes.items())[1 - _KEPT :])
        self._outcomes[job.reading if outcome.unreadable else job] = outcome

    def forget(self) -> None:
        """All but the last good outcome: the others may have crashed, and they keep their files in memory."""
        job, outcome = self._good.job, self._good.outcome
        self._outcomes = {job: outcome} if job and outcome else {}
