"""What each control does. A control sends its name and its value as text; most names are link fields."""

import re
from base64 import b64decode
from collections.abc import Mapping

from pacbayes.models import editing, link, tour
from pacbayes.models.dataset import EXAMPLE, Dataset
from pacbayes.models.experiment import VECTORS
from pacbayes.models.visit import Notice, Visit

_SUMMARY = (
    "data_summary",
    "data_gibbs_loss",
    "data_kl_divergence",
    "data_n",
    "data_draws",
    "data_draws_delta",
)


def open_link(visit: Visit, texts: Mapping[str, str]) -> None:
    """A slide of the tour sets up its own state, and the rest of the link has the last word."""
    if "step" in texts and not link.read(visit, {"step": texts["step"]}) and visit.step:
        tour.set_up_slide(visit)
    for name, problem in link.read(visit, texts).items():
        visit.notices[f"link:{name}"] = Notice(f"The link's {name} was left out: {problem}")
    if visit.data_example:
        visit.dataset.file = EXAMPLE
    _advance_dataset(visit)


def act(visit: Visit, name: str, value: str) -> None:
    """Bad input leaves the state as it was, and a notice under the control's name."""
    if name == "address":
        visit.address = value
    elif name != "news":
        visit.notices.clear()
        try:
            _change(visit, name, value)
        except ValueError as error:
            visit.notices[name] = Notice(str(error), value)
        except IndexError:  # a second click on a classifier that the first click removed
            pass
    _advance_dataset(visit)


def _change(visit: Visit, name: str, value: str) -> None:
    experiment = visit.experiment
    match name.split("."):
        case [field, _] if field in VECTORS and re.search(r",.*,|,\s|\..*,", value):  # not a decimal comma
            _change(visit, field, value)
        case [field, index] if field in VECTORS:
            editing.set_entry(experiment, field, int(index), value)
        case ["add"]:
            editing.add_classifier(experiment)
        case ["remove"]:
            editing.remove_classifier(experiment, int(value))
        case ["best"]:
            editing.choose_best(experiment)
        case ["reset"]:
            editing.reset(experiment)
        case ["turn"]:  # relative, so that each of several quick key presses counts
            if visit.step and 1 <= visit.step + int(value) <= tour.slide_count(visit):
                _change(visit, "step", str(visit.step + int(value)))
        case ["guess"]:
            _change(visit, "step", str(visit.step + visit.step % 2))
            _change(visit, "step_guess", value)
        case ["upload"]:
            size, _, file_name = value.partition(" ")
            visit.dataset.start_upload(file_name, int(size))
        case ["chunk"]:
            visit.dataset.receive(b64decode(value))
        case _:
            for problem in link.read(visit, {name: value}).values():
                raise ValueError(problem)
            _follow(visit, name)


def _follow(visit: Visit, name: str) -> None:
    """What else changes with a field."""
    if name == "step" and visit.step:
        visit.param.update(view="experiment", experiment_edit=False, step_guess="none")
        tour.set_up_slide(visit)
    elif name in ("step", "view"):
        visit.param.update(step=0, step_guess="none")
    elif name == "data_example":
        visit.dataset.file = EXAMPLE
    elif name in _SUMMARY:
        visit.dataset, visit.data_example = Dataset(), False


def _advance_dataset(visit: Visit) -> None:
    dataset = visit.dataset
    if visit.view == "data" and dataset.file:
        ignore = tuple(filter(str.strip, visit.data_ignore.split(",")))
        label = None if visit.data_losses else visit.data_label
        dataset.advance(label, ignore, visit.experiment.delta, visit.data_optimise)
        if dataset.result and not dataset.busy:
            visit.data_example = dataset.result.file is EXAMPLE
