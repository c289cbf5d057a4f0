import json
import math
from pathlib import Path

import numpy as np
import pytest

from pacbayes import certify_summary, compare_bounds
from pacbayes.formats import consistency, verification
from pacbayes.formats.record import record
from pacbayes.learning.record import bounds, checksum
from pacbayes.maths.vote import vote_mistakes
from pacbayes.maths.voters import pair_statistics

FOLDER = Path(__file__).with_name("certificates")
RELEASED = sorted(FOLDER.glob("*.json"))


def saved(name):
    return json.loads((FOLDER / f"caaae2b-{name}.json").read_text())


@pytest.fixture
def verify(command, tmp_path):
    def run(content):
        if isinstance(content, dict) and "checksum" in content:
            content = content | {"checksum": checksum(content)}
        (tmp_path / "c.json").write_text(content if isinstance(content, str) else json.dumps(content))
        return command("verify", tmp_path / "c.json")

    return run


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.stem)
def test_what_a_release_saved_verifies(command, path):
    assert command("verify", path).exit_code == 0


def with_one_key_added(value):
    if isinstance(value, dict):
        yield value | {"test_risk": 0.001}
        for key in value:
            yield from (value | {key: each} for each in with_one_key_added(value[key]))


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.stem)
def test_no_key_can_be_added_anywhere(verify, path):
    for edited in with_one_key_added(json.loads(path.read_text())):
        assert verify(edited).exit_code != 0, edited


@pytest.mark.parametrize("key", ["model_risk", "best", "sentence", "candidates"])
def test_a_key_of_another_kind_of_file_is_named(verify, key):
    result = verify(saved("certify") | {key: 0.001})
    assert (result.exit_code, f"'{key}' is an unknown key" in result.stderr) == (1, True)


@pytest.mark.parametrize("key", ["upper_risk", "errors", "holdout_bound"])
def test_a_repeated_key_is_refused(verify, key):
    result = verify(json.dumps(saved("three")).replace(f'"{key}":', f'"{key}": 0.001, "{key}":', 1))
    assert (result.exit_code, f'"{key}" is repeated' in result.stderr) == (2, True)


def table(errors, tandem_loss, mistakes, **others):
    """A file of 200 rows in which every bound follows from the inputs."""
    m = len(errors)
    inputs = {"table": "t.csv", "sha256": "0", "n": 200, "delta": 0.05, "classifiers": list("abcde"[:m])}
    inputs |= {"errors": errors, "posterior": [1 / m] * m, "tandem_loss": tandem_loss}
    inputs |= {"vote_mistakes": mistakes, "uniform_vote_mistakes": mistakes} | others
    inputs["disagreement"] = max(0, 2 * (np.dot(inputs["posterior"], errors) - tandem_loss))
    return record(inputs).to_json()


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (table([1, 1, 1], 1, 0), "vote_mistakes is 0, which is fewer"),
        (table([0.5, 0.5, 0.5], 0.3, 10), "vote_mistakes is 10, which is fewer"),
        (table([0.2, 0.2, 0.2], 0.2, 39), "vote_mistakes is 39, which is fewer"),  # they always err together
        (table([0.1, 0.2], 0.075, 59), "vote_mistakes is 59, which is fewer"),  # a tie is an error
        (table([0.1, 0.1, 0.1], 0.06, 40), "vote_mistakes is 40, which is more"),
        (table([0.2, 0.1], 0.17, 10, posterior=[0.9, 0.1]), "vote_mistakes is 10, which is fewer"),
        (table([0, 1, 1], 0.04, 0, posterior=[0.8, 0.1, 0.1]), "uniform_vote_mistakes is 0, which is fewer"),
        (table([0.1, 0.1, 0.1], 0.02, 0), "have this tandem_loss"),
        (table([0, 0, 0.3], 0.1, 10), "have this tandem_loss"),
        (table([0.6, 0.6, 0.6], 0.355, 100), "below the square"),
        (table([0.1, 0.1234, 0.1], 0.06, 10), "whole number of mistakes"),
        (table([0.1], 0.1, 20, classes={"a": {"rows": 200, "mistakes": 0}}), "do not add up"),
    ],
    ids=lambda value: value if len(value) < 60 else "",
)
def test_counts_that_no_table_gives_are_refused(verify, text, problem):
    result = verify(text)
    assert (result.exit_code, problem in result.stderr) == (1, True), result.stderr


def test_the_counts_of_any_real_table_pass():
    rng = np.random.default_rng(0)
    for _ in range(1500):
        n, m, classes = rng.integers(1, 12), rng.integers(1, 7), rng.choice([2, 3, 9])
        predicted = rng.integers(classes, size=(n, m)) * (rng.random((n, m)) < rng.random(m) ** 0.5)
        uniform, labels = np.full(m, 1 / m), np.zeros(n, int)
        counts = rng.integers(3, size=m) + np.eye(m)[0]
        posterior = [uniform, counts / counts.sum(), rng.dirichlet(np.full(m, 0.05))][rng.integers(3)]
        inputs = {"n": n, "classifiers": range(m), "errors": (predicted != 0).mean(0), "posterior": posterior}
        inputs["tandem_loss"], inputs["disagreement"] = pair_statistics(predicted != 0, posterior)
        inputs["vote_mistakes"] = vote_mistakes(predicted, labels, posterior)
        inputs["uniform_vote_mistakes"] = vote_mistakes(predicted, labels, uniform)
        assert consistency.check_table(inputs) is None


@pytest.mark.parametrize(
    ("name", "change", "problem"),
    [
        ("linear-held_out", {"class_mistakes": [0, 0]}, "do not add up"),
        ("linear-held_out", {"class_sizes": [9000, 9000]}, "do not add up"),
        ("forest-held_out", {"tandem_loss": 0.0}, "is not the Gibbs loss"),
        ("forest-held_out", {"posterior": [1, 0, 0, 0, 0]}, "kl_divergence is not"),
        ("forest-training", {"pair_n": 10**6}, "pair_n is more than n"),
    ],
)
def test_counts_that_no_model_gives_are_refused(verify, name, change, problem):
    inputs = saved(name)["inputs"] | change
    assert problem in verify(saved(name) | bounds(inputs) | {"inputs": inputs}).stderr


@pytest.mark.parametrize("name", ["certify", "draws", "optimised", "one", "fractions", "forest-held_out"])
def test_a_damaged_input_never_crashes(name):
    original = saved(name)
    for key in original["inputs"].keys() - {"table", "sha256", "label", "left_out", "where", "prior"}:
        for junk in "x", -1, 1e308, 10**400, math.nan, [[1]], {"a": 1}, True:
            try:
                problems = verification.verify(
                    json.dumps(original | {"inputs": original["inputs"] | {key: junk}})
                )
            except ValueError as error:
                problems = [error]
            assert problems, (key, junk)


def test_a_file_past_the_limit_is_refused(verify):
    result = verify(json.dumps(saved("certify")) + " " * 2**25)
    assert (result.exit_code, "limit of 32 MB" in result.stderr) == (2, True)


def test_ten_priors_cost_a_tenth_of_each_delta_and_keep_the_confidence(command, verify):
    shared = certify_summary(0.03, 5000, 60_000, 0.04, draws=150_000, candidates=10)
    divided = certify_summary(0.03, 5000, 60_000, 0.004, draws=150_000, draws_delta=0.001)
    assert (shared.confidence, shared.kl_divergence) == (pytest.approx(0.95), 5000)
    assert compare_bounds(shared) == pytest.approx(compare_bounds(divided), rel=1e-13)

    flags = "--gibbs-loss 0.03 --kl-divergence 5000 --n 60000 --delta 0.04 --draws 150000 --candidates 10"
    printed = command("certify-summary", *flags.split()).stdout
    assert "With 95% confidence" in printed
    assert "one of 10 candidates" in printed
    file = json.loads(command("certify-summary", *flags.split(), "--json").stdout)
    assert (file["upper_risk"], verify(file).exit_code) == (shared.upper_risk, 0)
    assert verify(file | {"candidates": 1000}).exit_code == 1


@pytest.mark.parametrize("candidates", [0, 1.5, True, "3"])
def test_candidates_must_be_a_count(candidates):
    with pytest.raises(ValueError, match=r"^candidates must be a whole number"):
        certify_summary(0.1, 1, 100, candidates=candidates)
