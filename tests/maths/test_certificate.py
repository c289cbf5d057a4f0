import dataclasses
import math
import subprocess
import sys
from decimal import Decimal

import numpy as np
import pytest
from mpmath import mp, mpf

from pacbayes import certify, certify_summary
from pacbayes.maths import printing
from pacbayes.maths.certificate import printed, sentence
from tests import cases, oracle

WORKED = {"posterior": [0.8, 0.1, 0.1], "errors": [0, 0.1, 0.3], "n": 100}


def test_worked_example():
    certificate = certify(**WORKED)
    assert list(printed(certificate).values()) == ["0.040000", "0.459580", "0.064510", "0.150639"]
    assert (
        sentence(certificate) == "With 95% confidence, the Gibbs classifier's true risk is at most 15.064%."
    )
    assert (certificate.confidence, certificate.is_vacuous, certificate.draws) == (0.95, False, None)
    assert "<td>0.150639</td>" in certificate._repr_html_()
    with pytest.raises(dataclasses.FrozenInstanceError):
        certificate.upper_risk = 0


def test_upper_risk_is_never_below_the_exact_root():
    for case in cases.experiments(2, 10_000):
        with np.errstate(all="raise"):
            risk = certify(**case).upper_risk
        loss = oracle.gibbs_loss(case["posterior"], case["errors"])
        budget = oracle.budget(
            oracle.kl_divergence(case["posterior"], case["prior"]), case["n"], case["delta"]
        )
        assert oracle.is_at_or_above_upper_root(risk, loss, budget), case
        closer = mpf(risk) * (1 - mpf(1e-12))
        assert closer <= loss or oracle.kl(loss, closer) <= budget, case


def test_order_of_classifiers_does_not_matter():
    for case in cases.experiments(3, 300):
        reverse = {name: case[name][::-1] for name in ("posterior", "errors", "prior")}
        assert certify(**case | reverse) == certify(**case)


def test_upper_risk_is_monotone_and_between_the_loss_and_one():
    rng = np.random.default_rng(4)
    for case in cases.experiments(4, 1000):
        c, step = certify(**case), 10 ** rng.uniform(-16, 0)
        assert c.gibbs_loss <= c.upper_risk <= 1
        for worse in (
            certify_summary(min(1, c.gibbs_loss * (1 + step)), c.kl_divergence, c.n, c.delta),
            certify_summary(c.gibbs_loss, c.kl_divergence + step, c.n, c.delta),
            certify_summary(c.gibbs_loss, c.kl_divergence, max(1, int(c.n / (1 + step))), c.delta),
            certify_summary(c.gibbs_loss, c.kl_divergence, c.n, c.delta / (1 + step)),
        ):
            assert worse.upper_risk >= c.upper_risk * (1 - 1e-12)


def test_all_wrong_gives_exactly_one_whatever_the_weights():
    for case in cases.experiments(5, 200):
        certificate = certify(**case | {"errors": np.ones_like(case["errors"])})
        assert certificate.gibbs_loss == certificate.upper_risk == 1
        assert "guarantees nothing" in sentence(certificate)


def test_kl_at_its_extremes():
    assert certify([0.33333] * 3, [0, 0, 0], 10).kl_divergence == 0
    assert certify([1, 0], [0, 0], 10, prior=[5e-324, 1]).kl_divergence == pytest.approx(1074 * math.log(2))
    unsupported = certify([0.5, 0.5], [0, 0], 10, prior=[1, 0])
    assert (unsupported.kl_divergence, unsupported.upper_risk) == (math.inf, 1)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"posterior": [0.7, 0.1, 0.1]}, "posterior sums to 0.9, not 1"),
        ({"posterior": [0.80002, 0.1, 0.1]}, "posterior sums to 1.00002"),
        ({"posterior": [1.2, -0.1, -0.1]}, "posterior contains -0.1, which is negative"),
        ({"posterior": []}, "posterior is empty"),
        ({"posterior": [[1]]}, "posterior must be a list"),
        ({"prior": [math.nan, 0.5, 0.5]}, "prior contains NaN"),
        ({"prior": [0.5, 0.5]}, "prior has 2 entries but posterior has 3"),
        ({"errors": [0, 0, 0, 0]}, "errors has 4 entries but posterior has 3"),
        ({"errors": [0, 0, 1.1]}, r"errors contains 1.1, which is outside \[0, 1\]"),
        *[({"n": n}, "n must be a whole number from 1 up") for n in (0, 2.5, True, "9", math.inf, math.nan)],
        ({"n": 10**400}, "n is above the limit"),
        *[({"delta": delta}, "delta is") for delta in (0, 1, -1, math.nan)],
    ],
)
def test_bad_input_names_the_argument_and_the_cause(change, message):
    with pytest.raises(ValueError, match=message):
        certify(**WORKED | change)


def test_monte_carlo_step_is_sound_and_costs_confidence():
    rng = np.random.default_rng(6)
    for loss in cases.probabilities(rng, 200).tolist():
        draws, n = (int(10 ** rng.uniform(0, 9)) for _ in range(2))
        c = certify_summary(loss, 50, n, 0.025, draws=draws)
        assert oracle.is_at_or_above_upper_root(c.gibbs_loss, loss, mp.log(2 / mpf(0.01)) / draws)
        assert oracle.is_at_or_above_upper_root(c.upper_risk, c.gibbs_loss, oracle.budget(50, n, 0.025))
        assert (c.sampled_loss, c.draws, c.confidence) == (loss, draws, pytest.approx(0.965))
    assert "96.5% confidence" in sentence(c)
    with pytest.raises(ValueError, match="leaves no confidence"):
        certify_summary(0.1, 1, 10, 0.5, draws=10, draws_delta=0.5)


def test_printing_never_flatters():
    for x in cases.probabilities(np.random.default_rng(7), 2000).tolist():
        if x > 1e-305:  # the smallest upper risk that any n gives
            assert Decimal(printing.bound(x)) >= Decimal(x)
            assert Decimal(printing.risk_percent(x)[:-1]) / 100 >= Decimal(x)
    assert (printing.bound(0.1000001), printing.bound(1.234561e-5)) == ("0.100001", "1.23457e-05")
    assert printing.confidence_percent(1e-300) == "99.999999%"
    assert certify(**WORKED, delta=1e-300).confidence < 1


def test_importing_the_library_loads_no_heavy_package():
    code = "import sys, pacbayes.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"panel", "param", "bokeh", "sklearn", "pandas", "scipy.optimize"} & set(loaded.split())


def test_only_a_vacuous_certificate_is_said_to_guarantee_nothing():
    nearly = certify_summary(0.99, 10, 100)
    assert 0.99999 < nearly.upper_risk < 1
    assert "guarantees nothing" not in sentence(nearly)


def test_a_kl_too_small_to_move_the_budget_is_shown_as_zero():
    typed = certify([1 / 3, 0.333333333333, 0.333333333333], [0, 0, 0], 100)
    assert typed.kl_divergence > 0
    assert printed(typed)["kl_divergence"] == "0.000000"
    assert printed(certify_summary(0, 1e-9, 100))["kl_divergence"] == "1.00000e-09"
