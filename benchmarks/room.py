"""A room: phones on real websockets follow a projector through the tour's ten questions."""

import asyncio
import random
import re
import statistics
import time
from collections import Counter
from urllib.parse import parse_qsl

import numpy as np
import psutil

from benchmarks.measuring import Row, cpu_time, ratio
from benchmarks.visitor import Visitor
from pacbayes.formats.tour import load_tour
from tests.running import Server

SECONDS_TO_ANSWER = 2
DIRECTIONS = "rise", "fall", "stay"
KEY = "the-projectors-key"


class Member(Visitor):
    """A visitor who also takes in what the server pushes."""

    async def enter(self, server, query, identity):
        await self.join(server, query)
        await self.ask("enter_room", identity)
        self.changed = asyncio.Event()
        self.counts = []  # each count of answers that it has shown, and when
        self.reader = asyncio.create_task(self._read())
        return self

    async def _read(self):
        while True:
            await self._updates()
            if count := re.search(r'data-answered="(\d+)"', self.fragments.get("tally", "")):
                self.counts.append((int(count[1]), time.perf_counter()))
            self.changed.set()

    async def shows(self, condition):
        """The time at which `condition` holds of its link's fields and its fragments."""
        async with asyncio.timeout(60):
            while not condition(dict(parse_qsl(self.fragments["link"])), self.fragments):
                self.changed.clear()
                await self.changed.wait()
        return time.perf_counter()

    def leave(self):
        self.reader.cancel()
        super().leave()


async def turn(projector, phones, step):
    """How long each phone takes to show the slide. Its link arrives with all the rest of it."""
    pressed = time.perf_counter()
    projector.send("turn", 1)
    arrived = (each.shows(lambda link, _: link.get("step") == str(step)) for each in (projector, *phones))
    return [moment - pressed for moment in await asyncio.gather(*arrived)][1:]


async def answer(phone, step, choices, rng):
    """One in ten changes their mind. Returns when it first answered, and its last answer."""
    await asyncio.sleep(rng.uniform(0, SECONDS_TO_ANSWER))
    sent = time.perf_counter()
    answers = rng.sample(choices, 2 if rng.random() < 0.1 else 1)
    for each in answers:
        phone.send(f"answer.{step}", each)
    await phone.shows(lambda link, _: answers[-1] in (link.get("step_guess"), link.get("step_mark")))
    return sent, answers[-1]


def revealed(projector, asks_for_a_number):
    if asks_for_a_number:
        return Counter(map(str, projector.data("plot:kl")["data"]["guesses"]["x"]))
    found = re.findall(r'data-tally="(\w+)">(\d+)', projector.fragments["tally"])
    return Counter({direction: int(count) for direction, count in found})


def busiest_share(server):
    """The share of the websockets that the busier process has."""
    forks = psutil.Process(server.process.pid).children()
    sockets = [
        sum(each.status == psutil.CONN_ESTABLISHED for each in fork.net_connections()) for fork in forks
    ]
    return max(sockets) / sum(sockets)


async def lecture(server, size):
    """The rows for a room of this size, and the server's CPU time for each phone and question."""
    rng, steps = random.Random(0), load_tour()
    opener = await Visitor().join(server, "present=1&view=tour")
    link = (await opener.ask("open_room", KEY))[1]["link"]
    opener.leave()
    projector = await Member().enter(server, link, f"lecturer {KEY}")
    query = f"room={dict(parse_qsl(link))['room']}"
    phones = await asyncio.gather(*(Member().enter(server, query, f"phone{i}") for i in range(size)))
    await asyncio.sleep(35)  # until the server has cleared away the sessions that joining left unused

    slides, behind, miscounted, cpu = [], [], 0, cpu_time(server)
    for number, step in enumerate(steps):
        question = 2 * number + 1
        slides += await turn(projector, phones, question)
        projector.counts.clear()
        choices = [str(percent / 100) for percent in range(1, 20)] if step.number_up_to else DIRECTIONS
        given = await asyncio.gather(*(answer(each, question, choices, rng) for each in phones))
        await projector.shows(lambda _, fragments: f'data-answered="{size}"' in fragments["tally"])
        for rank, (sent, _) in enumerate(sorted(given), 1):
            behind.append(next(moment for count, moment in projector.counts if count >= rank) - sent)
        slides += await turn(projector, phones, question + 1)
        expected, shown = Counter(last for _, last in given), revealed(projector, step.number_up_to)
        miscounted += (expected - shown).total() + (shown - expected).total()
    cpu, busiest = cpu_time(server) - cpu, busiest_share(server)
    for each in projector, *phones:
        each.leave()

    name = f"room of {size}"
    median = f"median {statistics.median(slides):.2f} s; one process has {busiest:.0%} of the phones"
    rows = [
        Row(f"{name}, answers lost or counted twice", f"of {size * len(steps)}", miscounted, most=0),
        Row(f"{name}, new slide, 95th percentile, s", median, np.percentile(slides, 95), most=1),
        Row(
            f"{name}, count behind at most, s",
            f"median {statistics.median(behind):.2f} s",
            max(behind),
            most=0.5,
        ),
    ]
    return rows, cpu / size / len(steps)


def measure():
    costs = {}
    for size in 20, 200:
        with Server("--processes", "2") as server:
            rows, costs[size] = asyncio.run(lecture(server, size))
        yield from rows
    yield ratio("room of 200 / of 20, CPU for a phone's question", costs[200], costs[20], "ms", most=1.1)
