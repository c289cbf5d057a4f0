"""Answers without Nagle's delay.

Bokeh writes a message as three small frames. By default TCP holds the second back until the first is
acknowledged, which the other side may put off for 40 ms: four times what the answer itself takes.
"""

from typing import Any

from bokeh.server import urls
from tornado.websocket import WebSocketHandler


def send_promptly() -> None:
    """Swap the handler in Bokeh's table of routes, as Panel does with its own. A Bokeh with no such table,
    or no such handler in it, is left as it is."""
    routes = getattr(urls, "per_app_patterns", [])
    for index, (pattern, handler, *rest) in enumerate(routes):
        if issubclass(handler, WebSocketHandler):
            routes[index] = pattern, _prompt(handler), *rest


def _prompt(handler: Any) -> type:
    class Prompt(handler):  # type: ignore[misc]
        def open(self, *args: Any, **kwargs: Any) -> Any:
            self.set_nodelay(True)
            return super().open(*args, **kwargs)

    return Prompt
