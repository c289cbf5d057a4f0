"""The CSS and the JavaScript of a page with some views, each joined into one text to put inline."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from markupsafe import Markup

from pacbayes.web.templating import folder
from pacbayes.web.view import View

_HERE = Path(__file__).parent
_SCRIPTS = _HERE / "scripts"
_SHARED_STYLES = ("theme", "layout", "controls", "rows", "readout", "stale")

_MODULE_SYNTAX = re.compile(r"^(import .*;\n|export \{.*\};| *//.*\n|export (?!default))", re.MULTILINE)


def _joined(paths: Iterable[Path]) -> str:
    return "".join(path.read_text(encoding="utf-8") for path in paths)


def _own_script(view: type[View]) -> str:
    """A view's scripts in a scope of their own. view.js comes last, and its default export is the result."""
    paths = sorted(folder(view).glob("*.js"), key=lambda path: (path.name == "view.js", path.name))
    return f"(() => {{\n{_joined(paths)}}})()," if paths else ""


@cache
def styles(views: tuple[type[View], ...]) -> str:
    shared = [_HERE / "styles" / f"{name}.css" for name in _SHARED_STYLES]
    own = [path for view in views for path in sorted(folder(view).glob("*.css"))]
    return _joined([*shared, *own])


@cache
def script(views: tuple[type[View], ...], *more: Path) -> Markup:
    """JavaScript that defines `pacbayes`, an object with the exported functions and classes.

    The modules in web/scripts and in `more` are joined into one scope, so their top-level names must differ.
    Each view has a scope of its own. No second URL is needed, which a Content-Security-Policy may forbid.
    """
    shared = _joined([*sorted(_SCRIPTS.rglob("*.js")), *more])
    exports = ", ".join(re.findall(r"^export (?:async )?(?:class|function) (\w+)", shared, re.MULTILINE))
    own = "".join(map(_own_script, views))
    body = _MODULE_SYNTAX.sub("", f"{shared}const views = [{own}];").replace("export default", "return")
    text = f'const pacbayes = (() => {{\n"use strict";\n{body}\nreturn {{ {exports} }};\n}})();\n'
    return Markup(re.sub(r"<(?=!--|/?script)", r"\\x3C", text, flags=re.IGNORECASE))
