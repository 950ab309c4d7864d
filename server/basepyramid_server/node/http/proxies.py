"""Whose request this is, when it may have come through proxies."""

import logging
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address, ip_network

from basepyramid_server.failure import CannotStart

# One household or office is given at least this much of IPv6, so it counts as one address.
IPV6_PREFIX = 64
WARNING_GAP_S = 3600  # any stranger can cause the warning

log = logging.getLogger(__name__)


class Proxies:
    def __init__(self, trusted: Iterable[str]) -> None:
        try:
            self._trusted = [ip_network(network, strict=False) for network in trusted]
        except ValueError:
            raise CannotStart(
                "A trusted proxy is an address or a network, like 10.0.0.0/8; or give only `none`."
            ) from None
        self._quiet_until = time.monotonic()

    def is_trusted(self, peer: str) -> bool:
        found = _parse(peer) if self._trusted else None
        return found is not None and any(found in network for network in self._trusted)

    def client(self, peer: str, forwarded_for: Iterable[str] = ()) -> str:
        """Gives the nearest hop that is not a trusted proxy. It could have made up the rest."""
        hops = [hop for header in forwarded_for for hop in header.split(",")]
        found = _parse(peer)
        while found and hops:
            if not any(found in network for network in self._trusted):
                self._warn_of(found)
                break
            if (hop := _parse(hops.pop().strip())) is None:
                break
            found = hop
        if isinstance(found, IPv6Address):
            return str(IPv6Network((int(found), IPV6_PREFIX), strict=False))
        return str(found)

    def _warn_of(self, sender: IPv4Address | IPv6Address) -> None:
        """Logs only the kind of the sender's address, as the sender may be a client."""
        if (now := time.monotonic()) < self._quiet_until:
            return
        self._quiet_until = now + WARNING_GAP_S
        kind = "loopback" if sender.is_loopback else "private" if sender.is_private else "public"
        log.warning(
            "Ignored X-Forwarded-For from a sender that is not trusted. If that is a proxy of "
            "yours, add its address to --trusted-proxy: until then, all its clients share the "
            "limits of one address.",
            extra={"sender": kind},
        )


@lru_cache(maxsize=256)  # a page's requests come together, and parsing is slow
def _parse(text: str) -> IPv4Address | IPv6Address | None:
    # Some proxies add brackets, the port, or both.
    for bare in (text.removeprefix("[").removesuffix("]"), text.rpartition(":")[0].strip("[]")):
        with suppress(ValueError):
            address = ip_address(bare)
            return (isinstance(address, IPv6Address) and address.ipv4_mapped) or address
    return None
