"""The experiment: a posterior, errors, n and δ, and the four values that follow from them."""

import os
from typing import Any

import numpy as np
import param
from param.parameterized import Event

from pacbayes.formats.numbers import format_value
from pacbayes.formats.presets import CONTROLS, Presets, find_name, load_presets, parse_names
from pacbayes.maths import checks, steps
from pacbayes.maths.certificate import Certificate, certify_summary
from pacbayes.maths.checks import Floats
from pacbayes.maths.errors import Field, InputError

FIELDS = (*CONTROLS, "prior", "classifiers")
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
            cause = f" is {value[:40]!r}, but must be numbers or one of {', '.join(choices)}"
            raise InputError(Field(field), cause)
        return np.array(choices[name])
    if field == "prior" and value is None:
        return None
    return (checks.vector if field == "errors" else checks.weights)(field, value)


class _OpenSelector(param.Selector[Any]):
    """Offers the presets, and accepts any valid value. Param's own open Selector accepts anything, and
    adds it to the choices for good."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(check_on_set=True, allow_refs=True, **settings)

    def _validate(self, val: Any) -> None:
        if not isinstance(self.owner, Experiment):
            return
        field = str(self.name)
        resolve(self.owner.presets, field, val)
        # A widget resets a value that is not among its options, so give it the new option first.
        self.owner._offered[field] = getattr(self.owner, field), val  # noqa: SLF001
        for watcher in self.watchers.get("objects", []):
            watcher.fn(Event("objects", field, self.owner, Experiment, self.objects, self.objects, "set"))

    def get_range(self) -> dict[str, Any]:
        """What a widget offers: the presets, and the last two values, whatever they are."""
        own: tuple[Any, ...] = getattr(self.owner, "_offered", {}).get(self.name, ())
        values = [value for value in (*self.objects, *own) if value is not None or own[-1] is None]
        return {format_value(value) or "uniform": value for value in values}


class Experiment(param.Parameterized):
    """A posterior, training errors, n and δ as parameters, and the four values that depend on them.

    Any parameter may be a reference, such as a Panel widget, and then follows it.

    Parameters
    ----------
    posterior, errors, prior : str or array_like, optional
        A preset's name, or one number for each classifier. It reads back as it was set. For another
        number of classifiers than the presets have, the default prior is uniform; change that number
        with ``experiment.param.update(...)``.
    n : int, optional
    delta : float, optional
    classifiers : str, optional
        Their names, with commas between them.
    presets : path, optional
        A presets file, which supplies the choices and the defaults.

    Examples
    --------
    >>> experiment = Experiment(posterior="Point")
    >>> experiment.n = 200
    >>> round(experiment.budget(), 6)
    0.037183
    """

    posterior = _OpenSelector(label="Posterior", doc="Q: each classifier's weight, after seeing the data.")
    errors = _OpenSelector(label="Training errors", doc="The share that each classifier gets wrong.")
    n = _OpenSelector(label="Sample size", doc="n: how many independent examples the errors were counted on.")
    delta = _OpenSelector(label="Failure probability δ", doc="The chance of a false certificate.")
    prior = _OpenSelector(label="Prior", doc="P: a weight for each classifier, fixed without the data.")
    classifiers = param.String("", label="Classifiers", doc="Their names, with commas between them.")

    def __init__(self, *, presets: str | os.PathLike[str] | Presets | None = None, **values: Any) -> None:
        super().__init__(**{key: values.pop(key) for key in values.keys() - FIELDS})  # type: ignore[no-untyped-call]
        self.presets = presets if isinstance(presets, Presets) else load_presets(presets)
        self._offered: dict[str, tuple[Any, ...]] = {}
        for field in CONTROLS:
            self.param[field].objects = list(getattr(self.presets, field))
        self.param["prior"].objects = [self.presets.prior]
        self.param.update(starting_values(self.presets) | values)
        self.certificate()  # the lengths can only be checked together
        classifier_names(self)

    @param.depends("posterior", "errors")
    def gibbs_loss(self) -> float:
        """q̂ = Σ Qᵢ·eᵢ."""
        posterior, errors = vector_of(self, "posterior"), vector_of(self, "errors")
        checks.same_length("errors", errors.size, "posterior", posterior.size)
        return steps.gibbs_loss(posterior, errors)

    @param.depends("posterior", "prior")
    def kl_divergence(self) -> float:
        """KL(Q‖P)."""
        return steps.kl_divergence(vector_of(self, "posterior"), vector_of(self, "prior"))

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
        return certify_summary(self.gibbs_loss(), self.kl_divergence(), int(self.n), float(self.delta))


def starting_values(presets: Presets) -> dict[str, Any]:
    return {**presets.start, "prior": presets.prior, "classifiers": ",".join(presets.classifiers)}


def has_preset_prior(experiment: Experiment) -> bool:
    return isinstance(experiment.prior, tuple) and experiment.prior == experiment.presets.prior


def vector_of(experiment: Experiment, field: str) -> Floats:
    """The numbers in one of VECTORS."""
    numbers: Floats = resolve(experiment.presets, field, getattr(experiment, field))
    if field != "prior":
        return numbers
    size = vector_of(experiment, "posterior").size
    fits = not has_preset_prior(experiment) or numbers.size == size
    return checks.weights_or_uniform("prior", numbers if fits else None, "posterior", size)


def classifier_names(experiment: Experiment) -> tuple[str, ...]:
    """One name for each classifier, or none. The presets' names are only for the presets' number of them."""
    names, size = parse_names(experiment.classifiers), vector_of(experiment, "posterior").size
    if not names or (names == experiment.presets.classifiers and len(names) != size):
        return ()
    checks.same_length("classifiers", len(names), "posterior", size)
    return names
