"""The parts of a page, each kept as it was rendered until something that it depends on changes."""

from collections import defaultdict
from collections.abc import Callable

import param
from param.parameterized import Event

from pacbayes.web.templating import PLACE, Fragments

Part = tuple[param.Parameterized, str]  # a model, and the name of its method


class Parts:
    def __init__(
        self,
        render: Callable[[Part, str], Fragments],
        find: Callable[[str], Part],
        changed: Callable[[], None],
    ) -> None:
        self._render, self._find, self._changed = render, find, changed
        self._kept: dict[Part, tuple[Fragments, list[str]]] = {}
        self._known: set[Part] = set()
        self._watched: set[param.Parameterized] = set()
        self._dependents: defaultdict[tuple[param.Parameterized, str], set[Part]] = defaultdict(set)

    def fragments(self, name: str) -> Fragments:
        """A part and all that is inside it. A part that is nowhere on the page costs nothing."""
        part = self._find(name)
        if part not in self._kept:
            self._follow(part)
            own = self._render(part, name)
            self._kept[part] = (
                own,
                [each for html in own.values() for each in PLACE.findall(html) if each not in own],
            )
        own, inner = self._kept[part]
        found = dict(own)
        for each in inner:
            found |= self.fragments(each)
        return found

    def forget(self) -> None:
        self._kept.clear()

    def watch(self, model: param.Parameterized) -> None:
        if model not in self._watched:
            self._watched.add(model)
            model.param.watch(self._outdate, list(model.param))

    def _follow(self, part: Part) -> None:
        if part not in self._known:
            self._known.add(part)
            model, method = part
            for dependency in model.param.method_dependencies(method):
                self.watch(dependency.inst)
                self._dependents[dependency.inst, dependency.name].add(part)

    def _outdate(self, *events: Event) -> None:
        for event in events:
            for part in self._dependents.get((event.obj, event.name), ()):
                self._kept.pop(part, None)
        self._changed()
