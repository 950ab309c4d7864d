"""Reads a Redis URL into what redis-py needs to open a connection."""

from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from redis.asyncio.connection import AbstractConnection, Connection, parse_url
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

from basepyramid_server.failure import CannotStart

SENTINEL_PORT = 26379

_BAD_URL = (
    "A Redis URL looks like redis://:PASSWORD@HOST:6379/0, with any / ? # or @ in the password "
    "percent-encoded. docs/scaling.md has the other forms."
)
# These win over the URL's own. Replies are read as RESP2 bytes. A retry could run a script twice.
# And redis-py's time-outs use asyncio.wait_for, which in Python 3.11 can swallow a cancellation.
_FIXED = {"protocol": 2, "decode_responses": False, "socket_timeout": None}


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"

    @classmethod
    def parse(cls, name: str) -> "Address":
        host, _, port = name.rpartition(":")
        return cls(host, int(port))


class RedisUrl:
    """The parts of a URL. Making one raises CannotStart if it is not sound."""

    def __init__(self, url: str) -> None:
        self.sentinels: list[Address] = []
        self.service = ""  # the name by which the sentinels know the primary
        try:
            parts = urlsplit(url)
            # A password cut short by an unencoded character would pass for a host, and be shown.
            if parts.scheme != "unix" and "@" in parts.path + parts.query + parts.fragment:
                raise ValueError
            self.where = parts.netloc.rpartition("@")[2] or parts.path
            if parts.scheme.endswith("+sentinel"):
                url = self._read_sentinels(url)
            self.options: dict[str, Any] = {**parse_url(url), **_FIXED}
            self.options["retry"] = Retry(NoBackoff(), 0)
            self.options.pop("max_connections", None)  # there is no pool
            self._class = self.options.pop("connection_class", Connection)
            if self.sentinels:
                self._sentinel_password = self.options.pop("sentinel_password", None)
            self.connection()  # an unknown option shows only now
        except (ValueError, TypeError, RedisError):
            raise CannotStart(_BAD_URL) from None
        self.has_tls = parts.scheme.startswith("rediss")

    def connection(self, address: Address | None = None) -> AbstractConnection:
        """Makes a connection that is not yet open: to the URL's own host, or else to this one."""
        made: AbstractConnection = self._class(
            **self.options | (address._asdict() if address else {})
        )
        return made

    def sentinel_connection(self, address: Address) -> AbstractConnection:
        options = self.options | {"db": 0, "username": None, "password": self._sentinel_password}
        made: AbstractConnection = self._class(**options | address._asdict())
        return made

    def _read_sentinels(self, url: str) -> str:
        """Notes the sentinels, and gives the same URL as if it were the primary's."""
        parts = urlsplit(url)
        name, _, number = parts.path.strip("/").partition("/")
        places = [urlsplit(f"//{place}") for place in self.where.split(",")]
        if not name or not all(place.hostname for place in places):
            raise ValueError
        self.service = unquote(name)
        self.sentinels = [Address(str(one.hostname), one.port or SENTINEL_PORT) for one in places]
        user = parts.netloc.removesuffix(self.where)
        return f"{parts.scheme.removesuffix('+sentinel')}://{user}primary/{number}?{parts.query}"
