"""The still figure, for a reader without scripts. It has the live one's markup, and so its size."""

import math
import re
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import numpy as np
from markupsafe import Markup

from pacbayes.figure import texts
from pacbayes.figure.inputs import VECTORS
from pacbayes.figure.options import Figure
from pacbayes.maths import steps
from pacbayes.maths.bernoulli import kl
from pacbayes.maths.certificate import printed
from pacbayes.maths.inverse import kl_lower, kl_upper
from pacbayes.maths.printing import risk_percent
from pacbayes.plots.canvas import COLOUR

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)
_TEMPLATES.globals.update(texts=texts, VECTORS=VECTORS, COLOUR=COLOUR)
_TEMPLATES.filters["at"] = "{:.1%}".format

_SAMPLES = np.sin(np.linspace(0, np.pi / 2, 41)) ** 2  # closer together at the ends, where kl is steep


class Plot(NamedTuple):
    description: str
    marks: Markup  # for an <svg> of any size

    def file(self) -> str:
        """A picture that needs no style sheet, for a book."""
        return _render("plot_file.svg", plot=self)


def still_html(figure: Figure) -> Markup:
    risk = risk_percent(figure.certificate.upper_risk)
    return _render(
        "still.html", figure=figure, plots=plots(figure), printed=printed(figure.certificate), risk=risk
    )


def value_html(figure_id: str, quantity: str, text: str) -> str:
    tag = Markup('<pac-bayes-value for="{}" of="{}">{}</pac-bayes-value>')
    return str(tag.format(figure_id, quantity, text))


def plots(figure: Figure) -> list[Plot]:
    drawers = {"plot": _kl_plot, "sizes": _sizes_plot}
    return [draw(figure) for part, draw in drawers.items() if part in figure.show and not figure.ask]


def _kl_plot(figure: Figure) -> Plot:
    loss, risk, budget = (
        figure.certificate.gibbs_loss,
        figure.certificate.upper_risk,
        figure.certificate.budget,
    )
    is_infinite = math.isinf(budget)
    if is_infinite:
        budget = 40  # so high that the curve meets it at the edge
    low = kl_lower(loss, budget)
    (start, end), top = _risk_range(loss, risk), _round_up(1.7 * budget)
    low_x, loss_x, risk_x = ((p - start) / (end - start) for p in (low, loss, risk))
    xs = np.sort([*_SAMPLES, loss_x, *(low_x + _SAMPLES * (risk_x - low_x))])
    marks = _render(
        "kl_plot.svg",
        figure=figure,
        points=_points(xs, kl(loss, np.minimum(1, start + xs * (end - start))) / top),
        ends=(texts.percent(start, 12), texts.percent(end, 12)),
        top="" if is_infinite else texts.number(top),
        places=(low_x, loss_x, risk_x, budget / top),
        risk=risk_percent(risk),
        is_infinite=is_infinite,
    )
    return Plot(figure.say("plot", risk=risk_percent(risk)), marks)


def _sizes_plot(figure: Figure) -> Plot:
    c = figure.certificate
    first, top = max(0, round(math.log10(c.n)) - 1), min(1, _round_up(1.7 * c.upper_risk))
    sizes: list[Any] = (10 ** (first + 4 * _SAMPLES)).tolist()  # not whole, for a smooth curve
    budgets = [steps.budget(c.kl_divergence, n, c.delta) for n in sizes]
    marks = _render(
        "sizes_plot.svg",
        figure=figure,
        points=_points(_SAMPLES, kl_upper(c.gibbs_loss, np.array(budgets)) / top),
        top=texts.percent(top, 3),
        decades=[10**power if power < 5 else f"1e{power}" for power in range(first, first + 5)],
        places=((math.log10(c.n) - first) / 4, c.gibbs_loss / top, c.upper_risk / top),
        risk=risk_percent(c.upper_risk),
    )
    return Plot(figure.say("sizes", size=c.n, risk=risk_percent(c.upper_risk)), marks)


def _risk_range(loss: float, risk: float) -> tuple[float, float]:
    """The range that scripts/axes.js starts on."""
    span = risk - loss
    if span == 0 or risk <= 30 * span:
        return 0, min(1, _round_up(1.4 * risk))
    width = _round_up(10 * span)
    start = (math.floor(10 * loss / width) - 4) * width / 10
    return (start, start + width) if start + width < 1 else (1 - width, 1)


def _round_up(size: float) -> float:
    decade = math.floor(math.log10(size))
    rounds = (float(f"{digit}e{decade}") for digit in (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10))
    return next((each for each in rounds if each >= size), size)


def _points(xs: Any, heights: Any) -> str:
    """In hundredths of the frame. Renderers fail on huge numbers, so a point is at most 99 frames up."""
    return " ".join(f"{100 * x:.1f},{100 - 100 * min(y, 99):.1f}" for x, y in zip(xs, heights, strict=True))


def _render(template: str, **context: Any) -> Markup:
    """On one line, because Markdown would end the HTML at a blank one."""
    return Markup(re.sub(r"[ \n]+", " ", _TEMPLATES.get_template(template).render(context)).strip())
