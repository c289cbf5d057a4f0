import numpy as np
import pytest
from scipy.stats import binom

from pacbayes.models.lessons import LESSONS


def facts(lesson, seed=0, **settings):
    return LESSONS[lesson].run(np.random.default_rng(seed), **settings).facts


@pytest.mark.parametrize(
    ("lesson", "settings", "percent"),
    [
        ("prior", {"m": 100, "prior": "Honest"}, 0.023459),
        ("prior", {"m": 10_000, "prior": "Honest"}, 0.027564),
        ("prior", {"m": 100, "prior": "Peeked"}, 2.0233),
        ("prior", {"m": 1000, "prior": "Peeked"}, 18.487),
        ("prior", {"m": 10_000, "prior": "Peeked"}, 87.05),
        ("iid", {"k": 1}, 0.0405),
        ("iid", {"k": 5}, 10.709),
        ("iid", {"k": 10}, 14.931),
        ("iid", {"k": 20}, 16.807),
    ],
)
def test_simulated_failures_match_the_exact_chance(lesson, settings, percent):
    runs = [facts(lesson, seed, **settings) for seed in range(40)]
    assert 100 * runs[0]["exact"] == pytest.approx(percent, rel=1e-3)
    low, high = binom.interval(0.9999, sum(run["trials"] for run in runs), percent / 100)
    assert low <= sum(run["failures"] for run in runs) <= high
    assert len({run["failures"] for run in runs}) > 1
    assert facts(lesson, 0, **settings) == runs[0]


@pytest.mark.parametrize("n", [20, 100, 1000])
@pytest.mark.parametrize("delta", [0.05, 0.9])
def test_an_honest_certificate_fails_less_often_than_delta(n, delta):
    run = facts("confidence", n=n, delta=delta)
    assert run["failures"] <= delta * run["trials"]


def test_the_vote_crosses_the_certificate_but_not_its_own_bounds():
    for pairs in LESSONS["vote"].controls["pairs"].choices:
        run = facts("vote", pairs=pairs)
        vote = run["vote"]
        assert run["risk"] == pytest.approx(0.3 * pairs / 100)
        assert vote.gibbs.upper_risk == pytest.approx(0.250525051920476)
        assert run["risk"] < min(vote.first_order, vote.tandem, vote.c_bound)


def test_an_error_of_one_certifies_nothing_at_any_n():
    chart = LESSONS["hopeless"].run(None, error=1, size=100).chart
    assert set(chart.series["risk"].y) == {1}
