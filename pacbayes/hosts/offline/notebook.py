"""`pacbayes.embed`: an interactive figure for a notebook, which needs no kernel once its cell has run."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from pacbayes.formats.numbers import format_value
from pacbayes.formats.presets import check_names
from pacbayes.hosts.offline import export
from pacbayes.hosts.offline.embed import Embed, read_embed


class Figure:
    """What `embed` returns. Notebooks show it as HTML, and print it as text where they cannot."""

    def __init__(self, figure: Embed) -> None:
        self._text = f"{figure.title}, {figure.state}. {figure.sentence}".strip()
        page = export.page(figure.example or figure.contents, query=f"embed=1&{figure.query}")
        self._html = f"<script>{export.HOST_SCRIPT}</script>\n{figure.captioned(figure.html(srcdoc=page))}"

    def _repr_html_(self) -> str:
        return self._html

    def __repr__(self) -> str:
        return self._text


def embed(**options: Any) -> Figure:
    """An interactive figure that needs no kernel, server or network, as the last value of a cell.

    It works in Jupyter, in a notebook converted to HTML, in marimo and in Quarto. Python cannot read what
    the reader chooses in it; `Explorer` is for that.

    Parameters
    ----------
    **options
        The options of an embed in a docs page, such as `errors`, `n` and `caption`, as Python values.

    Examples
    --------
    >>> figure = embed(classifiers=["stump", "tree"], errors=[0.21, 0.12], posterior=[0.2, 0.8], n=500)
    >>> "stump" in figure._repr_html_()
    True
    """
    texts = {name: _option_text(name, value) for name, value in options.items() if value is not None}
    return Figure(read_embed(texts, Path))


def _option_text(name: str, value: Any) -> str:
    if isinstance(value, str | os.PathLike):
        return str(value)
    if name == "classifiers" and isinstance(value, Iterable):
        return ",".join(check_names([str(each) for each in value]))
    numbers = np.asarray(value)
    if numbers.ndim > 1 or numbers.dtype.kind not in "biuf":
        raise ValueError(f"{name} must be text, a number or a flat list of numbers, not {value!r:.60}")
    return format_value(numbers.tolist())
