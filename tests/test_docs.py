import doctest
import inspect
import re
from urllib.parse import parse_qsl

import pytest
from mpmath import mp

import pacbayes
from pacbayes import Experiment, certify, optimal_posterior, samples_needed
from pacbayes.figures.html import static
from pacbayes.maths import printing
from pacbayes.models import actions, link
from pacbayes.models.visit import Visit
from tests import oracle
from tests.running import ROOT, code_blocks

TEACHING = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", ["README.md", "docs/certify-a-model.md"])
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = doctest.testfile(
        str(ROOT / page), module_relative=False, optionflags=doctest.ELLIPSIS, encoding="utf-8"
    )
    assert result.attempted
    assert not result.failed


def test_the_readmes_commands_run(command, monkeypatch):
    monkeypatch.chdir(ROOT)
    lines = re.findall(r"`pacbayes (certify.*?)`", (ROOT / "README.md").read_text(encoding="utf-8"))
    assert [command(*line.split()).exit_code for line in lines] == [0, 0, 0]


def test_each_link_of_the_lesson_is_valid():
    queries = [dict(parse_qsl(query)) for query in re.findall(r"/app\?(.*?)\)", TEACHING)]
    assert len(queries) > 5
    for query in queries:
        visit = Visit(Experiment())
        actions.open_link(visit, query)
        assert query.items() <= set(parse_qsl(link.write(visit)))


def test_the_answers_to_the_exercises():
    answers = re.findall(r"^\d\. \*\*(.*?)\*\*", TEACHING, re.MULTILINE)
    worked, close = Experiment(), [0.1, 0.12, 0.3]
    assert answers == [
        printing.bound(Experiment(posterior="Uniform").upper_risk()),
        printing.bound(Experiment(posterior="Point").upper_risk()),
        f"{samples_needed(worked.gibbs_loss(), worked.kl_divergence(), 0.05):,}",
        printing.bound(certify(optimal_posterior(close, 100), close, 100).upper_risk),
        printing.value(Experiment(delta=0.001).budget() - worked.budget()),
    ]
    exact = [
        oracle.kl_upper(mp.mpf(2) / 15, oracle.budget(0, 100, 0.05)),
        -mp.expm1(-oracle.budget(mp.log(3), 100, 0.05)),
        7651,
        0.246634277807895,
        mp.log(50) / 100,
    ]
    assert [float(answer.replace(",", "")) for answer in answers] == pytest.approx(exact, abs=1e-6)


def test_the_iframe_recipe_is_the_script_that_sphinx_uses():
    assert static("host.js") in code_blocks("docs/embedding.md", "html")[1]


def test_the_api_page_has_each_public_name_with_its_arguments():
    page = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    for name in pacbayes.__all__:
        assert f"`{name}" in page
        if inspect.isfunction(function := getattr(pacbayes, name)):
            signature = inspect.signature(function)
            bare = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
            assert f"`{name}{inspect.Signature(bare)}`" in page
