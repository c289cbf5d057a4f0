"""The data of an export, for lookup.js: an index of its states, and each view's tables of fragments."""

import math
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray

from pacbayes.formats.numbers import format_value
from pacbayes.hosts.offline.contents import Axes, grids
from pacbayes.hosts.offline.recorder import Recorder
from pacbayes.state.experiment import VECTORS
from pacbayes.web.templating import Fragments
from pacbayes.web.view import View

MAX_STATES = 200_000


def packs(recorder: Recorder, progress: bool = False) -> dict[str, Any]:
    """`index` is needed at once, and `view:<key>` when that view opens. Each fragment is in one of them."""
    offered = {key: grids(view) for key, view in recorder.views.items()}
    if (count := sum(_size(axes) for own in offered.values() for axes in own)) > MAX_STATES:
        raise ValueError(
            f"these views have {count:,} states, but the limit is {MAX_STATES:,}. "
            "Export fewer views, presets or steps of the tour"
        )
    index = _index(recorder, offered)
    numbers: dict[str, int] = {}  # of each fragment's text
    tables, used = {}, {}
    for key, own in offered.items():
        every = (frame for axes in own for frame in recorder.frames(key, axes))
        count = sum(map(_size, own))
        label = f"{key:<10} {count:>7,} states"
        with click.progressbar(every, count, label, hidden=not progress, file=sys.stderr) as bar:
            frames = iter(bar)
            tables[key] = [_tables(axes, frames, numbers) for axes in own]
            next(frames, None)  # takes the bar to its end
        used[key] = {number for grid in tables[key] for _, entries in grid.values() for number in entries}

    def texts(among: set[int]) -> dict[int, str]:
        return {number: text for text, number in numbers.items() if number in among}

    users = Counter(number for each in used.values() for number in each)
    shared = {number for number, count in users.items() if count > 1}
    views = {f"view:{key}": {"tables": tables[key], "fragments": texts(used[key] - shared)} for key in used}
    return {"index": index | {"fragments": texts(shared)}, **views}


def _size(axes: Axes) -> int:
    return math.prod(map(len, axes.values()))


def _tables(axes: Axes, frames: Iterator[Fragments], numbers: dict[str, int]) -> dict[str, Any]:
    """By a fragment's name: the fields that it depends on, and its number for each of their combinations."""
    columns: dict[str, NDArray[np.int32]] = defaultdict(lambda: np.full(_size(axes), -1, np.int32))
    for row, frame in zip(range(_size(axes)), frames, strict=False):
        for name, text in frame.items():
            columns[name][row] = numbers.setdefault(text, len(numbers))
    tables = {}
    for name, column in columns.items():
        table, fields = column.reshape([len(values) for values in axes.values()]), []
        for axis, field in enumerate(axes):
            if (table == (first := table.take([0], axis))).all():
                table = first
            else:
                fields.append(field)
        tables[name] = fields, table.ravel().tolist()
    return tables


def _index(recorder: Recorder, offered: dict[str, list[Axes]]) -> dict[str, Any]:
    """All that it takes to read and write a link."""
    recorder.open("")
    defaults = {name: recorder.text(name) for name in recorder.owners}
    with recorder.param.update(alerts=("{alerts}",)):
        notices = recorder.fragments()["notices"]
    return {
        "defaults": defaults,
        "owners": {name: model.key for name, model in recorder.owners.items() if isinstance(model, View)},
        "aliases": recorder.aliases,
        "pageChoices": {"view": list(offered), "theme": recorder.param["theme"].objects}
        | {name: ["0", "1"] for name in ("embed", "present")},
        "vectors": {name: recorder.experiment.presets.named(name) for name in VECTORS},
        "notices": notices,
        "viewOfParameter": {name: key for name in recorder.owners if (key := recorder.implied_view([name]))},
        "grids": {key: [_grid(recorder, key, axes) for axes in own] for key, own in offered.items()},
    }


def _grid(recorder: Recorder, key: str, axes: Axes) -> dict[str, Any]:
    recorder.open_grid(key, axes)
    implied = recorder.views[key].default_experiment() or {}
    usual = {name: format_value(value) for name, value in implied.items()}
    after = recorder.on_return(key)
    on_return = {name: after[name] for name in axes if after.get(name, axes[name][0]) != axes[name][0]}
    return {"axes": axes, "usual": usual, "onReturn": on_return}
