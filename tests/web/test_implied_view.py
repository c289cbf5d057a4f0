import pytest

from tests.visiting import Screen


@pytest.mark.parametrize(
    ("query", "view"),
    [
        ("lesson=many", "lessons"),
        ("limits_lesson=iid&seed=2", "lessons"),
        ("train_data=random", "train"),
        ("compare_target=0.2&posterior=Point", "compare"),
        ("step=3&compare_target=0.2", "tour"),
        # What a visitor's link collects from other views on the way back to the experiment.
        ("lesson=many&posterior=Point", "experiment"),
        ("lesson=many&compare_target=0.2", "experiment"),
        ("step_resume=5", "experiment"),
    ],
)
def test_a_link_with_no_view_opens_the_one_that_shows_its_fields(query, view):
    screen = Screen(query)
    assert (screen.visit.view, screen.reloaded().visit.view) == (view, view)


def test_the_link_names_the_experiment_where_another_view_would_be_implied():
    screen = Screen("lesson=many").press("Experiment")
    assert screen.link == "lesson=many&view=experiment"
    assert screen.reloaded().visit.view == "experiment"
