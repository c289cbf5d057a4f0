"""The `pacbayes` plugin: a fenced block of options becomes an embed."""

import re
from pathlib import Path

from mkdocs.config.base import LegacyConfig
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, event_priority, get_plugin_logger
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from pacbayes.hosts.offline.embed import Embed, read_embed
from pacbayes.hosts.offline.export import SCRIPT, write_site

_FOLDER = "assets"
_LOG = get_plugin_logger("pacbayes")
_PLACEHOLDER = re.compile(r"(<p>)?<!--pacbayes:(?P<index>\d+)-->(?(1)</p>)")
# Any fenced block, so that one which only shows ours, inside a longer fence, is passed over whole.
_FENCE = re.compile(
    r"^(?P<indent>[ \t>]*)(?P<fence>(?P<mark>[`~])(?P=mark){2,})(?P<language>[^`\n]*)\n"
    r"(?P<body>.*?)^[ \t>]*(?P=fence)(?P=mark)*[ \t]*$",
    re.MULTILINE | re.DOTALL,
)


class PacBayesPlugin(BasePlugin[LegacyConfig]):  # type: ignore[no-untyped-call]
    def on_config(self, config: MkDocsConfig) -> None:
        self._embeds: list[Embed] = []

    def on_page_markdown(self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        def locate(name: str) -> Path:
            folder = "" if name.startswith("/") else Path(page.file.src_uri).parent
            return Path(config.docs_dir, folder, name.lstrip("/"))

        def replace(block: re.Match[str]) -> str:
            if block["language"].strip(" {}") != "pacbayes":
                return block[0]
            try:
                embed = read_embed(_options(block["body"]), locate)
            except ValueError as error:
                # MkDocs has taken the front matter off the top.
                line = page.file.content_string.count("\n") - markdown.count("\n", block.start()) + 1
                raise PluginError(f"{page.file.src_uri}:{line}: pacbayes: {error}") from None
            self._embeds.append(embed)
            indent = block["indent"]
            return f"{indent}\n{indent}<!--pacbayes:{len(self._embeds) - 1}-->\n{indent}"

        return _FENCE.sub(replace, markdown)

    @event_priority(100)  # before a minifier drops the placeholders
    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        """The addresses are only known here: a blog's index also shows embeds of other pages."""
        folder = get_relative_url(_FOLDER, page.url)

        def replace(placeholder: re.Match[str]) -> str:
            embed = self._embeds[int(placeholder["index"])]
            return embed.captioned(embed.html(f"{folder}/{embed.contents.name}"))

        # In the head, to be there before any frame; and on every page, for Material's instant navigation.
        script = f'<script src="{folder}/{SCRIPT}"></script>'
        return _PLACEHOLDER.sub(replace, output).replace("</head>", f"{script}</head>", 1)

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        write_site(Path(config.site_dir, _FOLDER), self._embeds, _LOG.info)


def _options(body: str) -> dict[str, str]:
    """Lines such as `n: 200`, or `:n: 200` as in Sphinx."""
    options = {}
    for line in filter(None, (line.strip(" \t>") for line in body.splitlines())):
        if not (option := re.fullmatch(r""":?([\w-]+):\s*(["']?)(.*)\2""", line)):
            raise ValueError(f"{line[:40]!r} is not an option. Write one on each line, as in 'n: 200'")
        if option[1] in options:
            raise ValueError(f"{option[1]} is given twice. Remove one of the lines")
        options[option[1]] = option[3]
    return options
