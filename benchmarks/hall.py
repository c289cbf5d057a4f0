"""A lecture hall: 200 visitors clicking, one simulating and one uploading, with every answer checked."""

import asyncio
import random
import time

import numpy as np

from benchmarks.measuring import Row, cpu_time, memory, ratio
from benchmarks.tables import predictions
from benchmarks.upload import upload
from benchmarks.visitor import Visitor, room
from pacbayes import certify
from pacbayes.formats.presets import CONTROLS, load_presets
from pacbayes.maths.certificate import LABELS, printed
from tests.running import Server

VISITORS, SECONDS, PAUSE = 200, 120, 5
PRESETS = load_presets()


def values(frame):
    return {name: frame[f"={name}"] for name in LABELS}


async def click(visitor, seed, pause, seconds):
    """The delay of each answer, and whether it was right. A lost one raises."""
    rng, state, answers = random.Random(seed), dict(PRESETS.start), []
    end = time.monotonic() + seconds
    await asyncio.sleep(rng.uniform(0, pause))
    while time.monotonic() < end:
        field = rng.choice(CONTROLS)
        state[field] = rng.choice([choice for choice in getattr(PRESETS, field) if choice != state[field]])
        delay, frame = await visitor.ask(field, state[field])
        posterior, errors = PRESETS.posterior[state["posterior"]], PRESETS.errors[state["errors"]]
        answers.append(
            (delay, values(frame) == printed(certify(posterior, errors, state["n"], state["delta"])))
        )
        await asyncio.sleep(pause * rng.uniform(0.5, 1.5))
    return answers


async def simulate(server):
    visitor, delays = await Visitor().join(server, "view=limits&limits_lesson=prior&limits_m=10000"), []
    for seed in range(1, SECONDS // 2):
        delays.append((await visitor.ask("seed", seed))[0])
        await asyncio.sleep(2)
    return delays


async def bring_a_table(server, data, expected):
    await asyncio.sleep(SECONDS / 4)
    visitor, start = await Visitor().join(server, "view=data"), time.monotonic()
    frame = await upload(visitor, "table.csv", data)
    return time.monotonic() - start, values(frame) == expected


async def lecture(server, data, expected):
    visitors = await room(server, VISITORS)
    await asyncio.sleep(35)  # until the server has cleared away the sessions that joining left unused
    alone = await click(visitors.pop(), 0, pause=0.25, seconds=20)
    visitors += await room(server, 1)
    cpu = cpu_time(server)
    simulations, (upload_time, upload_right), *answers = await asyncio.gather(
        simulate(server),
        bring_a_table(server, data, expected),
        *(click(visitor, seed, PAUSE, SECONDS) for seed, visitor in enumerate(visitors)),
    )
    cpu = cpu_time(server) - cpu
    delays, right = zip(*(answer for each in answers for answer in each), strict=True)
    crowded, quiet = np.percentile(delays, 95), np.percentile([delay for delay, _ in alone], 95)
    return [
        Row("hall, wrong answers", f"of {len(right) + 1}", [*right, upload_right].count(False), most=0),
        ratio("hall / alone, 95th percentile of the delay", crowded, quiet, "ms", most=5),
        Row("hall, longest delay, ms", "", 1000 * max(delays)),
        Row("hall, largest simulation, median ms", "", 1000 * np.median(simulations), most=100),
        Row("hall, upload to certificate, s", f"{len(data) / 2**20:.1f} MB", upload_time),
        Row("hall, cores in use", "", cpu / SECONDS),
    ]


async def come_and_go(server):
    levels = []
    for _ in range(5):
        for visitor in await room(server, 200):
            await visitor.ask("posterior", "Point")
            visitor.leave()
        await asyncio.sleep(40)  # Bokeh keeps a closed session for up to 32 s, and Panel then collects it
        levels.append(memory(server))
    detail = " ".join(f"{level / 1e6:.0f}" for level in levels) + " MB after each 200"
    return Row("memory, after 1,000 / after 600 visitors", detail, levels[-1] / levels[2], most=1.05)


def measure():
    table = predictions(259_000)
    errors = table.iloc[:, 1:].ne(table.label, axis=0).mean()
    expected = printed(certify([0.01] * 100, errors, len(table)))
    with Server() as server:
        yield from asyncio.run(
            lecture(server, table.to_csv(index=False, lineterminator="\n").encode(), expected)
        )
    with Server() as server:
        yield asyncio.run(come_and_go(server))
