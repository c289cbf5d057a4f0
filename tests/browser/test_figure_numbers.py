"""The figure's own arithmetic, against mpmath and against Python's, in each browser engine."""

import json
from functools import cache

import numpy as np
import pytest

from pacbayes import certify, certify_summary, optimal_posterior
from pacbayes.formats.numbers import format_value
from pacbayes.maths.certificate import printed, sentence
from tests import cases, oracle
from tests.browser.figures import certificate_of, set_attributes, tag, write_page
from tests.browser.test_other_browsers import firefox, webkit

# JSON and text in both directions, so that no driver rounds a number or drops an infinity.
READ_FIGURES = """(cases) => JSON.stringify(JSON.parse(cases).map((attributes) => {
    const figure = document.createElement("pac-bayes");
    figure.setAttribute("show", "values, sentence");
    for (const pair of Object.entries(attributes)) figure.setAttribute(...pair);
    document.body.replaceChildren(figure);
    const texts = [...figure.shadowRoot.querySelectorAll("[data-value], .pb-sentence, [role=alert]")];
    return [Object.values(figure.certificate ?? {}).map(String), texts.map((text) => text.textContent)];
}))"""


def typed_experiments(count):
    """Numbers with few decimals, whose q̂ often lies on the line between two printed values."""
    rng = np.random.default_rng(2)
    for _ in range(count):
        m = int(rng.integers(2, 13))
        posterior = rng.multinomial(1000, np.full(m, 1 / m)) / 1000
        errors = rng.integers(0, 2000, m) * 5 / 10_000
        yield {"posterior": posterior, "errors": errors, "n": 500, "delta": 0.07, "prior": np.full(m, 1 / m)}


def papers(count):
    rng = np.random.default_rng(3)
    edges = [
        (0, 0),
        (1, 0),
        (1 / 128, 3 / 128),
        (0, 1500),
        (0.5, np.inf),
        (9.9999996e-5, 999_999_999.9999999),
    ]
    for loss, divergence in [
        *edges,
        *zip(cases.probabilities(rng, count), cases.budgets(rng, count), strict=True),
    ]:
        for n in 100, int(10 ** rng.uniform(0, 12)), 10**12:
            delta = float(rng.choice([0.05, 1 / 3, 5e-324, 1e-8, 1.1e-8, 10 ** rng.uniform(-12, -0.01)]))
            yield {"gibbs_loss": float(loss), "kl_divergence": float(divergence), "n": n, "delta": delta}


NO_PRIOR_WEIGHT = {
    "posterior": [0.5, 0.5],
    "errors": [0.0, 0.1],
    "n": 100,
    "delta": 0.05,
    "prior": [0.0, 1.0],
}
CASES = [NO_PRIOR_WEIGHT, *cases.experiments(1, 500), *typed_experiments(200), *papers(150)]


@cache
def exact(index):
    case = CASES[index]
    if "errors" in case:
        loss = oracle.gibbs_loss(case["posterior"], case["errors"])
        divergence = oracle.kl_divergence(case["posterior"], case["prior"])
    else:
        loss, divergence = case["gibbs_loss"], case["kl_divergence"]
    return loss, divergence, oracle.budget(divergence, case["n"], case["delta"])


@pytest.mark.parametrize("engine", ["chromium", "firefox", "webkit"])
def test_the_bound_is_never_below_the_exact_one_and_prints_as_in_python(engine, new_page, tmp_path):
    address = write_page(tmp_path, "")
    texts = json.dumps([{key.replace("_", "-"): format_value(case[key]) for key in case} for case in CASES])
    if engine == "chromium":
        answer = new_page(address).evaluate(READ_FIGURES, texts)
    else:
        with {"firefox": firefox, "webkit": webkit}[engine]() as browser:
            browser.get(address)
            answer = browser.execute_script(f"return ({READ_FIGURES})(arguments[0])", texts)

    for index, (case, (values, shown)) in enumerate(zip(CASES, json.loads(answer), strict=True)):
        python = certify(**case) if "errors" in case else certify_summary(**case)
        assert shown == [*printed(python).values(), sentence(python)], case
        *steps, risk = map(float, values)
        loss, divergence, budget = exact(index)
        assert steps == pytest.approx([float(loss), float(divergence), float(budget)], rel=1e-13, abs=1e-22)
        assert oracle.is_at_or_above_upper_root(risk, loss, budget), case
        assert risk == pytest.approx(python.upper_risk, rel=1e-14, abs=0), case


def test_the_best_button_finds_the_least_bound_among_several_minima(figure_page):
    page, rng = figure_page(tag(controls="best")), np.random.default_rng(4)
    problems = [([0, 0.1], [weight, 1 - weight], 100) for weight in (1e-8, 1e-9, 0)]
    problems += [
        (rng.uniform(0, 0.3, 5), rng.dirichlet([0.2] * 5), 10**power) for power in (0, 1, 2, 3, 6, 12)
    ]
    for errors, prior, n in problems:
        set_attributes(page, errors=format_value(errors), prior=format_value(prior), n=n)
        page.get_by_role("button", name="Best posterior").click()
        least = certify(optimal_posterior(errors, n, prior=prior), errors, n, prior=prior).upper_risk
        assert certificate_of(page)["upper_risk"] == pytest.approx(least, rel=1e-7)
