"""`pacbayes serve` against `panel serve baseline_app.py`, in Chromium and with a room joining."""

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
  const deadline = performance.now() + 20000;
  do {
    if (await new Promise(requestAnimationFrame) > deadline) throw new Error("no new value came");
  } while ([old, undefined, "…"].includes(risk()));
  return performance.now();
};
window.loaded = changed();
window.plotted = (async () => {
  while (!find("canvas")) if (await new Promise(requestAnimationFrame) > 20000) throw new Error("no plot");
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


def measure():
    servers = Server(), Server.panel(Path(__file__).with_name("baseline_app.py"))
    with servers[0], servers[1], sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        ours, base = first_loads(browser, servers)
        ours |= clicking(browser, servers[0])
        base |= clicking(browser, servers[1])
    for figures, server in zip((ours, base), servers, strict=True):
        with server:
            figures |= asyncio.run(joining(server, greet=figures is ours))
    yield ratio("baseline / ours, click to new value", base["click"], ours["click"], "ms", least=3)
    yield ratio("baseline / ours, server CPU per click", base["cpu"], ours["cpu"], "ms", least=10)
    yield ratio("baseline / ours, load to first value", base["load"], ours["load"], "ms", least=5)
    yield ratio("baseline / ours, load to plot", base["plot"], ours["plot"], "ms")
    yield Row(
        "received for a click, KB", f"baseline {base['received'] / 1e3:.1f}", ours["received"] / 1e3, most=6
    )
    yield ratio(f"baseline / ours, {ROOM} visitors joining", base["join"], ours["join"], "s", least=2)
    yield ratio("baseline / ours, memory per visitor", base["memory"], ours["memory"], "MB", least=1)
    yield Row("first load on the wire, MB", f"baseline {base['size'] / 1e6:.2f}", ours["size"] / 1e6, most=1)
    yield Row("second load on the wire, MB", "", ours["again"] / 1e6)
