"""Changing the experiment by hand: one entry, or one classifier, at a time."""

import math

import numpy as np

from pacbayes.formats.numbers import parse_number
from pacbayes.maths import checks
from pacbayes.maths.checks import Floats
from pacbayes.maths.optimal import optimal_posterior
from pacbayes.models.experiment import VECTORS, Experiment, vector

MAX_CLASSIFIERS = 12
_NEW_ERROR = 0.5


def set_entry(experiment: Experiment, field: str, index: int, text: str) -> None:
    """Set one error; or one weight, with the others rescaled to keep the sum at 1."""
    name = f"{field} of classifier {index + 1}"
    value = checks.number(name, parse_number(name, text), 1)
    others = np.delete(vector(experiment, field), index)
    if field != "errors":
        if not others.size and value != 1:
            raise ValueError(f"{name} must be 1 while it is the only classifier")
        others = _rescaled(others, 1 - value)
    _update(experiment, **{field: np.insert(others, index, value)})


def add_classifier(experiment: Experiment) -> None:
    """The newcomer gets an equal share of the prior, and none of the posterior."""
    posterior, prior, errors = (vector(experiment, field) for field in VECTORS)
    if posterior.size >= MAX_CLASSIFIERS:
        raise ValueError(f"the limit is {MAX_CLASSIFIERS} classifiers")
    share = 1 / (posterior.size + 1)
    _update(
        experiment,
        posterior=np.append(posterior, 0),
        prior=np.append(_rescaled(prior, 1 - share), _short(share)),
        errors=np.append(errors, _NEW_ERROR),
    )


def remove_classifier(experiment: Experiment, index: int) -> None:
    posterior, prior, errors = (np.delete(vector(experiment, field), index) for field in VECTORS)
    if not posterior.size:
        raise ValueError("the last classifier cannot be removed")
    _update(experiment, posterior=_rescaled(posterior, 1), prior=_rescaled(prior, 1), errors=errors)


def choose_best(experiment: Experiment) -> None:
    errors, prior = vector(experiment, "errors"), vector(experiment, "prior")
    best = optimal_posterior(errors, experiment.n, experiment.delta, prior=prior)
    _update(experiment, posterior=_rescaled(best, 1))


def reset(experiment: Experiment) -> None:
    experiment.param.update(**experiment.presets.start, prior=experiment.presets.prior)


def _rescaled(weights: Floats, total: float) -> Floats:
    shares = weights if weights.any() else np.ones_like(weights)
    return np.array([_short(total * (share / math.fsum(shares))) for share in shares])


def _short(weight: float) -> float:
    """Twelve digits, so that the link says 0.25 and not 0.24999999999999997."""
    return float(f"{weight:.12g}")


def _update(experiment: Experiment, **vectors: Floats) -> None:
    """Set the vectors; one that has come back to a preset takes its name."""
    changes: dict[str, str | tuple[float, ...]] = {}
    for field, values in vectors.items():
        numbers = tuple(values.tolist())
        named = {} if field == "prior" else experiment.presets.named(field)
        changes[field] = next((name for name, preset in named.items() if preset == numbers), numbers)
    experiment.param.update(changes)
