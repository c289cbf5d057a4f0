"""Where a visitor is in the tour. Step k is slides 2k − 1, the question, and 2k, the answer."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pacbayes.formats.presets import Presets, parse_choice
from pacbayes.formats.tour import Step, load_tour
from pacbayes.models.experiment import FIELDS, Experiment
from pacbayes.models.visit import Visit


@dataclass(frozen=True)
class Slide:
    step: Step
    is_answer: bool
    before: Experiment
    after: Experiment

    @property
    def experiment(self) -> Experiment:
        return self.after if self.is_answer else self.before

    @property
    def outcome(self) -> str:
        before, after = (getattr(each, self.step.watch[0])() for each in (self.before, self.after))
        return "stay" if before == after else "rise" if after > before else "fall"


def slide_count(visit: Visit) -> int:
    return 2 * len(load_tour(visit.tour))


def slide(visit: Visit) -> Slide:
    """The visit's slide, or a ValueError that says why it cannot be shown."""
    steps, presets = load_tour(visit.tour), visit.experiment.presets
    if visit.step > 2 * len(steps):
        raise ValueError(f"step is {visit.step}, but the tour ends at {2 * len(steps)}")
    step = steps[(visit.step - 1) // 2]
    start, change = (_choices(presets, step, texts) for texts in (step.start, step.change))
    before, after = Experiment(presets=presets, **start), Experiment(presets=presets, **start | change)
    return Slide(step, visit.step % 2 == 0, before, after)


def _choices(presets: Presets, step: Step, texts: Mapping[str, str]) -> dict[str, Any]:
    try:
        return {field: parse_choice(presets, field, field, text) for field, text in texts.items()}
    except ValueError as error:
        raise ValueError(
            f"In the tour's step “{step.title}”, {error}. Add it to the presets file, or change the tour file"
        ) from None


def set_up_slide(visit: Visit) -> None:
    """Put the experiment in the state that the visit's slide speaks of."""
    try:
        wanted = slide(visit).experiment
    except ValueError:
        return  # the page shows the reason in the slide's place
    visit.experiment.param.update({field: getattr(wanted, field) for field in FIELDS})
