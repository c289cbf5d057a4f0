import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.special import expit, softmax
from sklearn.datasets import load_breast_cancer, load_digits, load_iris
from sklearn.tree import DecisionTreeClassifier

from pacbayes.maths.copies import count_copies


def both_classes(p):
    return np.column_stack([p, 1 - p])


def leaf_probabilities(rng, n):
    X = rng.normal(size=(2000 + n, 3))
    y = X.sum(axis=1) + rng.normal(size=len(X)) > 0
    tree = DecisionTreeClassifier(min_samples_leaf=30, random_state=0).fit(X[:2000], y[:2000])
    return np.column_stack([tree.predict_proba(X[2000:]), y[2000:]])


def skewed_codes(rng, n):
    return rng.choice(40, (n, 3), p=rng.permutation(softmax(-1.5 * np.log(np.arange(1, 41)))))


INDEPENDENT = {
    "bits": lambda rng, n: rng.integers(2, size=(n, 8)),
    "bits that agree": lambda rng, n: (rng.random((n, 30)) < 0.03) ^ (rng.random((n, 1)) < 0.5),
    "one-hot": lambda rng, n: np.eye(200)[rng.integers(200, size=n)],
    "ages": lambda rng, n: rng.integers(18, 90, size=(n, 1)),
    "standardised grid": lambda rng, n: (rng.integers(30, size=(n, 2)) - 14.3721) / 8.6553,
    "uneven levels": lambda rng, n: rng.choice(rng.lognormal(size=15), (n, 2)),
    "postcodes and ages": lambda rng, n: np.c_[
        rng.choice(rng.integers(10**5, size=12), n), rng.poisson(40, n)
    ],
    "skewed codes": skewed_codes,
    "logarithms of counts": lambda rng, n: np.log1p(rng.geometric(0.2, size=(n, 2)) - 1),
    "logarithm of one count": lambda rng, n: np.log(rng.zipf(1.7, size=n)),
    "ratios of counts": lambda rng, n: rng.binomial(m := rng.integers(1, 13, n), 0.4) / m,
    "mostly zero": lambda rng, n: rng.exponential(size=(n, 3)) * (rng.random((n, 3)) < 0.2),
    "mostly missing": lambda rng, n: np.where(rng.random((n, 2)) < 0.7, np.nan, rng.normal(size=(n, 2))),
    "2 decimals": lambda rng, n: both_classes(rng.random(n)).round(2),
    "3 decimals": lambda rng, n: both_classes(rng.beta(0.2, 0.2, n)).round(3),
    "4 decimals": lambda rng, n: both_classes(expit(rng.normal(0, 6, n))).round(4),
    "6 decimals": lambda rng, n: both_classes(expit(rng.normal(0, 12, n))).round(6),
    "4 digits": lambda rng, n: [float(f"{p:.4g}") for p in expit(rng.normal(0, 6, n))],
    "saturated": lambda rng, n: both_classes(expit(rng.normal(0, 40, n))),
    "saturated float32": lambda rng, n: softmax(rng.normal(0, 15, (n, 2)).astype("f4"), axis=1)[:, 0],
    "float16": lambda rng, n: softmax(rng.normal(0, 4, (n, 2)), axis=1).astype("f2"),
    "clipped": lambda rng, n: rng.normal(0.5, 1, n).clip(0.001, 0.999),
    "3 classes": lambda rng, n: softmax(rng.normal(0, 4, (n, 3)), axis=1).round(2),
    "10 classes": lambda rng, n: softmax(rng.normal(0, 10, (n, 10)), axis=1).round(2),
    "10 classes, 4 decimals": lambda rng, n: softmax(rng.normal(0, 20, (n, 10)), axis=1).round(4),
    "leaves of a tree": leaf_probabilities,
    "words": lambda rng, n: rng.choice(["red", "green", "blue"], (n, 2)),
}


@pytest.mark.parametrize("kind", INDEPENDENT)
@pytest.mark.parametrize("n", [60, 300, 1000, 10_000])
def test_rows_that_are_equal_by_chance_pass(kind, n):
    for seed in range(3):
        assert count_copies(INDEPENDENT[kind](np.random.default_rng(seed), n)) == 0


MEASURED = {
    "one column": lambda rng: rng.normal(size=200),
    "two columns": lambda rng: rng.normal(size=(100, 2)),
    "two decimals": lambda rng: rng.normal(size=(100, 2)).round(2),
    "probabilities": lambda rng: both_classes(rng.random(100)).round(6),
    "images": lambda rng: rng.integers(256, size=(100, 8, 8), dtype=np.uint8),
    "missing values": lambda rng: np.where(rng.random((100, 4)) < 0.2, np.nan, rng.normal(size=(100, 4))),
    "iris": lambda _: load_iris().data,
    "digits": lambda _: load_digits().data[:300],
    "breast cancer": lambda _: load_breast_cancer().data,
}


@pytest.mark.parametrize("kind", MEASURED)
def test_measured_rows_pass_until_they_are_resampled(kind):
    for seed in range(3):
        rng = np.random.default_rng(seed)
        rows = MEASURED[kind](rng)
        assert count_copies(rows) == 0
        assert count_copies(rows[rng.integers(len(rows), size=1000)]) >= 1000 - len(rows)


def as_frame(rows):
    return pd.DataFrame(rows).astype({0: "Float64"}).assign(colour="red", tags=[["a"]] * len(rows))


@pytest.mark.parametrize(
    "container",
    [
        np.asfortranarray,
        np.ndarray.tolist,
        sparse.csr_matrix,
        sparse.coo_array,
        as_frame,
        lambda x: x.astype(str),
    ],
)
def test_every_container_gives_the_same_count(container):
    rows = np.random.default_rng(0).normal(size=(500, 3))
    assert count_copies(container(np.vstack([rows, rows[:5]]))) == 0
    assert count_copies(container(np.vstack([rows, rows[:40]]))) == 40
    assert count_copies(container(np.sign(rows))) == 0


def test_oversampling_a_rare_class_is_found():
    rows = np.random.default_rng(0).normal(size=(1000, 2))
    labels = np.arange(1000) < 8
    taken = np.concatenate([np.arange(1000), np.arange(984) % 8])
    assert count_copies(rows[taken], labels[taken]) == 984


def test_wide_sparse_rows_are_copies_only_if_their_values_are_measured():
    rows = sparse.random(1000, 500, density=0.02, format="csr", random_state=0)
    twice = sparse.vstack([rows, rows[:300]])
    assert (count_copies(twice), count_copies(twice > 0)) == (300, 0)


def test_equal_rows_with_other_labels_show_that_the_values_are_categories():
    rng = np.random.default_rng(0)
    embeddings = rng.normal(size=(50, 4))[rng.integers(50, size=1000)]
    assert count_copies(embeddings, rng.choice(["yes", "no"], 1000)) == 0


def test_no_rows_have_no_copies():
    assert count_copies(np.empty((0, 3)), []) == 0
