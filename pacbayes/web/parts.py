"""The parts of a page, each kept as it was rendered until something that it depends on changes."""

from collections import defaultdict
from collections.abc import Callable

import param
from param.parameterized import Event

from pacbayes.web.templating import PLACE, Fragments

Part = tuple[param.Parameterized, str]  # a Param object, and the name of its method


class Parts:
    def __init__(
        self,
        render: Callable[[Part, str], Fragments],
        find: Callable[[str], Part],
        changed: Callable[[], None],
    ) -> None:
        self._render, self._find, self._changed = render, find, changed
        self._rendered: dict[Part, tuple[Fragments, list[str]]] = {}
        self._known: set[Part] = set()
        self._watched: set[param.Parameterized] = set()
        self._dependents: defaultdict[tuple[param.Parameterized, str], set[Part]] = defaultdict(set)

    def fragments(self, name: str) -> Fragments:
        """A part and all that is inside it. A part that is nowhere on the page costs nothing."""
        part = self._find(name)
        if part not in self._rendered:
            self._watch_dependencies(part)
            own = self._render(part, name)
            inner = [each for html in own.values() for each in PLACE.findall(html) if each not in own]
            self._rendered[part] = own, inner
        own, inner = self._rendered[part]
        found = dict(own)
        for each in inner:
            found |= self.fragments(each)
        return found

    def forget(self) -> None:
        self._rendered.clear()

    def watch(self, owner: param.Parameterized) -> None:
        if owner not in self._watched:
            self._watched.add(owner)
            owner.param.watch(self._drop_outdated, list(owner.param))

    def _watch_dependencies(self, part: Part) -> None:
        if part not in self._known:
            self._known.add(part)
            owner, method = part
            for dependency in owner.param.method_dependencies(method):
                self.watch(dependency.inst)
                self._dependents[dependency.inst, dependency.name].add(part)

    def _drop_outdated(self, *events: Event) -> None:
        for event in events:
            for part in self._dependents.get((event.obj, event.name), ()):
                self._rendered.pop(part, None)
        self._changed()
