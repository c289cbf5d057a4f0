import numpy as np
import pandas as pd
import pytest
from scipy.special import ndtr
from scipy.stats import norm
from sklearn import datasets
from sklearn.utils.estimator_checks import check_estimator

from pacbayes import CertifiedClassifier, certify_gaussian
from pacbayes.learning.gaussian import progress
from pacbayes.maths import reduction, search

X, Y = datasets.make_moons(200, noise=0.2, random_state=0)


def gibbs_loss(model, X, y):
    return np.mean(model.predict_proba(X)[np.arange(len(y)), 1 - y])


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("settings", [{}, {"prior_share": 0.3}, {"kernel": "rbf"}])
def test_it_is_a_scikit_learn_estimator(settings, monkeypatch):
    monkeypatch.setattr(search, "MAX_POINTS", 16)  # the checks fit it some eighty times
    assert len(check_estimator(CertifiedClassifier(**settings))) > 40


@pytest.mark.parametrize("shape", [(200, 2), (60, 320), (320, 310)])
def test_the_linear_certificate_is_that_of_its_published_gaussian(shape):
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=shape[0])
    X = rng.normal(size=shape) + y[:, None]
    model = CertifiedClassifier(delta=0.01).fit(X, y)
    mean, rows = np.append(model.coef_, model.intercept_), np.column_stack([X, np.ones(len(X))])
    again = certify_gaussian(mean, model.covariance_, rows, 2 * y - 1, 0.01)
    assert model.certificate_.gibbs.upper_risk == pytest.approx(again.upper_risk, rel=1e-6)
    assert gibbs_loss(model, X, y) == pytest.approx(again.gibbs_loss)
    assert model.certificate_.model_risk == pytest.approx(2 * again.upper_risk, rel=1e-6)


def test_with_a_fitted_scaler_the_posterior_is_still_in_the_units_of_x():
    scaled = X * [1000, 0.01] + [50_000, -3]
    model = CertifiedClassifier(prior_share=0.25, random_state=0).fit(scaled, Y)
    rows = np.column_stack([scaled, np.ones(200)])
    z = (scaled @ model.coef_[0] + model.intercept_) / np.sqrt(
        np.sum(rows @ model.covariance_ * rows, axis=1)
    )
    assert model.predict_proba(scaled)[:, 1] == pytest.approx(norm.cdf(z), abs=1e-6)
    assert model.certificate_.gibbs.n == 150
    assert model.score(scaled, Y) > 0.8


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_the_prior_sees_only_its_share_and_the_loss_only_the_rest(kernel, monkeypatch):
    priors, learn = [], search.learn

    def spy(features, y, *args, **kwargs):
        priors.append(features)
        return learn(features, y, *args, **kwargs)

    def prior_at_the_first_counted_row(X, y):
        found = search.fit(X, y, 0.05, kernel == "rbf", 80, np.random.default_rng(0), None)
        return found, np.append(priors[-1].values[0], priors[-1].offset[0])

    monkeypatch.setattr(search, "learn", spy)
    rest, y = np.random.default_rng(0).permutation(200)[80:], 2.0 * Y - 1
    other_X, other_y = X.copy(), y.copy()
    other_X[rest[1:]], other_y[rest] = 7 * X[rest[1:]] + 3, 1
    found, prior = prior_at_the_first_counted_row(X, y)
    assert np.array_equal(prior, prior_at_the_first_counted_row(other_X, other_y)[1])
    shares = ndtr(np.divide(*found.posterior.latent(found.features(X[rest]))))
    assert found.certificate.gibbs_loss == pytest.approx(np.abs(Y[rest] - shares).mean())
    assert found.certificate.kl_divergence >= np.log(2)


def test_the_choice_of_gamma_is_paid_for_once():
    found = search.fit(X, 2.0 * Y - 1, 0.05, True, 0, np.random.default_rng(0), None)
    assert np.log2(found.basis.gamma) in range(-22, 10)
    expected = (found.posterior.kl_divergence() + np.log(2 * 200**0.5 / (0.05 / 32))) / 200
    assert found.certificate.budget == pytest.approx(expected)


def test_the_rbf_kernel_takes_frames_and_names_and_beats_a_line_on_moons():
    frame, names = pd.DataFrame(X, columns=["a", "b"]), pd.Series(np.array(["no", "yes"])[Y])
    model = CertifiedClassifier("rbf", random_state=0).fit(frame, names)
    gibbs = model.certificate_.gibbs
    assert gibbs.upper_risk < CertifiedClassifier().fit(X, Y).certificate_.gibbs.upper_risk
    assert gibbs.gibbs_loss == pytest.approx(gibbs_loss(model, frame, Y), abs=1e-6)
    assert model.score(frame, names) > 0.9
    assert not hasattr(model, "coef_")


@pytest.mark.parametrize("settings", [{}, {"prior_share": 0.5}, {"kernel": "rbf"}])
@pytest.mark.parametrize("columns", [2, 400])
def test_coin_flips_are_never_certified_below_a_half(settings, columns):
    rng = np.random.default_rng(0)
    model = CertifiedClassifier(**settings, random_state=0)
    model.fit(rng.normal(size=(60, columns)), rng.integers(2, size=60))
    assert model.certificate_.gibbs.upper_risk > 0.5


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("share", [0, 0.5])
@pytest.mark.parametrize("scale", [0, 1e-200, 1e90])
def test_extreme_values_give_a_certificate_that_matches_the_predictions(kernel, share, scale):
    model = CertifiedClassifier(kernel, prior_share=share, random_state=0).fit(scale * X[:40], Y[:40])
    assert gibbs_loss(model, scale * X[:40], Y[:40]) < model.certificate_.gibbs.upper_risk <= 1


def test_bad_input_is_named(monkeypatch):
    for settings, rows, labels, message in [
        ({"kernel": "poly"}, X, Y, "kernel must be"),
        ({"prior_share": 1}, X, Y, "prior_share is 1, which leaves no row"),
        ({"prior_share": -0.1}, X, Y, "prior_share is -0.1"),
        ({"delta": 0}, X, Y, "delta is 0"),
        ({}, X, np.arange(200) % 3, "y has 3 classes.*certify_model"),
        ({}, X, pd.Series([None, *np.array(["no", "yes"])[Y[1:]]]), "y has no label in row 0"),
        ({}, X * 1e200, Y, "limit is 1e.100"),
        ({}, np.ma.masked_less(X, 0), Y, "X has masked entries"),
        ({}, pd.DataFrame(X), pd.Series(Y)[::-1], "y has the index 199"),
    ]:
        with pytest.raises(ValueError, match=message):
            CertifiedClassifier(**settings).fit(rows, labels)
    monkeypatch.setattr(reduction, "MAX_CELLS", 256 * 100)
    with pytest.raises(ValueError, match="X has 200 rows, but the limit for this model is 100"):
        CertifiedClassifier("rbf").fit(X, Y)


def test_only_a_long_fit_shows_progress(capsys, monkeypatch):
    CertifiedClassifier().fit(X, Y)
    assert capsys.readouterr() == ("", "")
    monkeypatch.setitem(progress.keywords, "delay", 0)
    CertifiedClassifier().fit(X, Y)
    assert "Lowering the bound" in capsys.readouterr().err
