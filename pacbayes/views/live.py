"""A visit, live in a browser: messages come in from the controls, and frames go out."""

import json
from typing import Any

import param
from panel.custom import JSComponent
from panel.viewable import Viewer

from pacbayes.figures import html
from pacbayes.figures.canvas import as_json
from pacbayes.figures.chart import chart_figure, log_chart_figure
from pacbayes.figures.kl_plot import kl_figure
from pacbayes.models import actions
from pacbayes.models.experiment import Experiment
from pacbayes.models.visit import Visit
from pacbayes.views.frame import frame

FIGURES = {"kl": kl_figure, "chart": chart_figure, "log_chart": log_chart_figure}


class Surface(JSComponent):
    """The one Bokeh model that a visitor costs. Controls answer with messages, not with parameters,
    because Panel holds a parameter's change back for 50 ms."""

    frame = param.String()
    figures = param.Dict({})
    css = param.String(html.styles())
    owns_page = param.Boolean()

    _esm = html.script("tools.js", "connection.js", "live.js")


class Live(Viewer):
    experiment = param.ClassSelector(class_=Experiment, constant=True)

    def __init__(self, visit: Visit, owns_page: bool = False, shared_at: str = "") -> None:
        super().__init__(experiment=visit.experiment)  # type: ignore[no-untyped-call]
        self._visit, self._shared_at = visit, shared_at
        self._answering: str | None = None
        self._frame: dict[str, Any] = {}
        self._surface = Surface(owns_page=owns_page, sizing_mode="stretch_width", margin=0)  # type: ignore[no-untyped-call]
        self._surface.on_msg(self._receive)
        self._show()

    def __panel__(self) -> Surface:
        return self._surface

    def _receive(self, event: Any) -> None:
        message = event.data
        self._answering = message["id"]
        with param.parameterized.batch_call_watchers(self._visit.experiment):
            actions.act(self._visit, message["name"], message["value"])
        if self._frame["answers"] != self._answering:  # the experiment did not change; something else did
            self._show()

    @param.depends("experiment.certificate", watch=True)
    def _show(self) -> None:
        problem = ""
        try:
            self._visit.experiment.certificate()
        except ValueError as error:  # Python has set one vector to a new length, and not yet the others
            problem = html.render("notice.html", message=f"{error}; the last complete state is shown")
        else:
            self._frame = frame(self._visit, self._surface.owns_page, self._shared_at)
        self._frame["html"]["problem"], self._frame["answers"] = problem, self._answering
        needed = {marks["figure"] for marks in self._frame["plots"].values()} - set(self._surface.figures)
        if needed:
            self._surface.figures = self._surface.figures | {name: as_json(FIGURES[name]) for name in needed}
        self._surface.frame = json.dumps(self._frame, separators=(",", ":"), allow_nan=False)
