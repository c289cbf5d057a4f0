import pytest

from pacbayes.state.experiment import classifier_names, vector_of
from tests.visiting import WORKED, Screen


def editor(query=""):
    return Screen(f"experiment_edit=1&{query}")


def test_moving_one_weight_rescales_the_others():
    screen = editor("posterior=0.5,0.4,0.1")
    for name, text, posterior in [
        ("0", "0.75", (0.75, 0.2, 0.05)),
        ("0", "1", "Point"),
        ("0", "1/2", (0.5, 0.4, 0.1)),  # the proportions from before the weight was 1
        ("2", "0.5, 0.3, 0.2,", (0.5, 0.3, 0.2)),
        ("1", "0,44", (0.4, 0.44, 0.16)),
    ]:
        assert screen.act(f"entry.posterior.{name}", text).visit.experiment.posterior == posterior


def test_a_third_typed_into_the_uniform_posterior_leaves_no_kl():
    assert editor("posterior=Uniform").act("entry.posterior.0", "1/3").values[1] == "0.000000"


def test_a_decimal_comma_that_could_be_a_list_is_not_guessed():
    screen = editor("posterior=0.5,0.5&errors=0.2,0.2").act("entry.errors.0", "0,1")
    assert "ambiguous: write 0.1, or 0, 1 for the whole column" in screen.alerts[0]
    assert screen.act("entry.errors.0", "0, 1").visit.experiment.errors == (0, 1)


@pytest.mark.parametrize("text", ["0.9996", "0.0003", "0.9999999", "1e-09"])
def test_a_box_never_rounds_to_0_or_1(text):
    assert editor(f"errors={text},0,0").typed("entry.errors.0") == text


def test_each_box_keeps_its_refused_text_until_it_is_mended():
    screen = editor().act("entry.errors.0", "10").act("entry.errors.1", "20").act("n", "2.5")
    screen.act("entry.errors.2", "0.4").act("delta", "0.1")
    assert [screen.typed(name) for name in ("entry.errors.0", "entry.errors.1", "n")] == ["10", "20", "2.5"]
    assert screen.alerts[1] == "In Training errors, classifier 2 is 20.0, which is outside [0, 1]."
    assert len(screen.act("entry.errors.0", "0").alerts) == 2
    assert len(screen.act("errors", "Mixed").alerts) == 1
    assert (screen.press("Start over").alerts, screen.values) == ([], WORKED)


def test_classifiers_number_from_1_to_12():
    screen = editor()
    for name, size, limit in ("add", 12, "limit is 12"), ("remove", 1, "last classifier"):
        for _ in range(15):
            screen.act(name, "0")
        assert vector_of(screen.visit.experiment, "prior") == pytest.approx([1 / size] * size)
        assert limit in screen.alerts[0]


def test_editing_the_prior_warns_and_an_unsupported_posterior_says_why():
    screen = editor()
    assert not screen.texts(".sentence small")
    assert screen.act("entry.prior.0", "0").values == ["0.040000", "∞", "∞", "1.000000"]
    unsupported, edited = screen.texts(".sentence small")
    assert "prior has none" in unsupported
    assert "must be chosen before" in edited


def test_the_copied_call_has_the_presets_own_prior(edited_presets):
    screen = Screen(
        "posterior=Bad", presets=edited_presets({"prior: [1/3, 1/3, 1/3]": "prior: [0.6, 0.3, 0.1]"})
    )
    *setup, call = screen.data("python").strip().splitlines()
    exec("\n".join(setup), names := {})
    assert screen.values[3] == "0.434596"
    assert eval(call, names).upper_risk == pytest.approx(0.434596, abs=1e-6)


def test_a_choice_of_one_third_is_labelled_so(edited_presets):
    screen = Screen(presets=edited_presets({"delta: [0.1,": "delta: [1/3,"}))
    assert screen.texts("#choose-delta label") == ["1/3", "0.05", "0.01", "0.001"]


def test_the_bars_follow_a_prior_that_was_edited_while_they_were_away():
    screen = Screen().act("experiment_edit", 1).act("prior", "Bad").act("experiment_edit", 0)
    assert screen.select(".bars") == screen.reloaded().select(".bars") != Screen().select(".bars")


def test_names_stay_with_their_classifiers():
    screen = editor("classifiers=stump, tree,forest").act("add").act("add").act("remove", 1).act("remove", 2)
    assert classifier_names(screen.act("add").reloaded().visit.experiment) == (
        "stump",
        "forest",
        "new 2",
        "new 1",
    )
    assert classifier_names(screen.act("reset").visit.experiment) == ()


def test_the_presets_names_are_not_given_to_other_classifiers(edited_presets):
    presets = edited_presets({"# classifiers:": "classifiers:"})
    assert Screen("classifiers=stump,tree,forest", presets=presets).link == ""
    screen = Screen("experiment_edit=1&posterior=1,0&errors=0,0", presets=presets)
    assert classifier_names(screen.visit.experiment) == ()
    assert classifier_names(screen.act("add").reloaded().visit.experiment) == ()
