"""`pacbayes serve` against two plain Panel apps: in Chromium, on a slow phone, and with a room joining."""

import asyncio
import statistics
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.measuring import Row, cpu_time, memory, ratio
from benchmarks.visitor import room
from tests.running import Server, launch_chromium

CLICKS, LOADS, ROOM = 40, 9, 100

# Times run to the animation frame in which the upper risk first has its new text.
PROBE = """
const find = (selector, root = document) => root.querySelector(selector)
  ?? [...root.querySelectorAll("*")].map((e) => e.shadowRoot && find(selector, e.shadowRoot)).find(Boolean);
const risk = () => find("[data-value=upper_risk]")?.textContent;
const changed = async (old) => {
  const deadline = performance.now() + 120000;
  do {
    if (await new Promise(requestAnimationFrame) > deadline) throw new Error("no new value came");
  } while ([old, undefined, "…"].includes(risk()));
  return performance.now();
};
const until = async (found) => {
  do {
    if (await new Promise(requestAnimationFrame) > 120000) throw new Error(`never ${found}`);
  } while (!found());
};
window.loaded = changed();
window.plotted = (async () => {
  await until(() => find("canvas, svg[data-plot]"));
  return performance.now();
})();
window.choose = async (name) => {
  const [old, radio, menu] = [risk(), find(`[type=radio][value=${name}]`), find("select")];
  const start = performance.now();
  if (radio) radio.click();
  else { menu.value = name; menu.dispatchEvent(new Event("change")); }
  return await changed(old) - start;
};
"""
# Taps Point in the first frame that shows a value. Our plot says which bound it shows; a plain app's plot
# changes together with its values. The baseline loses so early a tap, so a plain app is tapped again.
EARLY_TAP = """
window.tapped = (async () => {
  await until(() => risk() && find("[type=radio][value=Point], select"));
  choose("Point");
  const ours = document.querySelector(".pacbayes");
  const again = setInterval(() => ours || ["Good", "Point"].map(choose), 3000);
  await until(() => risk() === "0.068446");
  clearInterval(again);
  await until(() => find(ours ? ".plot [role=img][aria-label*='0.068446']" : "canvas"));
  return performance.now();
})();
"""
SLOW_NETWORK = {"offline": False, "latency": 150, "downloadThroughput": 200_000, "uploadThroughput": 93_750}
PHONE_LOADS = 3


def load(context, url):
    """The page, the seconds to its first value and to its plot, and a growing list of the bytes received."""
    page, sizes = context.new_page(), []
    page.add_init_script(PROBE)
    network = context.new_cdp_session(page)
    network.send("Network.enable")
    network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    network.on(
        "Network.webSocketFrameReceived",
        lambda event: sizes.append(len(event["response"]["payloadData"].encode())),
    )
    page.goto(url, wait_until="commit")
    seconds = [page.evaluate(moment) / 1000 for moment in ("loaded", "plotted")]
    page.wait_for_timeout(1000)
    return page, seconds, sizes


def click_delay(page):
    delays = []
    for click in range(CLICKS):
        delays.append(page.evaluate("choose", ["Point", "Good"][click % 2]) / 1000)
        page.wait_for_timeout(300 + click)  # a pause that drifts against the screen's frames
    return statistics.median(delays)


def first_loads(browser, servers):
    """Each server's median time and size with an empty cache. They take turns, after one load to warm up."""
    rounds = []
    for _ in range(1 + LOADS):
        rounds.append([])
        for server in servers:
            with browser.new_context() as context:
                _, seconds, sizes = load(context, server.url)
                rounds[-1].append([*seconds, sum(sizes)])
    return [dict(zip(("load", "plot", "size"), row, strict=True)) for row in np.median(rounds[1:], axis=0)]


def on_a_slow_phone(browser, server):
    """With 1.6 Mbit/s, a round trip of 150 ms, a CPU four times slower and an empty cache."""
    rounds = []
    for _ in range(PHONE_LOADS):
        with browser.new_context(viewport={"width": 375, "height": 667}, is_mobile=True) as context:
            page = context.new_page()
            page.add_init_script(PROBE + EARLY_TAP)
            tools = context.new_cdp_session(page)
            tools.send("Network.enable")
            tools.send("Network.emulateNetworkConditions", SLOW_NETWORK)
            tools.send("Emulation.setCPUThrottlingRate", {"rate": 4})
            page.goto(server.url, wait_until="commit")
            rounds.append([page.evaluate(moment) / 1000 for moment in ("plotted", "tapped")])
    return dict(zip(("phone plot", "phone tap"), np.median(rounds, axis=0), strict=True))


def clicking(browser, server):
    with browser.new_context() as context:
        load(context, server.url)[0].close()
        page, _, sizes = load(context, server.url)
        again = sum(sizes)
        page.wait_for_timeout(40_000)  # until the server has cleared away the visitors above
        before = cpu_time(server)
        click = click_delay(page)
        cpu = (cpu_time(server) - before) / CLICKS
    return {"again": again, "click": click, "cpu": cpu, "received": (sum(sizes) - again) / CLICKS}


async def joining(server, greet):
    warm = await room(server, 10, greet=greet)
    before, start = memory(server), time.perf_counter()
    visitors = await room(server, ROOM, greet=greet)
    figures = {"join": time.perf_counter() - start, "memory": (memory(server) - before) / ROOM}
    for visitor in warm + visitors:
        visitor.leave()
    return figures


# Each figure's name and unit, and the least ratio wanted against the tuned app and against the baseline.
FIGURES = {
    "phone plot": ("slow phone, plot seen", "s", 10, 10),
    "phone tap": ("slow phone, early tap answered", "s", 7, 7),
    "click": ("click to new value", "ms", 3, 3),
    "cpu": ("server CPU per click", "ms", 1, 10),
    "load": ("load to first value", "ms", 1, 5),
    "plot": ("load to plot", "ms", 1, 1),
    "join": (f"{ROOM} visitors joining", "s", 1, 2),
    "memory": ("memory per visitor", "MB", 1, 1),
    "size": ("first load on the wire", "MB", 1, 1),
}


def measure():
    apps = (Path(__file__).with_name(f"{name}_app.py") for name in ("tuned", "baseline"))
    servers = Server(), *map(Server.panel, apps)
    with servers[0], servers[1], servers[2], sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        results = first_loads(browser, servers)
        for figures, server in zip(results, servers, strict=True):
            figures |= on_a_slow_phone(browser, server) | clicking(browser, server)
    ours, *others = results
    for figures, server in zip(results, servers, strict=True):
        with server:
            figures |= asyncio.run(joining(server, greet=figures is ours))
    for key, (name, unit, *targets) in FIGURES.items():
        for other, theirs, least in zip(("tuned", "baseline"), others, targets, strict=True):
            yield ratio(f"{other} / ours, {name}", theirs[key], ours[key], unit, least=least)
    detail = "tuned {:.1f}, baseline {:.1f}".format(*(each["received"] / 1e3 for each in others))
    yield Row("received for a click, KB", detail, ours["received"] / 1e3, most=6)
    yield Row("first load on the wire, MB", "", ours["size"] / 1e6, most=1)
    yield Row("second load on the wire, MB", "", ours["again"] / 1e6)
