"""The parts of a page, each kept as it was rendered until something that it depends on changes."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

import param
from param.parameterized import Event

from pacbayes.web import controls, templating
from pacbayes.web.shell import Shell
from pacbayes.web.templating import Fragments, Rendered
from pacbayes.web.view import View

Part = tuple[param.Parameterized, str]  # a Param object, and the name of its method


class Parts:
    """`on_change` is called whenever a part may have become out of date."""

    def __init__(self, shell: Shell, on_change: Callable[[], None]) -> None:
        self._shell, self._on_change = shell, on_change
        self._rendered: dict[Part, Rendered] = {}
        self._known: set[Part] = set()
        self._watched: set[param.Parameterized] = set()
        self._dependents: defaultdict[tuple[param.Parameterized, str], set[Part]] = defaultdict(set)
        self._watch(shell.experiment)
        shell.param.watch(lambda _: self._rendered.clear(), "refused")  # any part may hold the refused box

    def fragments(self, name: str) -> Fragments:
        """A part and all that is inside it. A part that is nowhere on the page costs nothing."""
        part = self._find(name)
        if part not in self._rendered:
            self._watch_dependencies(part)
            self._rendered[part] = self._render_or_reuse(part, name)
        rendered = self._rendered[part]
        found = dict(rendered.fragments)
        for inner in rendered.inner_parts:
            found |= self.fragments(inner)
        return found

    def render(self, part: Part, name: str) -> Rendered:
        model, method = part
        shared = {"control": partial(controls.state, self._shell), "offline": self._shell.offline}
        context = getattr(model, method)()
        return templating.render(templating.template(type(model), method), name, shared | context)

    def _render_or_reuse(self, part: Part, name: str) -> Rendered:
        """The phones in a room all show the same slide at once, and only the first has to render it."""
        model, _ = part
        shared = model.shared_parts(name) if isinstance(model, View) else None
        if shared is None:
            return self.render(part, name)
        if name not in shared:
            shared[name] = self.render(part, name)
        return shared[name]

    def _find(self, name: str) -> Part:
        """`other.name` is another view's part. A plain name is the shell's, or else the open view's."""
        shell = self._shell
        key, _, method = name.rpartition(".")
        if not key and method in vars(Shell):
            return shell, method
        return shell.views[key or shell.view], method

    def _watch(self, owner: param.Parameterized) -> None:
        if owner not in self._watched:
            self._watched.add(owner)
            owner.param.watch(self._drop_outdated, list(owner.param))

    def _watch_dependencies(self, part: Part) -> None:
        if part not in self._known:
            self._known.add(part)
            owner, method = part
            for dependency in owner.param.method_dependencies(method):
                self._watch(dependency.inst)
                self._dependents[dependency.inst, dependency.name].add(part)

    def _drop_outdated(self, *events: Event) -> None:
        for event in events:
            for part in self._dependents.get((event.obj, event.name), ()):
                self._rendered.pop(part, None)
        self._on_change()
