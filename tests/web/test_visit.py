import json
import queue
import random
import re
import subprocess
import sys
from fractions import Fraction

import pytest

from pacbayes.views import VIEWS
from pacbayes.web import controls
from pacbayes.web.parts import Parts
from tests.running import ROOT
from tests.visiting import POINT, WORKED, Screen
from tests.web.tally.view import Tally


def test_a_link_holds_only_what_differs():
    assert Screen("posterior=good&errors=Mixed&n=1e2&delta=5%").link == ""
    assert Screen("posterior=Good&errors=Mixed&n=200&delta=0.05").link == "n=200"


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ("posterior=Best", "posterior is 'Best'"),
        ("posterior=0.5,0.5", "posterior has 2 entries but errors has 3"),
        ("errors=0,0", "errors has 2 entries but posterior has 3"),
        ("prior=1", "prior has 1 entry but posterior has 3"),
        ("errors=" + "0," * 12 + "0", "errors has 13 classifiers, but the limit is 12"),
        ("errors=nan,0,0", "errors contains NaN"),
        ("classifiers=a,b", "classifiers has 2 entries but posterior has 3"),
        ("classifiers=a,,b", "classifiers has an empty name"),
        ("classifiers=a,b," + "c" * 41, "classifiers has a name of 41 characters"),
        ("delta=0", "delta is 0"),
        ("seed=-1", "seed must be a whole number"),
        ("lesson_m=2", "lesson_m must be a whole number from 3 up"),
        ("view=admin", "view is 'admin'"),
        ("theme=<i>x", "theme is '<i>x'"),
    ],
)
def test_a_bad_value_is_named_and_the_others_apply(bad, message):
    screen = Screen(f"{bad}&n=200")
    (alert,) = screen.alerts
    assert message in alert
    ((field, error),) = screen.visit.link_errors.items()
    assert field == error.field == bad.partition("=")[0]
    assert screen.link == "n=200"
    assert not screen.act("n", 100).alerts


def test_opening_a_link_undoes_all_that_it_lacks():
    screen = Screen("view=compare&compare_target=0.2&n=7&theme=dark&lesson=iid").act(
        "open", "posterior=Point"
    )
    assert (screen.link, screen.values) == ("posterior=Point", POINT)


def test_only_the_parts_that_depend_on_a_change_are_rendered_again(monkeypatch):
    rendered, render = [], Parts.render
    monkeypatch.setattr(
        Parts, "render", lambda self, part, name: rendered.append(name) or render(self, part, name)
    )
    screen = Screen()
    rendered.clear()
    screen.act("n", 200)
    assert set(rendered) == {"lead", "controls", "result", "kl_plot", "tools"}
    assert "=gibbs_loss" not in screen.updates[-1]
    assert screen.act("ping").updates[-1] == {"answers": "ping"}


def test_no_click_on_a_preset_sends_more_than_six_kilobytes():
    screen, rng = Screen(), random.Random(0)
    for _ in range(150):
        field = rng.choice(["posterior", "errors", "n", "delta"])
        screen.act(field, rng.choice(screen.visit.control(field).choices))
        assert len(json.dumps(list(screen.updates[-1].items()), separators=",:")) < 6000


def test_python_can_change_the_experiment_and_a_half_made_change_is_marked():
    screen = Screen()
    screen.visit.experiment.posterior = "Point"
    assert screen.values == POINT
    screen.visit.experiment.posterior = [1, 0]
    assert "errors has 3 entries but posterior has 2" in screen.alerts[0].lower()
    screen.visit.experiment.errors = [0, 0]
    assert (screen.alerts, screen.values[1]) == ([], "0.693147")


@pytest.mark.parametrize(
    ("name", "value"), [("hello", "http://["), ("posteriour", "Point"), ("entry.n", "1")]
)
def test_a_message_that_fails_gets_a_notice_and_the_page_goes_on(name, value):
    screen = Screen("present=1")
    screen.visit.act(name, value, "first")
    assert (screen.updates[-1]["answers"], len(screen.alerts), screen.values) == ("first", 1, WORKED)
    assert (screen.act("posterior", "Point").values, screen.alerts) == (POINT, [])


def test_the_qr_code_leaves_presenting_out_and_names_an_address_that_phones_reach():
    screen = Screen("present=1&n=200", shared_at="http://room.example/app")
    assert screen.visit.shared_link == "http://teach.example/app?n=200"
    assert (
        screen.act("hello", "http://localhost:5006/app").visit.shared_link == "http://room.example/app?n=200"
    )


def test_a_visit_needs_no_panel():
    script = (
        "from tests.visiting import *; import sys; Screen().act('n', 200); sys.exit('panel' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_a_view_from_outside_works_and_survives_in_the_link():
    screen = Screen(views=(*VIEWS, Tally)).press("Tally").act("tally_step", 5).press("Count").press("Count")
    assert screen.link == "view=tally&tally_step=5&tally_total=10"
    assert screen.reloaded().texts(".total") == ["10"]
    assert screen.act("tally_total", "100").alerts == ["Total is above the page's limit of 99."]


def test_a_misspelt_control_fails():
    with pytest.raises(LookupError, match="posteriour"):
        Screen().visit.control("posteriour")


def test_slow_work_is_pushed_and_a_dead_worker_is_replaced():
    turns = queue.Queue()
    screen = Screen("view=tally&tally_total=7", views=(*VIEWS, Tally), schedule=turns.put).press("Square")
    assert screen.data("busy")
    turns.get(timeout=60)()
    assert "Try again" in screen.alerts[0]
    screen.act("tally_total", 3).press("Square").act("tally_total", 4).press("Square")
    for _ in range(2):
        turns.get(timeout=60)()
        assert screen.texts(".squared") != ["9"]
    assert (screen.texts(".squared"), screen.data("busy"), screen.alerts) == (["16"], False, [])


TEXTS = [
    "0",
    "1",
    "0.5",
    "1e-320",
    "1e-9",
    "0.9999999999999999",
    "1e12",
    "inf",
    "nan",
    "-1",
    "",
    "<i>x",
    "0,1",
]


@pytest.mark.parametrize("view", VIEWS, ids=lambda view: view.key)
def test_any_control_on_the_page_leaves_a_page_that_its_link_restores(view):
    """This also finds a control whose name is misspelt, and a part that lacks a dependency."""
    rng, screen, links = random.Random(0), Screen(f"view={view.key}"), set()
    for _ in range(60):
        elements = screen.select("button[name]:not([disabled]), input[name]:not([type=file])")
        for control in elements:
            controls.handler(screen.visit, control["name"])
        control = rng.choice([each for each in elements if each["name"] != "view"])
        kind, value = control.get("type"), control.get("value", "")
        choices = {"text": TEXTS, "checkbox": "01", "range": [control.get("min"), control.get("max")]}
        screen.act(control["name"], rng.choice(choices.get(kind, [value])))
        assert "<i>x" not in screen.html
        if screen.alerts:
            screen.act("open", screen.link)
        assert screen.reloaded().texts(".view") == screen.texts(".view")
        links.add(screen.link)
    assert len(links) > 8


def test_a_change_of_view_restores_refused_text_and_says_so():
    screen = Screen("experiment_edit=1").act("delta", "oops").act("view", "data")
    assert "'oops'" in screen.alerts[0]
    assert (screen.typed("delta"), screen.select(".refusal, [aria-invalid], .withheld")) == ("0.05", [])


def test_refused_text_can_be_undone_in_one_box_or_in_all():
    screen = Screen("experiment_edit=1").act("delta", "oops").act("n", "few").act("entry.errors.0", "200")
    assert len(screen.act("restore", "n").alerts) == 2
    assert (screen.press("undo it").alerts, screen.typed("delta"), screen.values) == ([], "0.05", WORKED)


def test_the_shared_scripts_have_no_top_level_name_twice():
    """They are joined into one scope, where a second function of one name would win in silence."""
    paths = [*ROOT.glob("pacbayes/web/scripts/*.js"), *ROOT.glob("pacbayes/hosts/*/*.js")]
    paths = [path for path in paths if path.name != "host.js"]  # which is for other people's pages
    pattern = r"(?m)^(?:export )?(?:async )?(?:class|const|function|let|var) (\w+)"
    names = [name for path in paths for name in re.findall(pattern, path.read_text(encoding="utf-8"))]
    assert len(set(names)) == len(names) > 20


def test_a_second_browser_on_the_same_visit_gets_the_whole_page():
    """As when a notebook shows one Explorer again."""
    screen = Screen("posterior=Point")
    screen.fragments.clear()
    assert screen.act("hello").values == POINT


@pytest.mark.parametrize(
    ("typed", "shown"), [("1/30", "1/30"), ("1/3000", "1/3000"), ("0.0123456", "0.0123456")]
)
def test_a_fraction_shows_as_one_and_the_link_has_every_digit(typed, shown):
    screen = Screen("experiment_edit=1").act("delta", typed)
    exact = float(Fraction(typed))
    assert (screen.typed("delta"), screen.reloaded().typed("delta")) == (shown, shown)
    assert f"delta={exact!r}" in screen.link
