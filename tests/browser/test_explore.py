import random
import re
import time
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.browser.reading import POINT, WORKED, certified, enter, link, plotted, press, shows


def slider(page, name):
    return page.get_by_role("slider", name=name, exact=True)


def agrees_with_its_link(page):
    expect(page.locator(".pacbayes")).not_to_have_attribute("aria-busy", "true")
    deadline = time.monotonic() + 10
    while (shown := page.locator("[data-value]").all_text_contents()) != certified(link(page)):
        assert time.monotonic() < deadline, (shown, link(page))


def test_values_follow_a_drag_and_the_last_position_wins(visit):
    page = visit("experiment_edit=1")
    box = slider(page, "Posterior weight of classifier 1").bounding_box()
    y = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + 0.8 * box["width"], y)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.3 * box["width"], y, steps=30)
    expect(page.locator("[data-value=gibbs_loss]")).not_to_have_text("0.040000")
    page.mouse.move(box["x"] + 2 * box["width"], y, steps=200)
    page.mouse.up()
    shows(page, POINT)
    page.keyboard.press("ArrowLeft")
    expect(page).to_have_url(re.compile("posterior=0.99,0.005,0.005&"))


def test_a_finger_drags_a_bar_with_the_values_in_sight(visit):
    page = visit(width=375, height=667, has_touch=True, is_mobile=True)
    press(page, "Edit the numbers")
    expect(slider(page, "Error of classifier 1")).to_be_in_viewport()
    bar = slider(page, "Error of classifier 3")
    bar.evaluate("bar => bar.scrollIntoView({block: 'center'})")
    box, touch = bar.bounding_box(), page.context.new_cdp_session(page)
    for kind, share in ("touchStart", 0.3), ("touchMove", 0.6), ("touchMove", 0.9), ("touchMove", 1.2):
        point = {"x": box["x"] + share * box["width"], "y": box["y"] + box["height"] / 2}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page).to_have_url(re.compile("errors=0,0.1,1&"))
    expect(page.locator(".values")).to_be_in_viewport(ratio=0.99)


def test_bad_typing_gets_a_notice_beside_its_field_and_changes_nothing(visit):
    page = visit("experiment_edit=1")
    enter(page, "Any n", "2.5")
    field = page.get_by_role("textbox", name="Any n")
    expect(field).to_have_accessible_description(re.compile("n must be a whole number"))
    expect(field).to_have_value("2.5")
    shows(page, WORKED)
    enter(page, "Any n", "1e9")
    expect(page.locator("[data-value=budget]")).to_have_text("1.45101e-08")  # (0.45958 + ln(40·√1e9))/1e9


def test_editing_the_prior_warns_and_an_unsupported_posterior_says_why(visit):
    page = visit("experiment_edit=1")
    expect(page.get_by_text("must be chosen before")).to_have_count(0)
    enter(page, "Prior weight of classifier 1", "0")
    shows(page, ["0.040000", "∞", "∞", "1.000000"])
    expect(page.locator(".sentence")).to_contain_text(
        re.compile("prior has none.*must be chosen before", re.DOTALL)
    )


def test_the_triangle_and_the_best_posterior(visit):
    page = visit("experiment_edit=1&errors=Close")
    triangle = page.locator("[data-simplex]")
    box = triangle.bounding_box()
    triangle.click(position={"x": 0.35 * box["width"], "y": 0.5 * box["height"]})
    expect(page).not_to_have_url(re.compile("Good"))
    assert [float(w) for w in link(page)["posterior"].split(",")] == pytest.approx([0.5, 0.4, 0.1], abs=0.011)
    press(page, "Best posterior")
    expect(page.locator("[data-value=upper_risk]")).to_have_text("0.246635")


def test_the_compare_view(visit):
    page = visit()
    press(page, "Compare")
    ranked = ["0.113653", "0.145800", "0.150639", "0.168798", "0.201064", "0.219598", "0.240860"]
    expect(page.locator("[data-bound]")).to_have_text(ranked)
    expect(page.get_by_text("275 examples")).to_be_visible()
    enter(page, "For a risk of at most", "4%")
    expect(page.get_by_text("No n is enough")).to_be_visible()
    page.get_by_role("checkbox").check()
    expect(page).to_have_url(re.compile("compare_pinsker=1"))
    assert plotted(page, "pinsker")["x"] == [pytest.approx(0.219597396642)]


def test_saving_the_plot_and_copying(visit):
    page = visit("prior=0.5,0.25,0.25", permissions=["clipboard-read", "clipboard-write"])
    with page.expect_download() as download:
        press(page, "Save plot as SVG")
    svg = ElementTree.parse(download.value.path())
    assert "q̂ 0.040000" in [text.text for text in svg.iterfind(".//{*}text")]
    assert svg.find(".//{*}image") is None
    press(page, "Copy link")
    assert page.evaluate("navigator.clipboard.readText()") == page.url
    press(page, "Copy Python")
    *setup, call = page.evaluate("navigator.clipboard.readText()").strip().splitlines()
    exec("\n".join(setup), names := {})
    assert eval(call, names).kl_divergence == pytest.approx(float(certified(link(page))[1]), abs=1e-6)


def test_two_hundred_random_steps_agree_with_certify(visit):
    page, rng, seen = visit("experiment_edit=1"), random.Random(0), set()
    moves = {
        ".controls :enabled[type=radio]": lambda control: control.click(),
        "[type=range]:enabled": lambda control: control.press(
            rng.choice(["ArrowLeft", "PageUp", "Home", "End"])
        ),
        ".editor [type=text]": lambda control: (
            control.fill(rng.choice(["0.3", "1/7", "1e-9", "0", "1", "250", "1e9", "oops"])),
            control.press("Enter"),
        ),
        "[name=add]:enabled, [name=best], [name=reset], [data-simplex]": lambda control: control.click(),
        "[name=add]:enabled, .heads + .row [name=remove]:enabled": lambda control: control.click(),
    }
    for _ in range(200):
        selector, move = rng.choice(list(moves.items()))
        controls = page.locator(selector)
        move(controls.nth(rng.randrange(controls.count())))
        agrees_with_its_link(page)
        seen.add(page.url)
    assert len(seen) > 100
