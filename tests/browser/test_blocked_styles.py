"""An export on a site whose Content-Security-Policy allows inline scripts, but not inline styles."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.exported import export
from tests.browser.reading import radio, settle, shows
from tests.browser.test_other_browsers import INKED, Hands, firefox, webkit
from tests.visiting import POINT

POLICY = "default-src 'self'; script-src 'self' 'unsafe-inline'"
BOXES = """() => [...document.querySelectorAll(".body *")].map((each) => {
  const { x, y, width, height } = each.getBoundingClientRect();
  return [x, y, width, height, getComputedStyle(each).color];
})"""


@pytest.fixture
def open_export(new_page, tmp_path):
    html = export(tmp_path / "experiment.html", "experiment").read_text(encoding="utf-8")

    def open_under(policy):
        page = new_page("about:blank", reduced_motion="reduce")
        headers = {"Content-Security-Policy": policy, "Content-Type": "text/html"}
        page.route("**/*", lambda route: route.fulfill(body=html, headers=headers))
        page.goto("http://127.0.0.1/experiment.html")
        return page

    return open_under


def test_the_page_and_its_plot_look_as_they_do_with_no_policy(open_export):
    looks = []
    for policy in "", POLICY:
        settle(page := open_export(policy))
        radio(page, "Point").click()
        shows(page, POINT)
        expect(page.locator("svg[data-plot]")).to_have_count(0)
        canvas = page.locator(".plot canvas").first
        expect(canvas).to_be_visible()
        looks.append((page.evaluate(BOXES), canvas.bounding_box()))
    assert looks[0] == looks[1]


def test_with_no_styles_at_all_every_percentage_is_one_of_the_example(open_export):
    page = open_export("default-src 'self'")
    weights_and_errors = {"80", "10", "0", "30", "33.3"}
    shown = set(re.findall(r"([\d.]+)%", page.locator(".pacbayes").inner_text()))
    assert {"95", "15.064"} <= shown <= {"95", "15.064", "5", *weights_and_errors}


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_in_other_browsers_the_bars_keep_their_lengths_and_the_plot_is_drawn(engine, tmp_path):
    file = export(tmp_path / "experiment.html", "experiment")
    policy = f'<head><meta http-equiv="Content-Security-Policy" content="{POLICY}">'
    file.write_text(file.read_text(encoding="utf-8").replace("<head>", policy, 1), encoding="utf-8")
    with engine() as browser:
        hands = Hands(browser)
        browser.get(file.as_uri())
        hands.find("[data-connected] [name=posterior][value=Point]").click()
        hands.shows(POINT)
        lengths = [
            bar.size["width"] for bar in browser.find_elements("css selector", ".posterior [role=img]")
        ]
        assert lengths[0] > 50
        assert lengths[1:] == [0, 0]
        hands.until(lambda _: browser.execute_script(INKED) > 1000)
