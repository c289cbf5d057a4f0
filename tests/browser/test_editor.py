import re

import pytest
from playwright.sync_api import expect

from tests.browser.reading import (
    at,
    box,
    button,
    certified,
    enter,
    eventually,
    link,
    press,
    radio,
    settle,
    shows,
    swipe,
)
from tests.visiting import POINT, WORKED

PHONE = {"width": 375, "height": 667, "has_touch": True, "is_mobile": True}


def slider(page, name):
    return page.get_by_role("slider", name=name, exact=True)


def test_values_follow_a_drag_and_back_undoes_it_in_one_step(visit):
    page = visit("experiment_edit=1")
    bar = slider(page, "Posterior weight of classifier 1")
    page.mouse.move(*at(bar, 0.8))
    page.mouse.down()
    page.mouse.move(*at(bar, 0.3), steps=30)
    expect(page.locator("[data-value=gibbs_loss]")).not_to_have_text("0.040000")
    page.mouse.move(*at(bar, 2), steps=60)
    page.mouse.up()
    shows(page, POINT)
    page.keyboard.press("ArrowLeft")
    expect(page).to_have_url(re.compile("posterior=0.99,0.005,0.005&"))
    page.go_back()
    shows(page, POINT)
    page.go_back()
    shows(page, WORKED)


def test_back_undoes_a_change_of_view_and_starting_over(visit):
    page = visit("experiment_edit=1&posterior=Point")
    press(page, "Start over")
    shows(page, WORKED)
    press(page, "Take the tour")
    expect(page.get_by_role("heading", name="The setting")).to_be_visible()
    page.go_back()
    page.go_back()
    shows(page, POINT)
    expect(button(page, "Close the editor")).to_be_visible()
    page.go_forward()
    shows(page, WORKED)


def test_an_embed_leaves_its_hosts_history_alone(visit, server):
    page = visit()
    page.set_content(f'<iframe src="{server.url}?embed=1" width="1000" height="600"></iframe>')
    embed, before = page.frame_locator("iframe"), page.evaluate("history.length")
    radio(embed, "Point").click()
    shows(embed, POINT)
    assert page.evaluate("history.length") == before


def test_a_finger_drags_a_bar_sideways_and_scrolls_over_it_downward(visit):
    page = visit("experiment_edit=1", **PHONE)
    bar = slider(page, "Error of classifier 3")
    bar.evaluate("bar => bar.scrollIntoView({block: 'center'})")
    swipe(page, at(bar, 0.3), at(bar, 1.2))
    expect(page).to_have_url(re.compile("errors=0,0.1,1&"))
    expect(page.locator(".values")).to_be_in_viewport(ratio=0.99)
    top = page.evaluate("scrollY")
    swipe(page, at(bar, 0.2), at(bar, 0.22, -4))
    eventually(lambda: page.evaluate("scrollY") > top)
    settle(page)
    expect(bar).to_have_value("1")
    assert link(page)["errors"] == "0,0.1,1"


@pytest.mark.parametrize("lag", [0, 400])
def test_two_mistakes_in_a_row_both_stay_and_move_nothing(visit, lag):
    page = visit("experiment_edit=1")
    page.evaluate(f"window.lag = {lag}")
    first, second = (box(page, f"Error of classifier {row}") for row in (1, 2))
    before = button(page, "Add a classifier").bounding_box()
    first.fill("10")
    second.fill("2")
    expect(first).to_have_accessible_description(re.compile("classifier 1 is 10"))
    page.keyboard.type("0\n")
    expect(page.get_by_role("alert")).to_have_count(2)
    expect(first).to_have_value("10")
    expect(second).to_have_value("20")
    expect(second).to_be_focused()
    expect(page.locator(".card.upper_risk")).to_have_css("opacity", "0.25")
    assert button(page, "Add a classifier").bounding_box() == before
    press(page, "Copy link")
    expect(first).to_be_focused()
    radio(page, "Close").click()
    expect(first).to_have_value("0.1")
    expect(page.locator(".card.upper_risk")).to_have_css("opacity", "1")


def test_a_small_weight_is_not_clipped_and_enter_leaves_an_unedited_box_alone(visit):
    page = visit("experiment_edit=1&posterior=0.9996,0.0003,0.0001")
    assert box(page, "Posterior weight of classifier 2").evaluate("box => box.scrollWidth <= box.clientWidth")
    box(page, "Prior weight of classifier 1").press("Enter")
    settle(page)
    assert "prior" not in link(page)
    enter(page, "Posterior weight of classifier 1", "1")
    expect(radio(page, "Point")).to_be_checked()


def test_a_double_click_removes_one_classifier(visit):
    page = visit("experiment_edit=1")
    button(page, "Remove classifier 1").dblclick(delay=150)
    settle(page)
    assert link(page)["errors"] == "0.1,0.3"


def test_the_triangle_is_dragged_and_all_of_its_star_gives_the_best_posterior(visit):
    page = visit("experiment_edit=1&errors=Close")
    triangle = page.locator("[data-simplex]")
    page.mouse.move(*at(triangle, 0.5, 0.8))
    page.mouse.down()
    page.mouse.move(*at(triangle, 0.35, 0.5), steps=10)
    page.mouse.up()
    weights = lambda: [float(w) for w in link(page).get("posterior", "1").split(",")]  # noqa: E731
    eventually(lambda: weights() == pytest.approx([0.5, 0.4, 0.1], abs=0.011))
    page.mouse.click(*at(page.locator(".triangle > svg .mark-best"), 0.2, 0.42))  # outside the triangle
    expect(page.locator("[data-value=upper_risk]")).to_have_text("0.246635")


def test_a_finger_scrolls_over_the_triangle_unless_it_taps_or_takes_the_mark(visit):
    page = visit("experiment_edit=1", **PHONE)
    triangle = page.locator("[data-simplex]")
    triangle.evaluate("triangle => triangle.scrollIntoView({block: 'center'})")
    page.touchscreen.tap(*at(triangle, 0.5, 0.5))
    expect(page).to_have_url(re.compile("posterior=0.5,0.25,0.25"))
    swipe(page, at(triangle, 0.5, 0.5), at(triangle, 0.5, 0.8))
    expect(page).to_have_url(re.compile("posterior=0.2,0.4,0.4"))
    top = page.evaluate("scrollY")
    swipe(page, at(triangle, 0.2, 0.9), at(triangle, 0.2, 0.2))
    eventually(lambda: page.evaluate("scrollY") > top)
    settle(page)
    assert link(page)["posterior"] == "0.2,0.4,0.4"


def test_on_a_phone_the_editor_opens_with_its_buttons_clear_and_notices_cover_no_box(visit):
    page = visit(**PHONE)
    press(page, "Edit the numbers")
    bottom = lambda selector: at(page.locator(selector), 0, 1)[1]  # noqa: E731
    assert button(page, "Close the editor").bounding_box()["y"] >= bottom(".values")
    for row in 1, 2:
        enter(page, f"Error of classifier {row}", "20")
    expect(page.get_by_role("alert")).to_have_count(2)
    assert box(page, "Error of classifier 1").bounding_box()["y"] >= bottom(".refusals > div")


SCREENS = pytest.mark.parametrize("screen", [{}, PHONE], ids=["laptop", "phone"])


@SCREENS
@pytest.mark.parametrize("target", ["bar", "triangle", "star"])
def test_typed_text_takes_effect_before_a_drag_or_a_tap(visit, screen, target):
    page = visit("experiment_edit=1", **screen)
    box(page, "Error of classifier 1").fill("0.5")
    element = {
        "bar": slider(page, "Posterior weight of classifier 1"),
        "triangle": page.locator("[data-simplex]"),
        "star": page.locator(".triangle > svg .mark-best"),
    }[target]
    element.evaluate("e => e.scrollIntoView({block: 'center'})")
    if screen and target == "bar":
        swipe(page, at(element, 0.8), at(element, 0.4))
    else:
        (page.touchscreen.tap if screen else page.mouse.click)(*at(element, 0.5))
    eventually(lambda: "posterior" in link(page))
    settle(page)
    assert link(page)["errors"] == "0.5,0.1,0.3"
    eventually(lambda: page.locator("[data-value]").all_text_contents() == certified(link(page)))
    if target == "star":  # the best for the typed errors
        assert float(link(page)["posterior"].split(",")[1]) > 0.99 or link(page)["posterior"] == "0,1,0"


@SCREENS
def test_escape_or_the_notice_restores_the_last_good_value(visit, screen):
    page = visit("experiment_edit=1", **screen)
    field = box(page, "Error of classifier 2")
    for undo in (lambda: field.press("Escape")), lambda: press(page, "undo it"):
        enter(page, "Error of classifier 2", "oops")
        expect(page.get_by_role("alert")).to_be_visible()
        undo()
        expect(field).to_have_value("0.1")
        expect(page.get_by_role("alert")).to_have_count(0)
    field.fill("0.9")
    field.press("Escape")
    expect(field).to_have_value("0.1")
    shows(page, WORKED)


@SCREENS
def test_the_focus_stays_in_the_editor_as_classifiers_come_and_go(visit, screen):
    page = visit("experiment_edit=1", **screen)
    button(page, "Add a classifier").focus()
    for count in range(4, 13):
        expect(button(page, "Add a classifier")).to_be_focused()
        page.keyboard.press("Enter")
        expect(page.locator("[name=remove]")).to_have_count(count)
    for count in range(12, 1, -1):
        expect(button(page, f"Remove classifier {count}")).to_be_focused()
        page.keyboard.press("Enter")
    expect(button(page, "Add a classifier")).to_be_focused()


def test_on_a_phone_shift_tab_never_puts_the_focus_under_the_values_and_nothing_shows_through(visit):
    page = visit("experiment_edit=1&posterior=1,0,0,0,0,0&errors=0,0,0,0,0,0", **PHONE)
    enter(page, "Any δ", "oops")
    expect(page.get_by_role("alert")).to_be_visible()
    assert page.locator(".values").evaluate("e => getComputedStyle(e).opacity") == "1"
    page.keyboard.press("Escape")
    settle(page)
    for _ in range(46):
        page.keyboard.press("Shift+Tab")
        focused = page.locator(":focus")
        assert focused.bounding_box()["y"] >= at(page.locator(".values"), 0, 1)[1] - 1, focused.evaluate(
            "e => e.name"
        )
