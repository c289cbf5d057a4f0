"""A lecture hall: 200 visitors clicking while others simulate, upload and train. Every answer is checked."""

import asyncio
import random
import time
from collections import Counter
from urllib.parse import parse_qsl

import numpy as np

from benchmarks.busy_workers import Table, bring_tables, judge_training, kill_workers, train
from benchmarks.measuring import Row, cpu_time, memory, ratio
from benchmarks.upload import upload
from benchmarks.visitor import LEFT_WAITING, LOST, RIGHT, WRONG, Visitor, room
from pacbayes import certify
from pacbayes.formats.presets import CONTROLS, load_presets
from pacbayes.maths.certificate import LABELS, printed
from tests.running import Server

VISITORS, SECONDS, PAUSE, KILL_EVERY = 200, 120, 5, 10
PRESETS = load_presets()


def judge(fragments, state):
    posterior, errors = PRESETS.posterior[state["posterior"]], PRESETS.errors[state["errors"]]
    expected = printed(certify(posterior, errors, int(state["n"]), float(state["delta"])))
    return RIGHT if {name: fragments[f"={name}"] for name in LABELS} == expected else WRONG


async def click(visitor, seed, pause, seconds):
    """The delay of each answer, and the verdict on it."""
    rng, answers = random.Random(seed), []
    state = {field: str(PRESETS.start[field]) for field in CONTROLS} | dict(
        parse_qsl(visitor.fragments["link"])
    )
    end = time.monotonic() + seconds
    await asyncio.sleep(rng.uniform(0, pause))
    while time.monotonic() < end:
        field, start = rng.choice(CONTROLS), time.monotonic()
        state[field] = rng.choice(
            [each for each in map(str, getattr(PRESETS, field)) if each != state[field]]
        )
        try:
            delay, fragments = await visitor.ask(field, state[field])
        except TimeoutError:
            return [*answers, (time.monotonic() - start, LEFT_WAITING)]
        answers.append((delay, judge(fragments, state)))
        await asyncio.sleep(pause * rng.uniform(0.5, 1.5))
    return answers


async def all_click(visitors):
    answers = await asyncio.gather(*(click(each, seed, PAUSE, SECONDS) for seed, each in enumerate(visitors)))
    return zip(*(answer for each in answers for answer in each), strict=True)


def failures(name, verdicts):
    counts = Counter(verdicts)
    detail = ", ".join(f"{counts[kind]} {kind}" for kind in (WRONG, LOST, LEFT_WAITING))
    return Row(f"{name}, failed", f"{detail}, of {counts.total()}", counts.total() - counts[RIGHT], most=0)


async def simulate(server):
    visitor, delays = await Visitor().join(server, "view=limits&limits_lesson=prior&limits_m=10000"), []
    for seed in range(1, SECONDS // 2):
        delays.append((await visitor.ask("seed", seed))[0])
        await asyncio.sleep(2)
    return delays


async def bring_a_table(server, table):
    await asyncio.sleep(SECONDS / 4)
    visitor, start = await Visitor().join(server, "view=data"), time.monotonic()
    fragments = await upload(visitor, "table.csv", table.data)
    return time.monotonic() - start, table.judge(fragments)


async def lecture(server, visitors, table):
    alone = await click(visitors[0], 0, pause=0.25, seconds=SECONDS / 6)
    cpu = cpu_time(server)
    simulations, (upload_time, uploaded), (delays, verdicts) = await asyncio.gather(
        simulate(server), bring_a_table(server, table), all_click(visitors)
    )
    cpu = cpu_time(server) - cpu
    crowded, quiet = np.percentile(delays, 95), np.percentile([delay for delay, _ in alone], 95)
    return [
        failures("hall, answers", [*verdicts, uploaded]),
        ratio("hall / alone, 95th percentile of the delay", crowded, quiet, "ms", most=5),
        Row("hall, longest delay, ms", "", 1000 * max(delays)),
        Row("hall, largest simulation, median ms", "", 1000 * np.median(simulations), most=100),
        Row("hall, upload to certificate, s", f"{len(table.data) / 2**20:.1f} MB", upload_time),
        Row("hall, cores in use", "", cpu / SECONDS),
    ]


async def workshop(server, visitors, small, large, kills):
    """The same hall, while four more visitors upload without a break and two train."""
    (delays, verdicts), tables, runs, were_busy = await asyncio.gather(
        all_click(visitors),
        asyncio.gather(
            *(bring_tables(server, each, SECONDS) for each in [[small, large], [large, small]] * 2)
        ),
        asyncio.gather(train(server, SECONDS), train(server, SECONDS)),
        kill_workers(server, KILL_EVERY, SECONDS if kills else 0),
    )
    name = "killed workers" if kills else "busy workers"
    rows = [
        failures(f"{name}, clicks", verdicts),
        failures(f"{name}, tables", [verdict for each in tables for verdict in each]),
        failures(f"{name}, training runs", [verdict for each in runs for verdict in judge_training(each)]),
        Row(f"{name}, 95th percentile of a click, ms", "", 1000 * np.percentile(delays, 95)),
    ]
    if kills:
        least = SECONDS / KILL_EVERY / 2
        rows.append(Row(f"{name}, busy when killed", f"of {len(were_busy)}", sum(were_busy), least=least))
    return rows


async def one_room(server, small, large, largest):
    start = time.monotonic()
    visitors = await room(server, VISITORS, early_tap="posterior=Point")
    joined, taps = time.monotonic() - start, [each.preview_delay for each in visitors]
    point = printed(certify([1, 0, 0], PRESETS.errors["Mixed"], 100))["upper_risk"]
    verdicts = [
        RIGHT if point in v.preview and v.fragments["=upper_risk"] == point else WRONG for v in visitors
    ]
    await asyncio.sleep(35)  # until the server has cleared away the sessions that joining left unused
    return [
        failures("hall, early taps", verdicts),
        Row("hall, all have joined and tapped early, s", f"longest wait for a tap {max(taps):.1f} s", joined),
        *await lecture(server, visitors, largest),
        *await workshop(server, visitors, small, large, kills=False),
        *await workshop(server, visitors, small, large, kills=True),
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
    tables = Table(5_000), Table(46_000), Table(259_000)  # 1, 9 and 50 MB
    with Server() as server:
        yield from asyncio.run(one_room(server, *tables))
    with Server() as server:
        yield asyncio.run(come_and_go(server))
