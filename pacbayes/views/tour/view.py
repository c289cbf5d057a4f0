from typing import Any

import param

from pacbayes.formats.tour import Step, load_tour
from pacbayes.models import link
from pacbayes.views.tour import slides
from pacbayes.web.experiment_parts import ExperimentParts
from pacbayes.web.view import Context, action
from pacbayes.web.visit import LOG


class Tour(ExperimentParts):
    key = "tour"
    invitation = param.String("Take the tour", precedence=-1)

    step = param.Integer(
        0, bounds=(0, 10_000), doc="The slide. The one after the last says where to go next."
    )
    step_guess: param.Selector[str] = param.Selector(objects=["none", "rise", "fall", "stay"])
    step_resume = param.Integer(0, bounds=(0, 10_000), doc="The slide at which the tour was left.")

    # What the tour file makes of `step`, as read when the step was set.
    slide: slides.Slide | None = None
    count = 0
    problem = ""

    def check(self) -> None:
        steps = self._steps()
        if self.visit.files.get(self.key):  # the shipped tour must not keep one's own presets from starting
            for step in steps:
                slides.slide(self.experiment.presets, step, False)

    def opened(self) -> None:
        if self.step and self.visit.view == next(iter(self.visit.views)):  # a slide alone means the tour
            self.visit.view = self.key
        elif not self.step and self.visit.view == self.key:
            self._enter_or_leave()

    def usual_experiment(self) -> dict[str, Any] | None:
        return self.slide.values if self.slide else None

    def _steps(self) -> tuple[Step, ...]:
        return load_tour(self.visit.files.get(self.key))

    @param.depends("visit.view", watch=True)
    def _enter_or_leave(self) -> None:
        if self.visit.view == self.key:
            self.param.update(step=self.step or self.step_resume or 1, step_resume=0)
        elif self.step:
            self.param.update(step=0, step_guess="none", step_resume=self.step * (self.step <= self.count))

    @param.depends("step_resume", watch=True)
    def _offer_to_resume(self) -> None:
        self.invitation = "Resume the tour" if self.step_resume > 1 else "Take the tour"

    @param.depends("step", watch=True)
    def _set_up_the_slide(self) -> None:
        self.slide, self.problem = None, ""
        if not self.step:
            return
        try:
            steps = self._steps()
            self.count = 2 * len(steps)
            if self.step > self.count + 1:
                raise ValueError(f"step is {self.step}, but the tour ends at {self.count}")
            if self.step <= self.count:
                self.slide = slides.slide(
                    self.experiment.presets, steps[(self.step - 1) // 2], self.step % 2 == 0
                )
        except ValueError as error:
            LOG.error("%s", error)
            self.problem = str(error)
        self.put_back("")

    @action
    def put_back(self, _: str) -> None:
        if self.slide:
            self.experiment.param.update(self.slide.values)

    @action
    def turn(self, by: str) -> None:
        """Relative, so that each of several quick presses counts."""
        if self.step and self.step + int(by) >= 1:
            self.param.update(step=min(self.step + int(by), self.count + 1), step_guess="none")

    @action
    def guess(self, outcome: str) -> None:
        if self.slide and not self.slide.is_answer:
            self.visit.set(step_guess=outcome)
            self.step += 1

    def _wandered(self) -> bool:
        return bool(self.slide and link.write(self.experiment, self.slide.values))

    @param.depends("step", "step_guess", "experiment.certificate")
    def words(self) -> Context:
        return {
            "step": self.step,
            "count": self.count,
            "slide": self.slide,
            "problem": self.problem,
            "guess": self.step_guess,
            "wandered": self._wandered(),
            "views": list(self.visit.views.values()),
        }

    @param.depends("step", "experiment.certificate")
    def readout(self) -> Context:
        return super().readout() | {"watched": self.slide.step.watch if self.slide else ()}

    @param.depends("step", "experiment.certificate")
    def kl_plot(self) -> Context:
        asking = self.slide and not self.slide.is_answer and not self._wandered()
        return super().kl_plot() | {"ghost": not asking}  # the last state is often the answer
