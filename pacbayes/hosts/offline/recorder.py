"""`Recorder`: a Visit that renders every state that a view offers with no server."""

import itertools
import json
from collections.abc import Hashable, Iterator, Mapping
from functools import cache
from typing import Any
from urllib.parse import urlencode

import param
from bs4 import BeautifulSoup

from pacbayes.hosts.offline.contents import Axes
from pacbayes.state import link
from pacbayes.web.parts import Part
from pacbayes.web.templating import Fragments, saved_plot
from pacbayes.web.visit import Visit

State = Mapping[str, str]  # fields of the link


class Recorder(Visit):
    """A frame is the fragments of one state, and two more, both JSON. `modes` has what differs in an embed
    and on a projector. `actions` has the fields that each action's button sets, which must be the same
    wherever the fragment with that button is the same."""

    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self._rendered: dict[Hashable, Fragments] = {}
        self._dependencies = cache(lambda part: part[0].param.method_dependencies(part[1]))
        self._modes: dict[Hashable, str] = {}
        self._changed_by_modes: set[str] = set()  # the fragments that some mode has been seen to change
        self._actions_in: dict[str, dict[str, State]] = {}

    def text(self, name: str) -> str:
        return link.text(self.owners[name], name)

    def open_grid(self, key: str, axes: Axes) -> None:
        """Open the first state of a view's grid."""
        self.open(urlencode({"view": key} | {name: values[0] for name, values in axes.items()}))
        if self.alerts:
            raise RuntimeError(f"{key} offers a state that does not open: {self.alerts[0]}")

    def frames(self, key: str, axes: Axes) -> Iterator[Fragments]:
        """Of each state in a grid, with the last axis changing fastest."""
        self.open_grid(key, axes)
        for values in itertools.product(*axes.values()):
            state = dict(zip(axes, values, strict=True))
            self._set_state(state)
            frame = self.fragments()
            del frame["link"]  # it also holds what was chosen in other views
            if any('data-tool="svg"' in html for html in frame.values()) and "plot:kl" in frame:
                frame["svg"] = saved_plot(frame["plot:kl"], frame["sentence"])
            yield frame | {"modes": self._in_modes(frame), "actions": self._actions(frame, state)}

    def on_return(self, key: str) -> State:
        """A view's own fields, after going to another view and back."""
        if other := next((other for other in self.views if other != key), None):
            self.set(view=other)
            self.set(view=key)
        return {name: self.text(name) for name in link.fields(type(self.views[key]))}

    def _set_state(self, state: State) -> None:
        for _ in range(len(state) + 1):  # setting one field may reset another
            if not (wrong := {name: text for name, text in state.items() if self.text(name) != text}):
                return
            self.set(**wrong)
        raise RuntimeError(f"{self.view} offers {urlencode(state)}, but does not stay in it")

    def _in_modes(self, frame: Fragments) -> str:
        def signature() -> Hashable:
            return tuple((name, name in self._changed_by_modes and text) for name, text in frame.items())

        if signature() not in self._modes:
            modes = {}
            for embed, present in (0, 1), (1, 0), (1, 1):
                with self.param.update(embed=bool(embed), present=bool(present)):
                    changed = dict(sorted(self.fragments().items() - frame.items()))
                changed.pop("link")
                modes[f"{embed}{present}"] = changed
                self._changed_by_modes.update(changed)
            self._modes[signature()] = json.dumps(modes)
        return self._modes[signature()]

    def _actions(self, frame: Fragments, state: State) -> str:
        actions: dict[str, State] = {}
        for html in frame.values():
            if html not in self._actions_in:
                found = [(name, value) for name, value in _buttons(html) if name not in self.owners]
                self._actions_in[html] = {"=".join(each): self._set_by(*each, state) for each in found}
            actions |= self._actions_in[html]
        return json.dumps(actions)

    def _set_by(self, action: str, value: str, state: State) -> State:
        """Also the fields that happen to have their new value already: in another state they would not."""
        names: set[str] = set()

        def note(*events: param.parameterized.Event) -> None:
            names.update(event.name for event in events)

        watchers = {
            model: model.param.watch(note, list(fields), onlychanged=False)
            for model in self._objects
            if (fields := link.fields(type(model)))
        }
        before = self.link()
        self.handler(action)(value)
        for model, watcher in watchers.items():
            model.param.unwatch(watcher)
        result = {name: self.text(name) for name in sorted(names)}
        self.open(before)
        self._set_state(state)
        return result

    def _render(self, part: Part, name: str) -> Fragments:
        """Grids come back to the same values again and again, and a part depends on nothing else."""
        key = part, name, *(getattr(each.inst, each.name) for each in self._dependencies(part))
        if not all(isinstance(value, Hashable) for value in key):
            return super()._render(part, name)
        if key not in self._rendered:
            self._rendered[key] = super()._render(part, name)
        return self._rendered[key]


def _buttons(html: str) -> list[tuple[str, str]]:
    found = BeautifulSoup(html, "html.parser").select("button[name]:enabled") if "<button" in html else ()
    return [(str(each["name"]), str(each.get("value", ""))) for each in found]
