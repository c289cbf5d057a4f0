"""This machine's names and addresses, read from its interfaces and routes. Nothing is sent to find them."""

import ipaddress
import re
import socket
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import SplitResult, urlsplit

import ifaddr

from pacbayes.web.shell import is_local

_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tailscale", "wg")
# A default route's row, on Linux, Windows and macOS. It names the interface, or the interface's address.
_DEFAULT_ROUTE = re.compile(r"^(?:\S+\t0{8}\t|\s*0\.0\.0\.0\s+0\.0\.0\.0\s|default\s).*", re.MULTILINE)


def routing_table() -> str:
    try:
        if sys.platform == "linux":
            return Path("/proc/net/route").read_text()
        return subprocess.check_output(["netstat", "-rn"], text=True, errors="replace", timeout=5)
    except (OSError, subprocess.SubprocessError):
        return ""


def own_addresses() -> list[str]:
    """The IPv4 addresses that another machine could use, the likeliest for a classroom first: that of the
    default route, unless it is a VPN's."""
    routed = set(" ".join(_DEFAULT_ROUTE.findall(routing_table())).split())
    found = [
        (
            adapter.nice_name.lower().startswith(_VIRTUAL),
            routed.isdisjoint([adapter.name, ip.ip]),
            ipaddress.ip_address(ip.ip).is_link_local,
            ip.ip,
        )
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not ipaddress.ip_address(ip.ip).is_loopback
    ]
    return [address for *_, address in sorted(found, key=lambda entry: entry[:3])]


def _split(public_host: str) -> SplitResult:
    return urlsplit(public_host if "://" in public_host else f"//{public_host}")


def public_urls(public_hosts: Iterable[str]) -> list[str]:
    """The page at each public host, those that a phone can reach first."""
    urls = []
    for parts in map(_split, public_hosts):
        scheme = parts.scheme or ("https" if parts.netloc.endswith(":443") else "http")
        prefix = parts.path.rstrip("/").removesuffix("/app")
        urls.append(f"{scheme}://{parts.netloc.removesuffix(':443')}{prefix}/app")
    return sorted(urls, key=is_local)


def allowed_origins(port: int, share: bool, public_hosts: Iterable[str]) -> list[str]:
    """The pages that may open a websocket, each as host:port."""
    hosts = ["localhost", "127.0.0.1"]
    if share:
        name = socket.gethostname().lower()  # getfqdn would ask a name server
        short = name.partition(".")[0]
        hosts += [*own_addresses(), name, short, f"{short}.local"]
    origins = [f"{host}:{port}" for host in hosts]
    for given in public_hosts:
        # A browser leaves the port 443 out of an origin, and Bokeh takes an origin with none for port 80.
        host = _split(given).netloc.lower().removesuffix(":443")
        origins += [host] if ":" in host else [f"{host}:{number}" for number in (80, 443, port)]
    return list(dict.fromkeys(origins))
