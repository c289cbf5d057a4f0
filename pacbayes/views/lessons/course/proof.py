"""The proof as four numbers, each at most the next. Only the last step can fail."""

from functools import cache, lru_cache

import numpy as np
from scipy.special import logsumexp

from pacbayes.maths import steps
from pacbayes.maths.bernoulli import kl
from pacbayes.maths.checks import Floats
from pacbayes.views.lessons.lesson import FAILURE_PROBABILITY, Lesson, LessonControl, N
from pacbayes.views.lessons.trials import TRIALS
from pacbayes.web.view import Context

RISKS = np.array([0.02, 0.15, 0.3])
POSTERIOR, PRIOR = np.array([0.8, 0.1, 0.1]), np.full(3, 1 / 3)
FIRST_ERRORS = np.array([0, 0.1, 0.3])
KL = steps.kl_divergence(POSTERIOR, PRIOR)


def _errors(seed: int) -> Floats:
    return np.random.default_rng(seed).binomial(N, RISKS) / N if seed else FIRST_ERRORS


def _third_rung(errors: Floats) -> Floats:
    return np.asarray(KL + logsumexp(N * kl(errors, RISKS), b=PRIOR, axis=-1))


@cache
def _thousand_draws() -> Floats:
    """The third rung for each of the seeds from 1 on, so that any of these draws can be shown."""
    return _third_rung(np.array([_errors(seed) for seed in range(1, TRIALS + 1)]))


@lru_cache(maxsize=64)
def _dots(scale: float, limit: float, broken: bool) -> str:
    """An SVG path, with a dot for each draw on one side of the limit."""
    dots = []
    for seed, rung in enumerate(_thousand_draws().tolist(), 1):
        if (rung > limit) == broken:
            x = int(1000 * min(rung / scale, 1))
            y = 5 + seed * 56 % 89  # means nothing: it only spreads the dots over the height
            dots.append(f"M{x} {y}h.1")
    return "".join(dots)


def run(seed: int, delta: float, rung: int) -> Context:
    errors, draws = _errors(seed), _thousand_draws()
    loss, risk = float(POSTERIOR @ errors), float(POSTERIOR @ RISKS)
    rungs = [
        N * kl(loss, risk),
        N * float(POSTERIOR @ kl(errors, RISKS)),
        float(_third_rung(errors)),
        KL + steps.confidence_term(N, delta),
    ]
    limit = rungs[3]
    scale = max(7, *rungs)  # the same for nearly every draw, so that the bars can be compared
    return {
        "risks": RISKS,
        "posterior": POSTERIOR,
        "n": N,
        "trials": TRIALS,
        "rungs": rungs,
        "dots": [_dots(scale, limit, broken) for broken in (False, True)],
        "breaking": (np.flatnonzero(draws > limit) + 1).tolist(),
        "scale": scale,
        "errors": errors.tolist(),
        "loss": loss,
        "risk": risk,
    }


CONTROLS = {"delta": FAILURE_PROBABILITY, "rung": LessonControl("", (0, 1, 2, 3, 4), 0)}
LESSON = Lesson("The proof, in four rungs", CONTROLS, run, seeds=40)
