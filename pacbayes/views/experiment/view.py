"""The first screen. The parts that it shares with other views are in web/experiment_parts.py."""

import param

from pacbayes.state import editing
from pacbayes.state.experiment import VECTORS, vector_of
from pacbayes.views.experiment.triangle import shaded_triangle
from pacbayes.web.experiment_parts import ExperimentParts, rows_context
from pacbayes.web.view import Context, action


class ExperimentView(ExperimentParts):
    key, title = "experiment", "Experiment"

    experiment_edit = param.Boolean(False, doc="Whether the fold with more controls is open.")

    @action
    def add(self, _: str) -> None:
        editing.add_classifier(self.experiment)

    @action
    def remove(self, row: str) -> None:
        if int(row) < vector_of(self.experiment, "errors").size:
            editing.remove_classifier(self.experiment, int(row))
            self.visit.drop_refused(*VECTORS)  # the boxes below now stand for other classifiers

    @action
    def best(self, _: str) -> None:
        editing.choose_best(self.experiment)
        self.visit.clear_error("posterior")

    @param.depends("experiment_edit", watch=True)
    def _close_the_fold(self) -> None:
        if not self.experiment_edit:
            self.visit.drop_refused("prior")

    @param.depends("experiment_edit", "visit.embed")
    def layout(self) -> Context:
        others = [key for key in self.visit.views if key != self.key]
        return {"open": self.experiment_edit, "embed": self.visit.embed, "others": others}

    @param.depends("experiment.posterior", "experiment.prior", "experiment.classifiers")
    def more(self) -> Context:
        return rows_context(self.experiment)

    @param.depends("experiment.certificate", "experiment.classifiers")
    def triangle(self) -> Context:
        experiment, context = self.experiment, rows_context(self.experiment)
        errors, prior = (tuple(context["vectors"][field]) for field in ("errors", "prior"))
        triangle = shaded_triangle(errors, prior, experiment.n, experiment.delta) if len(prior) == 3 else None
        return context | {"triangle": triangle}
