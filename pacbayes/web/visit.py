"""One visitor's page. It takes a control's message, and tells its subscribers which fragments changed."""

import json
import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

import param
from markupsafe import Markup

from pacbayes.maths.errors import InputError, error_text
from pacbayes.state import link
from pacbayes.state.experiment import Experiment, starting_values
from pacbayes.web import templating
from pacbayes.web.experiment_parts import ExperimentParts
from pacbayes.web.parts import Part, Parts
from pacbayes.web.shell import RefusedText, Shell, is_local
from pacbayes.web.templating import Fragments, saved_plot
from pacbayes.web.view import View, action

LOG = logging.getLogger("pacbayes")
_PROBLEM = Markup('<p class="notice refusal" role="alert">{}. What is shown is not current.</p>')


class ControlState(NamedTuple):
    """What a macro in widgets.html needs."""

    name: str
    label: str
    text: str  # as typed, if it was refused
    accepted: str
    choices: Sequence[Any]
    doc: str
    refused: bool


class Visit(Shell):
    """`views` are those on offer, the first being home. `files` are their own files, by their keys.

    A host that shows the visit live sets `schedule`, which runs a function in the session's thread; without
    it, slow work is done on the spot. `shared_at` is the server's address for a QR code shown at localhost.
    `only` names one part to show in place of the page.
    With `offline`, templates leave out what needs Python.
    """

    def __init__(
        self,
        views: Sequence[type[View]],
        experiment: Experiment | None = None,
        *,
        files: Mapping[str, Path | None] | None = None,
        schedule: Callable[[Callable[[], None]], object] | None = None,
        shared_at: str = "",
        only: str = "page",
        offline: bool = False,
        **fields: Any,
    ) -> None:
        super().__init__(view=views[0].key, **fields)  # type: ignore[no-untyped-call]
        self.experiment = Experiment() if experiment is None else experiment
        self.files, self.schedule, self.offline = files or {}, schedule, offline
        self.views = {kind.key: kind(visit=self, experiment=self.experiment) for kind in views}
        self.param["view"].objects = list(self.views)
        self.subscribers: list[Callable[[Fragments], None]] = []
        self.opening = False  # while a link is half read, a watcher should leave slow work to `View.opened`
        self.link_errors: dict[str, ValueError] = {}  # by field, for the link that was opened last
        self.sent: Fragments = {}  # what the subscribers have
        self._shared_at, self._only, self._depth = shared_at, only, 0
        self._objects: list[param.Parameterized] = [self.experiment, self, *self.views.values()]
        self.owners = {name: model for model in self._objects for name in link.fields(type(model))}
        self.aliases = {old: new for view in views for old, new in view.aliases.items()}
        self._personal = {name for view in views for name in view.personal}
        self._parts = Parts(self._render, self._find_part, self._publish)
        self._parts.watch(self.experiment)
        self.param.watch(lambda _: self._parts.forget(), "refused")  # any part may hold the field

    # The link

    def link(self, *without: str) -> str:
        """The fields that differ from what the rest of the link implies."""
        texts = link.write(self.experiment, self._default_experiment())
        for model in self._objects[1:]:
            texts |= link.write(model, self._defaults(model))
        if self.implied_view(texts) not in ("", self.view):
            texts = texts | {"view": self.view}
        for name in link.texts(urlencode(texts), self.aliases):  # or an alias would imply another value
            texts.setdefault(name, link.text(self.owners[name], name))
        return urlencode({name: text for name, text in texts.items() if name not in without}, safe=",")

    @action
    def open(self, query: str) -> None:
        """Be in the state that a link describes. Bad values go to `link_errors`; the others apply."""
        texts = link.texts(query, self.aliases)
        if "view" not in texts and (implied := self.implied_view(texts)):
            texts = link.texts(f"view={implied}&{query}", self.aliases)
        problems: dict[str, ValueError] = {}
        with self.batch_updates():
            self.opening, self.refused = True, {}
            for model in self._objects[1:]:
                with param.parameterized.batch_call_watchers(model):
                    model.param.update(self._defaults(model))
                    problems |= link.read(model, texts)
            self.opening = False
            for view in self.views.values():
                view.opened()
            with param.parameterized.batch_call_watchers(self.experiment):
                self.experiment.param.update(self._default_experiment())
                problems |= link.read(self.experiment, texts)
            self.link_errors = problems
            self.alerts += tuple(f"The link's {name} was ignored: {why}" for name, why in problems.items())

    def implied_view(self, names: Iterable[str]) -> str:
        """The view for a link that names none: the one view that shows all of these fields, or else ""."""
        owners = {self.owners.get(name) for name in set(names) - self._personal}
        views = [view for view in self.views.values() if view in owners]
        if len(views) == 1 and (self.experiment not in owners or isinstance(views[0], ExperimentParts)):
            return views[0].key
        return ""

    def _defaults(self, model: param.Parameterized) -> dict[str, Any]:
        return link.defaults(model) | ({"view": next(iter(self.views))} if model is self else {})

    def _default_experiment(self) -> dict[str, Any]:
        implied = (view.default_experiment() for view in self.views.values())
        return next(filter(None, implied), None) or starting_values(self.experiment.presets)

    # Controls

    def act(self, name: str, value: str = "", message: str | None = None) -> None:
        """Handle a control's message. Bad input leaves the state as it was, and a notice."""
        with self.batch_updates(message):
            if name not in ("hello", "ping", "draw_svg"):
                self.alerts = ()
            try:
                self.handler(name)(value)
            except InputError as error:
                self.refused = {**self.refused, name: RefusedText(self.error_text(error), value, error.field)}
            else:
                self.clear_error(name)

    def handler(self, name: str) -> Callable[[str], None]:
        """What a control of this name does: it sets a parameter, or calls an action."""
        if name in self.owners:
            return lambda value: self.set(**{name: value})
        method, *path = name.split(".")
        for model in self.views[self.view], *self._objects[1:]:
            if getattr(getattr(type(model), method, None), "is_action", False):
                return lambda value, model=model: getattr(model, method)(value, *path)  # type: ignore[misc]
        raise LookupError(f"no parameter or action is named {name[:40]!r}")

    def set(self, **texts: str) -> None:
        for name, text in texts.items():
            if errors := link.read(self.owners[name], {name: text}):
                raise errors[name]
            self.clear_error(name)

    def clear_error(self, *names: str) -> None:
        """Drop the refused text of these controls, and of any that stand for these parameters."""
        kept = {key: each for key, each in self.refused.items() if {key, each.field}.isdisjoint(names)}
        if len(kept) < len(self.refused):
            self.refused = kept

    def error_text(self, error: ValueError) -> str:
        """An error that calls each field by its label."""
        labels = {name: link.fields(type(model))[name].label for name, model in self.owners.items()}
        return error_text(error, labels)

    def control(self, name: str, label: str = "", text: str = "") -> ControlState:
        """A parameter as a control; or an action, with the label and the text given."""
        choices, doc = (), ""
        if model := self.owners.get(name):
            field = model.param[name]
            label, text = label or str(field.label), link.text(model, name)
            choices, doc = getattr(field, "objects", ()), field.doc or ""
        else:
            self.handler(name)  # so that a misspelt name fails here
        notice = self.refused.get(name)
        return ControlState(name, label, notice.typed if notice else text, text, choices, doc, bool(notice))

    @action
    def hello(self, address: str) -> None:
        """A browser has connected from a page at `address`, and has no fragments yet."""
        self.sent.clear()
        self.address = self._shared_at if is_local(address) and self._shared_at else address[:2000]

    @action
    def restore(self, name: str) -> None:
        """Go back to the last good value in one box, or with no name in every box."""
        self.clear_error(*([name] if name else self.refused))

    @action
    def ping(self, _: str) -> None:
        """Answered like any message, which shows that the connection lives."""

    @action
    def draw_svg(self, _: str) -> None:
        """Send the file for "Save plot as SVG". It is drawn only on request, so that a click stays cheap."""
        for subscriber in self.subscribers:
            subscriber({"svg": saved_plot(self.sent["plot:kl"], self.sent["sentence"]), "answers": ""})

    def cancel_work(self) -> None:
        """Drop the slow work of a visitor who has left."""
        for view in self.views.values():
            if view.work:
                view.work.cancel()  # not view.cancel(), which would send to a page that is gone

    # The page

    @contextmanager
    def batch_updates(self, message: str | None = None) -> Iterator[None]:
        """Tell the subscribers once, with the id of the `message` that this answers. Errors become alerts."""
        self._depth += 1
        try:
            yield
        except Exception as error:
            self.alerts += (self._explained(error),)
        finally:
            self._depth -= 1
            self._publish(message)

    def fragments(self) -> Fragments:
        """All that the page shows now."""
        self._depth += 1
        try:
            sharing = self.present and self.address
            query = self.link("present", *self._personal) if sharing else ""
            self.shared_link = f"{self.address}?{query}".rstrip("?") if sharing else ""
            fragments = self._parts.fragments(self._only)
        finally:
            self._depth -= 1
        root = templating.place("problem") + templating.place(self._only)
        appearance = {"theme": self.theme, "embed": self.embed, "present": self.present}
        data = {"appearance": json.dumps(appearance), "busy": json.dumps(self.views[self.view].busy)}
        return fragments | data | {"root": str(root), "problem": "", "link": self.link()}

    def html(self) -> Markup:
        return templating.compose(self.fragments())

    def _publish(self, message: str | None = None) -> None:
        if self._depth or not self.subscribers:
            return
        try:
            current = self.fragments()
        except Exception as error:  # such as Python giving one vector a new length, and not yet the others
            current = {"problem": str(_PROBLEM.format(self._explained(error)))}
        update = {name: text for name, text in current.items() if self.sent.get(name) != text}
        self.sent.update(update)
        if update or message:
            for subscriber in self.subscribers:
                subscriber(update | {"answers": message or ""})

    def _explained(self, error: Exception) -> str:
        if isinstance(error, ValueError):
            return self.error_text(error)
        LOG.error("A visitor's request failed", exc_info=error)
        return f"That did not work ({type(error).__name__}); the server's log has the cause"

    def _find_part(self, name: str) -> Part:
        """`other.name` is another view's part. A plain name is the shell's, or else the current view's."""
        key, _, method = name.rpartition(".")
        return self.views[key] if key else self if method in vars(Shell) else self.views[self.view], method

    def _render(self, part: Part, name: str) -> Fragments:
        model, method = part
        shared = {"control": self.control, "offline": self.offline}
        source = templating.template(type(model), method)
        return templating.render(source, name, shared | getattr(model, method)())
