"""This machine's own names and addresses, read from its interfaces. Nothing is sent to find them."""

import ipaddress
import socket
from collections.abc import Iterable

import ifaddr

_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tailscale", "wg")


def own_addresses() -> list[str]:
    """The IPv4 addresses that another machine could use, the likeliest for a classroom first."""
    found = [
        (adapter.nice_name.lower().startswith(_VIRTUAL), ipaddress.ip_address(ip.ip).is_link_local, ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not ipaddress.ip_address(ip.ip).is_loopback
    ]
    return [address for *_, address in sorted(found, key=lambda entry: entry[:2])]


def allowed_origins(port: int, share: bool, public_hosts: Iterable[str]) -> list[str]:
    """The pages that may open a websocket, each as host:port."""
    hosts = ["localhost", "127.0.0.1"]
    if share:
        name = socket.gethostname().lower()  # getfqdn would ask a name server
        short = name.partition(".")[0]
        hosts += [*own_addresses(), name, short, f"{short}.local"]
    origins = [f"{host}:{port}" for host in hosts]
    for given in public_hosts:
        host = given.lower().rpartition("://")[2].partition("/")[0]
        origins += [host] if ":" in host else [f"{host}:{number}" for number in (80, 443, port)]
    return list(dict.fromkeys(origins))
