"""The `pacbayes` directive, and the files that it needs in a built site."""

from importlib.metadata import version
from pathlib import Path
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx.util.display import progress_message
from sphinx.util.docutils import SphinxDirective
from sphinx.util.osutil import relative_uri

from pacbayes.hosts.offline import export
from pacbayes.hosts.offline.embed import Embed, read_embed, site_pages

_LIVE_BUILDERS = ("html", "dirhtml", "singlehtml")
_SCRIPT = "pacbayes.js"
_LOG = logging.getLogger(__name__)


class _AnyOption(dict[str, Any]):
    """Lets every option through to `run`. An unknown one would otherwise only be a warning."""

    def __missing__(self, name: str) -> Any:
        return directives.unchanged


class PacBayes(SphinxDirective):
    has_content = True  # so that `run` can refuse it
    option_spec: ClassVar[dict[str, Any]] = _AnyOption(view=directives.unchanged)

    def run(self) -> list[nodes.Node]:
        options = {name: text for name, text in self.options.items() if name not in ("name", "class")}
        try:
            if self.content:
                raise ValueError("the directive takes only options, each on a line directly below it")
            embed = read_embed(options, self._locate)
        except ValueError as error:
            _LOG.error("pacbayes: %s", error, location=self.get_location())
            self.env.note_reread()  # so that the next build fails too
            return [nodes.container("", pacbayes=None)]
        node = nodes.container("", *_as_text(embed), pacbayes=_note(self.env, embed))
        node["classes"] += self.options.get("class", "").split()
        self.add_name(node)
        return [node]

    def _locate(self, name: str) -> Path:
        _, path = self.env.relfn2path(name)
        self.env.note_dependency(path)
        return Path(path)


def _as_text(embed: Embed) -> list[nodes.Node]:
    """What stays in a builder that cannot show the page."""
    state = ", ".join(f"{name} {text}" for name, text in embed.state.items())
    if not embed.values:
        return [
            nodes.paragraph(text=f"The web version has an interactive figure here: {embed.title}, {state}.")
        ]
    values = [
        nodes.list_item("", nodes.paragraph(text=f"{name}: {text}")) for name, text in embed.values.items()
    ]
    return [
        nodes.paragraph(text=f"For {state}:"),
        nodes.bullet_list("", *values),
        nodes.paragraph(text=embed.sentence),
    ]


def _embeds(env: BuildEnvironment) -> dict[str, list[Embed]]:
    """By document. They are saved with the environment, so a build also knows those that it did not read."""
    embeds: dict[str, list[Embed]] = vars(env).setdefault("pacbayes_embeds", {})
    return embeds


def _note(env: BuildEnvironment, embed: Embed) -> tuple[str, int]:
    own = _embeds(env).setdefault(env.docname, [])
    own.append(embed)
    return env.docname, len(own) - 1


def _resolve(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for node in [node for node in doctree.findall(nodes.container) if "pacbayes" in node]:
        noted = node.attributes.pop("pacbayes")
        if noted is None:
            app.statuscode = 1  # a logged error does not fail a build, and a raised one prints a crash report
        elif app.builder.name in _LIVE_BUILDERS:
            embed = _embeds(app.env)[noted[0]][noted[1]]
            address = relative_uri(app.builder.get_target_uri(docname), f"_static/{embed.contents.name}")
            # The container stays, for a label's anchor is on it.
            node[:] = [nodes.raw("", embed.iframe(address), format="html")]


def _write_files(app: Sphinx, failure: Exception | None) -> None:
    if failure or app.builder.name not in _LIVE_BUILDERS:
        return
    static = Path(app.outdir, "_static")
    static.mkdir(exist_ok=True)
    export.write(static / _SCRIPT, export.HOST_SCRIPT.read_text(encoding="utf-8"))
    for contents in site_pages(embed for own in _embeds(app.env).values() for embed in own):
        if not export.is_current(out := static / contents.name, contents):
            with progress_message(f"working out {', '.join(view.key for view in contents.views)}"):
                export.write(out, export.page(contents))


def _forget(_: Sphinx, env: BuildEnvironment, docname: str) -> None:
    _embeds(env).pop(docname, None)


def _merge(_: Sphinx, env: BuildEnvironment, docnames: list[str], other: BuildEnvironment) -> None:
    _embeds(env).update({name: own for name, own in _embeds(other).items() if name in docnames})


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_directive("pacbayes", PacBayes)
    app.add_js_file(_SCRIPT)
    app.connect("env-purge-doc", _forget)
    app.connect("env-merge-info", _merge)
    app.connect("doctree-resolved", _resolve)
    app.connect("build-finished", _write_files)
    return {
        "version": version("pacbayes"),
        "env_version": 2,
        "parallel_read_safe": True,
        "parallel_write_safe": True,
    }
