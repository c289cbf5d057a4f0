"""Rows that were used twice, and left a trace."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.gaussian_process import GaussianProcessClassifier
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, NuSVC

from pacbayes import CertifiedClassifier, certify_ensemble, certify_model

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

X = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 3)))
Y = pd.Series(np.random.default_rng(1).integers(2, size=200))


def forest(X, y):
    return RandomForestClassifier(3, random_state=0).fit(X, y)


ON_TRAINING = [
    lambda X, y: certify_model(forest(X, y), X, y, rows="training"),
    lambda X, y: certify_model(RidgeClassifier().fit(X, y), X, y, rows="training"),
    lambda X, y: CertifiedClassifier().fit(X, y).certificate_,
    lambda X, y: CertifiedClassifier(prior_share=0.5).fit(X, y).certificate_,
]
ON_HELD_OUT = [
    lambda X, y: certify_model(forest(-X, y), X, y, rows="held_out"),
    lambda X, y: certify_ensemble(forest(-X, y), X, y),
]


@pytest.mark.parametrize("certify", ON_TRAINING + ON_HELD_OUT)
def test_oversampled_rows_draw_a_warning_but_joined_frames_and_equal_rows_do_not(certify):
    rows = [*range(200), *range(30)]
    with pytest.warns(UserWarning, match="30 of X's rows") as caught:
        found = certify(X.iloc[rows], Y.iloc[rows])
    assert (found.notes[0], caught[0].filename) == (str(caught[0].message), __file__)
    for frame in X.set_axis([*range(100)] * 2), X.iloc[rows].reset_index(drop=True):
        assert "X's rows" not in certify(frame, np.arange(len(frame)) % 2).notes[0]


def test_copies_are_found_whatever_the_cells_hold():
    texts = pd.DataFrame({"words": [["a"], ["b", "c"], ["a"]], "more": ["a", None, "a"]}, [7, 7, 7])
    model = make_pipeline(make_column_transformer(("passthrough", ["size"])), RidgeClassifier())
    texts["size"] = [1, 2, 1]
    with pytest.warns(UserWarning, match="1 of X's rows"):
        certify_model(model.fit(texts, [0, 1, 0]), texts, [0, 1, 0], rows="held_out")


@pytest.mark.parametrize("certify", ON_TRAINING)
@pytest.mark.parametrize(
    "scaled",
    [
        StandardScaler().fit_transform(X),
        StandardScaler().fit_transform(X.astype(np.float32)),
        (X - X.mean()) / X.std(),
        pd.concat([X[0] > 0, (X[1] - X[1].mean()) / X[1].std()], axis=1),
    ],
)
def test_columns_that_were_standardised_on_these_rows_draw_a_warning(certify, scaled):
    with pytest.warns(UserWarning, match="standardised on these rows"):
        assert "standardised" in certify(scaled, Y).notes[0]


def test_a_scaler_from_other_rows_or_a_balanced_column_does_not():
    for rows in StandardScaler().fit(X[:100]).transform(X[100:]), np.tile([[1.0], [-1.0]], (50, 1)):
        assert "standardised" not in ON_TRAINING[1](rows, Y[100:].to_numpy()).notes[0]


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
