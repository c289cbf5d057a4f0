from collections import Counter
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from pacbayes import certify_vote, optimal_vote_posterior
from pacbayes.maths.vote import vote_mistakes
from tests import cases, oracle


@pytest.mark.parametrize(
    ("posterior", "expected"),
    [
        (None, [0.139618887459227, 0.279237774918454, 0.237394703621936, 0.366478826616879]),
        ([0.5, 0.3, 0.2], [0.139827555136881, 0.279655110273762, 0.262618522344644, 0.379803448408148]),
    ],
)
def test_three_voters_who_err_apart(posterior, expected):
    losses = np.arange(1000)[:, None] // 100 == np.arange(3)
    vote = certify_vote(losses, posterior=posterior)
    assert [vote.gibbs.upper_risk, vote.first_order, vote.tandem, vote.c_bound] == pytest.approx(
        expected, rel=1e-11, abs=0
    )
    assert vote.vote_error is None


def test_vote_bounds_are_never_below_their_exact_values():
    rng = np.random.default_rng(12)
    for _ in range(80):
        n, m = int(rng.choice([1, 30, 400])), int(rng.choice([1, 2, 3, 10]))
        losses = rng.uniform(size=(n, rng.choice([1, m]))) < np.full(m, rng.choice([0, 0.02, 0.1, 0.3, 1]))
        posterior, prior = cases.weights(rng, m), rng.dirichlet(np.ones(m))
        vote = certify_vote(losses, 0.05, posterior=posterior, prior=prior)
        for key, exact in oracle.vote_bounds(losses, posterior, prior, 0.05).items():
            assert exact <= getattr(vote, key) <= min(1, exact * (1 + 1e-10)), key


@pytest.mark.parametrize(("m", "classes"), [(1, 2), (6, 2), (10, 3), (14, 7), (49, 40)])
def test_plurality_counts_a_tie_as_a_mistake_as_exact_fractions_do(m, classes):
    rng = np.random.default_rng(m)
    predictions, labels = rng.integers(classes, size=(500, m)), rng.integers(classes, size=500)
    shares = rng.integers(1, 4, m)
    expected = 0
    for row, label in zip(predictions, labels, strict=True):
        tally = Counter()
        for choice, share in zip(row, shares, strict=True):
            tally[choice] += Fraction(int(share))
        expected += tally.pop(label, 0) <= max(tally.values(), default=0)
    for gap in 1, 1000:  # many classes are counted in another way than few
        assert vote_mistakes(predictions * gap, labels * gap, shares / shares.sum()) == expected


@pytest.mark.parametrize(
    ("losses", "message"),
    [
        ([[0, 0.5]], r"losses\[0, 1\] is 0.5, but must be 0 or 1"),
        ([[0, np.nan]], r"losses\[0, 1\] is nan"),
        ([0, 1], "losses must be a table"),
        ([[0, 1], [0]], "same length"),
        (pd.DataFrame({"a": [0, None], "b": [1, 0]}, dtype="Int64"), r"losses\[1, 0\] is (<NA>|nan)"),
        (np.array([[0, pd.NA]]), r"losses\[0, 1\] is <NA>"),
        (np.ma.array([[0, 1], [0, 1]], mask=[[0, 1], [0, 1]]), r"losses\[:, 1\] is all masked"),
        (np.ma.array(np.zeros((2, 5001)), mask=np.eye(2, 5001)), "limit is 5,000"),
    ],
)
def test_bad_losses_are_named(losses, message):
    with pytest.raises(ValueError, match=message):
        certify_vote(losses)


def out_of_bag():
    i, j = np.arange(1200)[:, None], np.arange(3)
    return np.ma.array((i // 10 % 12 == j) | (i % 100 == 99), mask=i % (4 + j) == 0)


@pytest.mark.parametrize(
    ("posterior", "expected"),
    [
        (None, [0.0956203703703704, 0.136731582584052, 0.305126560902862, 0.395832768107848]),
        ([0.5, 0.3, 0.2], [0.0940805555555556, 0.135161794283588, 0.321480620807748, 0.39895235091596]),
    ],
)
@pytest.mark.parametrize(
    "form",
    [
        np.ma.array,
        list,
        lambda table: table.astype(int),
        lambda table: np.ma.masked_invalid(table.astype(float).filled(np.nan)),
    ],
)
def test_a_mask_scores_each_member_and_each_pair_on_its_own_rows(posterior, expected, form):
    vote = certify_vote(form(out_of_bag()), posterior=posterior)
    found = [vote.gibbs.gibbs_loss, vote.gibbs.upper_risk, vote.tandem, vote.c_bound]
    assert found == pytest.approx(expected, rel=1e-11, abs=0)
    assert vote.gibbs.n == 900
    assert "each pair on at least 720" in vote.notes[-1]


def test_masked_rows_count_as_if_they_were_not_there():
    losses = np.random.default_rng(0).uniform(size=(9000, 4)) < 0.1
    masked = certify_vote(
        np.ma.array(losses, mask=np.broadcast_to(np.arange(9000)[:, None] < 800, (9000, 4)))
    )
    assert masked.gibbs.n == 8200
    for key, exact in oracle.vote_bounds(losses[800:], [0.25] * 4, [0.25] * 4, 0.05).items():
        assert exact <= getattr(masked, key) <= exact * (1 + 1e-10), key


def test_a_pair_with_no_row_in_common_has_no_second_order_bound():
    losses = np.ma.array(np.zeros((400, 2)), mask=np.arange(400)[:, None] % 2 == [0, 1])
    vote = certify_vote(losses)
    assert (vote.tandem, vote.c_bound, vote.gibbs.n) == (1, 1, 200)
    assert vote.first_order < 0.1
    assert optimal_vote_posterior(losses).tolist() == [0.5, 0.5]


def test_a_disagreement_that_the_errors_cannot_explain_gives_no_negative_c_bound():
    row = np.arange(21_000)[:, None]
    wrong = (row < 1000) & (row % 2 == [0, 1])
    assert certify_vote(np.ma.array(wrong, mask=(row >= 1000) & (row % 2 == [0, 1]))).c_bound == 1


@pytest.mark.parametrize("masked", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_no_posterior_on_a_grid_has_a_lower_tandem_bound_than_the_optimal(seed, masked):
    rng = np.random.default_rng(seed)
    losses = rng.uniform(size=(1500, 3)) < rng.uniform(0, 0.15, 3)
    losses = np.ma.array(losses, mask=masked and rng.uniform(size=losses.shape) < 0.3)
    prior = rng.dirichlet([3, 3, 3])
    best = certify_vote(losses, posterior=optimal_vote_posterior(losses, prior=prior), prior=prior).tandem
    grid = [np.array([a, b, 12 - a - b]) / 12 for a in range(13) for b in range(13 - a)]
    assert best <= min(certify_vote(losses, posterior=q, prior=prior).tandem for q in grid) * (1 + 1e-9) < 1


def test_copies_of_the_members_leave_the_optimal_weights_as_they_were():
    losses = np.random.default_rng(5).uniform(size=(300, 3)) < [0.05, 0.1, 0.2]
    wide = optimal_vote_posterior(np.tile(losses, 700))
    assert wide.reshape(700, 3).sum(axis=0) == pytest.approx(optimal_vote_posterior(losses), abs=1e-4)


@pytest.mark.parametrize("loss", [0, 1])
def test_equal_members_keep_the_prior_and_its_zeros(loss):
    found = optimal_vote_posterior(np.full((50, 3), loss), prior=[0.25, 0, 0.75])
    assert found == pytest.approx([0.25, 0, 0.75], rel=1e-6, abs=0)


def test_the_search_reaches_a_good_member_that_the_prior_all_but_excludes():
    row = np.arange(1000)[:, None]
    losses = np.hstack([row < 100, row < 0, row < 0])
    prior = [1, 1e-20, 1e-20]
    shared = certify_vote(losses, posterior=[0, 0.5, 0.5], prior=prior).tandem
    assert certify_vote(
        losses, posterior=optimal_vote_posterior(losses, prior=prior), prior=prior
    ).tandem <= shared * (1 + 1e-6)


def test_a_note_stays_text_in_a_notebook():
    html = replace(certify_vote([[0]]), notes=("<b>",))._repr_html_()
    assert "&lt;b&gt;" in html
