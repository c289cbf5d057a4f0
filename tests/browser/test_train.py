import itertools

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from pacbayes.hosts.offline import export
from pacbayes.hosts.offline.contents import Contents
from pacbayes.views.train.classifiers import FAMILIES
from pacbayes.views.train.learning import BEST, STEPS, Setting, posterior
from pacbayes.views.train.view import Train
from tests.browser.reading import copied, eventually, link, plotted, press, radio, settle, shows
from tests.visiting import Screen

PHONE = {"width": 375, "height": 667, "has_touch": True, "is_mobile": True}

# Notes each upper risk that is shown, and each picture.
WATCH = """() => {
  const [risks, pictures] = (window.seen = [new Set(), new Set()]);
  const note = () => {
    risks.add(document.querySelector("[data-value=upper_risk]").textContent);
    const canvas = document.querySelector("#train-canvas");
    pictures.add(canvas.getContext("2d").getImageData(0, canvas.height / 2, canvas.width, 1).data.join());
    requestAnimationFrame(note);
  };
  note();
}"""


def values(step, query=""):
    return Screen(f"view=train&train_step={step}&{query}").values


def train(page):
    page.get_by_role("button", name="Train", exact=True).click()


def scrubber(page):
    return page.get_by_role("slider", name="Training progress")


def watching(page):
    """Start to note what is shown, once the plot is up, so that the page has time to draw."""
    eventually(lambda: plotted(page, "truth", "x"))
    page.evaluate(WATCH)
    return lambda: page.evaluate("seen.map((each) => [...each])")


def test_train_plays_true_steps_in_order_while_the_server_hears_nothing(visit):
    page = visit("view=train")
    seen = watching(page)
    page.evaluate("window.stalled = true")
    train(page)
    shows(page, values(STEPS))
    risks, pictures = seen()
    path = [values(step)[3] for step in range(STEPS + 1)]
    assert risks == [risk for risk in path if risk in risks]
    assert min(len(risks), len(pictures)) > 3
    page.evaluate("window.stalled = false")
    settle(page)
    assert link(page) == {"view": "train", "train_step": "20"}
    eventually(lambda: plotted(page, "truth", "x") == [float(values(STEPS)[4])])


def test_train_plays_if_it_follows_a_new_sample_before_the_next_frame(visit):
    page = visit("view=train")
    seen = watching(page)
    page.evaluate("""async () => {
        await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
        const [request, held] = [requestAnimationFrame, []];
        window.requestAnimationFrame = (draw) => held.push(draw);
        for (const name of ["train_seed", "train_step"])
            document.querySelector(`button[name=${name}]`).click();
        while (!location.search.includes("seed=1")) await new Promise((resolve) => setTimeout(resolve));
        window.requestAnimationFrame = request;
        for (const draw of held) request(draw);
    }""")
    between = {values(step, "seed=1")[3] for step in range(1, STEPS)}
    eventually(lambda: between.intersection(seen()[0]))
    shows(page, values(STEPS, "seed=1"))


def test_with_reduced_motion_train_goes_straight_to_the_end(visit):
    page = visit("view=train", reduced_motion="reduce")
    seen = watching(page)
    train(page)
    shows(page, values(STEPS))
    assert seen()[0] == [values(0)[3], values(STEPS)[3]]


def test_the_keyboard_scrubs_and_overdoes_it_and_back_undoes_that(visit):
    page = visit("view=train&train_step=5")
    scrubber(page).press("ArrowRight")
    shows(page, values(6))
    settle(page)
    page.get_by_role("slider", name="How closely").press("End")
    shows(page, values(STEPS, "train_fit=6"))
    settle(page)
    expect(scrubber(page)).to_have_value("20")
    page.go_back()
    shows(page, values(6))


def test_what_is_copied_in_the_middle_of_the_animation_is_then_shown(visit):
    page = visit("view=train")
    train(page)
    assert f"step={STEPS}" in copied(page, "Copy Python")
    assert page.locator("[data-value]").all_inner_texts() == values(STEPS)


def test_a_hurried_visitor_on_a_slow_line_ends_with_the_links_numbers(visit):
    page = visit("view=train")
    page.evaluate("window.lag = 150")
    train(page)
    radio(page, "Rings").click()
    press(page, "New sample")
    train(page)
    radio(page, "Line").click()
    shows(page, values(STEPS, "train_data=rings&seed=1&train_model=line"))
    train(page)
    press(page, "Experiment")
    shows(page, Screen().values)
    eventually(lambda: plotted(page, "crossing", "x") == [pytest.approx(0.150639, abs=1e-6)])


@pytest.mark.parametrize("model", FAMILIES)
def test_the_shading_has_the_colour_of_the_posteriors_vote(visit, model):
    page = visit(f"view=train&train_step=20&train_n=300&train_model={model}", reduced_motion="reduce")
    X = np.mgrid[-2.8:2.8:15j, -2:2:11j].reshape(2, -1).T
    share = posterior(Setting("moons", 300, model, 0), BEST, STEPS).share(FAMILIES[model].features(X))
    read = """(places) => {
      const canvas = document.querySelector("#train-canvas");
      const at = ([x, y]) => [(x / 6.4 + 0.5) * canvas.width, (0.5 - y / 4.8) * canvas.height];
      return places.map((place) => [...canvas.getContext("2d").getImageData(...at(place), 1, 1).data]);
    }"""

    def agreement():
        red, _, blue, _ = np.array(page.evaluate(read, X.tolist())).T
        return np.mean(
            np.sign(blue - red)[abs(share - 0.5) > 0.3] == np.sign(share - 0.5)[abs(share - 0.5) > 0.3]
        )

    eventually(lambda: agreement() > 0.9)


def test_a_phone_shows_the_picture_the_button_and_the_bound_together(visit):
    page = visit("view=train", **PHONE)
    for selector in ".plane", ".transport", "[data-value=upper_risk]", "[data-value=true_risk]":
        expect(page.locator(selector)).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(
    "query", ["", "train_holdout=1", "present=1&train_fit=6", "present=1&train_holdout=1"]
)
def test_all_of_it_fits_1280_by_720_with_nothing_overlapping(visit, query):
    page = visit(f"view=train&train_step=20&{query}")
    assert page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [
        1280,
        720,
    ]
    blocks = page.locator(".bench > :not(.qr):visible, .qr > *:visible").all()
    for a, b in itertools.combinations([block.bounding_box() for block in blocks], 2):
        apart = (
            max(a[at], b[at]) >= min(a[at] + a[size], b[at] + b[size]) - 1
            for at, size in (("x", "width"), ("y", "height"))
        )
        assert any(apart), (a, b)


@pytest.mark.parametrize(
    ("query", "theme", "width"),
    [
        ("", "light", 1280),
        ("train_step=20&train_holdout=1", "dark", 375),
        ("train_step=20&embed=1&train_n=777", "dark", 320),
    ],
)
def test_there_is_no_serious_axe_finding_and_no_overflow(visit, query, theme, width):
    page = visit(f"view=train&{query}", width=width, color_scheme=theme)
    findings = Axe().run(page).response["violations"]
    assert [
        (f["id"], f["nodes"][0]["html"]) for f in findings if f["impact"] in ("serious", "critical")
    ] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_with_no_server_train_plays_and_the_controls_give_the_servers_numbers(
    new_page, monkeypatch, tmp_path
):
    few = {"train_seed": [0], "train_data": ["moons"], "train_model": ["curve"], "train_n": [100]}
    grids = [grid | few for grid in Screen().visit.views["train"].choices()]
    monkeypatch.setattr(Train, "choices", lambda _: grids)
    (file := tmp_path / "train.html").write_text(export.page(Contents((Train,))), encoding="utf-8")
    page = new_page(file.as_uri())
    settle(page)
    seen = watching(page)
    # An answer may come while the page is still held for the click.
    page.locator(".transport button").dispatch_event("pointerdown")
    page.locator(".transport button").dispatch_event("click")
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    page.locator(".transport button").dispatch_event("pointerup")
    shows(page, values(STEPS))
    assert len(seen()[0]) > 3
    scrubber(page).press("ArrowLeft")
    shows(page, values(STEPS - 2))
    scrubber(page).press("Home")
    page.get_by_role("slider", name="How closely").press("End")
    shows(page, values(STEPS, "train_fit=6"))
