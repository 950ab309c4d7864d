"""Serves the browser client. Its files are read once, so no request ever names a path on disk."""

import gzip
from base64 import b64encode
from functools import cache, lru_cache
from hashlib import sha256
from http import HTTPStatus
from importlib.resources import files
from typing import NamedTuple

from websockets.http11 import Request, Response

from basepyramid_server.node.http import previews
from basepyramid_server.node.http.negotiation import already_has, prefers_gzip
from basepyramid_server.node.http.responses import POLICY, plain, respond

# The first part of each path that web/app/routes.js has a page for.
PAGES = {
    *("", "r", "new", "join", "rooms", "watch", "bot", "practice", "ghost", "quick", "daily"),
    *("friend", "leaderboard", "ladder", "clubs", "club", "days", "invite", "profile", "link"),
    *("t", "tournaments", "projector", "c"),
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
_PACKAGE = files("basepyramid_server")
_FOR_GOOD, _FOR_A_DAY = "max-age=31536000, immutable", "max-age=86400"


class File(NamedTuple):
    kind: str
    body: bytes
    zipped: bytes
    tag: str
    caching: str

    @classmethod
    def of(cls, name: str, body: bytes, caching: str) -> "File":
        tag = f'W/"{sha256(body).hexdigest()[:16]}"'
        return cls(_KINDS[_extension(name)], body, gzip.compress(body, mtime=0), tag, caching)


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
    response = respond(status, file.kind, body, cache=file.caching, policy=_policy())
    response.headers.update({"ETag": file.tag, "Vary": "Accept-Encoding"})
    if zipped and status != HTTPStatus.NOT_MODIFIED:
        response.headers["Content-Encoding"] = "gzip"
    return response


@cache
def _static() -> dict[str, File]:
    """Gives the files under /static/.

    The bundle's are named by their content. The manifest and the pictures keep their names, as
    installed apps and chat previews remember them.
    """
    found = {
        name: File.of(name, (_PACKAGE / "web" / name).read_bytes(), _FOR_A_DAY)
        for name in ("manifest.json", "icon.svg")
    }
    for folder, caching in (
        (_PACKAGE / "bundle", _FOR_GOOD),
        (_PACKAGE / "web/pictures", _FOR_A_DAY),
    ):
        for file in folder.iterdir():
            if _extension(file.name) in _KINDS.keys() - {"html"}:
                found[f"{folder.name}/{file.name}"] = File.of(file.name, file.read_bytes(), caching)
    return found


@lru_cache(maxsize=256)
def _page(depth: int, title: str, root: str) -> File:
    """Gives the page for a path this deep. Its links are relative, for proxies that add a path."""
    html = _template().replace('"/static/', f'"{"../" * depth}static/')
    html = html.replace("<!-- preview -->", previews.tags(title, root))
    return File.of("index.html", html.encode(), "no-cache")


@cache
def _template() -> str:
    return (_PACKAGE / "bundle/index.html").read_text(encoding="utf-8")


@cache
def _policy() -> str:
    """Gives the usual security policy, with leave to run the one script written into the page."""
    loader = _template().partition("<script>")[2].partition("</script>")[0]
    digest = b64encode(sha256(loader.encode()).digest()).decode()
    return POLICY.replace("script-src", f"script-src 'sha256-{digest}'")


def _extension(name: str) -> str:
    return name.rpartition(".")[2]
