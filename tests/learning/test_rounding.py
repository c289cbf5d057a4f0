"""On training rows the bound is for the exact function, so predict() must not round to another class."""

import numpy as np
import pytest
from scipy import sparse
from sklearn import datasets
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.gaussian_process import GaussianProcessClassifier, kernels
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.svm import SVC

from pacbayes import certify_model

CAUSE = r"^model .*round.*float64.*centre"


def unix_times(n, dtype):
    rng = np.random.default_rng(0)
    y, t = rng.integers(2, size=n), 1.7e9 + 128 * rng.integers(10**5, size=n)
    return np.column_stack([t, t + 128 * (1 + 2 * y)]).astype(dtype), y


@pytest.mark.parametrize("packed", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("weight", [1, 0.7])
def test_a_hyperplane_that_float32_cannot_follow_is_refused_but_float64_is_certified(packed, weight):
    """With a weight of 1 these rows happen to be predicted exactly, which other rows need not be."""
    X, y = unix_times(1000, np.float32)
    model = LogisticRegression()
    model.classes_, model.n_features_in_ = np.arange(2), 2
    model.coef_, model.intercept_ = np.float32([[-weight, weight]]), np.float32([-256 * weight])
    with pytest.raises(ValueError, match=CAUSE):
        certify_model(model, packed(X), y, rows="training")
    assert certify_model(model, packed(X.astype(np.float64)), y, rows="training").model_risk < 0.2


def test_so_is_discriminant_analysis_on_unix_times_in_float32():
    X, y = unix_times(10_000, np.float32)
    model = LinearDiscriminantAnalysis(tol=1e-9).fit(X, y)
    with pytest.raises(ValueError, match=CAUSE):
        certify_model(model, X, y, rows="training")


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_a_linear_svm_on_unix_times_is_certified_no_lower_than_its_predict_errs():
    X, y = unix_times(2200, np.float64)
    model = SVC(kernel="linear", max_iter=1000).fit(X[:200], y[:200])
    certificate = certify_model(model, X[:200], y[:200], rows="training")
    assert certificate.model_risk >= 1 - model.score(X[200:], y[200:])


@pytest.mark.parametrize("model", [SVC(gamma=1), GaussianProcessClassifier(kernels.RBF(1, "fixed"))])
def test_a_kernel_model_whose_predict_differs_on_one_row_is_refused(model, monkeypatch):
    X, y = datasets.make_moons(60, noise=0.1, random_state=0)
    predicted = model.fit(X, y).predict(X)
    monkeypatch.setattr(model, "predict", lambda X: np.append(predicted[:-1], 1 - predicted[-1]))
    with pytest.raises(ValueError, match=CAUSE):
        certify_model(model, X, y, rows="training")


def test_ordinary_float32_rows_pay_a_little_for_their_rounding():
    X, y = datasets.make_classification(500, random_state=0)
    X = X.astype(np.float32)
    model = LinearDiscriminantAnalysis().fit(X, y)
    single, double = (certify_model(model, rows, y, rows="training") for rows in (X, X.astype(np.float64)))
    assert double.model_risk < single.model_risk < double.model_risk + 1e-3


def test_ties_count_as_errors_and_are_not_refused():
    X, y = np.tile([[0.1, 0.2, 0.3], [1, 0, 0], [0, 0, 1]], (100, 1)), np.tile([0, 1, 0], 100)
    model = Perceptron().fit(X, y)
    model.coef_, model.intercept_ = np.array([[1.0, 1, -1]]), np.zeros(1)
    assert certify_model(model, X, y, rows="training").model_risk > 1 / 3
