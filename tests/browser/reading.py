"""Reading and working the page as a person does."""

from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

from pacbayes import certify
from pacbayes.formats.presets import load_presets
from pacbayes.maths.certificate import printed

WORKED = ["0.040000", "0.459580", "0.064510", "0.150639"]
POINT = ["0.000000", "1.098612", "0.070901", "0.068446"]
PRESETS = load_presets()


def shows(page, values):
    expect(page.locator("[data-value]")).to_have_text(list(values))


def radio(page, name):
    return page.get_by_role("radio", name=name, exact=True)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def enter(page, label, text):
    field = page.get_by_role("textbox", name=label)
    field.fill(text)
    field.press("Enter")


def link(page):
    return dict(parse_qsl(urlsplit(page.evaluate("location.href")).query))


def certified(query):
    """What `certify` gives for a link, read without the app's own reader."""

    def vector(field):
        text = query.get(field)
        return text and (PRESETS.named(field).get(text) or [float(part) for part in text.split(",")])

    c = certify(
        vector("posterior"), vector("errors"), int(query["n"]), float(query["delta"]), prior=vector("prior")
    )
    return list(printed(c).values())


def plotted(page, source):
    page.wait_for_timeout(200)
    return page.evaluate(
        "name => Bokeh.documents.map(d => d.get_model_by_name(name)).find(Boolean).data", source
    )
