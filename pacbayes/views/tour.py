"""A slide of the tour, with its numbers put in."""

import logging
from typing import Any

from markupsafe import Markup, escape

from pacbayes.figures.experiment import experiment_context
from pacbayes.figures.html import render
from pacbayes.formats.tour import PLACEHOLDER
from pacbayes.maths import printing
from pacbayes.maths.certificate import LABELS, printed
from pacbayes.models import link, tour
from pacbayes.models.experiment import Experiment
from pacbayes.models.visit import Visit


def tour_context(visit: Visit) -> dict[str, Any]:
    count = 0
    try:
        count = tour.slide_count(visit)
        slide = tour.slide(visit)
    except ValueError as error:
        logging.getLogger("pacbayes").error("%s", error)
        return {"problem": str(error), "count": count}
    before, after = _facts(slide.before), _facts(slide.after)
    text = str(escape(slide.step.explain if slide.is_answer else slide.step.ask))
    watched = slide.step.watch[0]
    return {
        "slide": slide,
        "count": count,
        "text": Markup(
            PLACEHOLDER.sub(lambda match: escape((before if match[1] else after)[match[2]]), text)
        ),
        "before": before[watched],
        "after": after[watched],
        "wandered": link.experiment_texts(visit.experiment) != link.experiment_texts(slide.experiment),
    }


def _facts(experiment: Experiment) -> dict[str, str]:
    context = experiment_context(experiment)
    c = context["certificate"]
    return {
        **context["chosen"],
        **printed(c),
        **{
            f"{name}_formula": Markup(render("formula.html", name=name, **context).strip()) for name in LABELS
        },
        **{f"{name}_numbers": ", ".join(f"{x:.3g}" for x in row) for name, row in context["vectors"].items()},
        "confidence": printing.confidence_percent(c.delta),
        "risk_percent": printing.risk_percent(c.upper_risk),
    }
