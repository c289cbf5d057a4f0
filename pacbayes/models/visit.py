"""Everything that one visitor sees. Each parameter here is a field of the link, under its own name."""

from pathlib import Path
from typing import Any, NamedTuple

import param

from pacbayes.models.dataset import Dataset
from pacbayes.models.experiment import Experiment
from pacbayes.models.lessons import LESSONS

MAX_N = 10**12


class Notice(NamedTuple):
    message: str
    typed: str = ""  # stays in its field, to be corrected


class Visit(param.Parameterized):
    view: param.Selector[str] = param.Selector(objects=["experiment", "compare", "limits", "data"])
    step = param.Integer(0, bounds=(0, 10_000), doc="The tour's slide; 0 outside the tour.")
    step_guess: param.Selector[str] = param.Selector(objects=["none", "rise", "fall", "stay"])
    seed = param.Integer(0, bounds=(0, 2**64))
    embed = param.Boolean(False)
    theme: param.Selector[str] = param.Selector(objects=["auto", "light", "dark"])
    present = param.Boolean(False)

    experiment_edit = param.Boolean(False)

    compare_pinsker = param.Boolean(False)
    compare_target = param.Number(0.1, bounds=(0, 1))

    limits_lesson: param.Selector[str] = param.Selector(objects=list(LESSONS))

    data_example = param.Boolean(False)
    data_optimise = param.Boolean(False)
    data_losses = param.Boolean(False)
    data_label = param.String("label")
    data_ignore = param.String("")
    data_gibbs_loss = param.Number(0.03, bounds=(0, 1))
    data_kl_divergence = param.Number(5000, bounds=(0, None))
    data_n = param.Integer(60_000, bounds=(1, MAX_N))
    data_draws = param.Integer(None, bounds=(1, MAX_N), allow_None=True)
    data_draws_delta = param.Number(0.01, bounds=(0, 1), inclusive_bounds=(False, False))

    def __init__(self, experiment: Experiment, tour: Path | None = None, **fields: Any) -> None:
        super().__init__(**fields)  # type: ignore[no-untyped-call]
        self.experiment = experiment
        self.tour = tour
        # What the link does not hold:
        self.dataset = Dataset()
        self.notices: dict[str, Notice] = {}  # by the name of the control that each is about
        self.address = ""  # of the page, as a phone would reach it; known only to the browser


for _lesson in LESSONS.values():
    for _name, _control in _lesson.controls.items():
        _choice: param.Selector[Any] = param.Selector(
            objects=list(_control.choices), default=_control.default
        )
        Visit.param.add_parameter(f"limits_{_name}", _choice)
