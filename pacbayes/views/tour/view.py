"""The tour view: which slide is open, the visitor's prediction, and the slide's experiment."""

from typing import Any, ClassVar

import param

from pacbayes.formats.tour import Step, load_tour
from pacbayes.state import link
from pacbayes.views.tour import slides
from pacbayes.web.experiment_parts import ExperimentParts
from pacbayes.web.view import Context, Grid, action
from pacbayes.web.errors import LOG


class Tour(ExperimentParts):
    key = "tour"
    personal = "step_guess", "step_resume"
    offline_actions: ClassVar = {"turn": (-1, 1), "guess": ("rise", "fall", "stay"), "put_back": ("",)}
    shortcut_label = param.String("Take the tour", precedence=-1)

    step = param.Integer(0, bounds=(0, 10_000), doc="The slide. 0 states the setting.")
    step_guess: param.Selector[str] = param.Selector(objects=["none", "rise", "fall", "stay"])
    step_resume = param.Integer(0, bounds=(0, 10_000), doc="The slide at which the tour was left.")

    moved = param.Boolean(False, precedence=-1, doc="Whether the controls have left the slide's values.")
    asking = param.Boolean(False, precedence=-1, doc="Whether a prediction is being asked for.")
    watched = param.String("", precedence=-1, doc="The names of the values to point at.")
    locked = param.Boolean(False, precedence=-1, doc="Whether a file has no other states for this slide.")

    # What the tour file makes of `step`, as read when the step was set.
    slide: slides.Slide | None = None
    count = 0
    problem = ""

    def check(self) -> None:
        for step in self._steps():
            slides.slide(self.experiment.presets, step, False)

    def opened(self) -> None:
        if self.step and self.visit.view == next(iter(self.visit.views)):  # a slide alone means the tour
            self.visit.view = self.key
        elif not self.step and self.visit.view == self.key:
            self._enter_or_leave()

    def default_experiment(self) -> dict[str, Any] | None:
        return self.slide.values if self.slide else None

    def choices(self) -> list[Grid]:
        """Every slide with every preset. A guess shows only while the controls are as the slide set them."""
        (presets,), steps = super().choices(), self._steps()
        grids: list[Grid] = [{"step": [number], **presets} for number in (0, 2 * len(steps) + 1)]
        for number, step in enumerate(steps, 1):
            answer = slides.slide(self.experiment.presets, step, True)
            offered = presets if answer.fits_the_page else {}
            guesses = {"step": [2 * number], "step_guess": list(self.param["step_guess"].objects)}
            grids += [{"step": [2 * number - 1], **offered}, {"step": [2 * number], **offered}]
            grids.append(guesses | {field: [answer.values[field]] for field in offered})
        return grids

    def _steps(self) -> tuple[Step, ...]:
        return load_tour(self.visit.files.get(self.key))

    @param.depends("visit.view", watch=True)
    def _enter_or_leave(self) -> None:
        if self.visit.view == self.key:
            self.param.update(step=self.step or self.step_resume, step_resume=0)
        elif self.step:
            resume = self.step if self.step <= self.count else 0
            self.param.update(step=0, step_guess="none", step_resume=resume)

    @param.depends("step_resume", watch=True)
    def _offer_to_resume(self) -> None:
        self.shortcut_label = "Resume the tour" if self.step_resume else "Take the tour"

    @param.depends("step", watch=True)
    def _set_up_the_slide(self) -> None:
        if self.slide and not self.slide.fits_the_page:
            self.reset("")
        self.slide, self.problem = None, ""
        try:
            steps = self._steps()
            self.count = 2 * len(steps)
            if self.step > self.count + 1:
                raise ValueError(f"step is {self.step}, but the tour ends at {self.count}")
            if 0 < self.step <= self.count:
                index, is_answer = divmod(self.step - 1, 2)
                self.slide = slides.slide(self.experiment.presets, steps[index], bool(is_answer))
        except ValueError as error:
            self.problem = str(error)
            LOG.error("%s", error)
        self.put_back("")
        self._compare_with_the_slide()

    @param.depends("experiment.certificate", watch=True)
    def _compare_with_the_slide(self) -> None:
        slide = self.slide
        self.moved = bool(slide and link.write(self.experiment, slide.values))
        self.asking = bool(slide and not slide.is_answer and not self.moved)
        self.watched = " ".join(slide.step.watch) if slide else ""
        self.locked = bool(self.visit.offline and slide and not slide.fits_the_page)

    @action
    def put_back(self, _: str) -> None:
        if self.slide:
            self.experiment.param.update(self.slide.values)

    @action
    def turn(self, by: str) -> None:
        """Relative, so that each of several quick presses counts."""
        if self.visit.view == self.key and self.step + int(by) >= 0:
            self.param.update(step=min(self.step + int(by), self.count + 1), step_guess="none")

    @action
    def guess(self, outcome: str) -> None:
        if self.slide and not self.slide.is_answer:
            self.visit.set(step_guess=outcome)
            self.step += 1

    @param.depends("step", "step_guess", "moved", "visit.embed")
    def words(self) -> Context:
        others = [view for view in self.visit.views.values() if view is not self and not self.visit.embed]
        shown = {name: getattr(self, name) for name in ("step", "count", "slide", "problem", "moved")}
        return shown | {"guess": self.step_guess, "others": others}

    @param.depends("locked", "experiment.certificate")
    def controls(self) -> Context:
        return super().controls() | {"locked": self.locked}

    @param.depends("watched", "experiment.certificate")
    def readout(self) -> Context:
        return super().readout() | {"watched": self.watched.split()}

    @param.depends("asking", "experiment.certificate")
    def kl_plot(self) -> Context:
        return super().kl_plot() | {"ghost": not self.asking}  # the last state is often the answer
