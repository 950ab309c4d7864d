"""What the node's port answers besides WebSocket frames."""

from http import HTTPStatus
from urllib.parse import urlsplit

from websockets.asyncio.server import ServerConnection
from websockets.http11 import Request, Response

FRONT_PAGE = """\
This is a basepyramid server: races of Base Pyramid Solitaire.

To play here, install basepyramid and give it this page's address:

    basepyramid --server ADDRESS
    basepyramid join ROOM-LINK
"""


def route(
    socket: ServerConnection, request: Request, *, healthy: bool, full: bool
) -> Response | None:
    """A response, or None to go on with the WebSocket handshake."""
    path = request.path.partition("?")[0]
    if path == "/ws":
        if not _is_own_origin(request):
            status, text = HTTPStatus.FORBIDDEN, "Pages from other sites cannot connect.\n"
        elif full:
            status, text = HTTPStatus.SERVICE_UNAVAILABLE, "This server is full.\n"
        else:
            return None
    elif path == "/healthz":
        status, text = HTTPStatus.OK, "ok\n"
        if not healthy:
            status, text = HTTPStatus.SERVICE_UNAVAILABLE, "Redis is unavailable.\n"
    elif path == "/" or path.startswith("/r/"):
        status, text = HTTPStatus.OK, FRONT_PAGE
    else:
        status, text = HTTPStatus.NOT_FOUND, "Not found.\n"
    response = socket.respond(status, text)
    response.headers["Content-Security-Policy"] = "default-src 'none'; frame-ancestors 'none'"
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response


def _is_own_origin(request: Request) -> bool:
    """Browsers always send an Origin. Other programs send none, and are let in."""
    hosts = [host.lower() for host in request.headers.get_all("Host")]
    try:
        origins = [urlsplit(origin).netloc.lower() for origin in request.headers.get_all("Origin")]
    except ValueError:
        return False
    return all([origin] == hosts for origin in origins)
