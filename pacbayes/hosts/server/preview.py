"""The route /app/preview: a link's HTML with no Bokeh session, for choices made before the websocket is up.

preview.js could fetch /app itself, as it does under `panel serve`. But each such request would start a
session, which a whole room that taps early cannot afford.
"""

from collections.abc import Mapping
from pathlib import Path

from tornado.web import HTTPError, RequestHandler

from pacbayes.state.experiment import Experiment
from pacbayes.views import VIEWS
from pacbayes.web.visit import Visit

SUFFIX = "/preview"


class Preview(RequestHandler):
    def initialize(self, presets: Path | None, files: Mapping[str, Path | None]) -> None:
        self.presets, self.files = presets, files

    def get(self) -> None:
        try:
            experiment = Experiment(presets=self.presets)
        except ValueError:  # the file was edited since; /app explains its mistake
            raise HTTPError(503) from None
        # Without a `schedule`, a link's slow work would be done here, while every other visitor waits.
        visit = Visit(VIEWS, experiment, files=self.files, schedule=lambda _: None)
        visit.open(self.request.query)
        self.set_header("Cache-Control", "no-store")
        self.write(f'<div class="body">{visit.html()}</div>')
        visit.cancel_work()
