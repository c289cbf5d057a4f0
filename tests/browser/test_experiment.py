import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.reading import POINT, WORKED, link, plotted, press, radio, shows
from tests.running import ROOT, Server

VIEWS = [
    "",
    "experiment_edit=1",
    "step=4",
    "view=compare",
    "view=limits",
    "view=data&data_example=1",
    "present=1",
]


def test_the_worked_example_and_its_three_changes(new_page):
    with Server.panel(ROOT / "app.py") as server:
        page = new_page(server.url)
        shows(page, WORKED)
        for name in "Posterior", "Training errors", "Sample size", "Failure probability δ":
            expect(page.get_by_role("radiogroup", name=name, exact=True)).to_be_visible()
        radio(page, "Point").click()
        shows(page, POINT)
        radio(page, "Wrong").click()
        shows(page, ["1.000000", "1.098612", "0.070901", "1.000000"])
        expect(page.get_by_text("This guarantees nothing.")).to_be_visible()
        radio(page, "200").click()
        shows(page, ["1.000000", "1.098612", "0.037183", "1.000000"])
        assert link(page) == {"posterior": "Point", "errors": "Wrong", "n": "200", "delta": "0.05"}
        page.reload()
        expect(radio(page, "Wrong")).to_be_checked()
    assert "Traceback" not in server.output


def test_a_bad_link_value_gets_a_notice_and_visitors_stay_apart(visit):
    first, second = visit("posterior=POINT&n=<b>many"), visit()
    shows(first, POINT)
    expect(first.get_by_role("alert")).to_contain_text("n must be a whole number from 1 up, not '<b>many'")
    radio(first, "Bad").click()
    expect(first.get_by_role("alert")).to_have_count(0)
    radio(second, "200").click()
    shows(second, ["0.040000", "0.459580", "0.033988", "0.112455"])


def test_the_plot_follows_keeps_a_ghost_and_holds_its_axes(visit):
    page = visit()
    axes = "() => { const p = Bokeh.documents.at(-1).roots()[0]; return [p.x_range.end, p.y_range.end] }"
    assert plotted(page, "crossing")["x"] == [pytest.approx(0.150638651139984)]
    before = page.evaluate(axes)
    radio(page, "Point").click()
    shows(page, POINT)
    assert plotted(page, "crossing")["x"] == [pytest.approx(0.0684456727930024)]
    assert plotted(page, "ghost:crossing")["x"] == [pytest.approx(0.150638651139984)]
    assert page.evaluate(axes) == before
    page.locator(".plot").hover()
    expect(page.locator(".bk-tooltip-content").first).to_contain_text(
        re.compile(r"p:\s*0\.1\d+\s*kl:\s*0\.1\d+")
    )


def test_the_keyboard_alone_works_the_controls(visit):
    page = visit()
    while not radio(page, "Good").evaluate("radio => radio.matches(':focus')"):
        page.keyboard.press("Tab")
    for key in "ArrowRight", "ArrowRight", "ArrowLeft":
        page.keyboard.press(key)
    shows(page, POINT)
    expect(radio(page, "Point")).to_be_focused()
    expect(page.locator("[aria-live] [data-value]")).to_have_count(4)


@pytest.mark.parametrize(("width", "height", "selector"), [(1280, 720, ".plot"), (375, 667, ".sentence")])
def test_what_matters_shows_without_scrolling(visit, width, height, selector):
    page = visit(width=width, height=height)
    for part in ".controls", ".values", selector:
        expect(page.locator(part)).to_be_in_viewport(ratio=0.999)


@pytest.mark.parametrize("query", VIEWS)
@pytest.mark.parametrize(("theme", "width"), [("light", 1280), ("dark", 375)])
def test_no_view_has_a_serious_axe_finding_or_overflows(visit, query, theme, width):
    page = visit(query, width=width, color_scheme=theme)
    expect(page.locator(".pacbayes")).to_have_attribute("data-theme", theme)
    expect(page.get_by_role("progressbar")).to_have_count(0)
    findings = Axe().run(page).response["violations"]
    assert [
        (f["id"], f["nodes"][0]["html"]) for f in findings if f["impact"] in ("serious", "critical")
    ] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_theme_button_is_kept_in_the_link(visit):
    page = visit()
    press(page, "Switch between light and dark")
    expect(page.locator(".pacbayes")).to_have_attribute("data-theme", "dark")
    assert link(page)["theme"] == "dark"
