"""Bokeh's websocket handler, changed to send without Nagle's delay and to drop a leaving visitor's work."""

from typing import Any

from bokeh.server import urls
from tornado.websocket import WebSocketHandler


def install_handler() -> None:
    """Swap the handler in Bokeh's table of routes, as Panel does. Without that table, nothing changes."""
    routes = getattr(urls, "per_app_patterns", [])
    for index, (pattern, handler, *rest) in enumerate(routes):
        if issubclass(handler, WebSocketHandler):
            routes[index] = pattern, _extended(handler), *rest


def _extended(handler: Any) -> type:
    class Handler(handler):  # type: ignore[misc]
        def open(self, *args: Any, **kwargs: Any) -> Any:
            # Bokeh writes a message as three small frames. By default TCP holds the second back until the
            # first is acknowledged, which can take 40 ms: four times as long as the answer itself.
            self.set_nodelay(True)
            return super().open(*args, **kwargs)

        def on_close(self) -> None:
            # Bokeh keeps the session for up to 32 s more, and its work would delay the other visitors.
            page = self.connection.session.document.template_variables if self.connection else {}
            if visit := page.get("visit"):
                visit.close()
            super().on_close()

    return Handler
