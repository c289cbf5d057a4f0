"""What a ModelCertificate adds to the bound: each class, candidates, the sentence and the saved record."""

import json
import math
import pickle
import re
from functools import cache
from importlib.metadata import version

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import datasets
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.gaussian_process import GaussianProcessClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from pacbayes import CertifiedClassifier, certify_model, certify_summary
from pacbayes.formats.verification import verify
from pacbayes.learning import record
from pacbayes.learning.result import from_gibbs

X, Y = datasets.make_moons(800, noise=0.1, random_state=0)
KINDS = {
    "holdout": (SVC(), "held_out"),
    "holdout, forest": (RandomForestClassifier(3, random_state=0), "held_out"),
    "linear": (LogisticRegression(), "training"),
    "kernel": (SVC(gamma=1), "training"),
    "gaussian_process": (GaussianProcessClassifier(), "training"),
    "out_of_bag": (RandomForestClassifier(3, random_state=0), "training"),
}


@cache
def certified(kind, delta=0.05, candidates=1):
    model, rows = KINDS[kind]
    part = slice(400) if rows == "training" else slice(400, None)
    return certify_model(
        model.fit(X[:400], Y[:400]), X[part], Y[part], delta, rows=rows, candidates=candidates
    )


class Echo:
    """Predicts X."""

    def predict(self, X):
        return X


def from_predictions(predicted, y, **options):
    return certify_model(Echo(), predicted, y, rows="held_out", **options)


@pytest.mark.parametrize("candidates", [1, 3])
@pytest.mark.parametrize("packed", [list, np.array, pd.Series, pd.Categorical, pd.DataFrame])
def test_each_class_has_the_beta_quantile_at_its_share_of_delta(candidates, packed):
    predicted = ["ill"] * 9 + ["well"] * 951 + ["ill"] * 40
    found = from_predictions(predicted, packed(["well"] * 950 + ["ill"] * 50), candidates=candidates)
    share = 0.05 / candidates
    assert (found.mistakes, found.delta, found.candidates) == (19, 0.05, candidates)
    assert found.model_risk == pytest.approx(stats.beta.isf(share, 20, 981), rel=1e-9)
    expected = {"well": stats.beta.isf(share / 2, 10, 941), "ill": stats.beta.isf(share / 2, 11, 40)}
    assert found.class_risks == pytest.approx(expected, rel=1e-9)
    assert re.search(rf"{math.ceil(1e5 * expected['ill']) / 1000}% [a-z ]*'ill'", str(found))
    assert pickle.loads(pickle.dumps(found)) == found


def test_with_many_classes_the_sentence_gives_the_largest_bound():
    y = np.repeat(range(10), 50)
    found = from_predictions(np.append(y[:-5], [0] * 5), y)
    assert re.search(
        rf"{math.ceil(1e5 * stats.beta.isf(0.005, 6, 45)) / 1000}% .* 10 true classes", str(found)
    )


def test_a_class_with_no_rows_has_no_bound_and_a_note():
    found = from_predictions(["a", "b", "c", "a"], ["a", "b", "b", "a"])
    assert list(found.class_risks) == ["a", "b"]
    assert "['c']" in found.notes[-1]


@pytest.mark.parametrize("kind", KINDS)
def test_candidates_divide_delta_and_keep_the_stated_confidence(kind):
    found, divided = certified(kind, 0.05, 4), certified(kind, 0.0125)
    assert (found.model_risk, found.gibbs, found.vote) == (divided.model_risk, divided.gibbs, divided.vote)
    assert found.class_risks == divided.class_risks
    assert (found.mistakes is None) == (found.class_risks is None) == (KINDS[kind][1] == "training")
    assert set(re.findall(r"\S+ confidence", str(found))) == {"95% confidence"}
    assert re.search("must not have .*4 candidates", str(found))
    assert "candidates" not in str(divided)


@pytest.mark.parametrize("candidates", [0, 2.5, True, "3", [SVC()]])
def test_candidates_must_be_a_count(candidates):
    with pytest.raises(ValueError, match=r"^candidates must be a whole number"):
        from_predictions([0, 1], [0, 1], candidates=candidates)


def test_every_method_says_when_it_only_predicts_the_commonest_class():
    rows, y = np.random.default_rng(0).normal(size=(300, 2)), np.arange(300) % 50 == 0
    models = LogisticRegression(), SVC(gamma=0.1), RandomForestClassifier(9, max_depth=1, random_state=0)
    for found in [
        certify_model(DummyClassifier().fit(rows, y), rows, y, rows="held_out"),
        CertifiedClassifier().fit(rows, y).certificate_,
        *(certify_model(model.fit(rows, y), rows, y, rows="training") for model in models),
    ]:
        assert re.search(r"commonest class.* 6 of the 300 .*single class", str(found))
    assert "guarantees nothing" in str(from_predictions([1, 0], [0, 1]))
    assert not any(re.search("commonest|single|nothing", str(certified(kind))) for kind in KINDS)


class Booster:
    """As XGBoost's does with anything but a DMatrix."""

    def predict(self, data):
        raise TypeError("Expecting data to be a DMatrix object, got: ", type(data))


@pytest.mark.parametrize(
    ("model", "scores"),
    [(Booster(), [0, 1, 1]), (Echo(), [0.0, 0.7, 1.0]), (Echo(), [[0.9, 0.1], [0.3, 0.7], [0.2, 0.8]])],
)
def test_scores_in_place_of_classes_are_refused_as_such(model, scores):
    with pytest.raises(ValueError, match=r"^model .*scores, not classes"):
        certify_model(model, scores, [0, 1, 1], rows="held_out")


def test_classes_may_be_floats():
    assert from_predictions([0.0, 1.0, 2.0], [0, 1, 1]).mistakes == 1
    assert from_predictions([0.5, 1.5, 1.5], [0.5, 1.5, 0.5]).mistakes == 1


@pytest.mark.parametrize("kind", KINDS)
def test_the_record_holds_the_certificate_and_verifies(kind, command, tmp_path):
    found = certified(kind, 0.05, 4)
    saved = json.loads(found.to_json())
    assert (saved["model_risk"], saved["sentence"]) == (found.model_risk, str(found))
    assert saved["version"] == version("pacbayes")
    if found.vote:
        assert saved["vote"]["tandem"] == found.vote.tandem < 1
    (path := tmp_path / "certificate.json").write_text(found.to_json())
    assert command("verify", path).exit_code == 0
    path.write_text(json.dumps(saved | {"model_risk": 0.001}))
    result = command("verify", path)
    assert (result.exit_code, "model_risk" in result.output) == (1, True)


def with_one_number_changed(value):
    if isinstance(value, dict):
        for key in value:
            yield from (value | {key: each} for each in with_one_number_changed(value[key]))
    elif isinstance(value, list):
        for i, entry in enumerate(value):
            yield from ([*value[:i], each, *value[i + 1 :]] for each in with_one_number_changed(entry))
    elif isinstance(value, str) and "95%" in value:
        yield value.replace("95%", "99%")
    elif isinstance(value, int | float):
        yield value + (1 if isinstance(value, int) else 1e-6)


def is_refused(saved):
    try:
        return bool(verify(json.dumps(saved)))
    except ValueError:
        return True


@pytest.mark.parametrize("kind", KINDS)
def test_no_number_can_be_changed(kind):
    edits = list(with_one_number_changed(json.loads(certified(kind, 0.05, 4).to_json())))
    assert len(edits) >= 10
    assert all(map(is_refused, edits))


@pytest.mark.parametrize("kind", KINDS)
def test_a_new_checksum_does_not_save_a_bound_that_the_inputs_do_not_give(kind):
    saved = json.loads(certified(kind, 0.05, 4).to_json())
    bounds = {key: saved[key] for key in ("model_risk", "class_risks", "gibbs", "vote")}
    for change in [*with_one_number_changed(bounds), {"inputs": saved["inputs"] | {"candidates": 5}}]:
        edited = saved | change
        assert is_refused(edited | {"checksum": record.checksum(edited)})


def test_a_record_verifies_in_another_layout_and_with_an_infinite_kl():
    text = from_gibbs("gaussian_process", certify_summary(1, math.inf, 10)).to_json()
    saved = json.loads(text.replace(": 1.0", ": 1"), parse_constant=pytest.fail)
    assert verify(json.dumps(saved | {"version": "9.0"}, sort_keys=True, ensure_ascii=False)) == []


@pytest.mark.parametrize("kind", ["holdout, forest", "out_of_bag"])
def test_a_damaged_record_is_refused_and_never_crashes(kind):
    saved = json.loads(certified(kind).to_json())
    for key, value in saved["inputs"].items():
        assert is_refused(saved | {"inputs": {k: v for k, v in saved["inputs"].items() if k != key}})
        for junk in None, "x", -1, 1e308, [], [[1]], {"a": 1}:
            assert junk == value or is_refused(saved | {"inputs": saved["inputs"] | {key: junk}})
