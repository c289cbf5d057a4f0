"""The tour file: steps that ask for a prediction and then make a change."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pacbayes.formats import yaml_tree
from pacbayes.formats.presets import CONTROLS, Presets, read_presets
from pacbayes.maths.certificate import LABELS

PLACEHOLDER = re.compile(r"\{(before\.)?([^{}]*)\}")
_FACTS = (*LABELS, *CONTROLS, "confidence", "risk_percent", "posterior_numbers", "errors_numbers")
_PLACEHOLDERS = (*_FACTS, *(f"{name}_formula" for name in LABELS))


@dataclass(frozen=True)
class Step:
    title: str
    start: Mapping[str, str]
    change: Mapping[str, str]
    watch: tuple[str, ...]
    ask: str
    explain: str
    presets: Presets | None  # the tour's own, if it has them; else it uses the page's


def load_tour(path: str | os.PathLike[str] | None = None) -> tuple[Step, ...]:
    """The steps in a file, or the shipped ones. A mistake raises a ValueError that names its step."""
    return yaml_tree.load(Path(path) if path else yaml_tree.shipped("tour.yaml"), _steps)


def _steps(tree: Any) -> tuple[Step, ...]:
    top = yaml_tree.mapping("the file", tree, required=["steps"], optional=["presets"])
    nodes, presets = top["steps"], read_presets(top["presets"]) if "presets" in top else None
    if not isinstance(nodes, list) or not nodes:
        raise ValueError("steps must be a list, with a dash before each step")
    return tuple(_step(f"step {number}", node, presets) for number, node in enumerate(nodes, 1))


def _step(key: str, node: Any, presets: Presets | None) -> Step:
    step = yaml_tree.mapping(key, node, ("title", "start", "change", "watch", "ask", "explain"))
    watch = yaml_tree.scalars(f"watch in {key}", step["watch"])
    if unknown := [name for name in watch if name not in LABELS]:
        raise ValueError(f"watch in {key} has {unknown[0]!r}, which is not one of {', '.join(LABELS)}")
    title, ask, explain = (_prose(f"{part} in {key}", step[part]) for part in ("title", "ask", "explain"))
    start, change = (_controls(f"{part} in {key}", step[part]) for part in ("start", "change"))
    return Step(title, start, change, tuple(watch), ask, explain, presets)


def _controls(key: str, node: Any) -> dict[str, str]:
    given = yaml_tree.mapping(key, node, optional=CONTROLS)
    return {name: yaml_tree.scalar(f"{name} of {key}", value) for name, value in given.items()}


def _prose(key: str, node: Any) -> str:
    text = yaml_tree.scalar(key, node)
    for match in PLACEHOLDER.finditer(text):
        if match[2] not in _PLACEHOLDERS:
            raise ValueError(f"{key} has {match[0]}, but the values known are {', '.join(_PLACEHOLDERS)}")
    return text
