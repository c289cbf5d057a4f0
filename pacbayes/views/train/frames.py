"""What Train shows at each step of training, and at the end of each fit. Worker processes compute it."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from pacbayes.maths import steps
from pacbayes.maths.inverse import kl_lower
from pacbayes.plots.kl_plot import kl_truth_marks
from pacbayes.plots.ranges import animation_axes
from pacbayes.views.train import learning, picture
from pacbayes.views.train.learning import BEST, DELTA, STEPS, Evaluation, HalfSplit, Setting, evaluate
from pacbayes.views.train.sentences import remark
from pacbayes.web import templating
from pacbayes.web.view import Context

_USUAL_KL = {"line": 8, "curve": 22}  # few runs pass this, so the prior's plot already has their axes
_CLOSER_ENDS = 0.4, 0.2, 0.1, 0.05  # of the risk axis


class Frame(NamedTuple):
    """One step of training."""

    evaluation: Evaluation
    marks: dict[str, Any]
    remark: str
    weights: str  # of the boundaries in the picture


class TrainingRun(NamedTuple):
    frames: dict[int, Frame]  # by step
    animation: dict[str, Any]  # for view.js


class Sweep(NamedTuple):
    ends: list[Frame]  # by fit
    half_split: HalfSplit


@lru_cache(maxsize=32)
def training_run(setting: Setting, fit: int, shown: Sequence[int]) -> TrainingRun:
    """The frames at the `shown` steps, from 0 to STEPS. The animation has what differs between them."""
    frames = {step: frame(setting, fit, step) for step in shown}
    source = templating.template(TrainingRun, "result")
    pages = [templating.render(source, "result", {"frame": each}).fragments for each in frames.values()]
    changing = [name for name in pages[0] if any(page[name] != pages[0][name] for page in pages)]
    posteriors = [learning.posterior(setting, fit, step) for step in shown]
    animation = {
        "steps": list(shown),
        "changes": picture.weight_changes(setting.model, posteriors)[1:],
        "fragments": {name: [page[name] for page in pages] for name in changing},
    }
    return TrainingRun(frames, animation)


@lru_cache(maxsize=128)
def sweep(setting: Setting) -> Sweep:
    ends = [frame(setting, fit, STEPS) for fit in range(len(learning.WEIGHTS))]
    return Sweep(ends, learning.half_split(setting))


def chart(ends: Sequence[Frame]) -> Context:
    """The loss, the true risk and the certificate at each fit, and a round number above them all."""
    evaluations = [end.evaluation for end in ends]
    series = {
        "risk": [each.certificate.upper_risk for each in evaluations],
        "truth": [each.true_risk for each in evaluations],
        "loss": [each.certificate.gibbs_loss for each in evaluations],
    }
    highest = max(map(max, series.values()))
    unit = 0.1 if highest > 0.2 else 0.02
    return {"series": series, "top": unit * math.ceil(highest / unit)}


@lru_cache(maxsize=2048)
def frame(setting: Setting, fit: int, step: int, end_step: int = STEPS) -> Frame:
    """The axes hold the run up to `end_step`, unless they zoom in. With 0, no training is needed."""
    now = evaluate(setting, fit, step)
    best = evaluate(setting, BEST, end_step)
    first = evaluate(setting, BEST, 0).certificate
    last = evaluate(setting, fit, end_step).certificate
    usual_budget = steps.budget(float(_USUAL_KL[setting.model]), setting.n, DELTA)
    end, top = animation_axes(max(first.upper_risk, last.upper_risk), max(usual_budget, last.budget))
    marks = kl_truth_marks(*now, _risk_axis_end(now, end), top)
    (weights,) = picture.weight_changes(setting.model, [learning.posterior(setting, fit, step)])
    return Frame(now, marks, remark(setting, fit, step, now, best), weights)


def _risk_axis_end(now: Evaluation, end: float) -> float:
    """`end`, unless the risks still possible fill under an eighth of that axis. Then zoom in to a fifth."""
    c = now.certificate
    width = c.upper_risk - kl_lower(c.gibbs_loss, c.budget)
    if width > end / 8:
        return end
    for closer in _CLOSER_ENDS:
        if width < end / 5 and max(c.upper_risk, now.true_risk) < 0.97 * closer:
            end = min(end, closer)
    return end
