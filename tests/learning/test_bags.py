import numpy as np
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

from pacbayes import certify_model, certify_vote
from pacbayes.learning import bags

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


@pytest.mark.skipif(not bags.TREES_TAKE_MISSING, reason="missing values are refused")
@pytest.mark.parametrize("model", ACCEPTED[:4])
def test_nor_does_a_tree_depend_on_values_that_are_missing_there(model):
    assert not moves_with_rows_outside_its_bag(model, missing=True)
    assert on_training(model.fit(HOLES, Y), HOLES).gibbs.upper_risk < 0.5


def test_where_it_may_missing_values_are_refused(monkeypatch):
    monkeypatch.setattr(bags, "TREES_TAKE_MISSING", False)
    with pytest.raises(ValueError, match=r"missing values.*1\.9 or newer"):
        on_training(ACCEPTED[0].fit(HOLES, Y), HOLES)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (bagged(SVC()), 'gamma="scale".*make_pipeline'),
        (bagged(GaussianNB(var_smoothing=0.01)), "not known to ignore"),
        (bagged(SVC(gamma=0.1, class_weight="balanced")), "class or sample weights"),
        (RandomForestClassifier(5, class_weight="balanced", random_state=0), "class or sample weights"),
    ],
)
def test_a_member_that_does_is_refused(model, message):
    assert moves_with_rows_outside_its_bag(model)
    with pytest.raises(ValueError, match=message):
        on_training(model.fit(X, Y))


def test_so_is_one_that_does_in_some_versions_of_scikit_learn():
    with pytest.raises(ValueError, match="not known to ignore"):
        on_training(bagged(LogisticRegression(solver="sag", tol=0.1)).fit(X, Y))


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
        (np.tile(X, (2, 1)), np.tile(Y, 2)),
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
        (bagged(LogisticRegression(), max_samples=50).fit(X, rare), rare, "a class that its bag lacks"),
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
