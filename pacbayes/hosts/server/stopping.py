"""Ending at once, whatever work is under way."""

import multiprocessing
import signal
import sys


def stop(*_: object) -> None:
    for worker in multiprocessing.active_children():  # Python would wait for their work to end
        worker.kill()
    sys.exit(0)


def stop_on_signals() -> None:
    """Process 1 of a container gets no signal that it has no handler for."""
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, stop)
