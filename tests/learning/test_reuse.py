"""Rows that were used twice, and left a trace."""

from functools import partial
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import load_iris
from sklearn.ensemble import BaggingClassifier, RandomForestClassifier, VotingClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.gaussian_process import GaussianProcessClassifier
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, NuSVC

from pacbayes import CertifiedClassifier, certify_ensemble, certify_gaussian, certify_model

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

X = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 3)))
Y = pd.Series(np.random.default_rng(1).integers(2, size=200))


def forest(X, y):
    return RandomForestClassifier(3, random_state=0).fit(X, y)


def fitted(model, X, y, **options):
    return certify_model(model.fit(X, y), X, y, rows="training", **options)


ENTRY_POINTS = {
    "forest": lambda X, y, **o: fitted(RandomForestClassifier(3, random_state=0), X, y, **o),
    "linear": lambda X, y, **o: fitted(RidgeClassifier(), X, y, **o),
    "held out": lambda X, y, **o: certify_model(forest(-X, y), X, y, rows="held_out", **o),
    "ensemble": lambda X, y, **o: certify_ensemble(forest(-X, y), X, y, **o),
    "learner": lambda X, y, **o: CertifiedClassifier(**o).fit(X, y).certificate_,
    "learner with a prior": lambda X, y, **o: (
        CertifiedClassifier(prior_share=0.5, **o).fit(X, y).certificate_
    ),
    "gaussian": lambda X, y, **o: certify_gaussian([1, 0, 0], 1, X, 2 * y - 1, **o),
}
RESAMPLED = np.random.default_rng(2).integers(200, size=2000)


@pytest.mark.parametrize("name", ENTRY_POINTS)
@pytest.mark.parametrize("container", [np.asarray, pd.DataFrame])
def test_resampled_rows_are_refused_unless_they_are_stated_to_be_independent(name, container):
    rows, labels = container(X.to_numpy()[RESAMPLED]), Y.to_numpy()[RESAMPLED]
    with pytest.raises(ValueError, match=r"^X has 1,800 rows that are exact copies.*independent=True"):
        ENTRY_POINTS[name](rows, labels)
    found = ENTRY_POINTS[name](rows, labels, independent=True)
    assert name == "gaussian" or "independent=True" in found.notes[-1]
    with pytest.raises(ValueError, match=r"^independent must be True or False"):
        ENTRY_POINTS[name](rows, labels, independent="no")


@pytest.mark.parametrize("name", ENTRY_POINTS)
def test_discrete_rows_joined_frames_and_iris_pass(name):
    iris = load_iris()
    for rows in np.sign(X.iloc[RESAMPLED]), X.set_axis([*range(100)] * 2), iris.data[:, :3]:
        found = ENTRY_POINTS[name](rows, np.arange(len(rows)) % 2)
        assert (getattr(found, "gibbs", None) or found).n >= 40


@pytest.mark.parametrize("container", [np.asarray, np.ndarray.tolist, sparse.csr_array])
def test_oversampling_before_the_split_is_refused(container):
    rng = np.random.default_rng(0)
    rows, labels = rng.normal(size=(1000, 5)), np.arange(1000) < 50
    taken = np.concatenate([np.arange(1000), rng.integers(50, size=900)])
    train, held, y_train, y_held = train_test_split(rows[taken], labels[taken], random_state=0)
    with pytest.raises(ValueError, match="exact copies"):
        certify_model(forest(train, y_train), container(held), y_held, rows="held_out")


def test_resampled_documents_are_refused_but_the_names_of_categories_are_not():
    rng = np.random.default_rng(0)
    texts = np.array([" ".join(f"w{word}" for word in rng.integers(500, size=12)) for _ in range(200)])
    model = make_pipeline(CountVectorizer(), RidgeClassifier()).fit(texts, Y)
    with pytest.raises(ValueError, match="exact copies"):
        certify_model(model, texts[RESAMPLED].tolist(), Y[RESAMPLED], rows="held_out")
    names = [f"city{number}" for number in RESAMPLED]
    assert certify_model(model, names, Y[RESAMPLED], rows="held_out").n == 2000


@pytest.mark.parametrize("rows", [{"a": 1}, object(), [np.ones((2, 3)), np.ones((2, 4))]])
def test_input_that_is_not_a_table_gets_its_bound(rows):
    model = SimpleNamespace(predict=lambda _: [0, 1])
    assert certify_model(model, rows, [0, 0], rows="held_out").mistakes == 1


SCALED = [
    StandardScaler().fit_transform(X),
    StandardScaler().fit_transform(X.astype(np.float32)),
    (X - X.mean()) / X.std(),
    pd.concat([X[0] > 0, (X[1] - X[1].mean()) / X[1].std(), X[2]], axis=1),
]


@pytest.mark.parametrize("scaled", SCALED)
def test_columns_that_were_standardised_on_these_rows_get_no_bound(scaled):
    for model in RidgeClassifier(), SVC(gamma=1), BaggingClassifier(KNeighborsClassifier(), 2):
        with pytest.raises(ValueError, match=r"^X was standardised on these rows"):
            fitted(model, scaled, Y)
    with pytest.raises(ValueError, match=r"^X was standardised on these rows"):
        ENTRY_POINTS["gaussian"](scaled, Y)
    for name in "learner", "learner with a prior":
        with pytest.warns(UserWarning, match="guarantees nothing, because X was standardised"):
            found = ENTRY_POINTS[name](scaled, X[1] > 0)
        assert (found.model_risk, found.gibbs.upper_risk) == (1, 1)


def test_a_forest_gets_the_same_bound_at_any_scale():
    assert ENTRY_POINTS["forest"](SCALED[0], Y).gibbs == ENTRY_POINTS["forest"](X, Y).gibbs


def test_a_scaler_from_other_rows_or_a_balanced_column_passes():
    for rows in StandardScaler().fit(X[:100]).transform(X[100:]), np.tile([[1.0], [-1.0]], (50, 1)):
        assert ENTRY_POINTS["linear"](rows, Y[100:].to_numpy()).n == 100


@pytest.mark.parametrize(
    "model",
    [
        RandomForestClassifier(3, random_state=0),
        BaggingClassifier(SVC(gamma=30), 3, random_state=0),
        VotingClassifier([("ridge", RidgeClassifier()), ("svm", SVC(gamma=30))]),
    ],
)
def test_both_functions_refuse_an_ensembles_training_rows(model):
    model.fit(X, Y)
    for certify in certify_ensemble, partial(certify_model, rows="held_out"):
        with pytest.raises(ValueError, match="X holds the rows that trained the model"):
            certify(model, X, Y)


@pytest.mark.parametrize(
    "model", [SVC(gamma=30), make_pipeline(StandardScaler(), NuSVC()), GaussianProcessClassifier()]
)
def test_a_model_that_keeps_its_rows_knows_them_in_any_order_and_among_others(model):
    train, held, y_train, y_held = train_test_split(X, Y, random_state=0)
    model.fit(train, y_train)
    for rows, labels in (train, y_train), (X, Y):
        with pytest.raises(ValueError, match="X holds the rows that trained the model"):
            certify_model(model, rows, labels, rows="held_out")
    assert certify_model(model, held, y_held, rows="held_out").model_risk > 0.5


@pytest.mark.parametrize("patterns", [2, 30, 100, 300])
@pytest.mark.parametrize("packed", [np.asarray, sparse.csr_array])
def test_fresh_rows_that_equal_the_kept_ones_by_chance_are_accepted(patterns, packed):
    rng = np.random.default_rng(0)
    model = SVC().fit(packed(rng.integers(patterns, size=(200, 1))), Y)
    for n in 1, patterns, 10 * patterns:
        rows = packed(rng.integers(patterns, size=(n, 1)))
        assert certify_model(model, rows, rng.integers(2, size=n), rows="held_out").n == n
