from dataclasses import replace

import numpy as np
import param

from pacbayes.maths import steps
from pacbayes.maths.bounds import BOUNDS, compare_bounds
from pacbayes.maths.certificate import Certificate
from pacbayes.maths.samples import samples_needed
from pacbayes.plots.chart import Axis, Chart, Series, chart_marks, risk_against_n
from pacbayes.plots.kl_plot import kl_marks
from pacbayes.state.experiment import vector_of
from pacbayes.views.compare.occam import occam
from pacbayes.web.experiment_parts import ExperimentParts
from pacbayes.web.view import Context, Grid

CATONI_CHOICES = (0.25, 1, 4)
_MOST_DRAWN, _LEAST_DRAWN = 10**15, 1e-15


class Compare(ExperimentParts):
    key, title = "compare", "Compare"

    compare_pinsker = param.Boolean(False, label="Show Pinsker's parabola")
    compare_target = param.Number(0.1, bounds=(0, 1), label="Target risk")
    compare_catoni = param.Number(
        1,
        bounds=(1e-6, 1e6),
        label="Catoni's C",
        doc="How much Catoni's bound weighs the loss against the KL. A large C suits a small loss.",
    )

    def choices(self) -> list[Grid]:
        own: Grid = {"compare_pinsker": [False, True], "compare_catoni": CATONI_CHOICES}
        return [{**grid, **own} for grid in super().choices()]

    @param.depends("experiment.certificate", "compare_catoni")
    def ranking(self) -> Context:
        risks = compare_bounds(self.experiment.certificate(), catoni_c=self.compare_catoni)
        ranked = [(key, BOUNDS[key], risks[key]) for key in sorted(risks, key=risks.__getitem__)]
        return {"ranked": ranked, "offered": CATONI_CHOICES}

    @param.depends("experiment.certificate")
    def single(self) -> Context:
        e = self.experiment
        best = occam(vector_of(e, "errors"), vector_of(e, "prior"), int(e.n), float(e.delta))
        same = np.flatnonzero(vector_of(e, "posterior")).tolist() == [best.classifier - 1]
        return {"best": best, "wins": best.risk < e.upper_risk(), "same": same}

    @param.depends("experiment.certificate")
    def budget(self) -> Context:
        c = self.experiment.certificate()
        return {"complexity": c.kl_divergence / c.n, "confidence": steps.confidence_term(c.n, c.delta) / c.n}

    @param.depends("experiment.certificate", "compare_pinsker")
    def pinsker(self) -> Context:
        return {"marks": kl_marks(self.experiment.certificate(), self.compare_pinsker)}

    @param.depends("experiment.certificate", "compare_target")
    def examples(self) -> Context:
        c, target = self.experiment.certificate(), self.compare_target
        try:
            needed = samples_needed(c.gibbs_loss, c.kl_divergence, target, c.delta)
        except ValueError:
            needed = 0
        chart = _approach(c, 0 if self.visit.control("compare_target").refused else target, needed)
        return {"c": c, "target": target, "needed": needed, "chart": chart, "marks": chart_marks(chart)}


def _approach(c: Certificate, target: float, needed: int) -> Chart:
    """The upper risk on its way to a target. The axis is logarithmic, so a level of 0 has no line."""
    level = Series("target", [1, 10 * _MOST_DRAWN], [target, target])
    chart = risk_against_n(c, min(needed, _MOST_DRAWN), truth=level)
    series = {style: each for style, each in chart.series.items() if np.min(each.y) >= _LEAST_DRAWN}
    # Over less than two decades, Bokeh would space the ticks evenly in risk.
    lowest = min(0.015, *(float(np.min(each.y)) for each in series.values()))
    return replace(chart, y=Axis("risk", lowest / 2, 1.3), series=series, log_y=True)
