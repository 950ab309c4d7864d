"""Which part of the server answers an HTTP request."""

from collections.abc import Iterable
from http import HTTPStatus
from urllib.parse import parse_qsl

from websockets.http11 import Response

from basepyramid_protocol.errors import Refusal
from basepyramid_server.node.http import api, arrival, cookie, qr, room_links
from basepyramid_server.node.http.negotiation import languages_wanted
from basepyramid_server.node.http.origins import is_admitted, tidy_origin
from basepyramid_server.node.http.responses import plain, read_only
from basepyramid_server.node.http.site import Site
from basepyramid_server.node.net.http_connection import HttpRequest
from basepyramid_server.node.net.rate_limits import AddressLimits
from basepyramid_server.node.services import Services
from basepyramid_server.store.database import NewerFormat


class Router:
    def __init__(self, services: Services, allowed_origins: Iterable[str]) -> None:
        self._services = services
        self._origins = frozenset(map(tidy_origin, allowed_origins))
        public_url = services.site.public_url
        self._public = frozenset([tidy_origin(public_url)] if public_url else [])
        self._site = Site(services.site, services.languages)

    async def route(
        self, request: HttpRequest, address: AddressLimits, *, healthy: bool, full: bool
    ) -> Response | None:
        """A response, or None to go on with the WebSocket handshake."""
        path, _, query = request.path.partition("?")
        language = self._services.languages.choose(*languages_wanted(request))
        if self._services.database.has_newer_format:
            response = plain(HTTPStatus.SERVICE_UNAVAILABLE, NewerFormat().message)
        elif (request.method, path) == ("POST", cookie.PATH):
            response = cookie.serve(request, self._public)
        elif (request.method, path) == ("POST", arrival.PATH) and self._services.site.api_keys:
            try:
                response = await arrival.serve(request, self._services, address)
            except Refusal as refusal:
                response = api.refuse(refusal, language)
        elif path.startswith("/api/"):
            response = await api.serve(request, self._services, address, language)
            for origin in self._origins.intersection(request.headers.get_all("Origin")[:1]):
                response.headers["Access-Control-Allow-Origin"] = origin
        elif request.method not in ("GET", "HEAD"):
            response = read_only()
        elif path == "/ws":
            if not is_admitted(request, self._origins | self._public):
                return plain(HTTPStatus.FORBIDDEN, "Pages from other sites cannot connect.")
            try:
                address.check_handshake()
            except Refusal as refusal:
                return api.refuse(refusal, language)
            return plain(HTTPStatus.SERVICE_UNAVAILABLE, "This server is full.") if full else None
        elif path == "/healthz":
            down = plain(HTTPStatus.SERVICE_UNAVAILABLE, "Redis is unavailable.")
            response = plain(HTTPStatus.OK, "ok") if healthy else down
        elif path == "/qr.svg":
            try:
                address.spend_here("lookups")
                response = qr.serve(dict(parse_qsl(query)).get("link", ""))
            except Refusal as refusal:
                response = api.refuse(refusal, language)
        else:
            moved = await room_links.redirect(path, self._services.store, address)
            response = moved or self._site.serve(path, request, language)
        return response
