import base64
import json
import random
import re
import time
from urllib.parse import parse_qsl

import pytest

from pacbayes import Experiment
from pacbayes.models import actions, link, tour
from pacbayes.models.experiment import vector
from pacbayes.models.visit import Visit
from pacbayes.views.frame import frame

# Links are stored by users, so this one must keep its meaning in every release.
RELEASED = (
    "posterior=0.5,0.25,0.25&errors=Close&n=123&delta=0.30000000000000004&prior=0.2,0.3,0.5&view=limits&step=4"
    "&step_guess=rise&seed=7&embed=1&theme=dark&present=1&experiment_edit=1&compare_pinsker=1&compare_target=0.2"
    "&limits_lesson=iid&data_optimise=1&data_losses=1&data_label=y&data_ignore=id,fold&data_gibbs_loss=0.1"
    "&data_kl_divergence=inf&data_n=9&data_draws=8&data_draws_delta=0.02&limits_n=20&limits_delta=0.5&limits_m=10"
    "&limits_prior=Peeked&limits_k=5&limits_pairs=40&limits_error=0.9&limits_size=10&data_example=1"
)


def opened(query="", **experiment):
    visit = Visit(Experiment(**experiment))
    actions.open_link(visit, dict(parse_qsl(query)))
    return visit


def html(visit):
    shown = frame(visit, owns_page=True)
    json.dumps(shown, allow_nan=False)
    return shown["html"]["page"]


def test_a_link_reads_back_whole():
    visit = opened(RELEASED + "&unknown=1")
    assert not visit.notices
    assert dict(parse_qsl(link.write(visit))) == dict(parse_qsl(RELEASED))


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ("posterior=Best", "posterior is 'Best'"),
        ("posterior=0.5,0.5", "posterior has 2 entries but errors has 3"),
        ("errors=0,0", "errors has 2 entries but posterior has 3"),
        ("prior=1", "prior has 1 entry but posterior has 3"),
        ("errors=" + "0," * 12 + "0", "errors has 13 classifiers, but the limit is 12"),
        ("errors=nan,0,0", "errors contains NaN"),
        ("delta=0", "delta is 0"),
        ("seed=-1", "seed must be a whole number"),
        ("view=admin", "view is 'admin'"),
        ("limits_m=1000000", "limits_m is '1000000'"),
    ],
)
def test_a_bad_value_is_named_and_the_others_apply(bad, message):
    visit = opened(f"{bad}&n=200")
    (notice,) = visit.notices.values()
    assert message in notice.message
    assert link.write(visit) == "posterior=Good&errors=Mixed&n=200&delta=0.05"


def test_moving_one_weight_rescales_the_others():
    visit = opened("posterior=0.5,0.4,0.1")
    actions.act(visit, "posterior.0", "0.75")
    assert visit.experiment.posterior == (0.75, 0.2, 0.05)
    actions.act(visit, "posterior.0", "1")
    assert visit.experiment.posterior == "Point"
    actions.act(visit, "posterior.0", "1/2")
    assert visit.experiment.posterior == (0.5, 0.25, 0.25)
    actions.act(visit, "posterior.2", "0.5, 0.3, 0.2")
    assert visit.experiment.posterior == (0.5, 0.3, 0.2)


def test_classifiers_number_from_1_to_12():
    visit = opened()
    for name, size, limit in ("add", 12, "limit is 12"), ("remove", 1, "last classifier"):
        for _ in range(15):
            actions.act(visit, name, "0")
        assert vector(visit.experiment, "prior") == pytest.approx([1 / size] * size)
        assert limit in visit.notices[name].message


def test_random_and_hostile_input_always_leaves_a_page_that_its_link_restores():
    rng, visit = random.Random(0), opened("experiment_edit=1")
    names = [name for name, _ in parse_qsl(RELEASED) if name not in ("step", "data_example")]
    names += ["add", "remove", "best", "reset", "posterior", "n", "delta"] * 3
    names += [f"{field}.{i}" for field in ("posterior", "prior", "errors") for i in range(4)] * 2
    values = [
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
        "Point",
    ]
    for _ in range(1500):
        name, value = rng.choice(names), rng.choice(values)
        actions.act(visit, name, value)
        actions.act(visit, "view", rng.choice(["experiment", "compare", "limits", "data"]))
        assert "<i>x" not in html(visit)
        twin = opened(link.write(visit))
        assert not twin.notices
        assert twin.experiment.certificate() == visit.experiment.certificate()


def test_the_tour_says_what_happens():
    outcomes = [tour.slide(opened(f"step={step}")).outcome for step in range(2, 21, 2)]
    assert outcomes == ["fall", "rise", "rise", "fall", "rise", "fall", "rise", "fall", "stay", "fall"]
    for step in range(1, 21):
        words = re.search(r'<section class="tour".*?</section>', html(opened(f"step={step}")), re.DOTALL)[0]
        assert "{" not in words
    assert "from 0.064510 to 0.070901" in html(opened("step=12")).replace("\n", " ")
    assert "the tour ends at 20" in html(opened("step=21"))


def test_presets_that_lack_a_steps_choice_say_so(edited_presets):
    page = html(opened("step=9", presets=edited_presets({"Point:": "Spike:"})))
    assert re.search(
        r"role=\"alert\">In the tour.*Bet on one classifier.*Point.*not one of the presets", page
    )


def settle(visit):
    deadline = time.monotonic() + 60
    while visit.dataset.busy and time.monotonic() < deadline:
        time.sleep(0.01)
        actions.act(visit, "news", "")


def upload(visit, data):
    actions.act(visit, "upload", f"{len(data)} my table.csv")
    actions.act(visit, "chunk", base64.b64encode(data).decode())
    settle(visit)


def test_a_bad_upload_keeps_the_last_result_and_can_be_mended_by_a_setting():
    visit = opened("view=data&data_example=1")
    settle(visit)
    upload(visit, b"y,a\n1,1\n0,1\n")
    assert "my table.csv: no column is named" in html(visit)
    actions.act(visit, "delta", "0.2")
    settle(visit)
    certificate = visit.dataset.result.report.record.certificate
    assert (certificate.n, certificate.delta, visit.data_example) == (899, 0.2, True)
    actions.act(visit, "data_label", "y")
    settle(visit)
    assert (visit.dataset.result.report.record.certificate.n, visit.data_example) == (2, False)
    assert 'role="alert"' not in html(visit)
