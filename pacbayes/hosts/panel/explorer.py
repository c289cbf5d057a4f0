"""The experiment in a notebook, or inside another Panel app."""

from functools import cached_property
from pathlib import Path
from typing import Any

import param
from panel.viewable import Layoutable, Viewer

from pacbayes.hosts.panel.channel import MessageChannel
from pacbayes.state.experiment import Experiment
from pacbayes.views import VIEWS
from pacbayes.web import assets
from pacbayes.web.visit import Visit

_HOME = VIEWS[:1]
_PART: dict[str, Any] = {"sizing_mode": "stretch_width", "min_width": 280, "margin": 5}
_SCRIPT = assets.script(_HOME, Path(__file__).with_name("pane.js"))


class ExplorerPane(MessageChannel):
    """The home view, or one part of it, in a box of its own."""

    fragments = param.Dict({}, doc="What to show until Python answers, and in a saved notebook.")
    css = param.String(assets.styles(_HOME))

    _esm = f"{_SCRIPT}export const render = pacbayes.render;"

    def __init__(self, experiment: Experiment, part: str, **layout: Any) -> None:
        visit = Visit(_HOME, experiment, outermost_part=part, embed=True)
        visit.publisher.sent.update(visit.fragments())
        # The visit keeps that dictionary current in place, so a later display starts right at no cost.
        super().__init__(visit, fragments=visit.publisher.sent, **layout)


class Explorer(Viewer, Layoutable):
    """Shows an `Experiment`. In a notebook, call ``panel.extension()`` first.

    Parameters
    ----------
    experiment : Experiment, optional
        A new one by default. It is live both ways: set a value from Python and the page follows;
        click, and Python reads the new value.
    **layout
        ``width``, ``sizing_mode``, ``margin`` and the like, as any Panel object takes.

    Examples
    --------
    >>> explorer = Explorer(width=600)
    >>> explorer.experiment.posterior = "Point"
    >>> round(explorer.experiment.kl_divergence(), 6)
    1.098612
    """

    experiment: Experiment = param.ClassSelector(class_=Experiment, constant=True)  # type: ignore[assignment]

    def __init__(self, experiment: Experiment | None = None, **layout: Any) -> None:
        if not isinstance(experiment, Experiment | None):
            raise ValueError(f"experiment must be an Experiment, not {type(experiment).__name__}")
        fluid = {} if "width" in layout else {"sizing_mode": "stretch_width"}
        super().__init__(experiment=experiment or Experiment(), **fluid | layout)  # type: ignore[no-untyped-call]

    def __panel__(self) -> ExplorerPane:
        return self._whole

    @cached_property
    def _whole(self) -> ExplorerPane:
        layout = {key: self.param[key] for key in Layoutable.param if key != "name"}
        return ExplorerPane(self.experiment, "page", **layout)

    @cached_property
    def controls(self) -> ExplorerPane:
        """The four controls, as a Panel object of their own."""
        return ExplorerPane(self.experiment, "controls", **_PART)

    @cached_property
    def values(self) -> ExplorerPane:
        """The four values and their sentence, as a Panel object of their own."""
        return ExplorerPane(self.experiment, "readout", **_PART)

    @cached_property
    def plot(self) -> ExplorerPane:
        """The kl plot, as a Panel object of its own."""
        return ExplorerPane(self.experiment, "kl_plot", **_PART)
