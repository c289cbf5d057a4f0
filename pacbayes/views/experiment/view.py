"""The first screen. Its shared parts (lead, controls, readout, kl_plot) are in web/experiment_parts.py."""

from typing import Any

import numpy as np
import param

from pacbayes.maths.checks import Floats
from pacbayes.state.experiment import FIELDS, VECTORS, classifier_names, vector_of
from pacbayes.state.parsing import MAX_CLASSIFIERS
from pacbayes.views.experiment import editing
from pacbayes.views.experiment.triangle import shaded_triangle
from pacbayes.web.experiment_parts import ExperimentParts, vectors
from pacbayes.web.view import Context, action


class ExperimentView(ExperimentParts):
    key, title = "experiment", "Experiment"

    experiment_edit = param.Boolean(False)

    # The last entry that was set, the column that it gave, and the other entries as they were before it.
    _last_edit: tuple[tuple[str, int, Any], Floats] | None = None

    @action
    def entry(self, text: str, field: str, row: str) -> None:
        index, column = int(row), vector_of(self.experiment, field)
        if index >= column.size:  # its classifier was removed while this was on its way
            return
        if editing.is_column(field, text, column.size):
            self.visit.set(**{field: text})
            return
        others = np.delete(column, index)
        # A weight that goes to 1 and back finds the others in their old proportions.
        if self._last_edit and self._last_edit[0] == (field, index, column.tolist()):
            others = self._last_edit[1]
        editing.set_entry(self.experiment, field, index, text, others)
        self._last_edit = (field, index, vector_of(self.experiment, field).tolist()), others

    @action
    def add(self, _: str) -> None:
        editing.add_classifier(self.experiment)

    @action
    def remove(self, row: str) -> None:
        if int(row) < vector_of(self.experiment, "errors").size:
            editing.remove_classifier(self.experiment, int(row))
            self.visit.clear_error(*VECTORS)  # the boxes below now stand for other classifiers

    @action
    def best(self, _: str) -> None:
        editing.choose_best(self.experiment)
        self.visit.clear_error("posterior")

    @param.depends("experiment_edit", watch=True)
    def _close_the_editor(self) -> None:
        if not self.experiment_edit:
            self.visit.clear_error(*FIELDS)

    @param.depends("experiment_edit", "visit.embed")
    def layout(self) -> Context:
        others = [key for key in self.visit.views if key != self.key]
        return {"editing": self.experiment_edit, "embed": self.visit.embed, "others": others}

    @param.depends("experiment.certificate", "experiment.classifiers")
    def editor(self) -> Context:
        names = classifier_names(self.experiment)
        return {"vectors": vectors(self.experiment), "names": names, "most": MAX_CLASSIFIERS}

    @param.depends("experiment.certificate", "experiment.classifiers")
    def triangle(self) -> Context:
        e, numbers = self.experiment, vectors(self.experiment)
        errors, prior = tuple(numbers["errors"]), tuple(numbers["prior"])
        drawn = len(prior) == 3 and shaded_triangle(errors, prior, e.n, e.delta)
        return {"triangle": drawn, "vectors": numbers, "names": classifier_names(e)}
