"""A YAML file that people edit by hand, as dictionaries, lists and strings.

Every scalar stays a string, so `No` is a name and `1e-3` is left to the reader of numbers. The tree
is built from PyYAML's events, because its loaders let a repeated key win in silence and expand aliases
and nesting without a limit.
"""

from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import yaml

from pacbayes.formats import text

MAX_BYTES = 2**20
MAX_VALUES = 200_000  # with each alias counted as what it stands for
MAX_DEPTH = 10

Result = TypeVar("Result")


class Crowded(str):
    """A value with only one character between it and the value before: the 500 of `[2,500]`."""


def shipped(name: str) -> Path:
    """A file that a checkout keeps at its top, and a wheel inside the package."""
    package = Path(__file__).parents[1]
    return package / name if (package / name).exists() else package.parent / name


def load(path: Path, interpret: Callable[[Any], Result]) -> Result:
    """What `interpret` makes of a file. The file is read each time, but parsed only when it has changed."""
    try:
        result: Result = _interpreted(text.read_bytes(path, MAX_BYTES), interpret)
    except ValueError as error:
        raise ValueError(f"{path.name}: {error}") from None
    return result


@lru_cache(maxsize=8)
def _interpreted(data: bytes, interpret: Callable[[Any], Any]) -> Any:
    return interpret(_tree(text.decode(data)))


def _tree(source: str) -> Any:
    try:
        trees = list(
            _Builder(yaml.parse(source, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))).children(0)
        )
    except yaml.MarkedYAMLError as error:
        marks = {mark.line + 1: mark for mark in (error.context_mark, error.problem_mark) if mark}
        lines = [*source.splitlines(), "", ""]
        where = " to ".join(f"line {number} ({lines[number - 1].strip()[:40]!r})" for number in marks)
        hint = "; indent with spaces, not tabs" if any("\t" in lines[number - 1] for number in marks) else ""
        raise ValueError(f"{where} is not valid YAML: {error.problem}{hint}") from None
    except yaml.YAMLError as error:
        raise ValueError(f"the file is not valid YAML: {str(error).splitlines()[0]}") from None
    if len(trees) != 1:
        raise ValueError("the file is split in parts by '---'" if trees else "the file is empty")
    return trees[0][1]


class _Builder:
    def __init__(self, events: Iterator[yaml.Event]) -> None:
        self.events = events
        self.anchors: dict[str | None, tuple[Any, int]] = {}
        self.size = 0
        self.after_comma = (0, -1)  # the line and the column at which a value would be `Crowded`

    def children(self, depth: int) -> Iterator[tuple[int, Any]]:
        """The line and the value of each node, up to the end of the collection that is open."""
        for event in self.events:
            if isinstance(event, yaml.CollectionEndEvent):
                return
            if isinstance(event, yaml.NodeEvent) and event.start_mark:
                line = event.start_mark.line + 1
                yield line, self.node(event, line, depth)

    def node(self, event: yaml.NodeEvent, line: int, depth: int) -> Any:
        if depth > MAX_DEPTH:
            raise ValueError(f"line {line} is nested more than {MAX_DEPTH} levels deep")
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise ValueError(
                    f"line {line} uses the alias *{event.anchor}, which is not defined before it"
                )
            value, size = self.anchors[event.anchor]
            self.grow(size)
            return value
        before = self.size
        self.grow(1)
        if isinstance(event, yaml.ScalarEvent):
            value = event.value.strip()
            self.grow(len(value) // 100)
            if (start := event.start_mark) and (end := event.end_mark):
                value = Crowded(value) if (start.line, start.column) == self.after_comma else value
                self.after_comma = end.line, end.column + 1
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [child for _, child in self.children(depth + 1)]
        else:
            value, entries = {}, self.children(depth + 1)
            for key_line, key in entries:
                if not isinstance(key, str):
                    raise ValueError(f"line {key_line} has a key that is not text: put it in quotes")
                if key in value:
                    raise ValueError(f"line {key_line} repeats the key {key!r}")
                value[key] = next(entries)[1]
        self.anchors[event.anchor] = value, self.size - before
        return value

    def grow(self, size: int) -> None:
        self.size += size
        if self.size > MAX_VALUES:
            raise ValueError(
                f"the file, with its aliases expanded, is past the limit of {MAX_VALUES:,} values"
            )


def mapping(
    key: str, node: Any, required: Collection[str] = (), optional: Collection[str] = ()
) -> dict[str, Any]:
    """`node` as a mapping; if any keys are named, it has no others."""
    if not isinstance(node, dict) or not node:
        raise ValueError(f"{key} must hold lines of the form 'name: value'")
    known = [*required, *optional]
    for name in node:
        if known and name not in known:
            raise ValueError(f"{key} has the unknown key {name!r}; its keys are {', '.join(known)}")
    for name in required:
        if name not in node:
            raise ValueError(f"{key} lacks the key {name!r}")
    return node


def scalar(key: str, node: Any) -> str:
    if not isinstance(node, str) or not node:
        raise ValueError(f"{key} must be one value, not {'a list or a mapping' if node else 'empty'}")
    return node


def scalars(key: str, node: Any) -> list[str]:
    if not isinstance(node, list) or not node:
        raise ValueError(f"{key} must be a list in brackets, with commas between its values")
    return [scalar(f"each entry of {key}", child) for child in node]
