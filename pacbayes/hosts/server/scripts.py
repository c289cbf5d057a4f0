"""BokehJS and Panel's scripts, compressed once. Tornado's own gzip would do it again for each visitor."""

import gzip
from functools import cache
from pathlib import Path
from typing import Any

import panel
from bokeh.settings import settings
from tornado.web import StaticFileHandler


@cache
def _compressed(path: str) -> bytes:
    return gzip.compress(Path(path).read_bytes(), compresslevel=6)


class Scripts(StaticFileHandler):
    async def get(self, path: str, include_body: bool = True) -> None:
        if "gzip" not in self.request.headers.get("Accept-Encoding", ""):
            return await super().get(path, include_body)
        self.path = self.parse_url_path(path)
        self.absolute_path = self.validate_absolute_path(
            self.root, self.get_absolute_path(self.root, self.path)
        )
        if self.absolute_path:
            self.set_header("Content-Type", "text/javascript")
            self.set_header("Content-Encoding", "gzip")
            # A script's address changes with its version only if it has a `v`.
            self.set_header(
                "Cache-Control", f"max-age={self.CACHE_MAX_AGE if 'v' in self.request.arguments else 86400}"
            )
            self.write(_compressed(self.absolute_path))
        return None


ROUTES: list[tuple[str, type[Scripts], dict[str, Any]]] = [
    (r"/static/extensions/panel/(.+\.js)", Scripts, {"path": str(Path(panel.__file__).with_name("dist"))}),
    (r"/static/(js/.+\.js)", Scripts, {"path": str(settings.bokehjs_path())}),
]
