import pytest

from pacbayes.formats.presets import Presets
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
    screen = Screen().act("view", "lessons").act("prior", "Bad").act("view", "experiment")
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


@pytest.mark.parametrize(
    ("query", "phrases"),
    [
        ("", ["Three classifiers got 0%, 10% and 30% of 100 training examples wrong", "80%, 10% and 10%"]),
        (
            "embed=1&errors=Wrong&n=10000",
            ["each got 100% of 10,000 training", "before the data, with equal chances"],
        ),
        ("posterior=Uniform&prior=0.7,0.2,0.1", ["with equal chances", "with chances 70%, 20% and 10%"]),
        ("posterior=1&errors=1/3&n=1", ["One classifier got 33.3% of 1 training example wrong", "always"]),
        ("posterior=0.9999,0.0001&errors=1e-9,1", ["got <0.1% and 100%", "chances >99.9% and <0.1%"]),
        (
            f"posterior={'0.05,' * 11}0.45&errors={'0.2,' * 11}0",
            ["12 classifiers got from 0% to 20%", "5% to 45%"],
        ),
        ("classifiers=stump,tree,forest", ["Three classifiers (stump, tree and forest) got"]),
    ],
)
def test_the_lead_states_the_setting_with_the_numbers_of_the_moment(query, phrases):
    (lead,) = Screen(query).texts("[data-lead]")
    assert [phrase for phrase in phrases if phrase not in lead] == []


def test_the_lead_and_the_bars_stay_short_for_a_thousand_named_classifiers():
    even, names = (0.001,) * 1000, tuple(f"tree {i}" for i in range(1000))
    start = {"posterior": "Even", "errors": "Rising", "n": 50, "delta": 0.1}
    errors = {"Rising": tuple(i / 2000 for i in range(1, 1001))}
    screen = Screen(presets=Presets(even, {"Even": even}, errors, (50,), (0.1,), start, names))
    (lead,) = screen.texts("[data-lead]")
    assert "1,000 classifiers (tree 0, tree 1 and 998 more) got from <0.1% to 50% of 50" in lead
    assert len(lead.split()) < 70
    assert screen.texts(".bars figcaption")[0].endswith("tree 23 and 976 more")


def test_names_are_text_in_the_lead_the_bars_and_the_editor():
    screen = Screen("classifiers=<i>x,<!--@link-->,a%26b")
    names = ["<i>x", "<!--@link-->", "a&b"]
    assert "(<i>x, <!--@link--> and a&b)" in screen.texts("[data-lead]")[0]
    assert screen.texts(".bars span") == names * 2
    assert (
        screen.act("experiment_edit", 1).texts(".row .classifier") == screen.texts(".triangle text") == names
    )


def test_percentages_with_no_spaces_are_a_list():
    screen = Screen("experiment_edit=1&posterior=1,0&errors=0,0.5").act("entry.posterior.0", "30%,70%")
    assert (screen.alerts, screen.values[0]) == ([], "0.350000")
