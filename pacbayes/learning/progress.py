"""A progress line on standard error that appears only once a fit has been running for a while."""

from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from pacbayes.maths.learner import Tick

DELAY = 5.0  # seconds


@contextmanager
def progress() -> Iterator[Tick]:
    with tqdm(desc="Lowering the bound", unit=" steps", delay=DELAY, leave=False) as line:
        yield line.update
