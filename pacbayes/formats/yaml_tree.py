"""A YAML file that people edit by hand, as dictionaries, lists and strings.

Every scalar stays a string, so `No` is a name and `1e-3` is left to the reader of numbers. The tree
is built from PyYAML's nodes, because its loaders let a repeated key win in silence and expand aliases
and nesting without a limit.
"""

from collections.abc import Callable, Collection
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar, cast

import yaml

from pacbayes.formats import text

MAX_BYTES = 2**20
MAX_VALUES = 200_000  # with each alias counted as what it stands for
MAX_DEPTH = 10

Result = TypeVar("Result")


class AfterComma(str):
    """A value with no space between it and the comma before it: the 500 of `[2,500]`."""


def shipped(name: str) -> Path:
    """A file that a checkout keeps at its top, and a wheel inside the package."""
    package = Path(__file__).parents[1]
    return package / name if (package / name).exists() else package.parent / name


def load(path: Path, interpret: Callable[[Any], Result]) -> Result:
    """What `interpret` makes of a file. The file is read each time, but parsed only when it has changed."""
    try:
        return cast(Result, _interpreted(text.read_bytes(path, MAX_BYTES), interpret))
    except ValueError as error:
        raise ValueError(f"{path.name}: {error}") from None


@lru_cache(maxsize=8)
def _interpreted(data: bytes, interpret: Callable[[Any], Any]) -> Any:
    return interpret(_tree(text.decode(data)))


def _tree(source: str) -> Any:
    try:
        nodes = list(yaml.compose_all(source, yaml.BaseLoader))  # the C loader can crash on deep nesting
    except RecursionError:
        raise ValueError(f"the file is nested more than {MAX_DEPTH} levels deep") from None
    except yaml.MarkedYAMLError as error:
        marks = {mark.line + 1: mark for mark in (error.context_mark, error.problem_mark) if mark}
        lines = [*source.splitlines(), "", ""]
        where = " to ".join(f"line {number} ({lines[number - 1].strip()[:40]!r})" for number in marks)
        hint = "; indent with spaces, not tabs" if any("\t" in lines[number - 1] for number in marks) else ""
        raise ValueError(f"{where} is not valid YAML: {error.problem}{hint}") from None
    except yaml.YAMLError as error:
        raise ValueError(f"the file is not valid YAML: {str(error).splitlines()[0]}") from None
    if not nodes:
        raise ValueError("the file is empty")
    if len(nodes) > 1:
        raise ValueError("the file is split in parts by '---'")
    return _plain(nodes[0], source)


def _plain(top: yaml.Node, source: str) -> Any:
    """The nodes as dictionaries, lists and strings, within the limits of size and depth."""
    values = 0

    def convert(node: yaml.Node, depth: int) -> Any:
        nonlocal values
        values += 1 + len(node.value) // 100  # long text counts as several values
        if values > MAX_VALUES:
            raise ValueError(
                f"the file, with its aliases expanded, is past the limit of {MAX_VALUES:,} values"
            )
        if depth > MAX_DEPTH:
            raise ValueError(f"line {node.start_mark.line + 1} is nested more than {MAX_DEPTH} levels deep")
        if isinstance(node, yaml.ScalarNode):
            follows_comma = source[node.start_mark.index - 1] == ","
            return AfterComma(node.value) if follows_comma else node.value.strip()
        if isinstance(node, yaml.SequenceNode):
            return [convert(child, depth + 1) for child in node.value]
        entries: dict[str, Any] = {}
        for key, child in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                raise ValueError(f"line {line} has a key that is not text. Put it in quotes")
            if key.value.strip() in entries:
                raise ValueError(f"line {line} repeats the key {key.value!r}. Remove one")
            entries[key.value.strip()] = convert(child, depth + 1)
        return entries

    return convert(top, 0)


def mapping(
    key: str, node: Any, required: Collection[str] = (), optional: Collection[str] = ()
) -> dict[str, Any]:
    """`node` as a mapping; if any keys are named, it has no others."""
    if not isinstance(node, dict) or not node:
        raise ValueError(f"{key} must hold lines of the form 'name: value'")
    known = [*required, *optional]
    if known and (unknown := [name for name in node if name not in known]):
        raise ValueError(f"{key} has the unknown key {unknown[0]!r}. Its keys are {', '.join(known)}")
    if missing := [name for name in required if name not in node]:
        raise ValueError(f"{key} lacks the key {missing[0]!r}. Add it")
    return node


def scalar(key: str, node: Any) -> str:
    if not isinstance(node, str) or not node:
        raise ValueError(f"{key} must be one value, not {'a list or a mapping' if node else 'empty'}")
    return node


def scalars(key: str, node: Any) -> list[str]:
    if not isinstance(node, list) or not node:
        raise ValueError(f"{key} must be a list in brackets, with commas between its values")
    return [scalar(f"each entry of {key}", child) for child in node]
