"""Which part of the server answers an HTTP request."""

from http import HTTPStatus

from aiohttp.web import BaseRequest, Response

from basepyramid_protocol.errors import Refusal
from basepyramid_server.features.accounts import browser_identity as identity
from basepyramid_server.features.challenges.queries import redirect_room_link
from basepyramid_server.net.origins import is_admitted, tidy_origin
from basepyramid_server.net.rate_limits import AddressLimits
from basepyramid_server.net.responses import plain, read_only
from basepyramid_server.node.http import api
from basepyramid_server.node.http.negotiation import languages_wanted
from basepyramid_server.node.http.previews import qr_code
from basepyramid_server.node.http.site import Site
from basepyramid_server.runtime.services import Services
from basepyramid_server.store.database import NewerFormat


class Router:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._origins = frozenset(map(tidy_origin, services.settings.allowed_origins))
        public_url = services.site.public_url
        self._public = frozenset([tidy_origin(public_url)] if public_url else [])
        self._site = Site(services.site, services.languages)

    async def route(
        self, request: BaseRequest, address: AddressLimits, *, healthy: bool, full: bool
    ) -> Response | None:
        """A response, or None to go on with the WebSocket handshake."""
        path = request.rel_url.raw_path
        language = self._services.languages.choose(*languages_wanted(request))
        try:
            if self._services.database.has_newer_format:
                response = plain(HTTPStatus.SERVICE_UNAVAILABLE, NewerFormat().message)
            elif (request.method, path) == ("POST", identity.COOKIE_PATH):
                response = identity.serve_cookie(request, self._public)
            elif (request.method, path) == (
                "POST",
                identity.ARRIVAL_PATH,
            ) and self._services.site.api_keys:
                response = await identity.serve_arrival(request, self._services, address)
            elif path.startswith("/api/"):
                response = await api.serve(request, self._services, address, language)
                if (origin := request.headers.get("Origin", "")) in self._origins:
                    response.headers["Access-Control-Allow-Origin"] = origin
            elif request.method not in ("GET", "HEAD"):
                response = read_only()
            elif path == "/ws":
                if not is_admitted(request, self._origins | self._public):
                    return plain(HTTPStatus.FORBIDDEN, "Pages from other sites cannot connect.")
                address.check_handshake()
                return (
                    plain(HTTPStatus.SERVICE_UNAVAILABLE, "This server is full.") if full else None
                )
            elif path == "/healthz":
                down = plain(HTTPStatus.SERVICE_UNAVAILABLE, "Redis is unavailable.")
                response = plain(HTTPStatus.OK, "ok") if healthy else down
            elif path == "/qr.svg":
                address.spend_here("lookups")
                response = qr_code(request.query.get("link", ""))
            else:
                moved = await redirect_room_link(path, self._services, address)
                response = moved or self._site.serve(path, request, language)
        except Refusal as refusal:
            return api.refuse(refusal, language)
        return response
