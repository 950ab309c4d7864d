"""Answers what is under /api/: JSON, spreadsheets and calendar files."""

import asyncio
from http import HTTPStatus
from urllib.parse import quote, unquote

import msgspec
from aiohttp.web import BaseRequest, Response

from basepyramid_protocol import Code, Refusal, codec, events
from basepyramid_protocol.sentences import t
from basepyramid_protocol.spreadsheets import MAX_ROWS, Table, file_name, read_sheet
from basepyramid_server.features.accounts.credentials import CredentialStore
from basepyramid_server.features.clubs.store import ClubStore
from basepyramid_server.features.own_site import back_end
from basepyramid_server.features.tournaments import calendar
from basepyramid_server.features.tournaments.store import TournamentStore
from basepyramid_server.languages.language import Language
from basepyramid_server.net.rate_limits import AddressLimits
from basepyramid_server.net.responses import HttpRefusal, read_only, respond
from basepyramid_server.net.routes import Call, find
from basepyramid_server.node.http import openapi, workbook
from basepyramid_server.node.http.previews import root_of
from basepyramid_server.runtime.services import Services

_STATUSES: dict[str, HTTPStatus] = {
    Code.BAD_MESSAGE: HTTPStatus.BAD_REQUEST,
    Code.BAD_TOKEN: HTTPStatus.UNAUTHORIZED,
    Code.LOCKED: HTTPStatus.FORBIDDEN,
    Code.BANNED: HTTPStatus.FORBIDDEN,
    Code.NOT_HOST: HTTPStatus.FORBIDDEN,
    Code.WRONG_STATE: HTTPStatus.CONFLICT,
    Code.LIMIT_REACHED: HTTPStatus.CONFLICT,
    Code.RATE_LIMITED: HTTPStatus.TOO_MANY_REQUESTS,
    Code.UNAVAILABLE: HTTPStatus.SERVICE_UNAVAILABLE,
}


async def serve(
    request: BaseRequest, services: Services, address: AddressLimits, language: Language
) -> Response:
    path = request.rel_url.raw_path.removeprefix("/api/")
    parts = [unquote(part) for part in path.strip("/").split("/")]
    method = "GET" if request.method == "HEAD" else request.method
    try:
        if services.site.api_keys and (found := find(method, parts, is_keyed=True)):
            call = Call(services, address, "", found[1])
            return _json(await back_end.serve(found[0], call, request, language))
        if method != "GET":
            return refuse(_no_such_route(), language) if services.site.api_keys else read_only()
        address.spend_here("lookups")
        call = Call(services, address, "", "")
        call.player = await _player(request, call)
        return await _serve_public(parts, call, request, language)
    except Refusal as refusal:
        return refuse(refusal, language)


def refuse(refusal: Refusal, language: Language) -> Response:
    body = codec.encode(
        events.Error(refusal.code, refusal.message, reason=refusal.reason),
        as_json=True,
        write=language.write,
    )
    usual = _STATUSES.get(refusal.code, HTTPStatus.NOT_FOUND)
    response = _json(body, refusal.status if isinstance(refusal, HttpRefusal) else usual)
    if response.status == HTTPStatus.UNAUTHORIZED:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def _json(body: bytes, status: HTTPStatus = HTTPStatus.OK) -> Response:
    return respond(status, "application/json", body)


async def _serve_public(
    parts: list[str], call: Call, request: BaseRequest, language: Language
) -> Response:
    *first, last = parts
    site, query = call.services.site, dict(request.query)
    if parts == ["openapi.json"]:
        call.address.spend_here("replays")
        return _json(openapi.document(site.public_url))
    if first == ["tournament"] and last.endswith(".ics"):
        typed = last.removesuffix(".ics")
        call.address.spend_here("replays")
        async with call.address.guessing():
            stored = await call.services[TournamentStore].find(typed)
        return calendar.serve(stored, typed, site.public_url or root_of(request), language)
    is_known = call.player or back_end.bears_key(request, site)
    if site.join_code is not None and not is_known and parts != ["about"]:
        why = t("This server is for friends only. Send a player's token, or the API key.")
        raise Refusal(Code.BAD_TOKEN, why)
    stem, _, ending = last.rpartition(".")
    if ending in ("csv", "xlsx"):
        return await _spreadsheet([*first, stem], ending, call, query)
    return _json(msgspec.json.encode(await _answer(parts, call, query), enc_hook=language.write))


async def _spreadsheet(
    parts: list[str], ending: str, call: Call, query: dict[str, str]
) -> Response:
    async def page(offset: int) -> Table:
        wanted = query | {"offset": str(offset), "limit": "100"}
        if pages and isinstance(pages[0], events.Leaderboard):
            wanted["day"] = pages[0].day  # even if midnight has come since the first page
        answer = await _answer(parts, call, wanted)
        if not isinstance(answer, Table):
            raise Refusal(Code.NO_SUCH_ROUTE, t("Only a tournament, leaderboard or ladder is CSV."))
        pages.append(answer)
        return answer

    pages: list[Table] = []
    call.address.spend_here("spreadsheets")
    sheet = await read_sheet(page)
    if ending == "csv":
        response = respond(HTTPStatus.OK, "text/csv; charset=utf-8", sheet.as_csv())
    else:  # in a thread, as a large one would hold up every race
        book = await asyncio.to_thread(workbook.as_xlsx, sheet)
        response = respond(HTTPStatus.OK, workbook.KIND, book)
    clubs = call.services[ClubStore]
    club = await clubs.find(query.get("club", "")) if parts == ["leaderboard"] else None
    name = file_name(pages[0], club.name if club else None)
    if sheet.cut:
        response.headers["X-Truncated"] = sheet.cut
        name += f"-first-{MAX_ROWS}-rows"
    name += f".{ending}"
    plain = name.encode("ascii", "replace").decode().replace("?", "_")
    response.headers["Content-Disposition"] = f'attachment; filename="{plain}"' + (
        "" if name == plain else f"; filename*=UTF-8''{quote(name)}"
    )
    return response


async def _player(request: BaseRequest, call: Call) -> str:
    """Gives the player whose token the request bears, or an empty string for a stranger.

    A back end that sends its key with every request is a stranger.
    """
    token = back_end.bearer_of(request)
    if token is None or back_end.bears_key(request, call.services.site):
        return ""
    return (await call.services[CredentialStore].recognise(token))[0]


async def _answer(parts: list[str], call: Call, query: dict[str, str]) -> msgspec.Struct:
    if found := find("GET", parts, is_keyed=False):
        route, call.name = found
        for limit in route.limits:
            await call.address.charge(limit)
        return await route.handler(call, *route.read_query(query, call.name))
    raise _no_such_route()


def _no_such_route() -> Refusal:
    return Refusal(Code.NO_SUCH_ROUTE, t("There is no such route. /api/openapi.json lists them."))
