"""Templates, rendered to fragments. Every value is escaped, so users' text stays text.

A page is a flat mapping of named fragments, each HTML or JSON, and only those that changed travel. In
HTML, `<!--@name-->` stands for another fragment.
"""

import inspect
import json
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from pacbayes.formats.numbers import format_value
from pacbayes.maths import certificate, printing
from pacbayes.plots.canvas import Marks, figure_json
from pacbayes.plots.svg import page_svg, standalone_svg

Fragments = dict[str, str]

PLACE = re.compile(r"<!--@(.+?)-->")
_SHARED = Path(__file__).with_name("templates")


class _Environment(jinja2.Environment):
    @cache  # noqa: B019  (there is one environment, and it lives as long as the process)
    def join_path(self, template: str, parent: str) -> str:
        beside = Path(parent).parent / template
        return str(beside if beside.exists() else _SHARED / template)


def _source(path: str) -> str:
    return re.sub(r"(?m)^ +", "", Path(path).read_text(encoding="utf-8"))  # the indentation need not travel


def _label(value: Any) -> str:
    """A choice as its button shows it: 1/3, where that is exact and the decimals run on."""
    text = format_value(value)
    ratio = isinstance(value, float) and len(text) > 8 and Fraction(value).limit_denominator(999)
    return str(ratio) if ratio and float(ratio) == value else text


def _entry(value: float) -> str:
    """A weight or an error where room is short: exact if it can be, and never rounded to 0 or 1."""
    if len(exact := format_value(value)) <= 7:
        return exact
    texts = (f"{value:.{digits}g}" for digits in range(3 if value >= 1e-3 else 2, 18))
    return next(text for text in texts if text != "1")


TEMPLATES = _Environment(
    loader=jinja2.FunctionLoader(_source),
    autoescape=True,
    auto_reload=False,
    trim_blocks=True,
    undefined=jinja2.StrictUndefined,
)
TEMPLATES.filters.update(
    exact=format_value,
    label=_label,
    entry=_entry,
    short=lambda value, digits=3: f"{value:.{digits}g}".replace("inf", "∞"),
    percent=lambda share, digits=3: f"{100 * share:.{digits}g}%",
    grouped="{:,}".format,
    value=printing.value,
    bound=printing.bound,
    risk_percent=printing.risk_percent,
    printed=certificate.printed,
    sentence=certificate.sentence,
)
TEMPLATES.globals.update(ASSUMPTIONS=certificate.ASSUMPTIONS, LABELS=certificate.LABELS, zip=zip)
TEMPLATES.globals["w"] = TEMPLATES.get_template(str(_SHARED / "widgets.html")).module


def folder(kind: type) -> Path:
    return Path(inspect.getfile(kind)).parent


@cache
def template(kind: type, name: str) -> jinja2.Template:
    """The template in a class's own folder, or else the shared one."""
    return TEMPLATES.get_template(f"{name}.html", str(folder(kind) / "any"))


def place(name: str) -> Markup:
    return Markup(f"<!--@{name}-->")


def render(source: jinja2.Template, name: str, context: Mapping[str, Any]) -> Fragments:
    """The fragment `name`, and those that the template sets apart with `piece`, `data` and `plot`."""
    fragments: Fragments = {}

    def piece(name: str, caller: Callable[[], str]) -> Markup:
        """HTML that travels on its own, because it changes more, or less, often than what is around it."""
        fragments[name] = str(caller()).strip()
        return place(name)

    def data(name: str, value: Any) -> str:
        """A value for scripts, which read it with `page.data(name)`."""
        text = json.dumps(value, separators=(",", ":"), allow_nan=False, ensure_ascii=False)
        fragments[name] = text.replace("<!--", "\\u003c!--")  # or a user's text could pass for a `place`
        return ""

    def plot(name: str, marks: Marks, subject: str = "", ghost: bool = True) -> Markup:
        """A Bokeh figure. While `subject` is the same, it keeps its axes, and shows the last data faded."""
        build, *arguments = marks["figure"]
        figure = "-".join([build.__name__, *map(str, arguments)])
        fragments[f"figure:{figure}"] = figure_json(build, *arguments)
        data(f"plot:{name}", marks | {"figure": figure, "subject": subject, "ghost": ghost})
        still = piece("still", lambda: "") if name == "kl" else ""  # `compose` draws it
        box = Markup('<div class="plot" id="plot-{0}" data-figure="{0}" data-own>{1}</div>')
        return box.format(name, still)

    fragments[name] = source.render(context, part=place, piece=piece, data=data, plot=plot).strip()
    return fragments


def compose(fragments: Mapping[str, str], name: str = "root") -> Markup:
    """A fragment with the others in their places, as page.js does it, and with the still plot."""
    if name == "still":
        return Markup(page_svg(json.loads(fragments["plot:kl"])))
    return Markup(PLACE.sub(lambda match: compose(fragments, match[1]), fragments.get(name, "")))


@lru_cache(maxsize=4096)  # an export meets each plot many times
def saved_plot(marks: str, sentence: str) -> str:
    """The file for "Save plot as SVG": the page's kl plot, under its sentence and warnings."""
    caption, *warnings = map(Markup.striptags, Markup(sentence).split("<small>"))
    return standalone_svg(json.loads(marks), caption, warnings)
