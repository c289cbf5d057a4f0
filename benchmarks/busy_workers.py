"""Visitors who keep the server's workers busy, and a killer of those workers. Each answer is checked."""

import asyncio
import itertools
import time
from contextlib import suppress

import psutil

from benchmarks.tables import predictions
from benchmarks.upload import upload
from benchmarks.visitor import LEFT_WAITING, LOST, RIGHT, WRONG, Visitor
from pacbayes import certify, certify_gaussian, train_example
from pacbayes.maths.printing import bound

_SEEDS = itertools.count(1)  # the server keeps the runs that it has trained, so none is asked for twice
_TRAINING = "view=train&train_data=moons&train_n=1000&train_model=curve&train_step=20"


class Table:
    def __init__(self, rows):
        cells = predictions(rows)
        self.rows, self.errors = rows, cells.iloc[:, 1:].ne(cells.label, axis=0).mean()
        self.data = cells.to_csv(index=False, lineterminator="\n").encode()

    def judge(self, fragments, delta=0.05):
        expected = certify([0.01] * 100, self.errors, self.rows, delta).upper_risk
        return _judge(fragments, "=upper_risk", expected)


def _judge(fragments, name, expected):
    if fragments is None:
        return LEFT_WAITING
    if not fragments.get(name, "")[:1].isdigit():  # such as after a notice that says to try again
        return LOST
    return RIGHT if fragments[name] == bound(expected) else WRONG


async def _in_time(request):
    """A copy of the fragments, or None if they never came."""
    with suppress(TimeoutError):
        return dict(await request)
    return None


async def bring_tables(server, tables, seconds):
    """Upload each table in turn, and change δ while it waits, which leaves a cancelled job in the queue."""

    async def certified(visitor, table, delta):
        await upload(visitor, "table.csv", table.data, wait=False)
        await visitor.ask("delta", delta)
        return await visitor.settled()

    end, verdicts = time.monotonic() + seconds, []
    for table, delta in zip(itertools.cycle(tables), itertools.cycle([0.01, 0.02, 0.1])):
        if time.monotonic() > end:
            break
        visitor = await Visitor().join(server, "view=data")
        verdicts.append(table.judge(await _in_time(certified(visitor, table, delta)), delta))
        visitor.leave()
    return verdicts


async def train(server, seconds):
    """Train on one new sample after another. Returns each seed's fragments, for `judge_training`."""

    async def trained(seed):
        await visitor.ask("open", f"{_TRAINING}&seed={seed}")
        return await visitor.settled()

    visitor, end, pages = await Visitor().join(server), time.monotonic() + seconds, {}
    while time.monotonic() < end:
        seed = next(_SEEDS)
        pages[seed] = await _in_time(trained(seed))
        await asyncio.sleep(1)
    visitor.leave()
    return pages


def judge_training(pages):
    """Slow, so it is done after the run, where it delays no visitor."""
    for seed, fragments in pages.items():
        expected = certify_gaussian(*train_example("moons", 1000, "curve", seed)).upper_risk
        yield _judge(fragments, "train=upper_risk", expected)


async def kill_workers(server, every, seconds):
    """Kill one of this server's own workers at each interval. Returns, for each, whether it was busy."""
    were_busy = []
    for count in range(int(seconds / every)):
        await asyncio.sleep(every)
        workers = {}
        for process in psutil.Process(server.process.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                if "spawn_main" in " ".join(process.cmdline()):
                    workers[process] = process.status() == psutil.STATUS_RUNNING
        if candidates := [each for each, busy in workers.items() if busy] or list(workers):
            victim = candidates[count % len(candidates)]
            with suppress(psutil.NoSuchProcess):
                victim.kill()
                were_busy.append(workers[victim])
    return were_busy
