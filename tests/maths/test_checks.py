import numpy as np
import pandas as pd
import pytest

import pacbayes
from pacbayes.maths import checks

AB, BA = pd.Series({"a": 0.9, "b": 0.1}), pd.Series({"b": 0.25, "a": 0.75})
LOSSES = pd.DataFrame({"a": [0, 1], "b": [0, 0]})
MASKED = np.ma.array([0.5, 0.5], mask=[0, 1])


@pytest.mark.parametrize(
    "call",
    [
        lambda: pacbayes.certify(AB, BA, 1000),
        lambda: pacbayes.certify([0.5, 0.5], AB, 1000, prior=BA),
        lambda: pacbayes.optimal_posterior(AB, 1000, prior=BA),
        lambda: pacbayes.certify_vote(LOSSES, posterior=BA),
        lambda: pacbayes.certify_vote(LOSSES.to_numpy(), posterior=AB, prior=BA),
        lambda: pacbayes.optimal_vote_posterior(LOSSES, prior=BA),
        lambda: pacbayes.kl(AB, BA),
        lambda: pacbayes.kl_upper(AB.to_frame(), BA.to_frame()),
        lambda: pacbayes.kl_lower(LOSSES, BA),
        lambda: checks.same_labels(0, X=AB.to_frame(), y=BA),
    ],
)
def test_labels_in_another_order_are_refused(call):
    with pytest.raises(ValueError, match=r"has the (label|index) 'b' where \w+ has 'a'"):
        call()


def test_a_sorted_series_no_longer_matches_the_default_index():
    with pytest.raises(ValueError, match="errors has the label 1 where posterior has 0"):
        pacbayes.certify(pd.Series([0.9, 0.1]), pd.Series([0.5, 0]).sort_values(), 1000)


@pytest.mark.parametrize("errors", [BA.reindex(AB.index), pd.Series([0.75, 0.25]), [0.75, 0.25]])
def test_labels_that_agree_or_name_nothing_are_read_in_order(errors):
    assert pacbayes.certify(AB, errors, 1000).gibbs_loss == pytest.approx(0.7)


@pytest.mark.parametrize(
    "call",
    [
        lambda: pacbayes.certify([0.5, 0.5], MASKED, 100),
        lambda: pacbayes.certify_vote(LOSSES, prior=MASKED),
        lambda: pacbayes.certify_summary(np.ma.masked, 1, 100),
        lambda: pacbayes.optimal_posterior(list(MASKED), 100),
        lambda: pacbayes.kl_upper([MASKED, MASKED], 0.1),
    ],
)
def test_a_mask_is_refused_where_it_means_nothing(call):
    with pytest.raises(ValueError, match="has masked entries"):
        call()


@pytest.mark.parametrize("errors", [[0.1, pd.NA], pd.Series([0.1, None], dtype="Float64")])
def test_a_missing_value_from_pandas_names_its_field(errors):
    with pytest.raises(ValueError, match=r"^errors "):
        pacbayes.certify([0.5, 0.5], errors, 100)
