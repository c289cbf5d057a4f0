"""The tour file: steps that ask for a prediction and then make a change."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pacbayes.formats import numbers, yaml_tree
from pacbayes.formats.presets import CONTROLS, Presets, read_presets
from pacbayes.maths.certificate import LABELS

PLACEHOLDER = re.compile(r"\{(before\.)?([^{}]*)\}")
_FACTS = (*LABELS, *CONTROLS, "confidence", "risk_percent", "posterior_numbers", "errors_numbers")
_PLACEHOLDERS = (*_FACTS, *(f"{name}_formula" for name in LABELS))


@dataclass(frozen=True, eq=False)  # compared by identity, so that it can be the key of a cache
class Step:
    title: str
    start: Mapping[str, str]
    change: Mapping[str, str]
    watch: tuple[str, ...]
    ask: str
    explain: str
    number_up_to: float | None  # the end of the risk axis, if the step asks for a number and not a direction
    presets: Presets | None  # the tour's own, if it has them; else it uses the page's


def load_tour(path: str | os.PathLike[str] | None = None) -> tuple[Step, ...]:
    """The steps in a file, or the shipped ones. A mistake raises a ValueError that names its step."""
    return yaml_tree.load(Path(path) if path else yaml_tree.shipped("tour.yaml"), _steps)


def _steps(tree: Any) -> tuple[Step, ...]:
    top = yaml_tree.mapping("the file", tree, required=["steps"], optional=["presets"])
    nodes = top["steps"]
    try:
        presets = read_presets(top["presets"], called="the section") if "presets" in top else None
    except ValueError as error:
        raise ValueError(f"in presets, {error}") from None
    if not isinstance(nodes, list) or not nodes:
        raise ValueError("steps must be a list, with a dash before each step")
    return tuple(_step(f"step {number}", node, presets) for number, node in enumerate(nodes, 1))


def _step(key: str, node: Any, presets: Presets | None) -> Step:
    step = yaml_tree.mapping(
        key, node, ("title", "start", "change", "watch", "ask", "explain"), ["number_up_to"]
    )
    watch = yaml_tree.scalars(f"watch in {key}", step["watch"])
    if unknown := [name for name in watch if name not in LABELS]:
        raise ValueError(f"watch in {key} has {unknown[0]!r}, which is not one of {', '.join(LABELS)}")
    title, ask, explain = (_prose(f"{part} in {key}", step[part]) for part in ("title", "ask", "explain"))
    start, change = (_controls(f"{part} in {key}", step[part]) for part in ("start", "change"))
    end = _axis_end(f"number_up_to in {key}", step["number_up_to"]) if "number_up_to" in step else None
    if end and watch[0] != "upper_risk":
        raise ValueError(f"{key} asks for a number, so its watch must begin with upper_risk")
    return Step(title, start, change, tuple(watch), ask, explain, end, presets)


def _axis_end(key: str, node: Any) -> float:
    end = numbers.parse_number(key, yaml_tree.scalar(key, node))
    if not 0.001 <= end <= 1:
        raise ValueError(f"{key} is {node}, but must be a risk from 0.1% to 100%, such as 30% or 0.3")
    return end


def _controls(key: str, node: Any) -> dict[str, str]:
    given = yaml_tree.mapping(key, node, optional=CONTROLS)
    return {name: yaml_tree.scalar(f"{name} of {key}", value) for name, value in given.items()}


def _prose(key: str, node: Any) -> str:
    text = yaml_tree.scalar(key, node)
    for match in PLACEHOLDER.finditer(text):
        if match[2] not in _PLACEHOLDERS:
            raise ValueError(f"{key} has {match[0]}, but the values known are {', '.join(_PLACEHOLDERS)}")
    return text
