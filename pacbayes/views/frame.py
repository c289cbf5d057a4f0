"""A frame: all that the browser needs to show a visit. Each is whole, so none depends on the one before."""

import ipaddress
from functools import lru_cache, partial
from typing import Any
from urllib.parse import urlsplit

import segno

from pacbayes.figures.html import render
from pacbayes.models import link
from pacbayes.models.visit import Visit
from pacbayes.views.scenes import SCENES


def frame(visit: Visit, owns_page: bool, shared_at: str = "") -> dict[str, Any]:
    """`shared_at` is this server's address on the network, for a QR code shown at localhost."""
    context, plots = SCENES[visit.view](visit)
    query = link.write(visit)
    if visit.present and visit.address:
        address = shared_at if shared_at and _is_local(visit.address) else visit.address
        context["qr"] = {"image": _qr(f"{address}?{query}"), "address": address, "local": _is_local(address)}
    html = render(
        f"{visit.view}.html", visit=visit, owns_page=owns_page, text=partial(link.text, visit), **context
    )
    incoming = visit.dataset.incoming
    return {
        "html": {"page": html},
        "plots": plots,
        "link": query,
        "look": {"theme": visit.theme, "embed": visit.embed, "present": visit.present},
        "wants": {
            "address": visit.present and not visit.address,
            "news": visit.view == "data" and visit.dataset.busy,
            "chunk": incoming.received if incoming else None,
        },
    }


def _is_local(address: str) -> bool:
    host = urlsplit(address).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@lru_cache(maxsize=16)
def _qr(url: str) -> str | None:
    try:
        # Any mask scans well from a screen, and trying all eight takes most of the time.
        code = segno.make_qr(url, error="L", mask=2)
    except segno.DataOverflowError:
        return None
    return code.svg_data_uri(light="#fff", omitsize=True)
