"""The whole page, for one visitor of a Panel server."""

import logging
from pathlib import Path
from typing import Any

import panel as pn

from pacbayes.figures.html import TEMPLATES
from pacbayes.models import actions
from pacbayes.models.experiment import Experiment
from pacbayes.models.visit import Visit
from pacbayes.views.live import Live


def serve_page(presets: Path | None = None, tour: Path | None = None, shared_at: str = "") -> None:
    """Fill the current session's document, in the state that its link asks for."""
    pn.extension(browser_info=False)  # without this call, Panel sends every extension's scripts
    document = pn.state.curdoc
    if document is None:
        raise SystemExit("This is a Panel app: run it with `panel serve app.py` or `pacbayes serve`.")
    document.template = TEMPLATES.get_template("server.html")
    content: Any
    try:
        visit = Visit(Experiment(presets=presets), tour)
    except ValueError as error:
        logging.getLogger("pacbayes").error("%s", error)
        document.template_variables["problem"] = str(error)
        content = pn.Spacer()  # Panel complains of a document with nothing in it
    else:
        link = {name: values[-1].decode(errors="replace") for name, values in pn.state.session_args.items()}
        actions.open_link(visit, link)
        content = pn.panel(Live(visit, owns_page=True, shared_at=shared_at))
        document.template_variables.update(certificate=visit.experiment.certificate(), theme=visit.theme)
    content.server_doc(document, title="PAC-Bayes certificate", location=False)
    # Panel's own style sheets go unused, and would come from its CDN whenever a visitor's websocket
    # reaches another process than the one that sent the page.
    for root in document.roots:
        root.update(stylesheets=[])
        if "bundle" in root.properties():  # a named bundle is plain JavaScript, and skips Panel's transpiler
            root.update(bundle="pacbayes")
