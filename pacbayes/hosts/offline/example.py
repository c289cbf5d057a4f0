"""An author's own example as presets: the author's values, and other choices that make sense beside them."""

from collections.abc import Mapping

import numpy as np

from pacbayes.formats.presets import CONTROLS, MAX_N, Presets, Vector, find_name
from pacbayes.state.experiment import Experiment, classifier_names, has_preset_prior, vector_of

# Every combination of choices is stored, and a page with ten examples must stay small.
_MOST_CHOICES = {"posterior": 4, "errors": 2, "n": 3, "delta": 2}


def is_example(experiment: Experiment) -> bool:
    """Whether the experiment has a value that its presets do not offer."""
    presets = experiment.presets
    offered = all(getattr(experiment, field) in getattr(presets, field) for field in CONTROLS)
    same_names = classifier_names(experiment) == presets.classifiers
    return not (offered and same_names and has_preset_prior(experiment))


def example_presets(experiment: Experiment) -> Presets:
    """Presets that start on the experiment's values."""
    presets, n, delta = experiment.presets, int(experiment.n), float(experiment.delta)
    prior = tuple(vector_of(experiment, "prior").tolist())
    posteriors, errors = presets.posterior, presets.errors
    if not isinstance(experiment.errors, str):  # a preset such as "Good" is only good for the presets' errors
        given = vector_of(experiment, "errors")
        points = np.eye(given.size).tolist()
        best, worst = tuple(points[given.argmin()]), tuple(points[given.argmax()])
        name = "Uniform" if len(set(prior)) == 1 else "Prior"
        posteriors = {name: prior, "Best only": best, "Worst only": worst}
        errors = {"Halved": tuple((given / 2).tolist())}
    posterior_name, posteriors = _with_given(experiment, "posterior", posteriors)
    errors_name, errors = _with_given(experiment, "errors", errors)
    sizes = [size for size in (n, 10 * n, n // 10, 100 * n, n // 100) if 1 <= size <= MAX_N]
    deltas = list(dict.fromkeys([delta, presets.start["delta"], *presets.delta[::-1]]))
    return Presets(
        prior,
        posteriors,
        errors,
        n=tuple(sorted(sizes[: _MOST_CHOICES["n"]])),
        delta=tuple(sorted(deltas[: _MOST_CHOICES["delta"]], reverse=True)),
        start={"posterior": posterior_name, "errors": errors_name, "n": n, "delta": delta},
        classifiers=classifier_names(experiment),
    )


def _with_given(
    experiment: Experiment, field: str, others: Mapping[str, Vector]
) -> tuple[str, dict[str, Vector]]:
    """The name of the experiment's vector; and choices that begin with it, with no name or vector twice."""
    value, vector = getattr(experiment, field), tuple(vector_of(experiment, field).tolist())
    names = {vector: value} if isinstance(value, str) else {}
    for name, other in others.items():
        if not find_name(list(names.values()), name):
            names.setdefault(other, name)
    given = names.pop(vector, "Given")
    choices = [(given, vector), *((name, other) for other, name in names.items())]
    return given, dict(choices[: _MOST_CHOICES[field]])
