"""The parts that show the experiment, for any view that wants them."""

from typing import Any

import param

from pacbayes.formats.numbers import format_value
from pacbayes.formats.presets import CONTROLS
from pacbayes.maths.certificate import Certificate
from pacbayes.plots.kl_plot import kl_marks
from pacbayes.state import experiment as state
from pacbayes.state.experiment import VECTORS, Experiment, classifier_names, vector_of
from pacbayes.web.view import Context, Grid, View, action


def readout_context(certificate: Certificate | None, **more: Any) -> Context:
    """The context of readout.html: the four values, or dashes for None, and the sentence."""
    usual = {"vectors": None, "warnings": (), "watched": (), "sample": "training data"}
    return {"certificate": certificate, **usual, **more}


def vectors(experiment: Experiment) -> dict[str, list[float]]:
    return {field: vector_of(experiment, field).tolist() for field in VECTORS}


class ExperimentParts(View):
    def choices(self) -> list[Grid]:
        return [{field: list(getattr(self.experiment.presets, field)) for field in CONTROLS}]

    @action
    def reset(self, _: str) -> None:
        start = state.starting_values(self.experiment.presets)
        self.experiment.param.update(start)
        self.visit.clear_error(*start)

    @param.depends(*(f"experiment.{field}" for field in (*VECTORS, "classifiers", "n")))
    def lead(self) -> Context:
        e = self.experiment
        sizes = {"n": int(e.n), "largest_n": max(int(e.n), *e.presets.n)}
        return {"vectors": vectors(e), "names": classifier_names(e), **sizes}

    @param.depends("experiment.posterior", "experiment.prior", "experiment.classifiers")
    def posterior_bars(self) -> Context:
        return {"vectors": vectors(self.experiment), "names": classifier_names(self.experiment)}

    @param.depends("experiment.errors", "experiment.classifiers")
    def error_bars(self) -> Context:
        errors = vector_of(self.experiment, "errors").tolist()
        return {"errors": errors, "names": classifier_names(self.experiment)}

    @param.depends("experiment.posterior", "experiment.errors", "experiment.n", "experiment.delta")
    def controls(self) -> Context:
        size = len(self.experiment.presets.prior)
        return {"size": size, "fits": vector_of(self.experiment, "posterior").size == size, "locked": False}

    @param.depends("experiment.certificate")
    def readout(self) -> Context:
        c, numbers = self.experiment.certificate(), vectors(self.experiment)
        warnings = []
        if c.kl_divergence == float("inf"):
            warnings.append("The posterior has weight where the prior has none, so KL is infinite.")
        if (
            not state.has_preset_prior(self.experiment)
            and max(numbers["prior"]) - min(numbers["prior"]) > 1e-9
        ):
            warnings.append("The prior must be chosen before seeing the data, or the bound does not hold.")
        return readout_context(c, vectors=numbers, warnings=warnings)

    @param.depends("experiment.certificate")
    def kl_plot(self) -> Context:
        return {"marks": kl_marks(self.experiment.certificate()), "subject": self.key, "ghost": True}

    @param.depends("experiment.certificate")
    def tools(self) -> Context:
        e, numbers = self.experiment, vectors(self.experiment)
        prior = f", prior={numbers['prior']}" if len(set(numbers["prior"])) > 1 else ""
        settings = f"n={int(e.n)}, delta={format_value(e.delta)}{prior}"
        call = f"certify({numbers['posterior']}, {numbers['errors']}, {settings})"
        return {"python": f"from pacbayes import certify\n\n{call}\n"}
