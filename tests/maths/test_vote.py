from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

from pacbayes import certify_vote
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
        expected, rel=1e-11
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
    assert vote_mistakes(predictions, labels, shares / shares.sum()) == expected


@pytest.mark.parametrize(
    ("losses", "message"),
    [
        ([[0, 0.5]], r"losses\[0, 1\] is 0.5, but must be 0 or 1"),
        ([[0, np.nan]], r"losses\[0, 1\] is nan"),
        ([0, 1], "losses must be a table"),
        ([[0, 1], [0]], "same length"),
    ],
)
def test_bad_losses_are_named(losses, message):
    with pytest.raises(ValueError, match=message):
        certify_vote(losses)
