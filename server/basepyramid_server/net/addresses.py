"""Binds the listening socket, and finds the address at which others can reach this machine."""

import errno
import socket
from ipaddress import ip_address

import psutil

from basepyramid_server.failure import CannotStart

# Room for a dead node's clients to come all at once. The system may allow fewer.
BACKLOG = 65_535
RECEIVE_BYTES = 8192
EVERY_ADDRESS = ("0.0.0.0", "::", "")
# Bridges for containers and virtual machines, and tunnels: seldom the way that a friend comes in.
_VIRTUAL = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tap", "wg")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def lan_host() -> str:
    """The address that others on this network most likely reach this machine by."""
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = [
        (name.startswith(_VIRTUAL), not ip_address(entry.address).is_private, entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
        if not (is_loopback(entry.address) or ip_address(entry.address).is_link_local)
    ]
    return min(found, key=lambda entry: entry[:2])[2] if found else socket.gethostname()


def lan_address(host: str, port: int) -> str | None:
    """Where other machines can reach what listens here, if they can."""
    if is_loopback(host):
        return None
    return host_and_port(lan_host() if host in EVERY_ADDRESS else host, port)


def host_and_port(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def bind(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server(
            (host, port), family=family, backlog=BACKLOG, dualstack_ipv6=host == "::"
        )
    except (OSError, TypeError, ValueError) as error:
        code = error.errno if isinstance(error, OSError) else None
        reason = {
            errno.EADDRINUSE: "the port is in use, so stop what has it or give another --port",
            errno.EACCES: "this user may not open that port, so give another --port",
        }.get(code or 0, "this machine has no such address, so give another --host")
        raise CannotStart(f"Cannot listen on {host_and_port(host, port)}: {reason}.") from None
    # Requests are tiny. This bounds how many of a flooder's are parsed in one turn of the loop.
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, RECEIVE_BYTES)
    # asyncio's own loop does not set this on sockets from a listener that it did not make.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
