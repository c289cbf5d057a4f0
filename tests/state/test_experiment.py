import numpy as np
import pytest

from pacbayes import Experiment, certify
from tests import cases


@pytest.mark.parametrize(
    ("method", "needs"),
    [
        ("gibbs_loss", {"posterior", "errors"}),
        ("kl_divergence", {"posterior", "prior"}),
        ("budget", {"posterior", "prior", "n", "delta"}),
        ("upper_risk", {"posterior", "prior", "errors", "n", "delta"}),
    ],
)
def test_each_value_depends_on_just_what_it_needs(method, needs):
    assert {dependency.name for dependency in Experiment().param.method_dependencies(method)} == needs


def test_an_experiment_agrees_with_certify():
    for case in cases.experiments(20, 100):
        assert Experiment(**case).certificate() == certify(**case)


def test_values_read_back_as_set_and_leave_the_choices_alone():
    experiment, other, weights = Experiment(), Experiment(), [0.5, 0.25, 0.25]
    experiment.param.update(posterior=weights, errors="wrong", n=12345, delta=0.3)
    assert (experiment.posterior, experiment.errors, experiment.n) == (weights, "wrong", 12345)
    assert experiment.param.posterior.objects == ["Good", "Point", "Uniform", "Bad"]
    assert (other.posterior, other.errors, other.n, other.delta) == ("Good", "Mixed", 100, 0.05)


@pytest.mark.parametrize(
    ("field", "value"),
    [("posterior", "Best"), ("errors", [2, 0, 0]), ("prior", [1, 1, 1]), ("n", 0), ("delta", 1)],
)
def test_a_bad_value_is_refused_and_the_old_one_stays(field, value):
    experiment = Experiment()
    with pytest.raises(ValueError, match=f"^{field} "):
        setattr(experiment, field, value)
    assert experiment.upper_risk() == pytest.approx(0.150638651139984)


def test_the_default_prior_fits_any_number_of_classifiers():
    assert Experiment(posterior=[1, 0], errors=[0, 0]).kl_divergence() == pytest.approx(np.log(2))
    with pytest.raises(ValueError, match="errors has 3 entries but posterior has 2"):
        Experiment(posterior=[1, 0])
