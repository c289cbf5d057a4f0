"""The templates and static files. Templates escape every value, so users' text stays text."""

from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from pacbayes.formats.numbers import as_text
from pacbayes.maths import certificate, printing

STATIC = Path(__file__).with_name("static")

TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters.update(
    exact=lambda value: value if isinstance(value, str) else as_text(value),
    short=lambda value, digits=3: f"{value:.{digits}g}".replace("inf", "∞"),
    entry=lambda value: f"{value:.{3 if value >= 1e-3 else 1}g}",  # of a vector, where room is short
    percent=lambda share, digits=3: f"{100 * share:.{digits}g}%",
    grouped="{:,}".format,
    value=printing.value,
    bound=printing.bound,
    printed=certificate.printed,
    sentence=certificate.sentence,
)
TEMPLATES.globals.update(ASSUMPTIONS=certificate.ASSUMPTIONS, LABELS=certificate.LABELS, zip=zip)


def render(template: str, **context: Any) -> str:
    return TEMPLATES.get_template(template).render(context)


@cache
def static(*names: str) -> str:
    """Static files, joined. Joined scripts share one scope, and so need no bundler."""
    return "\n".join((STATIC / name).read_text(encoding="utf-8") for name in names)


def styles() -> str:
    return static("theme.css", "layout.css", "controls.css", "experiment.css", "views.css")


def script(*more: str) -> str:
    return static("morph.js", "plots.js", "page.js", *more)
