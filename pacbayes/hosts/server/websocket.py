"""Answers without Nagle's delay.

Bokeh writes a message as three small frames. By default TCP holds the second back until the first is
acknowledged, which the other side may put off for 40 ms: four times what the answer itself takes.
"""

from typing import Any

from bokeh.server.urls import per_app_patterns
from panel.io.server import WSHandler


class _PromptHandler(WSHandler):
    def open(self, *args: Any, **kwargs: Any) -> Any:
        self.set_nodelay(True)
        return super().open(*args, **kwargs)  # type: ignore[no-untyped-call]


def send_promptly() -> None:
    """Swap the handler in Bokeh's table of routes, as Panel does with its own."""
    index = [route[1] for route in per_app_patterns].index(WSHandler)
    per_app_patterns[index] = per_app_patterns[index][0], _PromptHandler
