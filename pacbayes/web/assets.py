"""The CSS and the JavaScript of a page with some views, each joined into one text to put inline."""

import re
from functools import cache
from pathlib import Path

from markupsafe import Markup

from pacbayes.web.templating import folder
from pacbayes.web.view import View

_HERE = Path(__file__).parent
_SCRIPTS = _HERE / "scripts"
_SHARED_STYLES = ("theme", "layout", "controls", "readout")

_MODULE_SYNTAX = re.compile(r"^(import .*;\n|export \{.*\};| *//.*\n|export (?!default))", re.MULTILINE)


def _own(views: tuple[type[View], ...], name: str) -> list[Path]:
    return [path for view in views if (path := folder(view) / name).exists()]


@cache
def styles(views: tuple[type[View], ...]) -> str:
    shared = [_HERE / "styles" / f"{name}.css" for name in _SHARED_STYLES]
    return "\n".join(path.read_text(encoding="utf-8") for path in (*shared, *_own(views, "view.css")))


@cache
def script(views: tuple[type[View], ...], *more: Path) -> Markup:
    """JavaScript that defines `pacbayes`, an object with the exported functions and classes.

    The modules in web/scripts and in `more` are joined into one scope, so their top-level names must differ.
    Each view.js has a scope of its own. No second URL is needed, which a Content-Security-Policy may forbid.
    """
    shared = "".join(path.read_text(encoding="utf-8") for path in (*sorted(_SCRIPTS.rglob("*.js")), *more))
    exports = ", ".join(re.findall(r"^export (?:async )?(?:class|function) (\w+)", shared, re.MULTILINE))
    own = "".join(f"(() => {{\n{path.read_text(encoding='utf-8')}}})()," for path in _own(views, "view.js"))
    body = _MODULE_SYNTAX.sub("", f"{shared}const views = [{own}];").replace("export default", "return")
    text = f'const pacbayes = (() => {{\n"use strict";\n{body}\nreturn {{ {exports} }};\n}})();\n'
    return Markup(re.sub(r"<(?=!--|/?script)", r"\\x3C", text, flags=re.IGNORECASE))
