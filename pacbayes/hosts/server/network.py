"""This machine's names and addresses, read from its interfaces and routes. Nothing is sent to find them."""

import ipaddress
import re
import socket
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import SplitResult, urlsplit

import idna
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
    ranks = {}
    for adapter in ifaddr.get_adapters():
        is_virtual = adapter.nice_name.lower().startswith(_VIRTUAL)
        for address in (ipaddress.ip_address(each.ip) for each in adapter.ips if isinstance(each.ip, str)):
            is_routed = adapter.name in routed or str(address) in routed
            if not address.is_loopback:
                ranks[str(address)] = is_virtual, not is_routed, address.is_link_local
    return sorted(ranks, key=lambda address: ranks[address])


def _split(public_host: str) -> SplitResult:
    """Its parts, with the host's name as a browser sends it: bücher.example is xn--bcher-kva.example."""
    parts = urlsplit(public_host if "://" in public_host else f"//{public_host}")
    if parts.netloc.isascii():
        return parts
    name, colon, port = parts.netloc.partition(":")
    try:
        ascii_name = idna.encode(name, uts46=True).decode()  # Python's own codec would turn ß into ss
    except idna.IDNAError as error:
        raise ValueError(f"--public-host is {public_host!r}, which is not a host's name: {error}") from None
    return parts._replace(netloc=ascii_name + colon + port)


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
        if ":" in host:
            origins.append(host)
        else:
            origins += [f"{host}:{number}" for number in (80, 443, port)]
    return list(dict.fromkeys(origins))
