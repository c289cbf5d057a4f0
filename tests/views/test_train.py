import itertools
import json
import re
import subprocess
import sys
from concurrent.futures import Future
from urllib.parse import urlencode

import numpy as np
import pytest
from scipy import stats

from pacbayes import certify_summary
from pacbayes.views.train import film, learning, notice, picture, view
from pacbayes.views.train.classifiers import FAMILIES
from pacbayes.views.train.learning import BEST, STEPS, WEIGHTS, Holdout, Outcome, Setting, learn, outcome
from pacbayes.views.train.populations import POPULATIONS, sample
from tests import oracle
from tests.visiting import Screen

FITS = range(len(WEIGHTS))
TRAINED = f"view=train&train_step={STEPS}"


def settings(count, sizes=(30, 31, 100, 300)):
    """Seeded, and taking every data set and model in turn."""
    random = np.random.default_rng(count)
    kinds = itertools.cycle(itertools.product(POPULATIONS, FAMILIES))
    seeded = zip(range(count), kinds, strict=False)
    return [Setting(data, int(random.choice(sizes)), model, seed) for seed, (data, model) in seeded]


def share_wrong(mean, covariance, features, y):
    deviation = np.sqrt(((features @ covariance) * features).sum(axis=1))
    return stats.norm.cdf(-y * (features @ mean) / deviation).mean()


def fresh_points(data):
    """Quasi-random points of both classes, which share nothing with the integral's grid."""
    t, *noise = stats.qmc.Sobol(3, rng=0).random_base2(16).T
    y = np.repeat([1.0, -1.0], t.size)
    centres = POPULATIONS[data].curve(np.tile(t, 2), y)
    noise = POPULATIONS[data].noise * np.tile(stats.norm.ppf(noise), 2)
    return np.column_stack([centres.real + noise[0], centres.imag + noise[1]]), y


@pytest.fixture
def queue(monkeypatch):
    """The worker's queue, with nothing done before. A test does each job when it chooses to."""
    jobs = []

    def submit(work):
        jobs.append((work, future := Future()))
        return future

    monkeypatch.setattr(view._WORKERS, "submit", submit)  # noqa: SLF001
    monkeypatch.setattr(view, "_FINISHED", {})
    return jobs


def live(query):
    return Screen(query, schedule=lambda turn: turn())


def work_off(jobs):
    """Returns how many were done."""
    done = 0
    while jobs:
        work, future = jobs.pop(0)
        if not future.cancelled():
            future.set_result(work())
            done += 1
    return done


# The numbers


def test_the_prior_shows_a_loss_of_one_half_and_no_kl():
    budget = oracle.budget(0, 100, 0.05)
    expected = [0.5, 0, float(budget), float(oracle.kl_upper(0.5, budget)), 0.5]
    assert [float(text) for text in Screen("view=train").values] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("setting", settings(8))
def test_every_step_and_weight_shows_the_certificate_with_the_whole_kl(setting):
    for fit, step in (0, STEPS), (BEST, 7), (BEST, STEPS), (FITS[-1], 13), (FITS[-1], STEPS):
        mean, covariance, features, y = learn(*setting, fit, step)
        loss = share_wrong(mean, covariance, features, y)
        kl = (np.trace(covariance) + mean @ mean - mean.size - np.linalg.slogdet(covariance)[1]) / 2
        budget = oracle.budget(kl, setting.n, 0.05)
        names = "train_data", "train_n", "train_model", "seed", "train_fit", "train_step"
        screen = Screen("view=train&" + urlencode(dict(zip(names, (*setting, fit, step), strict=True))))
        *shown, upper, _ = map(float, screen.values)
        assert shown == pytest.approx([loss, kl, float(budget)], abs=2e-6)
        assert 0 <= upper - float(oracle.kl_upper(loss, budget)) < 3e-6


@pytest.mark.parametrize("fit", [0, BEST, FITS[-1]])
def test_the_true_risk_of_a_vote_on_blobs_is_the_closed_form(fit):
    for seed in range(5):
        b, w2, w1 = mean = learn("blobs", 100, "line", seed, fit)[0]
        centre, spread = w1 + w2 / 2, 0.6 * np.hypot(w1, w2)
        exact = stats.norm.cdf([-(centre + b) / spread, -(centre - b) / spread]).mean()
        on_nodes, _ = FAMILIES["line"].on_nodes(learning.Posterior(mean, np.eye(3)))
        assert learning.true_risk("blobs", on_nodes, 0) == pytest.approx(exact, abs=3e-4)


@pytest.mark.parametrize(("data", "model"), list(itertools.product(POPULATIONS, FAMILIES)))
def test_each_true_risk_is_within_its_stated_accuracy(data, model):
    X, y = fresh_points(data)
    features = FAMILIES[model].features(X).values
    for n, fit, step in (30, BEST, 4), (30, FITS[-1], STEPS), (1000, BEST, STEPS):
        setting = Setting(data, n, model, seed=n)
        gibbs = share_wrong(*learn(*setting, fit, step)[:2], features, y)
        assert outcome(setting, fit, step).true_risk == pytest.approx(gibbs, abs=5e-4)
    vote = learn(data, 500, model, 1000)[0]
    assert learning.holdout(setting).true_risk == pytest.approx(np.mean(y * (features @ vote) <= 0), abs=5e-4)


def test_the_samples_follow_the_populations():
    for data in POPULATIONS:
        (X, y), (fresh, labels) = sample(data, 3000, 0), fresh_points(data)
        assert stats.binomtest(int(sum(y > 0)), y.size).pvalue > 1e-3
        for label, axis in itertools.product((1, -1), (0, 1)):
            assert stats.ks_2samp(X[y == label, axis], fresh[labels == label, axis]).pvalue > 1e-3


def test_over_200_seeds_the_certificate_fails_no_more_often_than_delta_allows():
    runs = [
        [outcome(setting, fit, STEPS) for fit in (BEST, BEST + 1)] for setting in settings(200, [30, 100])
    ]
    assert sum(any(c.upper_risk < truth for c, truth in run) for run in runs) <= 10


@pytest.mark.parametrize("data", POPULATIONS)
def test_overdoing_it_lowers_the_loss_and_raises_the_certificate(data):
    ends = [outcome(Setting(data, 100, "curve", 0), fit, STEPS).certificate for fit in FITS]
    assert (np.diff([c.gibbs_loss for c in ends]) < 1e-6).all()
    assert np.argmin([c.upper_risk for c in ends]) == BEST
    assert ends[-1].upper_risk > ends[BEST].upper_risk + 0.02
    assert data != "random" or (ends[-1].gibbs_loss < 0.35 and ends[BEST].upper_risk > 0.5)


def test_the_hold_out_bound_counts_only_rows_that_did_not_train():
    X, y = sample("moons", 101, 3)
    vote, _, features, labels = learn("moons", 50, "line", 3)
    assert np.array_equal(features[:, 2], X[:50, 0])
    assert np.array_equal(labels, y[:50])
    wrong = sum(y[50:] * (vote[0] + X[50:] @ vote[:0:-1]) <= 0)
    screen = Screen("view=train&train_n=101&train_model=line&seed=3&train_fit=6").press(
        "Compare with hold-out"
    )
    certificate, bound = screen.texts(".bounds td")
    assert 0 <= float(bound) - stats.beta.ppf(0.95, wrong + 1, 51 - wrong) < 1.1e-6
    assert certificate == screen.act("train_fit", BEST).act("train_step", STEPS).values[3]
    assert re.search("covers the Gibbs classifier, and the hold-out bound the posterior's vote", screen.html)


# The sentences


def check(words, setting, fit, step):
    """Returns the claims that the words make, having checked each."""
    (c, truth), (best, _) = outcome(setting, fit, step), outcome(setting, BEST, STEPS)
    mean, covariance, features, y = learn(*setting, fit, step)

    def sureness(rows):
        return np.abs(2 * stats.norm.cdf(rows @ mean / np.sqrt(((rows @ covariance) * rows).sum(axis=1))) - 1)

    corners = FAMILIES[setting.model].features(np.array([[3.2, 2.4], [-3.2, 2.4], [3.2, -2.4], [-3.2, -2.4]]))
    blobs = np.array([[1, 0.5, 1], [1, -0.5, -1]])
    claims = {
        "half of it votes each way": lambda _: not mean.any(),
        "fallen short": lambda _: c.upper_risk < truth,
        "coin flips": lambda _: setting.data == "random" and truth == pytest.approx(0.5),
        "stays above": lambda _: c.upper_risk > 0.5,
        r"is down to ([\d.]+)\.": lambda m: 0.5 > float(m[1]) == round(c.gibbs_loss, 3),
        r"from 0.500 to ([\d.]+)\.": lambda m: float(m[1]) == round(c.gibbs_loss, 3),
        r"a KL of ([\d.]+)\.": lambda m: float(m[1]) == round(c.kl_divergence, 1),
        "Fitting harder": lambda _: c.gibbs_loss <= best.gibbs_loss and c.kl_divergence > best.kl_divergence,
        "Staying near": lambda _: c.gibbs_loss > best.gibbs_loss and c.kl_divergence < best.kl_divergence,
        "is worse": lambda _: c.upper_risk > best.upper_risk,
        r"([\d.]+)%, against ([\d.]+)%": lambda m: (
            [float(m[1]), float(m[2])] == pytest.approx([100 * c.upper_risk, 100 * best.upper_risk], abs=1e-3)
        ),
        "another weight": lambda _: WEIGHTS[fit] != 1,
        "No line can follow": lambda _: setting.model == "line",
        "the (loss|true risk) shows it": lambda m: (c.gibbs_loss if m[1] == "loss" else truth) > 0.1,
        "between the two blobs": lambda _: setting.data == "blobs" and (blobs @ mean * [1, -1] > 0).all(),
        "surer among the points": lambda _: sureness(features).mean() > sureness(corners.values).mean(),
        r"The same (\d+) points": lambda m: int(m[1]) == c.n == y.size,
    }
    made = {claim: found for claim in claims if (found := re.search(claim, words))}
    assert made, words
    assert [claim for claim, found in made.items() if not claims[claim](found)] == [], (setting, fit, step)
    return set(made)


def test_each_sentence_is_true_wherever_it_shows():
    seen = set()
    separable = Setting("moons", 30, "line", 15)  # a line gets these 30 points right
    for setting in *settings(64), Setting("moons", 3000, "line", 0), separable:
        for fit, step in (BEST, 0), (BEST, 1), (BEST, 12), *((fit, STEPS) for fit in FITS):
            seen |= check(film.frame(setting, fit, step).notice, setting, fit, step)
    assert len(seen) >= 16  # all but the unlucky sample, which is too rare


@pytest.mark.parametrize("data", POPULATIONS)
def test_a_bound_that_fails_is_said_to(data):
    unlucky = Outcome(certify_summary(0.1, 2, 100), 0.5)
    assert "fallen short" in notice.notice(Setting(data, 100, "line", 0), BEST, 5, unlucky, unlucky)
    assert notice.verdict(unlucky, Holdout(50, 50, 20, 0.55, 0.5)) == (
        "Here the certificate is lower. The certificate fails here, as it may on one sample in twenty."
    )
    assert notice.verdict(unlucky._replace(true_risk=0.1), Holdout(50, 50, 0, 0.06, 0.1)) == (
        "Here the hold-out bound is lower. The hold-out bound fails here, as it may on one sample in twenty."
    )


# The page


def test_the_first_screen_leads_here():
    assert Screen().press("Watch one learn").link == "view=train"


def test_the_link_and_the_copied_python_give_the_same_numbers_in_another_process():
    screen = Screen("view=train").act("train_data", "rings").act("train_n", 300).press("New sample")
    screen.act("train_fit", 5).act("train_step", 11).press("Compare with hold-out")
    assert screen.reloaded().html == screen.html
    *lines, call = screen.data("python").splitlines()
    # People keep what they copied, so this name and these arguments must go on working.
    assert lines[1] == "from pacbayes.views.train.learning import learn"
    assert lines[-1].endswith('learn("rings", 300, "curve", seed=1, fit=5, step=11)')
    last = f"from pacbayes.maths.certificate import printed; print(*printed({call}).values())"
    ran = subprocess.run([sys.executable, "-c", "\n".join([*lines, last])], capture_output=True, check=True)
    assert ran.stdout.decode().split() == screen.values[:4]


@pytest.mark.parametrize(
    "field", ["train_n=29", "train_n=3001", "train_step=21", "train_fit=7", "train_data=x"]
)
def test_a_bad_field_of_the_link_is_named_and_left_out(field):
    screen = Screen(f"view=train&{field}")
    assert field.partition("=")[0] in screen.alerts[0]
    assert screen.link == "view=train"


def test_the_reel_holds_what_python_shows_at_each_step():
    screen = Screen("view=train&train_fit=4")
    reel, first = screen.data("train:reel"), dict(screen.fragments)
    for step in reel["steps"]:
        screen.act("train_step", step)
        played = first | {name: texts[step] for name, texts in reel["fragments"].items()}
        assert {name for name, text in screen.fragments.items() if played[name] != text} <= {
            "link",
            "answers",
            "transport",
            "train:step",
            "python",
        }
    assert len(json.dumps(screen.updates[-1])) < 4000


@pytest.mark.parametrize("setting", settings(16, (30, 100, 1000)))
def test_the_axes_hold_still_and_hold_every_step(setting):
    for fit in 0, BEST, FITS[-1]:
        frames = film.film(setting, fit, range(STEPS + 1)).frames.values()
        ((end, top),) = {(each.marks["x"][0]["range"][1], each.marks["y"][0]["range"][1]) for each in frames}
        assert all(c.upper_risk < end and c.budget < 0.85 * top for (c, _), *_ in frames)


@pytest.mark.parametrize("model", FAMILIES)
def test_the_picture_shows_the_sample_and_the_same_draws_from_each_posterior(model):
    screen = Screen(f"view=train&train_model={model}")
    (X, y), points = sample("moons", 100, 0), screen.data("train:points")
    gaps, downs = (np.array(text.split(","), float) * 6.4 / points["width"] for text in points["classes"][0])
    assert np.sort(X[y > 0, 0]) == pytest.approx(gaps.cumsum() - 3.2, abs=0.01)
    assert np.sort(X[y > 0, 1]) == pytest.approx(np.sort(2.4 - downs), abs=0.01)

    basis = screen.data("train:basis")
    moves = [basis["prior"], *screen.data("train:reel")["moves"]]
    weights = np.array([text.split(",") for text in moves], float).cumsum(axis=0).reshape(STEPS, 21, -1)
    weights /= picture._WEIGHT_UNITS[model]  # noqa: SLF001
    mean, covariance, *_ = learn("moons", 100, model, 0, BEST, 15)
    assert weights[15, 0] == pytest.approx(mean, abs=0.021)
    assert weights[15, 1:] == pytest.approx(weights[0, 1:] @ np.linalg.cholesky(covariance).T, abs=0.07)
    assert stats.kstest(weights[0, 1:].ravel(), "norm").pvalue > 0.01
    corner = np.outer(basis["across"][0], basis["down"][0]).ravel()[: mean.size]
    assert corner == pytest.approx(FAMILIES[model].features(np.array([[-3.2, 2.4]])).values[0], abs=1e-3)


def test_no_number_shows_until_it_is_known(queue):
    screen = live(f"{TRAINED}&train_n=1000")
    assert screen.values == ["…"] * 5
    work_off(queue)
    assert screen.values == Screen(screen.link).values
    assert screen.press("New sample").values == ["…"] * 5
    assert screen.act("train_step", 0).values[:2] == ["0.500000", "0.000000"]
    assert (screen.data("train:reel"), screen.fragments["busy"]) == (None, "true")


def test_a_small_samples_link_has_its_values_before_any_worker_answers(queue):
    screen = live("view=train&train_step=9&train_n=300")
    shown = screen.values
    assert "…" not in shown
    assert work_off(queue) == 2
    assert screen.values == shown


def test_a_room_on_one_link_trains_once_and_other_views_not_at_all(queue):
    live("seed=4")
    assert not queue
    late = live("view=train&train_n=1000")
    queue.clear()  # its own work never comes
    first = live(late.link)
    work_off(queue)
    assert (
        live(first.act("train_step", STEPS).link).values
        == first.values
        == late.act("train_step", STEPS).values
    )
    assert late.data("train:reel")
    assert not queue


def test_work_for_a_choice_that_was_given_up_is_not_done(queue):
    screen = live("view=train")
    for _ in range(5):
        screen.press("New sample")
    assert work_off(queue) == 2


def test_after_a_worker_fails_the_next_press_tries_again(queue):
    screen = live("view=train&train_n=1000")
    queue[-1][1].set_exception(MemoryError())
    assert "MemoryError" in screen.alerts[0]
    queue.clear()
    screen.act("train_step", STEPS)
    work_off(queue)
    assert "…" not in screen.values


@pytest.mark.parametrize(("fit", "step"), [(BEST, 0), (BEST, 6), (BEST, STEPS), (0, 0), (FITS[-1], STEPS)])
def test_with_no_server_every_control_leads_to_a_state_on_offer(fit, step):
    screen = Screen(f"view=train&seed=2&train_fit={fit}&train_step={step}", offline=True)
    assert screen.values == Screen(screen.link).values
    grids = screen.visit.views["train"].choices()
    grids = [{name: {str(value * 1) for value in values} for name, values in grid.items()} for grid in grids]
    state = {name: screen.visit.control(name).text for name in grids[0]}
    for control in screen.select(".view [name]:not([disabled])"):
        values = [control["value"]]
        if control.get("type") == "range":
            values = range(0, int(control["max"]) + 1, int(control.get("step", 1)))
        for value in values:
            wanted = state | {control["name"]: str(value)}
            assert any(all(wanted[name] in grid[name] for name in wanted) for grid in grids), wanted


def test_a_new_sample_and_the_lessons_draws_leave_each_other_alone():
    screen = Screen("view=lessons&lesson=confidence").act("seed", 3)
    drawn = screen.texts(".view")
    screen.act("view", "train").act("train_step", STEPS)
    assert screen.values == screen.reloaded().values == Screen(TRAINED).values
    assert screen.press("New sample").values == Screen(f"{TRAINED}&train_seed=1").values
    assert screen.reloaded().act("view", "lessons").texts(".view") == drawn


def test_a_released_links_seed_gives_the_numbers_that_it_gave():
    assert Screen(f"{TRAINED}&seed=2").values == ["0.025816", "11.281373", "0.172728", "0.230046", "0.042"]
