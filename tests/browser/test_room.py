"""A projector and its phones, each in a browser of its own."""

import io
import os
import secrets

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from tests.browser.reading import at, button, eventually, link, plotted, press, radio, settle, shows
from tests.running import ROOT, Server, behind_nginx
from tests.visiting import POINT, WORKED

PHONE = {"width": 375, "height": 667, "has_touch": True}


def open_room(projector):
    press(projector, "Ask the room")
    return projector.locator("[data-room-link]").get_attribute("data-room-link")


def scanned(page):
    return zxingcpp.read_barcode(Image.open(io.BytesIO(page.screenshot()))).text


def has_answered(projector, count):
    expect(projector.locator("[data-answered]")).to_have_attribute("data-answered", str(count))


def says(page, words):
    expect(page.get_by_role("region", name="Tour")).to_contain_text(words)


def place_mark(phone, share):
    phone.touchscreen.tap(*at(phone.get_by_role("slider", name="Your mark"), share))
    says(phone, "Your answer is in")
    return float(link(phone)["step_mark"])


@pytest.mark.parametrize("launch", ["pacbayes", "panel"])
def test_a_room_goes_through_both_kinds_of_question_a_reload_and_a_restart(new_page, launch, tmp_path):
    server = Server.panel(ROOT / "app.py") if launch == "panel" else Server("--processes", "2")
    server.popen |= {"env": os.environ | {"TMPDIR": str(tmp_path)}, "cwd": tmp_path}
    with server:
        projector = new_page(f"{server.url}?present=1&step=9")
        address = open_room(projector)
        assert scanned(projector) == address
        press(projector, "Show large")
        assert scanned(projector) == address
        press(projector, "Close")
        # The third student types what the projector's address bar shows.
        phones = [new_page(each, **PHONE) for each in (address, address, projector.url)]
        for phone, answer in zip(phones, ["↓ Fall", "↓ Fall", "= Stay the same"], strict=True):
            press(phone, answer)
            says(phone, "Your answer is in")
        phones[0].reload()
        press(phones[0], "↑ Rise")
        expect(button(phones[0], "↑ Rise")).to_have_attribute("aria-pressed", "true")
        phones[2].keyboard.press("ArrowRight")
        projector.reload()
        has_answered(projector, 3)
        expect(projector.locator("[data-tally]")).to_have_count(0)

        press(projector, "Next")
        expect(projector.locator("[data-tally]")).to_have_text(["1", "1", "1"])
        says(phones[0], "Right.")
        says(phones[1], "Not this time.")
        shows(phones[1], POINT)
        radio(phones[1], "Good").click()
        shows(phones[1], WORKED)

        projector.keyboard.press("PageDown")
        marks = [place_mark(phones[0], 0.2), place_mark(phones[1], 0.8)]
        has_answered(projector, 2)
        server.stop()
        for page in projector, *phones:
            expect(page.get_by_text("Reconnecting")).to_be_visible()
        server.start()
        for page in projector, *phones:
            expect(page.get_by_text("Reconnecting")).to_be_hidden()
            settle(page)
        expect(projector.locator("[data-room-link]")).to_have_attribute("data-room-link", address)
        marks.append(place_mark(phones[2], 0.4))
        has_answered(projector, 3)
        press(projector, "Next")
        assert sorted(eventually(lambda: plotted(projector, "guesses", "x"))) == sorted(marks)
        assert plotted(projector, "truth", "x") == [marks[2]]
        says(phones[1], "Too high")

        press(projector, "End the room")
        expect(phones[0].get_by_role("alert")).to_contain_text("has ended")
        press(phones[0], "Take the tour on your own")
        expect(button(phones[0], "Next")).to_be_visible()
    assert not list(tmp_path.iterdir())
    assert "Traceback" not in server.output


@pytest.mark.parametrize("in_room", [False, True], ids=["alone", "in a room"])
def test_every_slide_fits_a_projector(visit, in_room):
    page, heights = visit("present=1&view=tour"), {}
    if in_room:
        open_room(page)
    for step in range(1, 22):
        page.keyboard.press("ArrowRight")
        settle(page)
        heights[step] = page.evaluate("document.documentElement.scrollHeight")
    assert link(page)["step"] == "21"
    assert {step: height for step, height in heights.items() if height > 720} == {}


def test_two_servers_on_one_machine_share_no_room(visit, new_page, server):
    address = open_room(visit("present=1&step=1"))
    with Server() as other:
        phone = new_page(address.replace(server.url, other.url), **PHONE)
        expect(phone.get_by_role("alert")).to_contain_text("has ended")


def test_behind_nginx_a_room_is_on_one_replica_and_large_cookies_do_no_harm(new_page, tmp_path):
    with behind_nginx(tmp_path) as url:
        projector = new_page("about:blank")
        cookies = [{"name": f"login{i}", "value": secrets.token_urlsafe(2062), "url": url} for i in range(2)]
        projector.context.add_cookies(cookies)  # 5,500 bytes that do not compress
        projector.goto(f"{url}?present=1&step=1")
        address = open_room(projector)
        for count in range(1, 5):
            # With requests taking turns, this one more would send the next websocket to the other replica.
            projector.request.get(url)
            press(new_page(address, **PHONE), "↓ Fall")
            has_answered(projector, count)
