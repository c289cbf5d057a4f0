"""A visitor's table, held in memory only, and read and certified away from the event loop.

The worker never touches what the page shows. The page asks for news while `busy`, and `advance` takes
in what has finished; so all state changes on the visitor's own turn, with no lock.
"""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pacbayes import formats
from pacbayes.formats import text
from pacbayes.formats.report import Report, report

if TYPE_CHECKING:
    from pacbayes.formats.table import Table

MAX_UPLOAD = 50 * 2**20
_WORKER = ThreadPoolExecutor(1)  # one table at a time bounds the memory, and leaves the loop its share


@dataclass(eq=False)
class File:
    name: str
    size: int
    chunks: list[bytes] = field(default_factory=list)

    @property
    def received(self) -> int:
        return sum(map(len, self.chunks))


EXAMPLE = File("digits_forest.csv", 0)


@dataclass(frozen=True)
class Result:
    file: File
    table: "Table"
    report: Report
    settings: tuple[float, bool]


class Dataset:
    def __init__(self) -> None:
        self.incoming: File | None = None
        self.file: File | None = None  # kept even if it is bad, so that another setting can be tried
        self.result: Result | None = None
        self.problem = ""
        self.progress = 0.0
        self._job: Future[Result] | None = None
        self._tried: tuple[Any, ...] = ()

    @property
    def busy(self) -> bool:
        return self._job is not None

    def start_upload(self, name: str, size: int) -> None:
        self.incoming, self.problem = None, ""
        try:
            text.check_size(size, MAX_UPLOAD)
        except ValueError as error:
            self.problem = f"{name}: {error}. The command pacbayes certify-table takes larger ones"
            return
        self.incoming, self.progress = File(name, size), 0.0

    def receive(self, chunk: bytes) -> None:
        if file := self.incoming:
            file.chunks.append(chunk)
            self.progress = file.received / max(1, file.size)
            if file.received == file.size:
                self.file, self.incoming = file, None
            elif not chunk or file.received > file.size:
                self.incoming = None
                self.problem = f"{file.name} changed or could not be read: choose it again"

    def advance(self, label: str | None, ignore: tuple[str, ...], delta: float, optimise: bool) -> None:
        """Take in a finished job, and start the next if the result is not yet for these settings."""
        if self._job and self._job.done():
            try:
                self.result = self._job.result()
            except ValueError as error:
                self.problem = str(error)
            self._job = None
        if self._job:
            return
        settings, last = (delta, optimise), self.result
        if (file := self.file) and self._tried != (file, label, ignore):
            self._tried, self.problem = (file, label, ignore), ""
            self._start(file, lambda: self._read(file, label, ignore), settings)
        elif last and last.settings != settings:
            self._start(last.file, lambda: last.table, settings)

    def _start(self, file: File, table: Callable[[], "Table"], settings: tuple[float, bool]) -> None:
        def work() -> Result:
            try:
                read = table()
            except ValueError as error:
                raise ValueError(f"{file.name}: {error}") from None
            return Result(file, read, report(read, *settings), settings)

        self.progress = 0.0
        self._job = _WORKER.submit(work)

    def _read(self, file: File, label: str | None, ignore: tuple[str, ...]) -> "Table":
        from pacbayes.formats.table import read_table  # Arrow is large, and most visitors bring no table

        if file is EXAMPLE:
            return read_table(Path(formats.__file__).with_name(file.name).read_bytes())
        return read_table(
            b"".join(file.chunks), label, ignore, lambda share: setattr(self, "progress", share)
        )
