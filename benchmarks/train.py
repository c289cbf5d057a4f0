"""The Train view: how soon it moves, what a room of visitors costs another one, and how often it fails."""

import asyncio
import itertools
import multiprocessing
import statistics
import time

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.measuring import Row, ratio
from benchmarks.page import click_delay, load
from benchmarks.visitor import Visitor, room
from pacbayes.maths.printing import bound
from pacbayes.views.train.classifiers import FAMILIES
from pacbayes.views.train.learning import BEST, DELTA, STEPS, WEIGHTS, Setting, evaluate
from pacbayes.views.train.populations import POPULATIONS
from tests.running import Server, launch_chromium

PRESSES, ROOM, SEEDS = 9, 100, 200
PLAYING = 2  # seconds

# Presses Train, with `fresh` straight after "New sample". Times run to the frame in which the scrubber's
# track has begun to fill, which is the frame that first draws the boundaries elsewhere.
PRESS = """async (fresh) => {
  const page = document.querySelector(".pacbayes");
  const progress = () => Number(page.querySelector("#train-step").style.getPropertyValue("--size"));
  const start = performance.now();
  const until = async (done) => {
    do if (await new Promise(requestAnimationFrame) > start + 20000) throw new Error(`never: ${done}`);
    while (!done());
  };
  if (fresh) page.querySelector("[name=train_seed]").click();
  page.querySelector(".progress button").click();
  await until(() => progress() > 0 && progress() < 1);
  const [moving, frames] = [performance.now(), []];
  await until(() => frames.push(0) && page.querySelector(".training").ariaBusy === "false");
  return [(moving - start) / 1000, 1000 * frames.length / (performance.now() - moving)];
}"""


def in_the_browser(server):
    with sync_playwright() as playwright, launch_chromium(playwright).new_context() as context:
        click = click_delay(load(context, server.url)[0])
        page, sent = context.new_page(), []
        page.on("websocket", lambda socket: socket.on("framesent", lambda text: sent.append(text)))
        page.goto(f"{server.url}?view=train")

        def press(fresh):
            page.wait_for_selector(".pacbayes[data-connected]:not([aria-busy])")
            page.wait_for_timeout(300)
            return page.evaluate(PRESS, fresh)

        (ready, rate), (fresh, _) = (
            np.median([press(fresh) for _ in range(PRESSES)], axis=0) for fresh in (False, True)
        )
    yield ratio("Train's first moving frame / a click", ready, click, "ms", most=10)
    yield ratio("the same, straight after New sample", fresh, click, "ms", most=10)
    yield Row(
        "messages sent for an animation",
        "",
        sum("train_step" in text for text in sent) / (2 * PRESSES),
        most=1,
    )
    yield Row("frames drawn in a second", "", rate)


def bystander(server, pipe):
    """Clicks in the experiment, in a process of its own. When asked, it hands over the delays so far."""

    async def clicking():
        visitor, delays = await Visitor().join(server), []
        for choice in itertools.cycle(["Point", "Good"]):
            delays.append((await visitor.ask("posterior", choice))[0])
            await asyncio.sleep(0.05)
            if pipe.poll():
                pipe.recv()
                pipe.send(delays)
                delays = []

    asyncio.run(clicking())


async def rush(server, pipe, name, seeds):
    """A room on one link presses Train at once; given a seed, a visitor first takes that sample."""

    def delays():
        pipe.send(None)
        return pipe.recv()

    async def press(visitor, seed):
        if seed:
            await visitor.ask("train_seed", seed)
        await visitor.ask("train_step", STEPS)
        return (await visitor.settled())["train=upper_risk"]

    visitors = await room(server, ROOM, query="view=train")
    await asyncio.gather(*(visitor.settled() for visitor in visitors))
    await asyncio.sleep(35)  # until the server has cleared away the sessions that joining left unused
    delays()
    await asyncio.sleep(5)
    usual, start = delays(), time.perf_counter()
    shown = await asyncio.gather(*map(press, visitors, seeds))
    taken = time.perf_counter() - start
    await asyncio.sleep(PLAYING)
    crowded = delays()
    for visitor in visitors:
        visitor.leave()
    right = [
        bound(evaluate(Setting("moons", 100, "curve", s), BEST, STEPS).certificate.upper_risk) for s in seeds
    ]
    return [
        Row(
            f"{name}, lost or wrong",
            f"of {ROOM}, all done in {taken:.1f} s",
            sum(map(str.__ne__, shown, right)),
            most=0,
        ),
        ratio(
            f"{name} / usual, click at the 95th",
            *(np.percentile(each, 95) for each in (crowded, usual)),
            "ms",
            most=5,
        ),
        Row(f"{name}, longest click, ms", f"of {len(crowded)}", 1000 * max(crowded)),
    ]


def in_a_room(server):
    forking = multiprocessing.get_context("fork")
    ours, theirs = forking.Pipe()
    process = forking.Process(target=bystander, args=(server, theirs))
    process.start()
    try:
        yield from asyncio.run(rush(server, ours, "one sample", [0] * ROOM))
        yield from asyncio.run(rush(server, ours, f"{ROOM} samples", range(1000, 1000 + ROOM)))
    finally:
        process.terminate()


def soundness():
    """A seed counts as a failure if the certificate at any weight is below the true risk."""
    failures = [
        statistics.mean(
            any(
                c.upper_risk < truth
                for c, truth in (
                    evaluate(Setting(data, 100, model, seed), fit, STEPS) for fit in range(len(WEIGHTS))
                )
            )
            for seed in range(SEEDS)
        )
        for data, model in itertools.product(POPULATIONS, FAMILIES)
    ]
    yield Row(
        f"share of {SEEDS} seeds that fail", "the worst data and model, n = 100", max(failures), most=DELTA
    )
    for n in 30, 100, 300, 1000:
        ends = [evaluate(Setting("moons", n, "curve", seed), BEST, STEPS) for seed in range(SEEDS)]
        upper, truth = np.mean([(c.upper_risk, truth) for c, truth in ends], axis=0)
        yield Row(f"moons, mean certificate at n = {n}", f"true risk {truth:.3f}", upper)


def measure():
    with Server() as server:
        yield from in_the_browser(server)
        yield from in_a_room(server)
    yield from soundness()
