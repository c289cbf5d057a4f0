"""The link: a visit as text, and text as a visit. A control sends what a link would, so both enter here."""

import math
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

import param

from pacbayes.formats import numbers
from pacbayes.formats.presets import CONTROLS, Presets, find_name
from pacbayes.maths import checks
from pacbayes.models.editing import MAX_CLASSIFIERS
from pacbayes.models.experiment import FIELDS, VECTORS, Experiment, has_preset_prior, resolve, vector
from pacbayes.models.visit import MAX_N, Visit

_VISIT_FIELDS = {name: field for name, field in Visit.param.objects(instance=False).items() if name != "name"}
_SWITCH = {"1": True, "true": True, "0": False, "false": False}
_MAX_TEXT = 2000


def experiment_texts(experiment: Experiment) -> dict[str, str]:
    """The four controls are always written, so that a link outlives a change of the presets' start."""
    fields = CONTROLS if has_preset_prior(experiment) else FIELDS
    return {field: _experiment_text(experiment, field) for field in fields}


def _experiment_text(experiment: Experiment, field: str) -> str:
    value = getattr(experiment, field)
    if isinstance(value, str):
        return find_name(experiment.presets.named(field), value) or value
    return numbers.as_text(
        vector(experiment, field) if field in VECTORS else resolve(experiment.presets, field, value)
    )


def text(visit: Visit, name: str) -> str:
    value = getattr(visit, name)
    if value is None or isinstance(value, str):
        return value or ""
    return numbers.as_text(int(value) if isinstance(value, bool) else value)


def write(visit: Visit) -> str:
    changed = {
        name: text(visit, name)
        for name, field in _VISIT_FIELDS.items()
        if getattr(visit, name) != field.default
    }
    return urlencode(experiment_texts(visit.experiment) | changed, safe=",")


def read(visit: Visit, texts: Mapping[str, str]) -> dict[str, str]:
    """Apply each good value, and return what is wrong with each bad one. Unknown names are ignored."""
    problems, shown, certified = {}, {}, {}
    for name, typed in texts.items():
        try:
            if name in _VISIT_FIELDS:
                shown[name] = _parse(name, _VISIT_FIELDS[name], typed.strip())
            elif name in FIELDS:
                certified[name] = _parse_experiment_field(visit.experiment.presets, name, typed)
        except ValueError as error:
            problems[name] = str(error)
    problems |= _misfits(visit.experiment, certified)
    visit.param.update(shown)
    visit.experiment.param.update({name: value for name, value in certified.items() if name not in problems})
    return problems


def _parse_experiment_field(presets: Presets, field: str, typed: str) -> Any:
    if field == "n":
        return _at_most("n", numbers.parse_count("n", typed), MAX_N)
    if field == "delta":
        return numbers.parse_probability("delta", typed)
    value: Any = find_name(presets.named(field), typed) or typed
    if value not in presets.named(field) and ("," in typed or any(map(str.isdigit, typed[:2]))):
        limit = max(MAX_CLASSIFIERS, len(presets.prior))
        if typed.count(",") >= limit:
            raise ValueError(f"{field} has {typed.count(',') + 1} classifiers, but the limit is {limit}")
        value = numbers.parse_vector(field, typed)
    resolve(presets, field, value)
    return value


def _misfits(experiment: Experiment, given: Mapping[str, Any]) -> dict[str, str]:
    """The given vectors that are not as long as the others."""
    sizes = {
        field: resolve(experiment.presets, field, given[field]).size for field in VECTORS if field in given
    }
    if not sizes:
        return {}
    size = vector(experiment, "posterior").size
    if "posterior" in sizes and sizes["posterior"] == sizes.get("errors"):
        size = sizes["posterior"]
    problems = {}
    for field, found in sizes.items():
        try:
            other = "errors" if field == "posterior" else "posterior"
            checks.same_length(field, found, other, size if field == "prior" else sizes.get(other, size))
        except ValueError as error:
            if found != size:
                problems[field] = str(error)
    return problems


def _parse(name: str, field: Any, typed: str) -> Any:
    if isinstance(field, param.Selector):
        choices = {
            choice if isinstance(choice, str) else numbers.as_text(choice): choice for choice in field.objects
        }
        return _choose(name, typed, choices)
    if isinstance(field, param.Boolean):
        return _choose(name, typed, _SWITCH)
    if isinstance(field, param.String):
        _at_most(f"the length of {name}", len(typed), _MAX_TEXT)
        return typed or field.default
    low, high = field.bounds
    if not typed and field.allow_None:
        return None
    if isinstance(field, param.Integer):
        return _at_most(name, 0 if low == 0 and typed == "0" else numbers.parse_count(name, typed), high)
    if not all(field.inclusive_bounds):
        return numbers.parse_probability(name, typed)
    return checks.number(name, numbers.parse_number(name, typed), high or math.inf)


def _choose(name: str, typed: str, choices: Mapping[str, Any]) -> Any:
    key = find_name(choices, typed)
    if key is None:
        raise ValueError(f"{name} is {typed[:40]!r}, but must be one of {', '.join(choices)}")
    return choices[key]


def _at_most(name: str, value: int, limit: int) -> int:
    if value > limit:
        raise ValueError(f"{name} is above the page's limit of {limit:,}")
    return value
