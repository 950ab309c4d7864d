"""The browser client's files. They are read once, so no request ever names a path on disk."""

import gzip
import posixpath
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from hashlib import sha256
from http import HTTPStatus
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import NamedTuple

from websockets.http11 import Request, Response

from basepyramid_server.node.http import previews
from basepyramid_server.node.http.negotiation import already_has, prefers_gzip
from basepyramid_server.node.http.responses import plain, respond

# The first part of each path that web/app/routes.js has a page for.
PAGES = {
    *("", "r", "new", "join", "rooms", "watch", "bot", "practice", "ghost", "quick", "daily"),
    *("friend", "leaderboard", "ladder", "clubs", "invite", "profile", "link"),
    *("t", "tournaments", "projector"),
    *("replay", "review", "retry", "about", "learn", "bots", "practise"),
}
_KINDS = {
    "js": "text/javascript; charset=utf-8",
    "css": "text/css; charset=utf-8",
    "html": "text/html; charset=utf-8",
    "svg": "image/svg+xml; charset=utf-8",
    "json": "application/manifest+json",
    "png": "image/png",
}
# Comments with lines to themselves, which hold the types, are a fifth of a script's download.
# They are served as empty lines, so that an error's line number is still right.
_COMMENT_LINES = re.compile(rb"^ *(//[^\n]*|/\*\*((?!\*/).)*\*/)$", re.MULTILINE | re.DOTALL)


class File(NamedTuple):
    kind: str
    body: bytes
    zipped: bytes
    tag: str

    @classmethod
    def of(cls, name: str, body: bytes) -> "File":
        kind = _KINDS[name.rpartition(".")[2]]
        if name.endswith(".js"):
            body = _COMMENT_LINES.sub(lambda comment: b"\n" * comment[0].count(b"\n"), body)
        return cls(kind, body, gzip.compress(body, mtime=0), f'W/"{sha256(body).hexdigest()[:16]}"')


def serve(path: str, request: Request) -> Response:
    status = HTTPStatus.OK
    if path.startswith("/static/"):
        if (file := _static().get(path.removeprefix("/static/"))) is None:
            return plain(HTTPStatus.NOT_FOUND, "Not found.")
    else:
        first, *rest = path.removeprefix("/").split("/", maxsplit=8)
        file = _page(len(rest), previews.title_of(first), previews.root_of(request))
        if first not in PAGES:
            status = HTTPStatus.NOT_FOUND  # the page itself says so, and offers a next step
    zipped = prefers_gzip(request)
    body = file.zipped if zipped else file.body
    if status == HTTPStatus.OK and already_has(request, file.tag):
        status = HTTPStatus.NOT_MODIFIED
    response = respond(status, file.kind, body, cache="no-cache")
    response.headers.update({"ETag": file.tag, "Vary": "Accept-Encoding"})
    if zipped and status != HTTPStatus.NOT_MODIFIED:
        response.headers["Content-Encoding"] = "gzip"
    return response


@cache
def _static() -> dict[str, File]:
    def walk(folder: Traversable, prefix: str) -> Iterator[tuple[str, File]]:
        for entry in folder.iterdir():
            if entry.is_dir():
                yield from walk(entry, f"{prefix}{entry.name}/")
            elif entry.name.endswith((".js", ".css", ".svg", ".json", ".png")):
                yield prefix + entry.name, File.of(entry.name, entry.read_bytes())

    return dict(walk(files("basepyramid_server") / "web", ""))


@lru_cache(maxsize=256)
def _page(depth: int, title: str, root: str) -> File:
    """Gives the page for a path this deep. Its links are relative, for proxies that add a path."""
    html = _template().replace('"/static/', f'"{"../" * depth}static/')
    html = html.replace("<!-- preview -->", previews.tags(title, root))
    return File.of("index.html", html.encode())


@cache
def _template() -> str:
    # Named up front, the modules load together rather than one level of imports at a time.
    modules = sorted(_imported_by("main.js", set()))
    preloads = "".join(f'<link rel="modulepreload" href="/static/{name}">' for name in modules)
    html = (files("basepyramid_server") / "web" / "index.html").read_text(encoding="utf-8")
    return html.replace("<!-- modules -->", preloads)


def _imported_by(module: str, found: set[str]) -> set[str]:
    """Adds to `found` a module, and all that must load before it can run."""
    found.add(module)
    source = _static()[module].body.decode()
    for path in re.findall(r'^(?:import .*|\} )from "(.+)";$', source, re.MULTILINE):
        if (name := posixpath.normpath(f"{module}/../{path}")) not in found:
            _imported_by(name, found)
    return found
