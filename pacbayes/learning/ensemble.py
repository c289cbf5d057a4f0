"""`certify_ensemble`: bounds for the majority vote of a fitted scikit-learn ensemble."""

from typing import Any

from numpy.typing import ArrayLike

from pacbayes.maths.errors import field_error
from pacbayes.maths.vote import VoteCertificate


def certify_ensemble(
    model: Any, X: Any, y: ArrayLike, delta: float = 0.05, *, posterior: ArrayLike | None = None
) -> VoteCertificate:
    """Certify the vote of a fitted random forest, extra-trees, bagging or voting classifier.

    The vote that is certified counts each member's predicted class. That is not the forest's
    `predict`, which averages probabilities. The prior is uniform over the members. It warns if it finds
    that `X` holds the training rows of bagged trees, or copies of a row.

    Parameters
    ----------
    model : estimator
        The fitted ensemble.
    X, y : array_like
        Rows that the members never saw, and their labels.
    delta : float
        The chance that a bound fails.
    posterior : array_like, optional
        A weight for each member. By default a voting classifier's own `weights`, or else uniform. A
        pandas Series is aligned with a voting classifier's names.

    Examples
    --------
    >>> from sklearn.datasets import make_moons
    >>> from sklearn.ensemble import RandomForestClassifier
    >>> X, y = make_moons(2000, noise=0.1, random_state=0)
    >>> forest = RandomForestClassifier(20, random_state=0).fit(X[:1000], y[:1000])
    >>> certify_ensemble(forest, X[1000:], y[1000:]).tandem < 0.1
    True
    """
    from pacbayes.learning import labels, leaves, members, reuse

    if not isinstance(model, members.ENSEMBLES):
        raise field_error(
            "model",
            f"must be a random forest, extra-trees, bagging or voting classifier, not {type(model).__name__}"
            ". For any other classifier use certify_model, and for a table of losses use certify_vote",
        )
    labels.check_rows(X, y)
    vote = members.held_out_vote(model, X, y, delta, posterior)
    trained = [reuse.TRAINING_ROWS] if leaves.trained_on(model, X) else []
    return reuse.with_warnings(vote, *trained, *reuse.copied_row_warnings(X))
