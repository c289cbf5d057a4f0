import numpy as np
import pandas as pd
import pytest
from sklearn import datasets, ensemble
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from pacbayes import certify_ensemble

MEMBERS = [
    ("tree", DecisionTreeClassifier(random_state=0)),
    ("bayes", GaussianNB()),
    ("near", KNeighborsClassifier()),
]


@pytest.fixture(scope="module")
def cancer():
    X, y = datasets.load_breast_cancer(return_X_y=True, as_frame=True)
    return train_test_split(X, y.map({0: "malignant", 1: "benign"}), test_size=0.5, random_state=0)


@pytest.mark.parametrize(
    "model",
    [
        ensemble.RandomForestClassifier(11, random_state=0),
        ensemble.ExtraTreesClassifier(11, random_state=0),
        ensemble.BaggingClassifier(n_estimators=11, max_features=0.3, random_state=0),
        ensemble.BaggingClassifier(n_estimators=11, bootstrap_features=True, random_state=0),
    ],
)
def test_fully_grown_trees_give_the_models_own_error_and_probabilities(model, cancer):
    X, held_X, y, held_y = cancer
    vote = certify_ensemble(model.fit(X, y), held_X, held_y)
    right = model.predict_proba(held_X)[np.arange(len(held_y)), model.classes_.searchsorted(held_y)]
    assert vote.gibbs.gibbs_loss == pytest.approx(1 - right.mean())
    assert vote.vote_error == pytest.approx(1 - model.score(held_X, held_y))
    assert "never saw" in repr(vote)


def test_a_voting_classifier_keeps_its_weights_without_dropped_members(cancer):
    X, held_X, y, held_y = cancer
    model = ensemble.VotingClassifier([("gone", "drop"), *MEMBERS], weights=[9, 1, 5, 1]).fit(X, y)
    vote = certify_ensemble(model, held_X, held_y)
    assert vote.posterior == pytest.approx([1 / 7, 5 / 7, 1 / 7])
    assert vote.vote_error == pytest.approx(1 - model.score(held_X, held_y))


def test_the_vote_counts_classes_where_predict_averages_probabilities():
    X, y = datasets.load_digits(return_X_y=True)
    y = 10 * y + 5  # labels that are not their own indices
    model = ensemble.RandomForestClassifier(15, max_depth=2, random_state=0).fit(X[:900], y[:900])
    tally = sum(np.eye(10)[tree.predict_proba(X[900:]).argmax(axis=1)] for tree in model.estimators_)
    truth = model.classes_ == y[900:, None]
    error = np.mean(tally[truth] <= np.where(truth, 0, tally).max(axis=1))
    assert certify_ensemble(model, X[900:], y[900:]).vote_error == pytest.approx(error)
    assert abs(error - (1 - model.score(X[900:], y[900:]))) > 0.01


@pytest.mark.parametrize("load", [datasets.load_digits, datasets.load_breast_cancer])
def test_certificates_hold_on_the_remaining_data(load):
    X, y = load(return_X_y=True)
    for seed in range(25):
        train, held, rest = np.array_split(np.random.default_rng(seed).permutation(len(y)), 3)
        model = ensemble.RandomForestClassifier(15, random_state=seed).fit(X[train], y[train])
        vote = certify_ensemble(model, X[held], y[held])
        gibbs_risk = np.mean([tree.predict(X[rest]) != y[rest] for tree in model.estimators_])
        assert gibbs_risk <= vote.gibbs.upper_risk < 0.5
        assert 1 - model.score(X[rest], y[rest]) <= min(vote.first_order, vote.tandem, vote.c_bound)


def test_mistakes_in_the_call_are_named(cancer):
    X, held_X, y, held_y = cancer
    forest = ensemble.RandomForestClassifier(3).fit(X, y)
    for arguments, message in [
        ((GaussianNB().fit(X, y), held_X, held_y), "model must be a random forest"),
        ((ensemble.RandomForestClassifier(), held_X, held_y), "model is not fitted"),
        ((forest, held_X, held_y[1:]), "y has shape"),
        ((forest, held_X, held_y == "benign"), "y holds none of the model's classes"),
        ((forest, held_X, [None, *held_y[1:]]), "y has no label in row 0"),
        ((forest, held_X[held_X.columns[::-1]], held_y), "feature names"),
        ((forest, held_X, held_y.sort_index()), "y has the index"),
        ((forest, held_X, np.ma.masked_equal(held_y.to_numpy(str), "benign")), "y has masked entries"),
    ]:
        with pytest.raises(ValueError, match=message):
            certify_ensemble(*arguments)


@pytest.mark.parametrize("names", [[1, 2, 3], ["x", "y", "z"], [0, 1, 2]])
@pytest.mark.parametrize("given_indices", [False, True])
def test_frozen_members_are_read_in_the_classes_that_they_were_fitted_on(names, given_indices):
    X, indices = datasets.load_iris(return_X_y=True)
    y = np.array(names)[indices]
    taught = indices if given_indices else y
    frozen = [(name, FrozenEstimator(clone(member).fit(X[::2], taught[::2]))) for name, member in MEMBERS[:2]]
    model = ensemble.VotingClassifier([*frozen, MEMBERS[2]], voting="soft").fit(X[::2], y[::2])
    errors = [1 - clone(member).fit(X[::2], y[::2]).score(X[1::2], y[1::2]) for _, member in MEMBERS]
    assert certify_ensemble(model, X[1::2], y[1::2]).gibbs.gibbs_loss == pytest.approx(np.mean(errors))


def test_a_labelled_posterior_is_aligned_with_the_members(cancer):
    X, held_X, y, held_y = cancer
    model = ensemble.VotingClassifier(MEMBERS).fit(X, y)
    for labels in ["near", "tree", "bayes"], [2, 0, 1]:
        vote = certify_ensemble(model, held_X, held_y, posterior=pd.Series([0.5, 0.3, 0.2], labels))
        assert vote.posterior == pytest.approx([0.3, 0.2, 0.5])
    with pytest.raises(ValueError, match="posterior has the labels"):
        certify_ensemble(model, held_X, held_y, posterior=pd.Series([0.5, 0.3, 0.2], ["near", "tree", "x"]))


@pytest.mark.parametrize(
    "model",
    [
        ensemble.RandomForestClassifier(20, random_state=0),
        ensemble.RandomForestClassifier(20, max_depth=1, class_weight="balanced", random_state=0),
        ensemble.ExtraTreesClassifier(20, random_state=0),
        ensemble.BaggingClassifier(max_features=0.3, random_state=0),
        ensemble.VotingClassifier([("forest", ensemble.RandomForestClassifier(5, random_state=0))]),
    ],
)
def test_training_rows_are_refused(model, cancer):
    X, held_X, y, held_y = cancer
    model.fit(X, y)
    for rows, labels in (X, y), (pd.concat([X, held_X]), pd.concat([y, held_y])):
        with pytest.raises(ValueError, match="X holds the rows that trained the model"):
            certify_ensemble(model, rows, labels)


@pytest.mark.parametrize("bootstrap", [True, False])
@pytest.mark.parametrize("settings", [{}, {"max_depth": 1}, {"min_samples_split": 1000}])
def test_fresh_rows_pass_even_where_leaves_often_match_by_chance(bootstrap, settings):
    rng, y = np.random.default_rng(0), np.arange(8) % 2
    forest = ensemble.RandomForestClassifier(3, bootstrap=bootstrap, random_state=0, **settings)
    forest.fit(y[:, None], y)
    for _ in range(60):
        assert certify_ensemble(forest, rng.integers(2, size=(8, 1)), y).gibbs.n == 8
