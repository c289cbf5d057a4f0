"""Parameters as text, and text as parameters. A control sends what a link would, so both enter here.

Every parameter of a model is a field of the link under its own name, unless it is constant or has a
negative `precedence`, which is Param's way to hide one.
"""

import math
from collections.abc import Mapping
from functools import cache
from typing import Any
from urllib.parse import parse_qsl

import param

from pacbayes.formats import numbers
from pacbayes.formats.numbers import format_value
from pacbayes.formats.presets import MAX_N, Presets, find_name, parse_names
from pacbayes.maths import checks
from pacbayes.maths.errors import field_error
from pacbayes.state.experiment import VECTORS, Experiment, resolve, vector_of

MAX_CLASSIFIERS = 12
_MAX_TEXT = 2000
_SAMPLE_SIZE = param.Integer(1, bounds=(1, MAX_N))
_SWITCH = {"1": True, "true": True, "0": False, "false": False}


@cache
def fields(kind: type[param.Parameterized]) -> dict[str, Any]:
    return {
        name: field
        for name, field in kind.param.objects(instance=False).items()
        if not field.constant and (field.precedence or 0) >= 0
    }


def defaults(model: param.Parameterized) -> dict[str, Any]:
    return {name: field.default for name, field in fields(type(model)).items()}


def text(model: param.Parameterized, name: str) -> str:
    value = getattr(model, name)
    if isinstance(model, Experiment) and name in VECTORS and isinstance(value, str):
        return find_name(model.presets.named(name), value) or value
    if isinstance(model, Experiment) and value is None:
        return format_value(vector_of(model, name))
    return format_value(value)


def write(model: param.Parameterized, usual: Mapping[str, Any]) -> dict[str, str]:
    """The fields that differ from their usual values."""
    texts = {name: text(model, name) for name, value in usual.items() if getattr(model, name) is not value}
    return {name: written for name, written in texts.items() if written != format_value(usual[name])}


def texts(query: str, aliases: Mapping[str, str]) -> dict[str, str]:
    """A link's fields under today's names. An alias is "old": "new", or "a=old": "b=new"; after that,
    "&c=usual" is what the old form implied, and applies unless the link says otherwise.
    "view=v&old": "new" renames a field only in a link that opens that view and does not have "new"."""
    found: dict[str, str] = {}
    given = dict(parse_qsl(query, keep_blank_values=True))
    for name, typed in given.items():
        own = aliases.get(f"view={given.get('view', '').strip().lower()}&{name}")
        if own and own not in given:
            found[own] = typed
            continue
        renamed = aliases.get(f"{name}={typed.strip().lower()}", aliases.get(name, name))
        alias, _, implied = renamed.partition("&")
        name, is_pair, value = alias.partition("=")
        found = dict(parse_qsl(implied)) | found | {name: value if is_pair else typed}
    return found


def read(model: param.Parameterized, texts: Mapping[str, str]) -> dict[str, ValueError]:
    """Set each good value, and return what is wrong with each bad one. Other names are ignored."""
    problems: dict[str, ValueError] = {}
    values = {}
    for name in fields(type(model)):
        try:
            if name in texts and isinstance(model, Experiment):
                values[name] = _parse_experiment_field(model.presets, name, texts[name])
            elif name in texts:
                values[name] = _parse(name, model.param[name], texts[name].strip())
        except ValueError as error:
            problems[name] = error
    if isinstance(model, Experiment):
        problems |= _length_errors(model, values)
    model.param.update({name: value for name, value in values.items() if name not in problems})
    return problems


def _parse_experiment_field(presets: Presets, field: str, typed: str) -> Any:
    if field == "n":
        return _parse("n", _SAMPLE_SIZE, typed)
    if field == "delta":
        return numbers.parse_probability("delta", typed)
    if field == "classifiers":
        return ",".join(parse_names(typed))
    value: Any = find_name(presets.named(field), typed) or typed
    if value not in presets.named(field) and ("," in typed or any(map(str.isdigit, typed[:2]))):
        size, limit = typed.rstrip(", ").count(",") + 1, max(MAX_CLASSIFIERS, len(presets.prior))
        if size > limit:
            raise field_error(field, f"has {size} classifiers, but the limit is {limit}")
        value = numbers.parse_vector(field, typed)
    resolve(presets, field, value)
    return value


def _length_errors(experiment: Experiment, given: Mapping[str, Any]) -> dict[str, ValueError]:
    """The given vectors that are not as long as the others."""
    sizes = {name: resolve(experiment.presets, name, given[name]).size for name in VECTORS if name in given}
    if given.get("classifiers"):
        sizes["classifiers"] = len(parse_names(given["classifiers"]))
    if not sizes:
        return {}
    size = vector_of(experiment, "posterior").size
    if "posterior" in sizes and sizes["posterior"] == sizes.get("errors"):
        size = sizes["posterior"]
    other = {name: "errors" if name == "posterior" else "posterior" for name in sizes if sizes[name] != size}
    return {name: checks.length_error(name, sizes[name], other[name], size) for name in other}


def _parse(name: str, field: Any, typed: str) -> Any:
    if isinstance(field, param.Selector):
        return _choose(name, typed, {format_value(choice): choice for choice in field.objects})
    if isinstance(field, param.Boolean):
        return _choose(name, typed, _SWITCH)
    if isinstance(field, param.String):
        if len(typed) > _MAX_TEXT:
            raise field_error(name, f"is longer than the limit of {_MAX_TEXT:,} characters")
        return typed or field.default
    if not typed and field.allow_None:
        return None
    low, high = field.bounds
    value: float
    if isinstance(field, param.Integer):
        if (value := numbers.parse_count(name, typed, low)) > high:
            raise field_error(name, f"is above the page's limit of {high:,}")
    elif not all(field.inclusive_bounds):
        value = numbers.parse_probability(name, typed)
    else:
        value = checks.number(name, numbers.parse_number(name, typed), high or math.inf)
    if value < low:
        raise field_error(name, f"is {value:g}, but must be at least {low:g}")
    return value


def _choose(name: str, typed: str, choices: Mapping[str, Any]) -> Any:
    key = find_name(choices, typed)
    if key is None:
        raise field_error(name, f"is {typed[:40]!r}, but must be one of {', '.join(choices)}")
    return choices[key]
