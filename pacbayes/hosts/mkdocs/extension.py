"""The Markdown extension behind the plugin: the `pacbayes` fence, and {pacbayes}`spam.upper_risk`.

Markdown has no hook for a fence's language, and what looks like a fence may be a sample in a code block, or
in a comment. So each is first put aside, Markdown then parses the page, and its result says which it was.
"""

import html
import re
import textwrap
from collections.abc import Callable
from typing import Any

from markdown import Extension, Markdown
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor
from markdown.util import ETX, STX
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File

from pacbayes.figure.options import Figure
from pacbayes.figure.still import value_html
from pacbayes.figure.texts import find_value
from pacbayes.hosts.embed.options import Embed

# Any fenced block, so that one which only shows ours, inside a longer fence, is passed over whole.
_FENCE = re.compile(
    r"^(?P<indent>[ >]*)(?P<fence>(?P<mark>[`~])(?P=mark){2,})(?P<language>[^`\n]*)\n"
    r"(?P<body>.*?)^[ >]*(?P=fence)(?P=mark)* *$",
    re.MULTILINE | re.DOTALL,
)
_CAPTION = re.compile(r"""^[ >]*:?caption: *(?P<quote>["']?)(?P<text>.*?)(?P=quote) *$""", re.MULTILINE)
# A fence's caption stays in the page, so that Markdown formats it like any other text.
_PUT_ASIDE = rf"{STX}pacbayes:(?P<index>\d+){ETX} ?(?P<caption>.*?) ?{STX}end{ETX}"
_QUOTED = r"(?P<quoted><!--.*?-->|<code\b.*?</code>|<pre\b.*?</pre>)"
_FENCE_OR_QUOTED = re.compile(rf"{_QUOTED}|(?P<p><p>)?{_PUT_ASIDE}(?(p)</p>)", re.DOTALL)
_VALUE_OR_QUOTED = re.compile(rf"{_QUOTED}|\{{pacbayes\}}<code\b[^>]*>(?P<reference>.*?)</code>", re.DOTALL)

PLACEHOLDER = re.compile(r"<!--pacbayes:(\d+)-->(.*?)<!--/pacbayes-->")  # an embed's number and caption

# From a page's file and a fence's options, to the embed and its number.
AddEmbed = Callable[[File, dict[str, str]], tuple[Embed, int]]


class Fences(Extension):
    def __init__(self, add_embed: AddEmbed) -> None:
        super().__init__()
        self.add_embed = add_embed

    def extendMarkdown(self, md: Markdown) -> None:
        finder = _Finder(md)
        md.preprocessors.register(finder, "pacbayes", 27)  # after snippets, and before other fences
        md.postprocessors.register(_Writer(md, finder, self.add_embed), "pacbayes", 10)  # after raw HTML


class _Finder(Preprocessor):
    def run(self, lines: list[str]) -> list[str]:
        self.fences: list[re.Match[str]] = []

        def put_aside(fence: re.Match[str]) -> str:
            if fence["language"].strip(" {}") != "pacbayes":
                return fence[0]
            self.fences.append(fence)
            caption = _CAPTION.search(fence["body"])
            text = caption["text"].replace("<", "&lt;") if caption else ""
            return f"{fence['indent']}{STX}pacbayes:{len(self.fences) - 1}{ETX} {text} {STX}end{ETX}"

        return _FENCE.sub(put_aside, "\n".join(lines)).split("\n")


class _Writer(Postprocessor):
    def __init__(self, md: Markdown, finder: _Finder, add_embed: AddEmbed) -> None:
        super().__init__(md)
        self.finder, self.add_embed = finder, add_embed
        self.figures: dict[str, Figure] = {}

    def run(self, text: str) -> str:
        self.figures = {}
        return _VALUE_OR_QUOTED.sub(self._value, _FENCE_OR_QUOTED.sub(self._fence, text))

    @property
    def _file(self) -> File:
        """The page's file. A blog renders its posts again for its index, so the plugin cannot know it."""
        links: Any = self.md.treeprocessors["relpath"]
        file: File = links.file
        return file

    def _fence(self, found: re.Match[str]) -> str:
        if found["quoted"]:
            return re.sub(rf"(?P<indent> *){_PUT_ASIDE}", self._as_typed, found[0])
        fence = self.finder.fences[int(found["index"])]
        try:
            embed, number = self.add_embed(self._file, _options(fence["body"]))
            if (name := embed.placement.get("name")) in self.figures:
                raise ValueError(f"two figures on this page have the name {name!r}. Change one")
        except ValueError as error:
            raise self._at_line(fence[0], error) from None
        if name and embed.figure and not embed.recording:
            self.figures[name] = embed.figure
        return f"<!--pacbayes:{number}-->{found['caption']}<!--/pacbayes-->"

    def _as_typed(self, found: re.Match[str]) -> str:
        fence = self.finder.fences[int(found["index"])]
        source = re.sub(rf"(?m)^{fence['indent']}", "", fence[0])
        return html.escape(textwrap.indent(source, found["indent"]), quote=False)

    def _value(self, found: re.Match[str]) -> str:
        if found["quoted"]:
            return found[0]
        reference = html.unescape(found["reference"])
        try:
            return value_html(*find_value(reference, self.figures))
        except ValueError as error:
            raise self._at_line(f"`{reference}`", error) from None

    def _at_line(self, text: str, error: ValueError) -> PluginError:
        before, found, _ = self._file.content_string.expandtabs(self.md.tab_length).partition(text)
        line = before.count("\n") + 1 if found else " in a file that it includes"
        return PluginError(f"{self._file.src_uri}:{line}: pacbayes: {error}")


def _options(body: str) -> dict[str, str]:
    """Lines such as `n: 200`, or `:n: 200` as in Sphinx."""
    options = {}
    for line in filter(None, (line.strip(" >") for line in body.splitlines())):
        option = re.fullmatch(r""":?(?P<name>[\w-]+):\s*(?P<quote>["']?)(?P<text>.*)(?P=quote)""", line)
        if not option:
            raise ValueError(f"{line[:40]!r} is not an option. Write one on each line, as in 'n: 200'")
        if option["name"] in options:
            raise ValueError(f"{option['name']} is given twice. Remove one of the lines")
        options[option["name"]] = option["text"]
    return options
