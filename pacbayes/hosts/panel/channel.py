"""The one Bokeh model that a visitor costs: it carries a visit's messages in, and its updates out."""

from typing import Any

from panel.custom import JSComponent

from pacbayes.web.visit import Visit


class MessageChannel(JSComponent):
    """Controls send messages, and do not set parameters: Panel holds a parameter's change back for 50 ms.

    This one is invisible, and hands its model to a page that is already on the screen (served.html).
    """

    _esm = "export function render({ model }) { pacbayesConnect(model); }"

    def __init__(self, visit: Visit, **params: Any) -> None:
        super().__init__(**params)  # type: ignore[no-untyped-call]
        self._visit = visit
        visit.publisher.subscribers.append(self._send_msg)
        self.on_msg(self._receive)

    def _receive(self, event: Any) -> None:
        self._visit.act(str(event.data["name"]), str(event.data["value"]), str(event.data["id"]))
