"""A row of results, and the clocks behind it."""

import math
import statistics
import time
from typing import NamedTuple

import psutil


class Row(NamedTuple):
    name: str
    detail: str
    figure: float
    least: float = -math.inf
    most: float = math.inf

    @property
    def met(self):
        return self.least <= self.figure <= self.most

    def __str__(self):
        target = f">= {self.least:g}" if self.least > -math.inf else f"<= {self.most:g}"
        verdict = f"{target:8} {'met' if self.met else 'MISSED'}" if "inf" not in target else ""
        return f"{self.name:48}{self.figure:8.2f}  {verdict:16}{self.detail}"


def ratio(name, numerator, denominator, unit, **target):
    scale = {"s": 1, "ms": 1e3, "us": 1e6, "MB": 1e-6}[unit]
    return Row(
        name, f"{numerator * scale:.4g} / {denominator * scale:.4g} {unit}", numerator / denominator, **target
    )


def medians(*functions, rounds):
    """Each function's median time. They take turns, so that a slow moment falls on all alike."""
    times = [[] for _ in functions]
    for _ in range(rounds):
        for function, taken in zip(functions, times, strict=True):
            start = time.perf_counter()
            function()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken) for taken in times]


def _family(server):
    parent = psutil.Process(server.process.pid)
    return [parent, *parent.children(recursive=True)]


def cpu_time(server):
    return sum(sum(process.cpu_times()[:2]) for process in _family(server))


def memory(server):
    """Bytes, with pages that processes share counted once where the system can tell."""
    infos = [process.memory_full_info() for process in _family(server)]
    return sum(getattr(info, "pss", info.uss) for info in infos)
