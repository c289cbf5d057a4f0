"""Worker processes for slow calculations. A thread would hold the interpreter's lock against every visitor.

`ProcessPoolExecutor` is not used: it cannot stop running work, and one dead process fails its whole queue.
"""

import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from multiprocessing.process import BaseProcess
from queue import SimpleQueue
from typing import Any

from threadpoolctl import threadpool_limits

Work = Callable[[], Any]

_TRIES = 2
_GRACE = 2.0  # seconds that cancelled work may run on, which is about what a new process costs
_STOPPED = "The calculation stopped before it finished. The server may be low on memory. Try again"


class WorkerStopped(ValueError):
    """The work ran out of memory, or its process died on every try."""


class Workers:
    """A queue of work, done in order by one process, which starts when it is first needed."""

    def __init__(self) -> None:
        self._queue: SimpleQueue[tuple[Work, Future[Any]]] = SimpleQueue()
        self._thread: threading.Thread | None = None  # made later, because the server forks
        self._process: BaseProcess | None = None

    def submit(self, work: Work) -> Future[Any]:
        """Queue `work`, which must pickle. Cancelling the future drops it, even if it is running."""
        future: Future[Any] = Future()
        self._queue.put((work, future))
        if not self._thread:
            self._thread = threading.Thread(target=self._serve_queue, daemon=True)
            self._thread.start()
        return future

    @staticmethod
    def run_now(work: Work) -> Future[Any]:
        """Do `work` at once, in this process."""
        future: Future[Any] = Future()
        _resolve(future, *_result_and_error(work))
        return future

    def _serve_queue(self) -> None:
        while True:
            self._complete(*self._queue.get())

    def _complete(self, work: Work, future: Future[Any]) -> None:
        for _ in range(_TRIES):
            if future.cancelled() or not threading.main_thread().is_alive():  # or Python is exiting
                return None
            try:
                return _resolve(future, *self._run_in_process(work, future))
            except (EOFError, OSError):  # the process died, or its work was cancelled
                if self._process:
                    self._process.kill()
                self._process = None
            except Exception as error:  # the work does not pickle
                return _resolve(future, None, error)
        return _resolve(future, None, WorkerStopped(_STOPPED))

    def _run_in_process(self, work: Work, future: Future[Any]) -> Any:
        if not (self._process and self._process.is_alive()):
            context = multiprocessing.get_context("spawn")  # a fork would hold the server's sockets
            self._pipe, other_end = context.Pipe()
            with other_end:  # closed here, so that the process's death ends the pipe
                process = context.Process(target=_worker_main, args=[other_end], daemon=True)
                process.start()
            self._process = process
        self._pipe.send(work)
        self._pipe.recv()  # its imports are done; to kill it sooner would only delay the next work
        while not self._pipe.poll(_GRACE):
            if future.cancelled():
                raise EOFError
        return self._pipe.recv()


def _resolve(future: Future[Any], result: Any, error: Exception | None) -> None:
    if not future.set_running_or_notify_cancel():  # only now, because a running future cannot be cancelled
        return
    if error is None:
        future.set_result(result)
    else:
        future.set_exception(error)


def _result_and_error(work: Work) -> tuple[Any, Exception | None]:
    try:
        return work(), None
    except MemoryError:
        return None, WorkerStopped(_STOPPED)
    except Exception as error:
        error.add_note(traceback.format_exc())  # pickling drops the traceback, which the log needs
        return None, error


def _worker_main(pipe: Any) -> None:
    """Do the work that arrives, at a lower priority than the server, and end when the server does."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server would take a death by Ctrl+C for a crash
    if hasattr(os, "nice"):
        os.nice(10)
    threading.Thread(target=end_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):  # the server has ended
        while True:
            work = pipe.recv()
            threadpool_limits(1)  # on a busy machine, BLAS's threads mostly wait for each other
            pipe.send("started")
            pipe.send(_result_and_error(work))
