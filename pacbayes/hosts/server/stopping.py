"""Stop the server on Ctrl+C or SIGTERM, whatever its workers are doing."""

import multiprocessing
import os
import signal


def stop(*_: object) -> None:
    for worker in multiprocessing.active_children():
        worker.kill()
    os._exit(0)  # during an orderly exit, the killed workers would be started again


def stop_on_signals() -> None:
    """Process 1 of a container gets no signal that it has no handler for."""
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, stop)
