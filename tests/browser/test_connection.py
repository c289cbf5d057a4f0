import re

from playwright.sync_api import expect

from tests.browser.reading import box, enter, press, radio, settle, shows
from tests.running import Server
from tests.visiting import POINT, WORKED


def test_a_click_before_the_connection_is_kept(new_page, server):
    page, held = new_page("about:blank"), []
    page.route("**/bokeh.min.js*", lambda route: held.append(route))
    page.goto(server.url, wait_until="commit")
    shows(page, WORKED)
    radio(page, "Point").click()
    press(page, "Edit the numbers")
    shows(page, ["…"] * 4)
    held[0].continue_()
    shows(page, POINT)
    expect(box(page, "Any n")).to_be_visible()


def test_a_choice_made_during_a_long_stall_is_kept_with_no_reload(new_page, server):
    page = new_page("about:blank")
    page.clock.install()
    page.goto(server.url)
    settle(page)
    page.evaluate("window.stalled = window.sameDocument = true")
    radio(page, "Point").click()
    page.clock.fast_forward(12_500)
    expect(page.get_by_role("alert")).to_contain_text("not answering")
    radio(page, "200").click()
    page.evaluate("window.stalled = false")
    expect(page.locator("[data-value=budget]")).to_have_text("0.037183")
    expect(page.get_by_role("alert")).to_have_count(0)
    assert page.evaluate("window.sameDocument")


def test_a_socket_that_died_in_silence_is_replaced_and_the_choice_is_kept(new_page, server):
    page = new_page("about:blank")
    page.clock.install()
    page.goto(server.url)
    settle(page)
    page.evaluate("window.stalled = true")
    radio(page, "Point").click()
    page.clock.fast_forward(12_500)
    shows(page, POINT)


def test_the_page_comes_back_after_a_restart_and_shows_nothing_stale_meanwhile(new_page):
    with Server() as server:
        page = new_page(f"{server.url}?errors=Wrong&experiment_edit=1")
        radio(page, "Point").click()
        enter(page, "Any δ", "oops")
        expect(page.get_by_role("alert")).to_contain_text("oops")
    expect(page.locator(".lost")).to_contain_text("Reconnecting")
    radio(page, "Mixed").click()
    shows(page, ["…"] * 4)
    for stale in ".sentence", ".plot", ".ends", ".formula >> nth=0":
        expect(page.locator(stale)).to_be_hidden()
    expect(box(page, "Error of classifier 1")).to_have_css("color", "rgba(0, 0, 0, 0)")
    with server:
        shows(page, POINT)
        expect(page.locator(".lost")).to_have_count(0)
        expect(box(page, "Any δ")).to_have_value("oops")
        radio(page, "Good").click()
        expect(page).not_to_have_url(re.compile("Point"))
