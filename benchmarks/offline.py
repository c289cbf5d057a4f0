"""The export: its size, how long it takes to write, and how many frames a click takes in each view."""

import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.measuring import Row
from tests.running import BIN, launch_chromium

CLICKS = 20
# For each view, a link, and two controls to click in turn.
VIEWS = {
    "view=experiment": ["[value=Point]", "[value=Good]"],
    "view=tour&step=2": ["[value=Point]", "[value=Good]"],
    "view=compare": ["[value=Point]", "[value=Good]"],
    "view=train&train_step=20": ["[value=rings]", "[value=moons]"],
    "view=lessons": ["[name=open_lesson][value=many]", "[name=open_lesson][value=temperature]"],
}

# Counts the animation frames up to the first in which the view has its new text.
FRAMES = """async (selector) => {
  const text = () => document.querySelector(".view").textContent;
  const old = text();
  let frames = 0;
  document.querySelector(selector).click();
  do await new Promise(requestAnimationFrame); while (++frames < 600 && text() === old);
  return frames;
}"""


def export(name, out, *flags, megabytes):
    start = time.perf_counter()
    subprocess.run([BIN / "pacbayes", "export", out, *flags], check=True, capture_output=True)
    yield Row(f"export, {name}, s", "", time.perf_counter() - start, most=60)
    yield Row(f"export, {name}, MB", "", out.stat().st_size / 1e6, most=megabytes)


def measure():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        out = Path(folder, "course.html")
        yield from export("the experiment", out, megabytes=1.52)
        yield from export("all views", out, "--views=all", megabytes=5)
        page = launch_chromium(playwright).new_page()
        for query, controls in VIEWS.items():
            page.goto(f"{out.as_uri()}?{query}")
            page.wait_for_selector(".pacbayes[data-connected]:not([aria-busy])")
            frames = []
            for click in range(CLICKS):
                page.wait_for_timeout(400 + click)  # a pause that drifts against the screen's frames
                frames.append(page.evaluate(FRAMES, controls[click % 2]))
            yield Row(
                f"frames to answer, {query}", f"at most {max(frames)}", statistics.median(frames), most=2
            )
