"""A Sphinx extension: add "pacbayes.sphinx" to `extensions`, and use the `pacbayes` directive."""

import hashlib
from importlib.metadata import version
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import urlencode

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective
from sphinx.util.osutil import relative_uri

from pacbayes.export.offline import check_state_count, export
from pacbayes.figures import html
from pacbayes.formats.presets import CONTROLS, load_presets, parse_choice
from pacbayes.maths.certificate import rows, sentence
from pacbayes.models import link
from pacbayes.models.experiment import Experiment

_LIVE_BUILDERS = ("html", "dirhtml", "singlehtml")


class _AnyOption(dict[str, Any]):
    """Lets every option through to `run`. An unknown one would otherwise only be a warning."""

    def __missing__(self, name: str) -> Any:
        return directives.unchanged


class PacBayes(SphinxDirective):
    has_content = True  # so that `run` can refuse it
    option_spec: ClassVar[dict[str, Any]] = _AnyOption(
        dict.fromkeys((*CONTROLS, "presets"), directives.unchanged)
    )

    def run(self) -> list[nodes.Node]:
        try:
            presets_file, experiment = self._read_options()
        except ValueError as error:
            logging.getLogger(__name__).error("pacbayes: %s", error, location=self.get_location())
            self.env.note_reread()  # so that the next build fails too
            return [nodes.container("", pacbayes={})]
        # The four values as text, which `_embed` replaces for the builders that can do better.
        c, chosen = experiment.certificate(), link.experiment_texts(experiment)
        state = ", ".join(f"{field} {text}" for field, text in chosen.items())
        values = [nodes.list_item("", nodes.paragraph(text=f"{label}: {text}")) for label, text in rows(c)]
        text = (
            nodes.paragraph(text=f"For {state}:"),
            nodes.bullet_list("", *values),
            nodes.paragraph(text=sentence(c)),
        )
        return [nodes.container("", *text, pacbayes={"presets": presets_file, "link": chosen})]

    def _read_options(self) -> tuple[str | None, Experiment]:
        if self.content:
            raise ValueError("the directive takes only options, each on a line directly below it")
        options = dict(self.options)
        path = None
        if "presets" in options:
            _, path = self.env.relfn2path(options.pop("presets"))
            self.env.note_dependency(path)
        presets = load_presets(path)
        check_state_count(presets)
        for name in options.keys() - set(CONTROLS):
            raise ValueError(f"{name!r} is no option; the options are {', '.join(CONTROLS)} and presets")
        start = {name: parse_choice(presets, name, name, text) for name, text in options.items()}
        return path, Experiment(presets=presets, **start)


def _embed(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for node in list(doctree.findall(nodes.container)):
        if node.get("pacbayes") == {}:
            app.statuscode = 1  # a logged error does not fail a build, and a raised one prints a crash report
        elif "pacbayes" in node and app.builder.name in _LIVE_BUILDERS:
            page = _exported(app, node["pacbayes"]["presets"])
            query = urlencode({"embed": 1, **node["pacbayes"]["link"]})
            source = f"{relative_uri(app.builder.get_target_uri(docname), page)}?{query}"
            node.replace_self(nodes.raw("", html.render("iframe.html", source=source), format="html"))


def _exported(app: Sphinx, presets_file: str | None) -> str:
    """One export for each set of presets and version of this package, however many pages use it."""
    fingerprint = repr(load_presets(presets_file)) + version("pacbayes")
    page = f"_static/pacbayes-{hashlib.sha256(fingerprint.encode()).hexdigest()[:12]}.html"
    out = Path(app.outdir, page)
    if not out.exists():
        out.parent.mkdir(parents=True, exist_ok=True)
        export(out, Path(presets_file) if presets_file else None)
    return page


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_directive("pacbayes", PacBayes)
    app.connect("doctree-resolved", _embed)
    app.add_js_file(None, body=html.static("host.js"))
    return {"version": version("pacbayes"), "parallel_read_safe": True, "parallel_write_safe": True}
