"""Slow work, in processes of its own: a thread would hold the interpreter's lock against every visitor."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from typing import Any

from threadpoolctl import threadpool_limits


class Workers:
    """A queue of work, and the processes that serve it. They start when first needed."""

    def __init__(self, size: int = 1) -> None:
        self._size = size
        self._pool: ProcessPoolExecutor | None = None

    def submit(self, work: Callable[[], Any]) -> Future[Any]:
        try:
            if self._pool:
                return self._pool.submit(work)
        except BrokenExecutor:  # a worker was killed, perhaps for its memory
            pass
        # Unlike a fork, a spawned process holds none of the server's sockets.
        self._pool = ProcessPoolExecutor(self._size, multiprocessing.get_context("spawn"), _serve_quietly)
        return self._pool.submit(work)

    @staticmethod
    def here(work: Callable[[], Any]) -> Future[Any]:
        """The same work, done at once: for a visit that nobody is watching."""
        future: Future[Any] = Future()
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)
        return future


def _serve_quietly() -> None:
    """Give way to the server, and end with it or on Ctrl+C, even in the middle of work."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if hasattr(os, "nice"):
        os.nice(10)
    threadpool_limits(1)  # on a busy machine, BLAS's threads mostly wait for each other
    threading.Thread(target=end_with_parent, daemon=True).start()
