"""Each view, as what its template and its plots need. A view costs nothing until it is opened."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pacbayes.figures import triangle
from pacbayes.figures.canvas import Marks
from pacbayes.figures.chart import chart_marks
from pacbayes.figures.experiment import experiment_context
from pacbayes.figures.kl_plot import kl_marks
from pacbayes.formats import report
from pacbayes.formats.numbers import as_text
from pacbayes.formats.record import Record, record
from pacbayes.maths import steps
from pacbayes.maths.bounds import BOUNDS, compare_bounds
from pacbayes.maths.certificate import assumptions
from pacbayes.maths.samples import samples_needed
from pacbayes.maths.vote import VOTE_BOUNDS, VOTE_NOTE
from pacbayes.models.chart import Series, risk_against_n
from pacbayes.models.dataset import EXAMPLE, MAX_UPLOAD
from pacbayes.models.editing import MAX_CLASSIFIERS
from pacbayes.models.experiment import has_preset_prior
from pacbayes.models.lessons import LESSONS
from pacbayes.models.visit import Visit
from pacbayes.views.tour import tour_context

# A table's problems name the command's flags; on the page, they name its fields.
_FLAGS = {"--label": "“Label column”", "--losses": "“The cells are losses”", "--ignore": "“Ignore columns”"}


class Scene(NamedTuple):
    context: dict[str, Any]
    plots: dict[str, Marks]


def experiment(visit: Visit) -> Scene:
    context = _shared(visit)
    c, vectors = context["certificate"], context["vectors"]
    context["max_classifiers"] = MAX_CLASSIFIERS
    prior = "" if has_preset_prior(visit.experiment) else f", prior={vectors['prior']}"
    call = f"certify({vectors['posterior']}, {vectors['errors']}, n={c.n}, delta={as_text(c.delta)}{prior})"
    context["python"] = f"from pacbayes import certify\n\n{call}\n"
    if visit.step:
        context["tour"] = tour_context(visit)
    if visit.experiment_edit and len(vectors["prior"]) == 3:
        context["triangle"] = triangle.landscape(
            tuple(vectors["errors"]), tuple(vectors["prior"]), c.n, c.delta
        )
    return Scene(context, {"kl": kl_marks(c)})


def _shared(visit: Visit) -> dict[str, Any]:
    context = experiment_context(visit.experiment)
    prior = context["vectors"]["prior"]
    context["prior_edited"] = not has_preset_prior(visit.experiment) and max(prior) - min(prior) > 1e-9
    return context


def compare(visit: Visit) -> Scene:
    context = _shared(visit)
    c, target = context["certificate"], visit.compare_target
    try:
        needed = samples_needed(c.gibbs_loss, c.kl_divergence, target, c.delta)
    except ValueError:
        needed = 0
    chart = risk_against_n(c, min(needed, 10**15), truth=Series("target", [1, 1e16], [target, target]))
    context.update(
        ranked=[
            (key, BOUNDS[key], risk) for key, risk in sorted(compare_bounds(c).items(), key=lambda b: b[1])
        ],
        needed=needed,
        chart=chart,
        complexity=c.kl_divergence / c.n,
        confidence=steps.confidence_term(c.n, c.delta) / c.n,
    )
    return Scene(context, {"kl": kl_marks(c, visit.compare_pinsker), "n": chart_marks(chart)})


def limits(visit: Visit) -> Scene:
    lesson = LESSONS[visit.limits_lesson]
    settings = {name: getattr(visit, f"limits_{name}") for name in lesson.controls}
    chart, facts = lesson.run(np.random.default_rng(visit.seed), **settings)
    context = {"lessons": LESSONS, "lesson": lesson, "settings": settings, "chart": chart, "facts": facts}
    return Scene(context, {"lesson": chart_marks(chart)})


def data(visit: Visit) -> Scene:
    result = visit.dataset.result
    shown, problem = (result.report.record, visit.dataset.problem) if result else _summary(visit)
    context = {
        "certificate": shown.certificate,
        "record": shown,
        "assumptions": assumptions(shown.certificate),
        "result": result,
        "is_example": result and result.file is EXAMPLE,
        "problem": re.sub("|".join(_FLAGS), lambda flag: _FLAGS[flag[0]], problem),
        "max_megabytes": MAX_UPLOAD // 2**20,
        "vote_bounds": VOTE_BOUNDS,
        "notes": {"vote": VOTE_NOTE, "optimised": report.OPTIMISED_NOTE, "no_vote": report.NO_VOTE_NOTE},
    }
    return Scene(context, {"kl": kl_marks(shown.certificate)})


def _summary(visit: Visit) -> tuple[Record, str]:
    inputs = {name: getattr(visit, f"data_{name}") for name in ("gibbs_loss", "kl_divergence", "n")}
    inputs["delta"] = visit.experiment.delta
    draws = {"draws": visit.data_draws, "draws_delta": visit.data_draws_delta} if visit.data_draws else {}
    try:
        return record(inputs | draws), visit.dataset.problem
    except ValueError as error:  # each number is valid, but δ and δ′ together are not
        return record(inputs), f"{error}, so the draws are left out and the loss is taken as exact"


SCENES: dict[str, Callable[[Visit], Scene]] = {
    "experiment": experiment,
    "compare": compare,
    "limits": limits,
    "data": data,
}
