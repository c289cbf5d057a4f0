"""The slow work: every step of a training run as the page shows it, and the end of the run at every fit."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from pacbayes.maths import steps
from pacbayes.plots.kl_plot import kl_truth_marks
from pacbayes.plots.ranges import steady_reach
from pacbayes.views.train import learning, picture
from pacbayes.views.train.learning import BEST, DELTA, STEPS, WEIGHTS, Holdout, Outcome, Setting, outcome
from pacbayes.views.train.notice import notice
from pacbayes.views.train.populations import ACCURACY
from pacbayes.web import templating
from pacbayes.web.view import Context

_USUAL_KL = {"line": 8, "curve": 22}  # few runs pass this, so the prior's plot already has their axes


class Frame(NamedTuple):
    outcome: Outcome
    marks: dict[str, Any]
    notice: str


class End(NamedTuple):
    frame: Frame
    weights: str  # as a move from nothing


class Film(NamedTuple):
    frames: dict[int, Frame]
    end: End
    reel: dict[str, Any]  # for view.js


class Sweep(NamedTuple):
    ends: list[End]  # by fit
    holdout: Holdout


def result(frame: Frame | None) -> Context:
    """The context of result.html."""
    return {"frame": frame, "accuracy": ACCURACY}


def opening(setting: Setting) -> Frame:
    """The prior, which needs no training."""
    now = outcome(setting, BEST, 0)
    return _frame(setting, BEST, 0, now, now)


@lru_cache(maxsize=2048)
def frame(setting: Setting, fit: int, step: int) -> Frame:
    return _frame(setting, fit, step, outcome(setting, fit, STEPS), outcome(setting, BEST, STEPS))


@lru_cache(maxsize=32)
def film(setting: Setting, fit: int, shown: Sequence[int]) -> Film:
    """The frames at the `shown` steps, from 0 to STEPS. The reel has the fragments in which they differ."""
    frames = {step: frame(setting, fit, step) for step in shown}
    source = templating.template(Film, "result")
    pages = [templating.render(source, "result", result(each)) for each in frames.values()]
    changing = [name for name in pages[0] if any(page[name] != pages[0][name] for page in pages)]
    reel = {
        "steps": list(shown),
        "moves": picture.moves(
            setting.model, [learning.posterior(setting, fit, step) for step in shown[:-1]]
        )[1:],
        "fragments": {name: [page[name] for page in pages] for name in changing},
    }
    return Film(frames, _end(setting, fit), reel)


@lru_cache(maxsize=128)
def sweep(setting: Setting) -> Sweep:
    return Sweep([_end(setting, fit) for fit in range(len(WEIGHTS))], learning.holdout(setting))


def chart(ends: Sequence[End]) -> Context:
    """The loss, the true risk and the certificate at each fit, and a round number above them all."""
    outcomes = [end.frame.outcome for end in ends]
    series = {
        "risk": [each.certificate.upper_risk for each in outcomes],
        "truth": [each.true_risk for each in outcomes],
        "loss": [each.certificate.gibbs_loss for each in outcomes],
    }
    highest = max(map(max, series.values()))
    unit = 0.1 if highest > 0.2 else 0.02
    return {"series": series, "top": unit * math.ceil(highest / unit)}


@lru_cache(maxsize=1024)
def _end(setting: Setting, fit: int) -> End:
    (weights,) = picture.moves(setting.model, [learning.posterior(setting, fit, STEPS)])
    return End(frame(setting, fit, STEPS), weights)


def _frame(setting: Setting, fit: int, step: int, last: Outcome, best: Outcome) -> Frame:
    """The axes hold the whole run, from the prior to the `last` outcome."""
    now, ends = outcome(setting, fit, step), (outcome(setting, BEST, 0).certificate, last.certificate)
    usual = steps.budget(float(_USUAL_KL[setting.model]), setting.n, DELTA)
    reach = steady_reach(max(c.upper_risk for c in ends), max(usual, last.certificate.budget))
    return Frame(now, kl_truth_marks(*now, *reach), notice(setting, fit, step, now, best))
