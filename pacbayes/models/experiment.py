"""The experiment: a posterior, errors, n and δ, and the four values that follow from them."""

import os
from typing import Any

import numpy as np
import param

from pacbayes.formats.presets import CONTROLS, Presets, find_name, load_presets
from pacbayes.maths import checks, steps
from pacbayes.maths.certificate import Certificate
from pacbayes.maths.checks import Floats

FIELDS = (*CONTROLS, "prior")
VECTORS = ("posterior", "prior", "errors")


def resolve(presets: Presets, field: str, value: Any) -> Any:
    """The checked number or array that a field's value stands for."""
    if field == "n":
        return checks.count(field, value)
    if field == "delta":
        return checks.probability(field, value)
    if isinstance(value, str):
        choices = presets.named(field)
        name = find_name(choices, value)
        if name is None:
            raise ValueError(f"{field} is {value[:40]!r}, but must be numbers or one of {', '.join(choices)}")
        return np.array(choices[name])
    if field == "prior" and value is None:
        return None
    return (checks.vector if field == "errors" else checks.weights)(field, value)


class _OpenSelector(param.Selector[Any]):
    """Offers the presets, and accepts any valid value. Param's own open Selector accepts anything, and
    adds it to the choices."""

    def _validate(self, val: Any) -> None:
        if isinstance(self.owner, Experiment):
            resolve(self.owner.presets, str(self.name), val)


class Experiment(param.Parameterized):
    """``Experiment(*, posterior, errors, prior, n, delta, presets=None)``, each of them optional.

    A vector is a preset's name or a list of numbers, and reads back as it was set. `presets` is the path
    of a presets file, which supplies the defaults. For another number of classifiers than the presets
    have, the default prior is uniform; change that number with ``experiment.param.update(...)``.

    >>> experiment = Experiment(posterior="Point")
    >>> experiment.n = 200
    >>> round(experiment.budget(), 6)
    0.037183
    """

    posterior = _OpenSelector(check_on_set=True, label="Posterior")
    errors = _OpenSelector(check_on_set=True, label="Training errors")
    n = _OpenSelector(check_on_set=True, label="Sample size")
    delta = _OpenSelector(check_on_set=True, label="Failure probability δ")
    prior = _OpenSelector(check_on_set=True, label="Prior")

    def __init__(self, *, presets: str | os.PathLike[str] | Presets | None = None, **values: Any) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.presets = presets if isinstance(presets, Presets) else load_presets(presets)
        for field in CONTROLS:
            self.param[field].objects = list(getattr(self.presets, field))
        self.param["prior"].objects = [self.presets.prior]
        self.param.update({**self.presets.start, "prior": self.presets.prior, **values})
        self.certificate()  # the lengths can only be checked together

    @param.depends("posterior", "errors")
    def gibbs_loss(self) -> float:
        """q̂ = Σ Qᵢ·eᵢ."""
        posterior, errors = vector(self, "posterior"), vector(self, "errors")
        checks.same_length("errors", errors.size, "posterior", posterior.size)
        return steps.gibbs_loss(posterior, errors)

    @param.depends("posterior", "prior")
    def kl_divergence(self) -> float:
        """KL(Q‖P)."""
        return steps.kl_divergence(vector(self, "posterior"), vector(self, "prior"))

    @param.depends("posterior", "prior", "n", "delta")
    def budget(self) -> float:
        """(KL + ln(2√n/δ))/n."""
        return steps.budget(self.kl_divergence(), int(self.n), float(self.delta))

    @param.depends("posterior", "prior", "errors", "n", "delta")
    def upper_risk(self) -> float:
        """The largest p with kl(q̂‖p) ≤ budget."""
        return steps.upper_risk(self.gibbs_loss(), self.budget())

    @param.depends("gibbs_loss", "kl_divergence", "budget", "upper_risk")
    def certificate(self) -> Certificate:
        """The four values together."""
        values = self.gibbs_loss(), self.kl_divergence(), self.budget(), self.upper_risk()
        return Certificate(*values, int(self.n), float(self.delta))


def has_preset_prior(experiment: Experiment) -> bool:
    return isinstance(experiment.prior, tuple) and experiment.prior == experiment.presets.prior


def vector(experiment: Experiment, field: str) -> Floats:
    """The numbers in one of VECTORS."""
    numbers: Floats = resolve(experiment.presets, field, getattr(experiment, field))
    if field != "prior":
        return numbers
    size = vector(experiment, "posterior").size
    fits = not has_preset_prior(experiment) or numbers.size == size
    return checks.weights_or_uniform("prior", numbers if fits else None, "posterior", size)
