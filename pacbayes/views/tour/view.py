"""The tour view: which slide is open, the visitor's prediction, and the slide's experiment."""

from typing import Any, ClassVar

import param

from pacbayes.formats.tour import load_tour
from pacbayes.plots.kl_guesses import kl_guesses_marks
from pacbayes.state import link
from pacbayes.views.tour.slides import DIRECTIONS, Slide, all_slides
from pacbayes.web.errors import LOG
from pacbayes.web.experiment_parts import ExperimentParts
from pacbayes.web.view import Context, Grid, action


class Tour(ExperimentParts):
    key = "tour"
    personal: ClassVar[tuple[str, ...]] = "step_guess", "step_mark", "step_resume"
    offline_actions: ClassVar = {"turn": (-1, 1), "guess": tuple(DIRECTIONS), "put_back": ("",)}
    shortcut_label = param.String("Take the tour", precedence=-1)

    step = param.Integer(0, bounds=(0, 10_000), doc="The slide. 0 states the setting.")
    step_guess: param.Selector[str] = param.Selector(objects=["none", *DIRECTIONS])
    step_mark = param.Number(None, bounds=(0, 1), allow_None=True, doc="A guess at the upper risk.")
    step_resume = param.Integer(0, bounds=(0, 10_000), doc="The slide at which the tour was left.")

    role = param.String("alone", precedence=-1, doc="In a room: entering, and then projector or phone.")
    moved = param.Boolean(False, precedence=-1, doc="Whether the controls have left the slide's values.")
    asking = param.Boolean(False, precedence=-1, doc="Whether a prediction is being asked for.")
    watched = param.String("", precedence=-1, doc="The names of the values to point at.")
    locked = param.Boolean(False, precedence=-1, doc="Whether a file has no other states for this slide.")
    dots: tuple[float, ...] = param.Parameter((), precedence=-1, doc="Revealed marks.")  # type: ignore[assignment]

    # What the tour file makes of `step`, as read when the step was set.
    slide: Slide | None = None
    last_step = 0
    problem = ""

    def check(self) -> None:
        self._slides()

    def opened(self) -> None:
        if self.step and self.visit.view == next(iter(self.visit.views)):  # a slide alone means the tour
            self.visit.view = self.key
        elif not self.step and self.visit.view == self.key:
            self._enter_or_leave()

    def default_experiment(self) -> dict[str, Any] | None:
        return self.slide.values if self.slide else None

    def choices(self) -> list[Grid]:
        """Every slide with every preset. A guess shows only while the controls are as the slide set them."""
        (presets,), slides = super().choices(), self._slides()
        grids: list[Grid] = [{"step": [len(slides)], **presets}]
        for number, slide in enumerate(slides):
            offered = presets if slide.fits_the_page else {}
            grids.append({"step": [number], **offered})
            unmoved = {"step": [number]} | {field: [slide.values[field]] for field in offered}
            if slide.is_answer:
                grids.append(unmoved | {"step_guess": ["none", *DIRECTIONS]})
            if number and slide.marks:
                grids.append(unmoved | {"step_mark": [None, *slide.marks]})
        return grids

    def _slides(self) -> tuple[Slide, ...]:
        return all_slides(self.experiment.presets, load_tour(self.visit.files.get(self.key)))

    @param.depends("visit.view", watch=True)
    def _enter_or_leave(self) -> None:
        step_before = self.step
        if self.visit.view == self.key:
            self.param.update(step=self.step or self.step_resume, step_resume=0)
        elif self.step or self.slide:
            resume = self.step if self.step <= self.last_step else 0
            self.param.update(step=0, step_guess="none", step_mark=None, step_resume=resume)
        else:
            return  # from one other view to another
        if self.step == step_before == 0:  # slide 0 comes or goes, though no watcher of `step` has run
            self._set_up_the_slide()

    @param.depends("step_resume", watch=True)
    def _offer_to_resume(self) -> None:
        self.shortcut_label = "Resume the tour" if self.step_resume else "Take the tour"

    @param.depends("step", watch=True)
    def _set_up_the_slide(self) -> None:
        left, self.slide, self.problem = self.slide, None, ""
        try:
            slides = self._slides()
            self.last_step = len(slides) - 1
            if self.step > len(slides):
                raise ValueError(f"step is {self.step}, but the tour ends at {self.last_step}")
            if self.step < len(slides) and (self.step or self.visit.view == self.key):
                self.slide = slides[self.step]
        except ValueError as error:
            self.problem = str(error)
            LOG.error("%s", error)
        if self.slide:
            self.put_back("")
        elif left and left.fits_the_page:  # the tour's own names and numbers stay in the tour
            self.experiment.classifiers = ",".join(self.experiment.presets.classifiers)
        elif left:
            self.reset("")
        self._compare_with_the_slide()

    @param.depends("experiment.certificate", "step_mark", watch=True)
    def _compare_with_the_slide(self) -> None:
        slide = self.slide
        moved = bool(slide and link.write(self.experiment, slide.values))
        self.param.update(
            moved=moved,
            asking=self.is_question and not moved,
            watched=" ".join(slide.step.watch) if slide and self.step else "",
            locked=bool(self.visit.offline and slide and not slide.fits_the_page),
            dots=self.marks() if slide and slide.is_answer and slide.marks and not moved else (),
        )

    @property
    def is_question(self) -> bool:
        return self.slide is not None and self.step % 2 == 1

    @property
    def mark(self) -> float | None:
        """`step_mark`, if it is on this slide's axis."""
        is_on_axis = self.slide and self.step_mark in self.slide.marks
        return self.step_mark if is_on_axis else None

    def marks(self) -> tuple[float, ...]:
        return () if self.mark is None else (self.mark,)

    @action
    def put_back(self, _: str) -> None:
        if self.slide:
            self.experiment.param.update(self.slide.values)
            self.visit.clear_error(*self.slide.values)

    @action
    def turn(self, by: str) -> None:
        """Relative, so that each of several quick presses counts. A mark stays for its own reveal."""
        step = min(self.step + int(by), self.last_step + 1)
        if self.visit.view != self.key or step < 0:
            return
        if not (self.is_question and step == self.step + 1):
            self.step_mark = None
        self.param.update(step=step, step_guess="none")

    @action
    def guess(self, outcome: str) -> None:
        if self.is_question:
            self.visit.set(step_guess=outcome)
            self.step += 1

    @param.depends("step", "step_guess", "step_mark", "moved", "role", "visit.embed", "visit.present")
    def words(self) -> Context:
        return {
            "step": self.step,
            "last_step": self.last_step,
            "slide": self.slide,
            "problem": self.problem,
            "moved": self.moved,
            "role": self.role,
            "can_ask_room": self.visit.present and self.visit.schedule and self.role == "alone",
            "guess": self.step_guess,
            "mark": self.mark,
            "others": []
            if self.visit.embed
            else [view for view in self.visit.views.values() if view is not self],
        }

    @param.depends("locked", "experiment.certificate")
    def controls(self) -> Context:
        return super().controls() | {"locked": self.locked}

    @param.depends("watched", "experiment.certificate")
    def readout(self) -> Context:
        return super().readout() | {"watched": self.watched.split()}

    @param.depends("asking", "dots", "role", "experiment.certificate")
    def kl_plot(self) -> Context:
        if self.dots and self.slide:
            label = "median" if self.role == "projector" else "you:"
            marks = kl_guesses_marks(self.experiment.certificate(), self.dots, self.slide.marks[-1], label)
            return {"marks": marks, "subject": self.key, "ghost": False}
        return super().kl_plot() | {"ghost": not self.asking}  # the last state is often the answer
