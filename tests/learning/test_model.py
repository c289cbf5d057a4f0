"""certify_model on held-out rows, and on the training rows of Gaussian posteriors."""

import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats
from sklearn import datasets, ensemble, linear_model
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.frozen import FrozenEstimator
from sklearn.gaussian_process import GaussianProcessClassifier, kernels
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, StandardScaler
from sklearn.svm import SVC, LinearSVC, NuSVC

from pacbayes import CertifiedClassifier, certify_ensemble, certify_model
from pacbayes.maths import fitted
from tests import gaussian_oracle as exact
from tests.oracle import mp
from tests.running import ROOT

ALL_X, ALL_Y = datasets.make_moons(600, noise=0.2, random_state=0)
ALL_Y = np.array(["no", "yes"])[ALL_Y]
X, Y, HELD_X, HELD_Y = ALL_X[:300], ALL_Y[:300], ALL_X[300:], ALL_Y[300:]


def on_training(model, X=X, y=Y):
    return certify_model(model.fit(X, y), X, y, rows="training")


@pytest.mark.parametrize(
    "model",
    [
        make_pipeline(StandardScaler(), SVC()),
        GridSearchCV(SVC(), {"gamma": [0.1, 1]}),
        ensemble.GradientBoostingClassifier(n_estimators=5),
        CertifiedClassifier(),
    ],
)
def test_any_classifier_gets_the_binomial_bound_on_held_out_rows(model):
    found = certify_model(model.fit(X, Y), HELD_X, HELD_Y, 0.01, rows="held_out")
    mistakes = np.count_nonzero(model.predict(HELD_X) != HELD_Y)
    assert found.model_risk == pytest.approx(stats.beta.ppf(0.99, mistakes + 1, 300 - mistakes))
    assert (found.method, found.gibbs, found.vote) == ("holdout", None, None)


def test_an_object_with_only_predict_will_do_and_an_unknown_class_is_an_error():
    class Always:
        def predict(self, X):
            return ["yes"] * len(X)

    found = certify_model(Always(), HELD_X[:100], ["yes"] * 96 + ["maybe"] * 4, rows="held_out")
    assert (found.mistakes, list(found.class_risks)) == (4, ["yes", "maybe"])
    assert re.search(r"95% confidence.* 8\.92% .* 100 examples .*must not have seen", str(found))
    assert "4 rows of y" in found.notes[0]


def test_an_ensemble_gets_its_vote_too_even_inside_a_pipeline():
    model = make_pipeline(StandardScaler(), ensemble.RandomForestClassifier(9, random_state=0)).fit(X, Y)
    found = certify_model(model, HELD_X, HELD_Y, rows="held_out")
    assert found.vote == certify_ensemble(model[-1], model[0].transform(HELD_X), HELD_Y)
    assert found.gibbs == found.vote.gibbs
    assert "Tandem bound" in found._repr_html_()
    with pytest.raises(ValueError, match="X holds the rows that trained the model"):
        certify_model(model, X, Y, rows="held_out")


@pytest.mark.parametrize(
    "model",
    [
        linear_model.LogisticRegression(class_weight="balanced"),
        linear_model.LogisticRegression(fit_intercept=False),
        linear_model.Perceptron(),
        linear_model.RidgeClassifierCV(),
        linear_model.SGDClassifier(random_state=0),
        LinearDiscriminantAnalysis(),
        LinearSVC(intercept_scaling=3),
        SVC(kernel="linear"),
        SVC(gamma="auto"),
        SVC(kernel="poly", gamma=1, coef0=1),
        NuSVC(nu=0.2, gamma=1),
        GaussianProcessClassifier(),
        make_pipeline(PolynomialFeatures(3), "passthrough", LinearSVC()),
    ],
)
def test_the_posterior_votes_as_the_model_does(model):
    found = on_training(model)
    error = 1 - model.score(X, Y)
    assert error / 2 <= found.gibbs.gibbs_loss < error + 0.15
    assert 1 - model.score(HELD_X, HELD_Y) < found.model_risk == 2 * found.gibbs.upper_risk < 0.9
    assert (found.n, found.vote) == (300, None)
    assert certify_model(FrozenEstimator(model), X, Y, rows="training") == found


def test_a_linear_model_is_just_above_the_exact_values_of_the_gaussian_around_it(monkeypatch):
    learnt, learn = [], fitted.learn
    monkeypatch.setattr(fitted, "learn", lambda *a, **k: learnt.append(learn(*a, **k)) or learnt[0])
    found = on_training(model := LinearSVC()).gibbs
    weights = exact.vector(np.append(model.coef_, model.intercept_))
    mean, factor = weights * learnt[0].mean[0] / mp.norm(weights), mp.matrix(learnt[0].factor.tolist())
    loss = exact.linear_loss(mean, factor * factor.T, np.c_[X, np.ones(300)], np.where(Y == "yes", 1, -1))
    divergence = exact.divergence(mean, factor * factor.T, 0 * mean, mp.eye(3))
    assert loss <= found.gibbs_loss <= loss + 1e-10
    assert divergence <= found.kl_divergence <= divergence + 1e-10


def test_a_kernel_gives_the_bound_of_its_own_feature_map():
    """(x·z)² is the inner product of (x₁², √2·x₁x₂, x₂²), so both SVMs are one function with one prior."""
    X, y = datasets.make_circles(300, noise=0.1, factor=0.5, random_state=0)
    mapped = np.column_stack([X[:, 0] ** 2, 2**0.5 * X[:, 0] * X[:, 1], X[:, 1] ** 2])
    kernel = on_training(SVC(kernel="poly", degree=2, gamma=1), X, y)
    linear = on_training(SVC(kernel="linear"), mapped, y)
    assert (kernel.method, linear.method) == ("kernel", "linear")
    assert kernel.gibbs.upper_risk == pytest.approx(linear.gibbs.upper_risk, rel=2e-3)


@pytest.mark.parametrize("model", [LinearSVC(random_state=0), SVC(gamma=0.01)])
@pytest.mark.parametrize("shape", [(200, 20), (200, 1000), (400, 500)])
def test_sparse_and_wide_rows_give_what_dense_ones_do(model, shape):
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=shape[0])
    X = (rng.random(shape) < 0.05) + 3.0 * np.eye(shape[1])[y]
    dense, packed = on_training(model, X, y), on_training(model, sparse.csr_array(X), y)
    assert packed.gibbs.upper_risk == pytest.approx(dense.gibbs.upper_risk, rel=0.02)
    assert dense.gibbs.upper_risk < 0.4


@pytest.mark.parametrize("amplitude", [1, 1e4])
def test_a_gaussian_process_is_just_above_the_kl_and_loss_of_its_laplace_posterior(amplitude):
    rows, y = X[:20], Y[:20]
    model = GaussianProcessClassifier(amplitude * kernels.RBF(0.5), optimizer=None)
    found, laplace = on_training(model, rows, y), model.base_estimator_
    prior = amplitude * exact.rbf(rows, rows, 2)
    covariance = (prior**-1 + mp.diag([mp.mpf(root) ** 2 for root in laplace.W_sr_])) ** -1
    mean = prior * exact.vector(laplace.y_train_ - laplace.pi_)
    loss = exact.loss([(mean[i], covariance[i, i]) for i in range(20)], np.where(y == "yes", 1, -1))
    divergence = exact.divergence(mean, covariance, 0 * mean, prior)
    assert found.method == "gaussian_process"
    assert loss <= found.gibbs.gibbs_loss <= loss + 1e-6
    assert divergence <= found.gibbs.kl_divergence <= divergence + 1e-6


def test_the_sentence_rounds_up_and_names_both_classifiers():
    found = on_training(LinearSVC())
    gibbs, model = (
        float(word[:-1].rstrip("%")) for word in str(found).partition("(")[0].split()[3:] if "%" in word
    )
    assert 0 <= gibbs - 100 * found.gibbs.upper_risk < 1e-3
    assert 0 <= model - 100 * found.model_risk < 1e-3
    assert "Gibbs classifier" in str(found)


class Whitening(linear_model.LogisticRegression):
    """A subclass may do anything to X."""


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (make_pipeline(StandardScaler(), LinearSVC()), "StandardScaler before its classifier"),
        (make_pipeline(make_pipeline(StandardScaler(), LinearSVC())), "StandardScaler before"),
        (make_pipeline(StandardScaler(), ensemble.RandomForestClassifier(3)), "StandardScaler before"),
        (SVC(), 'gamma="scale"'),
        (SVC(kernel="poly"), 'gamma="scale"'),
        (SVC(kernel="sigmoid", gamma=1), "positive semidefinite"),
        (SVC(kernel="poly", gamma=1, coef0=-1), "positive semidefinite"),
        (SVC(kernel=lambda a, b: a @ b.T), "positive semidefinite"),
        (GridSearchCV(SVC(), {"gamma": [0.1, 1]}), "is a search"),
        (GaussianProcessClassifier(kernels.RBF()), "tuned its kernel"),
        (GaussianProcessClassifier(kernels.RBF() + kernels.WhiteKernel(), optimizer=None), "WhiteKernel"),
        (ensemble.AdaBoostClassifier(n_estimators=3), "AdaBoostClassifier, which has no bound"),
        (make_pipeline(StandardScaler(), ensemble.AdaBoostClassifier()), "AdaBoostClassifier, which has no"),
        (make_pipeline(MinMaxScaler(), CertifiedClassifier()), "MinMaxScaler before"),
        (GridSearchCV(ensemble.BaggingClassifier(SVC(), 2), {"estimator__C": [1]}), "candidates=G"),
        (Whitening(), "Whitening, which has no bound"),
        (CertifiedClassifier(), "Read its certificate_"),
    ],
)
def test_what_would_be_unsound_is_refused_with_a_way_out(model, message):
    with pytest.raises(ValueError, match=f'{message}.*rows="held_out"'):
        on_training(model, X[:60], Y[:60])


def test_settings_changed_after_the_fit_hide_nothing():
    with pytest.raises(ValueError, match="changed after fit"):
        certify_model(SVC().fit(X, Y).set_params(gamma=1), X, Y, rows="training")
    tuned = GaussianProcessClassifier(kernels.RBF()).fit(X[:60], Y[:60]).set_params(optimizer=None)
    with pytest.raises(ValueError, match="tuned its kernel"):
        certify_model(tuned, X[:60], Y[:60], rows="training")


@pytest.mark.parametrize("rows", ["training", "held_out"])
def test_bad_input_is_named(rows):
    model = LinearSVC().fit(X, Y)
    for arguments, message in [
        ((LinearSVC(), X, Y), "not fitted"),
        ((LinearSVC, X, Y), "must be a fitted classifier"),
        ((linear_model.Ridge().fit(X, X[:, 0]), X, Y), "regressor|Ridge, which has no bound"),
        ((model, X, Y[1:]), "y has shape"),
        ((model, X, Y == "yes"), "none of the model's classes"),
        ((model, np.ma.masked_less(X, 0), Y), "X has masked entries"),
        ((model, X, np.ma.masked_equal(Y, "no")), "y has masked entries"),
        ((model, pd.DataFrame(X), pd.Series(Y)[::-1]), "y has the index 299"),
        ((model, X, Y, 1.5), "delta is 1.5"),
    ]:
        with pytest.raises(ValueError, match=message):
            certify_model(*arguments, rows=rows)


def test_training_rows_must_be_named_and_have_the_models_two_classes():
    with pytest.raises(ValueError, match='rows must be "training" or "held_out"'):
        certify_model(LinearSVC().fit(X, Y), X, Y, rows="test")
    with pytest.raises(ValueError, match="just two classes"):
        on_training(LinearSVC(), *datasets.load_iris(return_X_y=True))
    with pytest.raises(ValueError, match="y has the class 'maybe'"):
        certify_model(LinearSVC().fit(X, Y), X, ["maybe", *Y[1:]], rows="training")


def test_pacbayes_imports_without_scikit_learn_and_says_what_to_install():
    script = """
import sys
sys.modules["sklearn"] = None
import pacbayes
pacbayes.__all__ = [name for name in pacbayes.__all__ if name != "Explorer"]  # Panel takes seconds
from pacbayes import *
import pacbayes.maths.search
print(certify_model.__name__)
from pacbayes import CertifiedClassifier
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=ROOT)
    assert run.stdout.split() == ["certify_model"]
    assert run.stderr.splitlines()[-1].startswith("ImportError: CertifiedClassifier needs scikit-learn: pip")
    script = "import sys, pacbayes; sys.exit(bool({'sklearn', 'scipy.spatial', 'tqdm'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", script], check=True, cwd=ROOT)
