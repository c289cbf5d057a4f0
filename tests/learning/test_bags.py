import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import config_context, datasets
from sklearn.base import clone
from sklearn.ensemble import (
    AdaBoostClassifier,
    BaggingClassifier,
    ExtraTreesClassifier,
    RandomForestClassifier,
)
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, StandardScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

from pacbayes import certify_ensemble, certify_model, certify_vote

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

X, INDICES = datasets.make_blobs(450, n_features=4, centers=3, cluster_std=2.5, random_state=3)
Y = np.array(["b", "c", "d"])[INDICES]
HOLES = np.where(np.random.default_rng(0).random(X.shape) < 0.1, np.nan, X)


def bagged(member=None, **settings):
    return BaggingClassifier(member, 5, random_state=0, **settings)


def on_training(model, X=X, y=Y):
    return certify_model(model, X, y, rows="training")


ACCEPTED = [
    RandomForestClassifier(5, random_state=0),
    RandomForestClassifier(5, max_samples=0.5, ccp_alpha=0.01, random_state=0),
    ExtraTreesClassifier(5, bootstrap=True, random_state=0),
    bagged(max_features=3, bootstrap_features=True),
    bagged(SVC(gamma=0.1), max_samples=0.5, bootstrap=False),
    bagged(SVC(kernel="linear")),
    bagged(LinearSVC()),
    bagged(LogisticRegression()),
    bagged(KNeighborsClassifier()),
    RandomForestClassifier(5, min_samples_leaf=0.02, criterion="entropy", n_jobs=2, random_state=0),
    bagged(make_pipeline(StandardScaler(), SVC(class_weight="balanced"))),
]


@pytest.mark.parametrize("model", ACCEPTED)
def test_each_member_is_scored_on_the_rows_outside_its_bag(model):
    found = on_training(model.fit(X, Y))
    subsets = getattr(model, "estimators_features_", [slice(None)] * 5)
    losses = np.ma.column_stack(
        [
            np.ma.masked_where(np.isin(range(450), bag), member.predict(X[:, columns]) != INDICES)
            for member, columns, bag in zip(model, subsets, model.estimators_samples_, strict=True)
        ]
    )
    whole, thirds = certify_vote(losses), certify_vote(losses, 0.05 / 3)
    assert (found.method, found.gibbs, found.vote.tandem) == ("out_of_bag", whole.gibbs, whole.tandem)
    assert found.model_risk == min(thirds.first_order, thirds.tandem, thirds.c_bound) < 1
    assert found.n == losses.count(axis=0).min()
    assert "5 members" in str(found)


def moves_with_rows_outside_its_bag(model, missing=False):
    rng, other_X, other_y = np.random.default_rng(0), X.copy(), Y.copy()
    first = clone(model).set_params(n_estimators=1).fit(X, Y)
    outside = np.setdiff1d(range(450), first.estimators_samples_[0])
    other_X[outside], other_y[outside] = 30 * rng.normal(size=(len(outside), 4)), "c"
    if missing:
        other_X[outside[::2]] = np.nan
    probe = 8 * rng.normal(size=(2000, getattr(first[0], "n_features_in_", 4)))
    return (first[0].predict(probe) != clone(first).fit(other_X, other_y)[0].predict(probe)).any()


@pytest.mark.parametrize("model", ACCEPTED)
def test_no_accepted_member_depends_on_the_rows_outside_its_bag(model):
    assert not moves_with_rows_outside_its_bag(model)


@pytest.mark.parametrize("model", ACCEPTED[:4])
def test_missing_values_are_accepted_wherever_trees_ignore_those_outside_their_bags(model):
    if not moves_with_rows_outside_its_bag(model, missing=True):
        assert on_training(model.fit(HOLES, Y), HOLES).gibbs.upper_risk < 0.5


class Centred(DecisionTreeClassifier):
    """A member that no list could name: it takes weights, but centres X without them."""

    def fit(self, X, y, sample_weight=None):
        return super().fit(X - X.mean(axis=0), y, sample_weight)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (bagged(SVC()), 'gamma="scale".*make_pipeline'),
        (bagged(GaussianNB(var_smoothing=0.01)), "outside its bag"),
        (bagged(Centred()), "outside its bag"),
        (bagged(SVC(gamma=0.1, class_weight="balanced")), "class weights"),
        (RandomForestClassifier(5, class_weight="balanced", random_state=0), "class or sample weights"),
    ],
)
def test_a_member_that_depends_on_other_rows_is_refused(model, message):
    assert moves_with_rows_outside_its_bag(model)
    with pytest.raises(ValueError, match=message):
        on_training(model.fit(X, Y))


def test_every_member_is_checked():
    model = bagged(SVC(gamma=0.1), n_jobs=2).fit(X, Y)
    model.estimators_[-1].fit(X, INDICES)
    with pytest.raises(ValueError, match=r"^model has a member, number 4, that differs"):
        on_training(model)


def test_a_forest_whose_bags_lack_a_class_is_accepted():
    rare = np.array(["a", *Y[1:]])
    assert (
        on_training(RandomForestClassifier(10, random_state=0).fit(X, rare), X, rare).gibbs.upper_risk < 0.5
    )


needs_categories = pytest.mark.skipif(
    "categorical_features" not in RandomForestClassifier().get_params(), reason="needs scikit-learn 1.10"
)


def with_rare_categories(seed, n=1000):
    """A fifth of the rows have a category of their own, and the class 1. The others have 0 or 1 as both."""
    rng = np.random.default_rng(seed)
    is_rare, common = rng.random(n) < 0.2, (rng.random(n) < 0.3).astype(int)
    category = np.where(is_rare, 2 + seed * n + np.arange(n), common)
    return np.column_stack([category, rng.normal(size=n)]), np.where(is_rare, 1, common)


@needs_categories
@pytest.mark.parametrize("flip", [0, 1])
@pytest.mark.parametrize("is_forest", [False, True])
def test_an_encoder_that_saw_every_row_gives_no_false_bound(is_forest, flip):
    (rows, labels), (fresh, truth) = with_rare_categories(0), with_rare_categories(1)
    model = RandomForestClassifier(5, categorical_features=[0], random_state=0)
    if not is_forest:
        model = bagged(DecisionTreeClassifier(categorical_features=[0]))
    model.fit(rows, labels ^ flip)
    with pytest.raises(ValueError, match=r"categorical_features.*make_pipeline"):
        on_training(model, rows, labels ^ flip)
    held_out = certify_model(model, fresh, truth ^ flip, rows="held_out")
    assert held_out.mistakes == np.sum(model.predict(fresh) != truth ^ flip)


@needs_categories
@pytest.mark.parametrize("forest", [RandomForestClassifier, ExtraTreesClassifier])
def test_a_forest_with_named_categories_gets_each_bound(forest):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"size": rng.normal(size=900), "colour": pd.Categorical(rng.choice([*"rgb"], 900))})
    labels = frame.colour == "g"
    model = forest(30, bootstrap=True, categorical_features=["colour"], random_state=0)
    model.fit(frame[:450], labels[:450])
    assert certify_model(model, frame[450:], labels[450:], rows="held_out").vote.vote_error == 0
    assert certify_ensemble(model, frame[450:], labels[450:]).first_order < 0.1
    assert on_training(model, frame[:450], labels[:450]).model_risk < 0.3
    with pytest.raises(ValueError, match="trained the model"):
        certify_model(model, frame[:450], labels[:450], rows="held_out")


def test_held_out_rows_get_their_bound_even_if_the_members_cannot_read_them():
    class FirstColumns(RandomForestClassifier):
        def predict(self, X):
            return super().predict(X[:, :2])

    found = certify_model(FirstColumns(3).fit(X[:200, :2], Y[:200]), X[200:], Y[200:], rows="held_out")
    assert (found.n, found.vote) == (250, None)
    assert "The vote has no bound" in found.notes[-1]


@pytest.mark.parametrize("model", [ACCEPTED[0], ACCEPTED[3], ACCEPTED[4]])
def test_sample_weights_are_refused(model):
    with pytest.raises(ValueError, match="sample weights"):
        on_training(clone(model).set_params(bootstrap=True).fit(X, Y, sample_weight=1 + INDICES))


@pytest.mark.parametrize("model", ACCEPTED)
def test_other_rows_than_the_training_rows_in_their_order_are_refused(model):
    model.fit(X, Y)
    for rows, labels in [
        (X[::-1], Y[::-1]),
        (X, Y[::-1]),
        (X[1:], Y[1:]),
        (np.vstack([X, X + 1]), np.tile(Y, 2)),
    ]:
        with pytest.raises(ValueError, match="training rows in their order"):
            on_training(model, rows, labels)


def test_models_with_no_honest_bags_are_refused():
    warm = bagged(warm_start=True).fit(X, Y).set_params(n_estimators=8).fit(X, Y)
    frozen = FrozenEstimator(DecisionTreeClassifier().fit(X, Y))
    rare = np.array(["a", *Y[1:]])
    for model, labels, message in [
        (ExtraTreesClassifier(3).fit(X, Y), Y, "bootstrap=True"),
        (warm, Y, "warm_start"),
        (bagged(frozen).fit(X, Y), Y, "frozen"),
        (bagged(make_pipeline(FrozenEstimator(StandardScaler().fit(X)), SVC())).fit(X, Y), Y, "frozen"),
        (bagged(LogisticRegression(), max_samples=50).fit(X, rare), rare, "outside its bag"),
    ]:
        with pytest.raises(ValueError, match=message):
            on_training(model, X, labels)


def test_a_pipeline_that_metadata_routing_hands_every_row_is_refused():
    rows = np.vstack([np.full((1, 4), 30), X[1:]])
    with config_context(enable_metadata_routing=True):
        member = make_pipeline(MaxAbsScaler(), RidgeClassifier().set_fit_request(sample_weight=True))
        # The first three bags hold the row that sets the scale, so fitting those members again shows nothing.
        models = (BaggingClassifier(member, 4, random_state=seed).fit(rows, Y) for seed in range(99))
        model = next(m for m in models if [0 in bag for bag in m.estimators_samples_] == [1, 1, 1, 0])
    assert model[3][0].scale_[0] == 30
    with pytest.raises(ValueError, match=r"outside its bag.*set_fit_request"):
        on_training(model, rows)


def without_weights(*steps):
    return make_pipeline(*(step.set_fit_request(sample_weight=False) for step in steps))


@pytest.mark.parametrize(
    "member",
    [
        lambda: None,
        lambda: SVC(gamma=0.1),
        lambda: without_weights(StandardScaler(), SVC()),
        KNeighborsClassifier,
    ],
)
def test_members_that_metadata_routing_hands_only_their_bags_are_accepted(member):
    with config_context(enable_metadata_routing=True):
        model = bagged(member()).fit(X, Y)
        found = on_training(model)
    assert on_training(model) == found
    assert found.method == "out_of_bag"


def test_a_member_that_cannot_route_metadata_is_accepted():
    model = bagged(make_pipeline(AdaBoostClassifier(n_estimators=2))).fit(X, Y)
    assert on_training(model).method == "out_of_bag"


def test_training_rows_do_not_pass_as_held_out_under_metadata_routing():
    rng = np.random.default_rng(0)
    flips = rng.integers(2, size=len(X))
    with config_context(enable_metadata_routing=True):
        model = bagged().fit(X, flips)
        with pytest.raises(ValueError, match="trained the model"):
            certify_model(model, X, flips, rows="held_out")
        assert certify_model(model, rng.permutation(X) + 1, flips, rows="held_out").model_risk > 0.5


def test_forests_on_sparse_or_constrained_data_are_recognised():
    for settings, rows in [({}, sparse.csr_array(X)), ({"monotonic_cst": [1, 0, -1, 0]}, X)]:
        forest = RandomForestClassifier(5, random_state=0, **settings).fit(rows, Y == "b")
        assert on_training(forest, rows, Y == "b").gibbs.upper_risk < 0.5
