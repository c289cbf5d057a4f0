"""The CSS and the JavaScript of a page with some views, each joined into one text to put inline."""

import re
from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path

from markupsafe import Markup

from pacbayes.web.templating import folder
from pacbayes.web.view import View

_HERE = Path(__file__).parent
_SCRIPTS = _HERE / "scripts"
_SHARED_STYLES = ("theme", "layout", "controls", "readout")

_IMPORT = re.compile(r'^import (?:\* as (\w+)|(\{[^}]*\})) from "pacbayes/(\w+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?:default )?(?=(?:async )?(?:class|const|function) (\w+))", re.MULTILINE)
_EXPORT_LIST = re.compile(r"^export \{([\w, ]+)\};$", re.MULTILINE)
_COMMENT_LINE = re.compile(r"^ *//.*\n", re.MULTILINE)


def _own(views: tuple[type[View], ...], name: str) -> list[Path]:
    return [path for view in views if (path := folder(view) / name).exists()]


@cache
def styles(views: tuple[type[View], ...]) -> str:
    paths = [
        *(_HERE / "styles" / f"{name}.css" for name in _SHARED_STYLES),
        *_own(views, "view.css"),
    ]
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)


@cache
def script(views: tuple[type[View], ...], *more: Path) -> Markup:
    """JavaScript that defines `pacbayes`, an object with the exports of app.js and of the modules in `more`.

    It is valid as a classic script and as a module, and is safe inside a script element. It needs no import
    map and no second URL, which a Content-Security-Policy may forbid. A module imports "pacbayes/name", which
    is name.js in web/scripts or beside that module; "pacbayes/views" has the exports of every view.js.
    """
    definitions: dict[Path, str] = {}  # each module after those that it imports

    def exports_of(paths: Iterable[Path]) -> str:
        variables = {path: f"${path.parent.name}_{path.stem}" for path in paths}
        for path, variable in variables.items():
            if path not in definitions:
                source = _COMMENT_LINE.sub("", path.read_text(encoding="utf-8"))
                source = _IMPORT.sub(partial(as_declaration, path.parent), source)
                definitions[path] = f"const {variable} = {_as_expression(source, path)};\n"
        return f"Object.assign({{}}, {', '.join(variables.values())})"

    def as_declaration(beside: Path, statement: re.Match[str]) -> str:
        namespace, names, module = statement.groups()
        if module == "views":
            paths = _own(views, "view.js")
        else:
            paths = [next(_SCRIPTS.rglob(f"{module}.js"), beside / f"{module}.js")]
        return f"const {namespace or names.replace(' as ', ': ')} = {exports_of(paths)};"

    exports = exports_of([_SCRIPTS / "app.js", *more])
    body = "".join(definitions.values())
    text = f'const pacbayes = (() => {{\n"use strict";\n{body}return {exports};\n}})();\n'
    return Markup(re.sub(r"<(?=!--|/?script)", r"\\x3C", text, flags=re.IGNORECASE))


def _as_expression(source: str, path: Path) -> str:
    """An expression that runs a module in a scope of its own, and gives an object of its exports."""
    names = [*_EXPORT.findall(source), *_EXPORT_LIST.findall(source)]
    source = _EXPORT.sub("", _EXPORT_LIST.sub("", source))
    if unknown := re.search(r"^(import|export)\b.*", source, re.MULTILINE):
        raise RuntimeError(f"{path} has an import or an export of an unsupported form: {unknown[0]}")
    return f"(() => {{\n{source.strip()}\nreturn {{ {', '.join(names)} }};\n}})()"
