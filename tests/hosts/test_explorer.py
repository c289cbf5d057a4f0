import numpy as np
import panel as pn
import pytest
from bokeh.document import Document

from pacbayes import Experiment, Explorer
from pacbayes.web.templating import compose


def test_a_param_pane_keeps_values_that_are_no_presets():
    experiment = Experiment(posterior=[0.5, 0.25, 0.25], n=123, delta=0.02)
    before = experiment.certificate()
    pane = pn.Param(experiment)
    pane.get_root(Document())
    assert experiment.certificate() == before
    for posterior, n in ([0.4, 0.3, 0.3], 321), (np.array([0.4, 0.3, 0.3]), 7), ("point", 200):
        experiment.param.update(posterior=posterior, n=n, prior=None)
        assert (experiment.posterior is posterior, experiment.n, experiment.prior) == (True, n, None)
    (menu,) = [each for each in pane.layout.select(pn.widgets.Select) if each.value == 200]
    menu.value = 1000
    assert experiment.n == 1000
    for n in 11, 12, 100:  # one at a time, too
        experiment.n = n
        assert (experiment.n, menu.value) == (n, n)
    assert menu.values == list(experiment.presets.n)


def test_an_experiment_takes_a_name_and_follows_a_widget():
    slider = pn.widgets.IntSlider(start=1, end=500, value=123)
    experiment = Experiment(name="x", n=slider)
    assert (experiment.name, experiment.n) == ("x", 123)
    slider.value = 200
    assert experiment.upper_risk() == pytest.approx(0.112454920884237)


def test_an_explorer_takes_layout_parameters_and_follows_them():
    explorer = Explorer(width=600, margin=7, name="mine")
    model = pn.panel(explorer).get_root(Document())
    assert (model.width, model.margin, model.sizing_mode) == (600, 7, None)
    explorer.width = 700
    assert model.width == 700


def test_a_later_display_starts_in_the_current_state():
    explorer = Explorer()
    values = explorer.values
    explorer.experiment.posterior = "Point"
    html = compose(values.get_root(Document()).data.fragments)
    assert "0.068446" in html
    assert "radio" not in html
