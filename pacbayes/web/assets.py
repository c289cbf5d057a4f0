"""The styles and ES modules of the shell and of some views, in a form that needs no route and no bundler."""

import json
from functools import cache
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup

from pacbayes.web.templating import folder
from pacbayes.web.view import View

_HERE = Path(__file__).parent
_SHARED_STYLES = ("theme", "layout", "controls", "readout")


def _own(views: tuple[type[View], ...], name: str) -> dict[str, Path]:
    return {view.key: path for view in views if (path := folder(view) / name).exists()}


@cache
def styles(views: tuple[type[View], ...]) -> str:
    paths = [
        *(_HERE / "styles" / f"{name}.css" for name in _SHARED_STYLES),
        *_own(views, "view.css").values(),
    ]
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)


@cache
def import_map(views: tuple[type[View], ...], *more: Path) -> dict[str, dict[str, str]]:
    """Each module as `pacbayes/<name>`, at a data URL: that works in a page, a notebook and a file alike."""
    own = _own(views, "view.js")
    paths = {path.stem: path for path in (*(_HERE / "scripts").rglob("*.js"), *more)}
    paths |= {f"views/{key}": path for key, path in own.items()}
    sources = {name: path.read_text(encoding="utf-8") for name, path in sorted(paths.items())}
    sources["views"] = "".join(f'export {{ default as {key} }} from "pacbayes/views/{key}";' for key in own)
    return {"imports": {f"pacbayes/{name}": _url(name, source) for name, source in sources.items()}}


@cache
def import_map_json(views: tuple[type[View], ...], *more: Path) -> Markup:
    """Safe inside a script element: a URL has no angle brackets."""
    return Markup(json.dumps(import_map(views, *more)))


def _url(name: str, source: str) -> str:
    named = f"{source}\n//# sourceURL=pacbayes/{name}.js"
    return "data:text/javascript;charset=utf-8," + quote(named, safe=" !$()*+,-./:;=@[]^_`{|}~")
