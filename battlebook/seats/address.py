"""Where to listen. This computer's addresses are read from its interfaces, so nothing is contacted."""

import re
import socket
from ipaddress import ip_address, ip_network

import psutil

from battlebook.engine.errors import BattlebookError

LOOPBACK = "127.0.0.1"
# The likeliest to be a home's own comes first.
HOME_NETWORKS = [ip_network(block) for block in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
# Containers, virtual machines and VPNs have private addresses too, but no phone in the room is on them.
VIRTUAL = re.compile(r"^(br-|bridge|cni|lx[cd]|podman|ppp|tap|u?tun|veth|virbr|wg|zt)|docker|vbox|virtual|vm|vpn", re.I)


def home_addresses() -> dict[str, str]:
    """This computer's private addresses, the likeliest first, each with the name of its interface."""
    try:
        running = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
        interfaces = psutil.net_if_addrs()
    except OSError:
        # The table screen lists these, and must open even where they may not be read.
        return {}
    found = [
        (bool(VIRTUAL.search(name)), rank, name, held.address)
        for name, addresses in interfaces.items()
        for held in addresses
        for rank, network in enumerate(HOME_NETWORKS)
        if name in running and held.family == socket.AF_INET and ip_address(held.address) in network
    ]
    return {address: name for _, _, name, address in sorted(found)}


def chosen(host: str | None) -> str:
    """That address, once checked, or else the home network's. A public address is never chosen unasked."""
    if host is None:
        for address in home_addresses():
            return address
        raise BattlebookError(
            "This computer is not on a home network. Join the players' Wi-Fi, or a phone's hotspot, and try again."
        )
    typed = str(host).strip()
    try:
        given = ip_address(LOOPBACK if typed.casefold() == "localhost" else typed)
    except ValueError:
        raise BattlebookError(f"'{typed[:60]}' is not an address. Give one such as 192.168.1.20.") from None
    if given.is_unspecified:
        raise BattlebookError(f"A link cannot lead to {given}. Give one address of this computer, or none.")
    return str(given)


def site(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
