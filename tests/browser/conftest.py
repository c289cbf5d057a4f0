import os
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.figures import write_page
from tests.browser.reading import SLOW_LINE, settle
from tests.running import launch_chromium

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session", autouse=True)
def shared_files(tmp_path_factory, worker_id):
    """A folder that all the processes of one run share."""
    own = tmp_path_factory.getbasetemp()
    os.environ["PACBAYES_TEST_FILES"] = str(own if worker_id == "master" else own.parent)


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture
def new_page(browser):
    """Opens a page for a new visitor. A script error, or a request to another host, fails the test."""
    contexts, faults = [], []

    def note(request):
        if urlsplit(request.url).hostname not in (None, "127.0.0.1"):
            faults.append(request.url)

    def open_page(url, width=1280, height=720, strict=True, **settings):
        contexts.append(
            context := browser.new_context(viewport={"width": width, "height": height}, **settings)
        )
        page = context.new_page()
        if strict:  # not for other programs' pages
            context.on("request", note)
            page.add_init_script(SLOW_LINE)
            page.on("pageerror", lambda error: faults.append(error.stack))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def visit(new_page, server):
    def open_app(query="", **settings):
        page = new_page(f"{server.url}?{query}", **settings)
        settle(page)
        return page

    return open_app


@pytest.fixture
def figure_page(new_page, tmp_path):
    """Opens a plain page with the figure's script, whose column is 736 px wide by default."""

    def open_page(body, head="", html='lang="en"', width=768, **settings):
        return new_page(write_page(tmp_path, body, head, html), width=width, **settings)

    return open_page
