"""The page around every view: the shared link parameters, the header, the notices and the QR code."""

import ipaddress
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import param
import segno

from pacbayes.web.view import Context, View


class RefusedText(NamedTuple):
    message: str
    typed: str  # stays in its field, to be corrected
    field: str | None  # the parameter at fault: a new value for it clears this error too


class Shell(param.Parameterized):
    view: param.Selector[str] = param.Selector(objects=[], default="", check_on_set=False)
    seed = param.Integer(0, bounds=(0, 2**64), doc="Of every random draw.")
    embed = param.Boolean(False)
    theme: param.Selector[str] = param.Selector(objects=["auto", "light", "dark"])
    present = param.Boolean(False)

    # Refused text, by the name of its control; and what went wrong with the link or with the last action.
    refused: Mapping[str, RefusedText] = param.Dict({}, precedence=-1)  # type: ignore[assignment]
    alerts: tuple[str, ...] = param.Parameter((), precedence=-1)  # type: ignore[assignment]
    address = param.String("", precedence=-1, doc="Of the page, as a phone would reach it.")
    shared_link = param.String("", precedence=-1, doc="While presenting, the link for the room.")

    views: Mapping[str, View]

    @param.depends("view", "embed")
    def page(self) -> Context:
        return {"key": self.view, "embed": self.embed}

    @param.depends("view", "present")
    def header(self) -> Context:
        return {"views": self.views, "key": self.view, "present": self.present}

    @param.depends("view", watch=True)
    def _drop_refused_text(self) -> None:
        """Its box is not in the next view, so nobody could correct it there."""
        self.alerts += tuple(f"{each.message}. The earlier value was kept" for each in self.refused.values())
        self.refused = {}

    @param.depends("refused", "alerts")
    def notices(self) -> Context:
        return {"refused": self.refused, "alerts": self.alerts}

    @param.depends("address", "shared_link")
    def qr(self) -> Context:
        image = _qr_image(self.shared_link) if self.shared_link else None
        return {"image": image, "address": self.address, "local": image and is_local(self.address)}


def is_local(address: str) -> bool:
    host = urlsplit(address).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@lru_cache(maxsize=16)
def _qr_image(url: str) -> Any:
    try:
        # Any mask scans well from a screen, and trying all eight takes most of the time.
        return segno.make_qr(url, error="L", mask=2).svg_data_uri(light="#fff", omitsize=True)
    except segno.DataOverflowError:
        return None
