"""The Sphinx extension: the `pacbayes` directive, and the files that it needs in a built site."""

import hashlib
import os
from importlib.metadata import version
from pathlib import Path
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective
from sphinx.util.images import guess_mimetype
from sphinx.util.osutil import relative_uri

from pacbayes.hosts.offline import export
from pacbayes.hosts.offline.contents import source_digest
from pacbayes.hosts.offline.embed import Embed, read_embed
from pacbayes.hosts.offline.export import SCRIPT, write_site
from pacbayes.maths.certificate import LABELS

_LIVE_BUILDERS = ("html", "dirhtml", "singlehtml")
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
                raise ValueError("the directive takes only options. Put each on a line directly below it")
            embed = read_embed(options, self._locate)
        except ValueError as error:
            _LOG.error("pacbayes: %s", error, location=self.get_location())
            self.env.note_reread()  # so that the next build fails too
            return [nodes.container("", pacbayes=None)]
        self.env.metadata[self.env.docname]["pacbayes"] = "embeds"  # for `_write_files`
        body = nodes.container("", *_text_nodes(embed), *self._plot(embed), pacbayes=embed)
        node: nodes.Element = body
        if embed.caption:
            words, problems = self.parse_inline(embed.caption, lineno=self.lineno)
            node = nodes.figure("", body, nodes.caption(embed.caption, "", *words), *problems)
            self.set_source_info(node[1])
        node["classes"] += self.options.get("class", "").split()
        self.add_name(node)
        return [node]

    def _plot(self, embed: Embed) -> list[nodes.Node]:
        """The still plot as an image file, which Sphinx copies and converts like any other."""
        if not embed.svg:
            return []
        digest = hashlib.sha256(embed.svg.encode()).hexdigest()[:12]
        file = Path(self.env.doctreedir, "pacbayes", f"kl-plot-{digest}.svg")
        if not file.exists():  # a newer file would make Sphinx read its pages again
            file.parent.mkdir(parents=True, exist_ok=True)
            export.write(file, embed.svg)
        from_top = Path(os.path.relpath(file, self.env.srcdir)).as_posix()
        return [nodes.image(uri=f"/{from_top}", alt=f"The kl plot. {embed.sentence}")]

    def _locate(self, name: str) -> Path:
        _, path = self.env.relfn2path(name)
        self.env.note_dependency(path)
        return Path(path)


def _text_nodes(embed: Embed) -> list[nodes.Node]:
    """What stays in a builder that cannot show the page."""
    if not embed.values:
        text = f"The web version has an interactive figure here: {embed.title}, {embed.state}."
        return [nodes.paragraph(text=text)]
    values = [nodes.paragraph(text=f"{LABELS[name]}: {text}") for name, text in embed.values.items()]
    return [
        nodes.paragraph(text=f"For {embed.state}:"),
        nodes.bullet_list("", *(nodes.list_item("", value) for value in values)),
        nodes.paragraph(text=embed.sentence),
    ]


def _containers(doctree: nodes.document) -> list[nodes.container]:
    return [node for node in doctree.findall(nodes.container) if "pacbayes" in node]


def _resolve(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for node in _containers(doctree):
        embed = node.attributes.pop("pacbayes")
        if embed is None:
            app.statuscode = 1  # a logged error does not fail a build, and a raised one prints a crash report
        elif app.builder.name in _LIVE_BUILDERS:
            address = relative_uri(app.builder.get_target_uri(docname), f"_static/{embed.contents.name}")
            # The container stays, for a label's anchor is on it.
            node[:] = [nodes.raw("", embed.html(address), format="html")]
        else:
            # The image converters have run by now. Without one, LaTeX would fail on the SVG file.
            for image in list(node.findall(nodes.image)):
                if guess_mimetype(image["uri"]) not in app.builder.supported_image_types:
                    node.remove(image)


def _write_files(app: Sphinx, failure: Exception | None) -> None:
    """The embeds come from the saved doctrees, so they include those of pages that this build skipped."""
    if not failure and app.builder.name in _LIVE_BUILDERS:
        pages = [app.env.get_doctree(name) for name, about in app.env.metadata.items() if "pacbayes" in about]
        embeds = [node["pacbayes"] for page in pages for node in _containers(page) if node["pacbayes"]]
        write_site(Path(app.outdir, "_static"), embeds, _LOG.info)


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_directive("pacbayes", PacBayes)
    app.add_js_file(SCRIPT)
    app.connect("doctree-resolved", _resolve)
    app.connect("build-finished", _write_files)
    return {
        "version": version("pacbayes"),
        "env_version": int(source_digest(), 16),  # after an upgrade, every page is read again
        "parallel_read_safe": True,
        "parallel_write_safe": True,
    }
