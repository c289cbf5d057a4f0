import io
import re

import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from tests.browser.reading import POINT, WORKED, link, press, radio, shows
from tests.running import Server


def test_the_tour_asks_then_changes_and_points(visit):
    page = visit()
    press(page, "Take the tour")
    expect(radio(page, "Close")).to_be_checked()
    press(page, "↓ Fall")
    shows(page, WORKED)
    expect(page.get_by_role("region", name="Tour")).to_contain_text("Right.")
    for _ in range(9):
        page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowLeft")
    expect(page).to_have_url(re.compile("step=10$"))
    shows(page, POINT)
    expect(page.locator(".watched [data-value]")).to_have_text("1.098612")
    radio(page, "Bad").click()
    press(page, "Put them back")
    shows(page, POINT)
    press(page, "Leave the tour")
    expect(page.get_by_role("region", name="Tour")).to_have_count(0)


def test_a_simulation_is_drawn_again_and_its_link_repeats_it(visit):
    page = visit("view=limits")
    page.get_by_role("button", name="The prior must come first").click()
    radio(page, "Peeked").click()
    finding = page.locator(".finding")
    expect(finding).to_contain_text("The exact chance is 87.05%")
    first = finding.inner_text()
    press(page, "Draw again")
    expect(finding).not_to_have_text(first)
    assert link(page)["seed"] == "1"
    expect(visit(page.url.partition("?")[2]).locator(".finding")).to_have_text(finding.inner_text())


def test_the_qr_code_on_the_projector_reads_as_the_current_link(visit):
    page = visit("present=1")
    radio(page, "Point").click()
    shows(page, POINT)
    expect(page.get_by_role("img", name="QR code")).to_be_in_viewport(ratio=1)
    assert zxingcpp.read_barcode(Image.open(io.BytesIO(page.screenshot()))).text == page.url


def test_the_page_comes_back_after_a_restart_and_never_shows_stale_values(new_page):
    with Server() as server:
        page = new_page(f"{server.url}?errors=Wrong")
        radio(page, "Point").click()
        expect(page).to_have_url(re.compile("Point"))
    expect(page.get_by_role("alert")).to_contain_text("Reconnecting")
    radio(page, "Mixed").click()
    shows(page, ["…"] * 4)
    expect(page.locator(".sentence")).to_be_hidden()
    with server:
        shows(page, POINT)
        expect(page.get_by_role("alert")).to_have_count(0)
        radio(page, "Good").click()
        shows(page, WORKED)
