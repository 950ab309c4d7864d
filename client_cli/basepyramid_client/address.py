"""Servers and room links, as people type them."""

import re
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import quote, unquote, urlsplit

from basepyramid_protocol.codes import tidy_code
from basepyramid_protocol.errors import bad_input

LOCAL_HOST = "127.0.0.1"
DEFAULT_PORT = 8765

_SCHEME_PORTS = {"": DEFAULT_PORT, "http": 80, "ws": 80, "https": 443, "wss": 443}
_HOST = re.compile(r"[\w-]{1,63}(\.[\w-]{1,63})*\.?|[0-9a-f]*:[0-9a-f:.]+")
_LINK = re.compile(r"/(?:r|c|t|projector|watch|replay)/([^/?#]*)")
# The start of a link that may stand among other words, up to its code.
_SERVER_OF_LINK = re.compile(
    r"(?:\w+://|\[(?=[0-9a-f:]+\])|\w)[^\s<>()\"']*?(?=/(?:r|c|t|projector|watch|replay)/)"
)
_WRAPPING = " \t\r\n<>\"'"


@dataclass(frozen=True)
class Address:
    host: str = LOCAL_HOST
    port: int = DEFAULT_PORT
    secure: bool = False
    path: str = ""  # where a proxy has mounted the server

    @classmethod
    def parse(cls, typed: str) -> "Address":
        """Read `host`, `host:port`, `http(s)://...` or `ws(s)://...`."""
        text = typed.strip(_WRAPPING)
        if "/" not in text and "[" not in text and text.count(":") > 1:
            text = f"[{text}]"
        try:
            parts = urlsplit(text if "://" in text else f"//{text}")
            host, port = parts.hostname or "", parts.port
            if parts.scheme not in _SCHEME_PORTS or not _HOST.fullmatch(host) or port == 0:
                raise ValueError
        except ValueError:
            raise bad_input(
                f"{typed[:80]!r} is not a server: write host, host:port or a URL."
            ) from None
        return cls(
            LOCAL_HOST if host == "localhost" else host,
            port or _SCHEME_PORTS[parts.scheme],
            parts.scheme in ("https", "wss"),
            _LINK.split(parts.path)[0].rstrip("/").removesuffix("/ws"),
        )

    @property
    def url(self) -> str:
        return f"{'wss' if self.secure else 'ws'}://{self._host_and_port}{self.path}/ws"

    def link(self, path: str, join_code: str | None = None) -> str:
        """The URL of one of the browser client's pages. Only an invitation holds the join code."""
        if join_code and path.startswith(("r/", "c/", "t/", "invite/")):
            words = quote(join_code.strip(), safe="")  # a chat would cut punctuation off its end
            path += "#join=" + re.sub(r"[._~-]$", lambda mark: f"%{ord(mark[0]):X}", words)
        scheme = "https" if self.secure else "http"
        host = self._host_and_port.removesuffix(f":{_SCHEME_PORTS[scheme]}")
        return f"{scheme}://{host}{self.path}/{path}"

    @property
    def is_loopback(self) -> bool:
        try:
            return ip_address(self.host).is_loopback
        except ValueError:
            return False

    def __str__(self) -> str:
        """A short form that `parse` reads back."""
        if self.secure:
            return f"https://{self._host_and_port.removesuffix(':443')}{self.path}"
        return f"{self._host_and_port}{self.path}"

    @property
    def _host_and_port(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def parse_room(typed: str) -> tuple[Address | None, str]:
    """The server and the code in a link to a room or a replay, or None and a bare code."""
    server = _SERVER_OF_LINK.search(typed)
    return Address.parse(server[0]) if server else None, tidy_code(typed)


def join_code_in(typed: str) -> str | None:
    """The join code in an invitation's link, without punctuation that follows the link."""
    found = re.search(r'#join=([^\s<>"]*[^\s<>".,;:!?)])', typed)
    return unquote(found[1]) if found else None
