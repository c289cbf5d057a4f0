from collections.abc import Callable, Hashable
from concurrent.futures import Future
from functools import partial
from typing import Any, ClassVar

import param

from pacbayes.views.train import film, picture
from pacbayes.views.train.classifiers import FAMILIES
from pacbayes.views.train.film import End, Film, Frame, Sweep
from pacbayes.views.train.learning import BEST, DELTA, STEPS, WEIGHTS, Setting
from pacbayes.views.train.notice import verdict
from pacbayes.views.train.populations import MOST_ROWS, POPULATIONS
from pacbayes.web.view import Context, Grid, View
from pacbayes.web.workers import Workers

SIZES = 30, 100, 300, 1000, 3000
# With no server: fewer sizes and steps, and steps between the two ends only for the best fit.
_OFFLINE_SIZES, _OFFLINE_SEEDS, _OFFLINE_STRIDE = (30, 100, 1000), 3, 2
_QUICK_ROWS = 300  # up to here, a link's first HTML can wait for training

_SETTING = "train_data", "train_n", "train_model", "train_seed"
_RUN = *_SETTING, "train_fit", "arrived"

Job = tuple[Callable[..., Any], *tuple[Hashable, ...]]  # a function of film.py, and its arguments

_WORKERS = Workers()
_FINISHED: dict[Job, Any] = {}  # shared by all visitors, the oldest first
_KEPT = 200  # jobs, of at most 0.4 MB each


class Train(View):
    key, title = "train", "Train"
    summary = "Watch a classifier learn, and earn its certificate with no test set."
    aliases: ClassVar = {"view=train&seed": "train_seed"}

    shortcut_label = param.String("Watch one learn", precedence=-1)
    train_data: param.Selector[str] = param.Selector(objects=list(POPULATIONS), default="moons", label="Data")
    train_n = param.Integer(
        100,
        bounds=(SIZES[0], MOST_ROWS),
        label="Sample size",
        doc="n: how many independent points both train the classifier and certify it.",
    )
    train_model: param.Selector[str] = param.Selector(
        objects=list(FAMILIES),
        default="curve",
        label="Boundary",
        doc="The classifiers that the prior is over. Each prior was fixed before any sample was drawn.",
    )
    train_seed = param.Integer(0, bounds=(0, 2**64), label="Sample")
    train_step = param.Integer(0, bounds=(0, STEPS), label="Training progress")
    train_fit = param.Integer(BEST, bounds=(0, len(WEIGHTS) - 1), label="How closely to fit the sample")
    train_holdout = param.Boolean(False)

    arrived = param.Tuple((False, False), precedence=-1, doc="Whether the film is here, and the sweep.")

    def __init__(self, **fields: Any) -> None:
        super().__init__(**fields)  # type: ignore[no-untyped-call]
        self._held: dict[Job, Any] = {}  # this visitor's own, which the others cannot crowd out
        self._awaited: Job | None = None
        self._linked: dict[tuple[Setting, int, int], Frame] = {}

    def choices(self) -> list[Grid]:
        settings: Grid = {
            "train_seed": range(_OFFLINE_SEEDS),
            "train_data": list(POPULATIONS),
            "train_model": list(FAMILIES),
            "train_n": _OFFLINE_SIZES,
            "train_holdout": [False, True],
        }
        return [
            {**settings, "train_fit": [BEST], "train_step": range(0, STEPS + 1, _OFFLINE_STRIDE)},
            {
                **settings,
                "train_fit": [f for f in range(len(WEIGHTS)) if f != BEST],
                "train_step": [0, STEPS],
            },
        ]

    # The work starts as soon as the view shows, so that Train has nothing to wait for.

    def opened(self) -> None:
        self._fetch()
        if self.visit.view == self.key and self.train_n <= _QUICK_ROWS and not self._frame:
            state = self._setting, self.train_fit, self.train_step
            self._linked = {state: film.frame(*state)}
            self.param.trigger("arrived")

    @param.depends(*_SETTING, "train_fit", "train_step", "visit.view", watch=True)
    def _fetch(self) -> None:
        if self.visit.opening or self.visit.view != self.key:
            self.cancel()
            return
        self._held = {job: done for job in self._jobs if (done := self._held.get(job) or _FINISHED.get(job))}
        self.arrived = tuple(job in self._held for job in self._jobs)
        job = next((job for job in self._jobs if job not in self._held), None)
        if not job:
            self.cancel()
        elif not (self.busy and job == self._awaited):
            self._awaited = job
            self.compute(_WORKERS, partial(job[0], *job[1:]), partial(self._arrive, job))

    def _arrive(self, job: Job, future: Future[Any]) -> None:
        self._held[job] = _FINISHED.setdefault(job, future.result())
        if len(_FINISHED) > _KEPT:
            del _FINISHED[next(iter(_FINISHED))]
        self._fetch()

    @property
    def _setting(self) -> Setting:
        return Setting(self.train_data, self.train_n, self.train_model, self.train_seed)

    @property
    def _stride(self) -> int:
        return 1 if not self.visit.offline else _OFFLINE_STRIDE if self.train_fit == BEST else STEPS

    @property
    def _jobs(self) -> tuple[Job, Job]:
        shown = range(0, STEPS + 1, self._stride)
        return (film.film, self._setting, self.train_fit, shown), (film.sweep, self._setting)

    @property
    def _film(self) -> Film | None:
        return self._held.get(self._jobs[0])

    @property
    def _sweep(self) -> Sweep | None:
        return self._held.get(self._jobs[1])

    @property
    def _end(self) -> End | None:
        return self._film.end if self._film else self._sweep.ends[self.train_fit] if self._sweep else None

    @property
    def _frame(self) -> Frame | None:
        """The state's numbers, if they are known yet."""
        if self._film:
            return self._film.frames.get(self.train_step)
        if self.train_step == 0:
            return film.opening(self._setting)
        if self.train_step == STEPS and self._end:
            return self._end.frame
        return self._linked.get((self._setting, self.train_fit, self.train_step))

    # The parts

    @param.depends("train_holdout")
    def layout(self) -> Context:
        return {"comparing": self.train_holdout}

    @param.depends(*_SETTING)
    def settings(self) -> Context:
        offline = self.visit.offline
        return {
            "names": {key: population.name for key, population in POPULATIONS.items()},
            "sizes": _OFFLINE_SIZES if offline else SIZES,
            "next_seed": (self.train_seed + 1) % (_OFFLINE_SEEDS if offline else 2**64),
        }

    @param.depends(*_SETTING)
    def plane(self) -> Context:
        return {
            "setting": self._setting,
            "name": POPULATIONS[self.train_data].name,
            "points": picture.points(self.train_data, self.train_n, self.train_seed),
            "basis": picture.basis(self.train_model),
        }

    @param.depends(*_RUN)
    def reel(self) -> Context:
        return {"reel": self._film and self._film.reel, "end": self._end and self._end.weights}

    @param.depends("train_step", "train_fit")
    def transport(self) -> Context:
        return {"step": self.train_step, "steps": STEPS, "stride": self._stride}

    @param.depends(*_RUN, "train_step")
    def result(self) -> Context:
        return film.result(self._frame)

    @param.depends("train_step", "train_fit")
    def overdo(self) -> Context:
        midway = 0 < self.train_step < STEPS
        return {"fit": self.train_fit, "weights": WEIGHTS, "locked": self.visit.offline and midway}

    @param.depends(*_SETTING, "arrived")
    def chart(self) -> Context:
        return film.chart(self._sweep.ends) if self._sweep else {"series": {}, "top": None}

    @param.depends(*_SETTING, "arrived")
    def comparison(self) -> Context:
        if not self._sweep:
            return {"held": None}
        gibbs, held = self._sweep.ends[BEST].frame.outcome, self._sweep.holdout
        return {"gibbs": gibbs, "held": held, "verdict": verdict(gibbs, held)}

    @param.depends(*_SETTING, "train_fit", "train_step")
    def tools(self) -> Context:
        data, n, model, seed = self._setting
        call = f'learn("{data}", {n}, "{model}", seed={seed}, fit={self.train_fit}, step={self.train_step})'
        lines = (
            "from pacbayes import certify_gaussian",
            "from pacbayes.views.train.learning import learn\n",
            f"mean, covariance, features, y = {call}",
            f"certify_gaussian(mean, covariance, features, y, delta={DELTA})\n",
        )
        return {"python": "\n".join(lines)}
