"""One Param model as the fields of a link. A control sends the same text as a link, so both enter here.

Every parameter is a field under its own name, unless it is constant or has a negative `precedence`, which
is Param's way to hide one. web/page_link.py joins the fields of all the models of a page.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

import param

from pacbayes.formats.numbers import format_value
from pacbayes.formats.presets import find_name
from pacbayes.state import parsing
from pacbayes.state.experiment import VECTORS, Experiment, vector_of


@cache
def fields(kind: type[param.Parameterized]) -> dict[str, Any]:
    """The parameters of a class that are fields of the link, by name."""
    found = {}
    for name, parameter in kind.param.objects(instance=False).items():
        hidden = parameter.precedence is not None and parameter.precedence < 0
        if not hidden and not parameter.constant:
            found[name] = parameter
    return found


def defaults(model: param.Parameterized) -> dict[str, Any]:
    return {name: parameter.default for name, parameter in fields(type(model)).items()}


def text(model: param.Parameterized, field: str) -> str:
    """A field's value as a link has it."""
    value = getattr(model, field)
    if isinstance(model, Experiment) and field in VECTORS:
        if value is None:  # a uniform prior, which the link spells out in numbers
            value = vector_of(model, field)
        elif isinstance(value, str):  # a preset's name, which may have been set as "point" for "Point"
            preset_names = model.presets.named(field).keys()
            value = find_name(preset_names, value)
    return format_value(value)


def write(model: param.Parameterized, usual: Mapping[str, Any]) -> dict[str, str]:
    """The text of each field that differs from its value in `usual`."""
    texts = {}
    for name, usual_value in usual.items():
        if getattr(model, name) is usual_value:  # as most are, which saves formatting them
            continue
        if text(model, name) != format_value(usual_value):
            texts[name] = text(model, name)
    return texts


def read(model: param.Parameterized, texts: Mapping[str, str]) -> dict[str, ValueError]:
    """Set each good value, and return what is wrong with each bad one. Other names are ignored."""
    values: dict[str, Any] = {}
    problems: dict[str, ValueError] = {}
    for name in fields(type(model)):
        if name in texts:
            try:
                values[name] = parsing.parse_field(model, name, texts[name].strip())
            except ValueError as error:
                problems[name] = error
    if isinstance(model, Experiment):
        problems |= parsing.length_errors(model, values)
    model.param.update({name: value for name, value in values.items() if name not in problems})
    return problems
