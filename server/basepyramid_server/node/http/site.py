"""Serves the browser client. Its files are read once, so no request ever names a path on disk."""

import gzip
import json
import re
from base64 import b64encode
from functools import cache, lru_cache
from hashlib import sha256
from html import escape
from http import HTTPStatus
from importlib.resources import files
from typing import NamedTuple
from urllib.parse import unquote

from aiohttp.web import BaseRequest, Response

from basepyramid_server.languages.language import Language
from basepyramid_server.languages.offered import Languages
from basepyramid_server.net.origins import tidy_origin
from basepyramid_server.net.responses import POLICY, plain, respond
from basepyramid_server.node.http import previews
from basepyramid_server.node.http.negotiation import already_has, prefers_gzip
from basepyramid_server.runtime.site_settings import SiteSettings

# The first part of each path that web/app/routes.js has a page for.
PAGES = {
    *("", "r", "new", "join", "rooms", "watch", "bot", "practice", "ghost", "quick", "daily"),
    *("friend", "leaderboard", "ladder", "clubs", "club", "days", "invite", "profile", "link"),
    *("t", "tournaments", "projector", "c", "inbox", "admin"),
    *("replay", "review", "retry", "about", "learn", "bots", "practise", "puzzles", "rush"),
}
_KINDS = {
    "js": "text/javascript; charset=utf-8",
    "css": "text/css; charset=utf-8",
    "html": "text/html; charset=utf-8",
    "svg": "image/svg+xml; charset=utf-8",
    "json": "application/manifest+json",
    "png": "image/png",
    "jpg": "image/jpeg",
    "webp": "image/webp",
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
        tag = sha256(body).hexdigest()[:16]
        return cls(_KINDS[_extension(name)], body, gzip.compress(body, mtime=0), tag, caching)


class Site:
    """The client, in the name and the colours of the operator's site if there is one."""

    def __init__(self, settings: SiteSettings, languages: Languages) -> None:
        self._languages = languages
        self._catalogues = {previews.catalogue_name(one): one for one in languages.by_tag.values()}
        self._settings, self._files = settings, dict(_static())
        self._framers = [tidy_origin(origin) for origin in settings.embed_origins]
        self._policy = _policy()
        if self._framers:
            allowed = f"frame-ancestors {' '.join(self._framers)}"
            self._policy = self._policy.replace("frame-ancestors 'none'", allowed)
        self._template = self._dressed(_template())
        self._page = lru_cache(maxsize=256)(self._write_page)

    def serve(self, path: str, request: BaseRequest, language: Language) -> Response:
        status = HTTPStatus.OK
        if path.startswith("/static/"):
            if (file := self._file_named(path.removeprefix("/static/"))) is None:
                return plain(HTTPStatus.NOT_FOUND, "Not found.")
        else:
            depth = min(8, path.count("/") - 1)
            first = _page_named(path)
            root = self._settings.public_url or previews.root_of(request)
            file = self._page(depth, previews.title_of(first), root, language)
            if first not in PAGES:
                status = HTTPStatus.NOT_FOUND  # the page itself says so, and offers a next step
        zipped = prefers_gzip(request)
        body = file.zipped if zipped else file.body
        if status == HTTPStatus.OK and already_has(request, file.tag):
            status = HTTPStatus.NOT_MODIFIED
        response = respond(status, file.kind, body, cache=file.caching, policy=self._policy)
        response.headers.update({"ETag": f'W/"{file.tag}"', "Vary": "Accept-Encoding"})
        if not path.startswith("/static/"):
            response.headers.add("Vary", "Accept-Language")
        if path == "/static/worker.js":
            response.headers["Service-Worker-Allowed"] = "../"  # the site's root
        if zipped and status != HTTPStatus.NOT_MODIFIED:
            response.headers["Content-Encoding"] = "gzip"
        return response

    def _file_named(self, name: str) -> File | None:
        if name in self._catalogues:
            return _catalogue(self._catalogues[name])
        return self._files.get(name)

    def _write_page(self, depth: int, title: str, root: str, language: Language) -> File:
        """Gives the page for a path this deep. Links are relative, for proxies that add a path."""
        html = self._template.replace('"/static/', f'"{"../" * depth}static/')
        tags = previews.tags(title, root, self._settings.name, language)
        html = previews.fill_in(html.replace("<!-- preview -->", tags), language, self._languages)
        return File.of("index.html", html.encode(), "no-cache")

    def _dressed(self, html: str) -> str:
        """Adds the site's files to the page, and the facts that web/net/site.js reads."""
        site, head = self._settings, ""
        logo = site.logo and self._add("logo", *site.logo)
        facts = {
            "name": site.name,
            "url": site.url,
            "logo": logo,
            "publicUrl": site.public_url,
            "origins": self._framers + ([tidy_origin(site.url)] if site.url else []),
            "hasMembers": bool(site.api_keys),
            "friendsOnly": site.join_code is not None,
            "membersOnly": site.members_only,
        }
        if facts := {name: held for name, held in facts.items() if held}:
            head += f'<meta name="site" content="{escape(json.dumps(facts))}">'
        if site.theme is not None:
            theme = self._add("theme", "css", site.theme.encode())
            head += f'<link rel="stylesheet" href="/{theme}">'
        if logo:
            html = html.replace('"/static/icon.svg"', f'"/{logo}"')
        if site.name:
            html = html.replace("<title>Base Pyramid", f"<title>{escape(site.name)}")
            named = json.loads(self._files["manifest.json"].body)
            named |= {"name": site.name, "short_name": site.name}
            manifest = File.of("manifest.json", json.dumps(named).encode(), _FOR_A_DAY)
            self._files["manifest.json"] = manifest
        return html.replace("</head>", f"{head}</head>")

    def _add(self, stem: str, extension: str, body: bytes) -> str:
        """Serves one of the operator's files, named by its content. Gives its path."""
        name = f"site/{stem}-{sha256(body).hexdigest()[:12]}.{extension}"
        self._files[name] = File.of(name, body, _FOR_GOOD)
        return f"static/{name}"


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
    worker = (_PACKAGE / "web/notifications/worker.js").read_bytes()
    found["worker.js"] = File.of("worker.js", worker, "no-cache")
    for folder, caching in (
        (_PACKAGE / "bundle", _FOR_GOOD),
        (_PACKAGE / "web/pictures", _FOR_A_DAY),
    ):
        for file in folder.iterdir():
            if _extension(file.name) in _KINDS.keys() - {"html"}:
                found[f"{folder.name}/{file.name}"] = File.of(file.name, file.read_bytes(), caching)
    return found


@cache
def _catalogue(language: Language) -> File:
    body = json.dumps(language.for_browser(), ensure_ascii=False, separators=(",", ":")).encode()
    return File.of("catalogue.json", body, _FOR_GOOD)._replace(kind="application/json")


@cache
def _template() -> str:
    return (_PACKAGE / "bundle/index.html").read_text(encoding="utf-8")


@cache
def _policy() -> str:
    """Gives the usual security policy, with leave to run the one script written into the page."""
    loader = _template().partition("<script>")[2].partition("</script>")[0]
    digest = b64encode(sha256(loader.encode()).digest()).decode()
    return POLICY.replace("script-src", f"script-src 'sha256-{digest}'")


def _page_named(path: str) -> str:
    """Gives a path's first part, tidied as web/app/router.js tidies it."""
    words = re.search(r"[^\W_](?:[^/]*[^\W_])?", unquote(path))
    return words[0].lower() if words else ""


def _extension(name: str) -> str:
    return name.rpartition(".")[2]
