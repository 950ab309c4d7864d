"""Read-only JSON and CSV, from the code that answers the same requests on a socket."""

from http import HTTPStatus
from urllib.parse import quote

import msgspec
from websockets.http11 import Request, Response

from basepyramid_protocol import codec, codes, events, requests
from basepyramid_protocol.errors import Code, Refusal, bad_input
from basepyramid_protocol.sentences import t
from basepyramid_protocol.spreadsheets import Table, file_name, whole_csv
from basepyramid_server.node.http import calendar
from basepyramid_server.node.http.previews import root_of
from basepyramid_server.node.http.responses import respond
from basepyramid_server.node.net.rate_limits import AddressLimits
from basepyramid_server.node.services import Services

_STATUSES: dict[str, HTTPStatus] = {
    Code.BAD_MESSAGE: HTTPStatus.BAD_REQUEST,
    Code.BAD_TOKEN: HTTPStatus.UNAUTHORIZED,
    Code.LOCKED: HTTPStatus.FORBIDDEN,
    Code.BANNED: HTTPStatus.FORBIDDEN,
    Code.RATE_LIMITED: HTTPStatus.TOO_MANY_REQUESTS,
    Code.UNAVAILABLE: HTTPStatus.SERVICE_UNAVAILABLE,
}


async def serve(
    route: str, query: dict[str, str], request: Request, services: Services, address: AddressLimits
) -> Response:
    try:
        address.spend_here("lookups")
        me = await _player(request, services)
        if route.endswith(".csv"):
            return await _spreadsheet(route.removesuffix(".csv"), query, me, services, address)
        if route.startswith("tournament/") and route.endswith(".ics"):
            typed = route.removeprefix("tournament/").removesuffix(".ics")
            address.spend_here("replays")
            async with address.guessing():
                stored = await services.store.tournaments.find(typed)
            return calendar.serve(stored, typed, root_of(request))
        answer = await _answer(route, query, me, services, address)
    except Refusal as refusal:
        return refuse(refusal)
    return respond(HTTPStatus.OK, "application/json", codec.encode(answer, as_json=True))


def refuse(refusal: Refusal) -> Response:
    body = codec.encode(events.Error(refusal.code, refusal.message), as_json=True)
    return respond(_STATUSES.get(refusal.code, HTTPStatus.NOT_FOUND), "application/json", body)


async def _spreadsheet(
    route: str, query: dict[str, str], me: str, services: Services, address: AddressLimits
) -> Response:
    async def page(offset: int) -> Table:
        wanted = query | {"offset": str(offset), "limit": "100"}
        if pages and isinstance(pages[0], events.Leaderboard):
            wanted["day"] = pages[0].day  # even if midnight has come since the first page
        answer = await _answer(route, wanted, me, services, address)
        if not isinstance(answer, Table):
            raise Refusal(Code.NO_SUCH_ROUTE, t("Only a tournament, leaderboard or ladder is CSV."))
        pages.append(answer)
        return answer

    pages: list[Table] = []
    address.spend_here("spreadsheets")
    response = respond(HTTPStatus.OK, "text/csv; charset=utf-8", await whole_csv(page))
    club = (
        await services.store.clubs.find(query.get("club", "")) if route == "leaderboard" else None
    )
    name = file_name(pages[0], club.name if club else None)
    plain = name.encode("ascii", "replace").decode().replace("?", "_")
    response.headers["Content-Disposition"] = f'attachment; filename="{plain}"' + (
        "" if name == plain else f"; filename*=UTF-8''{quote(name)}"
    )
    return response


async def _player(request: Request, services: Services) -> str:
    """Gives the player whose token the request bears, or an empty string for a stranger.

    Other schemes of authorization are passed over: they are meant for a proxy.
    """
    scheme, _, token = "".join(request.headers.get_all("Authorization")).partition(" ")
    if scheme.lower() != "bearer" or not token.isascii():
        return ""
    return (await services.store.credentials.recognise(token.strip()))[0]


async def _answer(
    route: str, query: dict[str, str], me: str, services: Services, address: AddressLimits
) -> events.Event:
    match route.strip("/").split("/"):
        case ["rooms"]:
            return await services.queries.rooms()
        case ["leaderboard"]:
            return await services.tables.leaderboard(
                _request(query, requests.Leaderboard), me, address
            )
        case ["ladder"]:
            return await services.tables.ladder(_request(query, requests.Ladder), me)
        case ["tournament", code]:
            asked = _request(query | {"tournament": code}, requests.Standings)
            async with address.guessing():
                return await services.tournament_queries.standings(asked, me)
        case ["challenge", code]:
            address.spend_here("replays")
            async with address.guessing():
                return await services.challenge_queries.challenge(code[:200], me)
        case ["tournaments"]:
            return await services.tournament_queries.listed(me, address)
        case ["feed"]:
            address.spend_here("replays")
            return await services.tournament_queries.results(_request(query, requests.Feed))
        case ["about"]:
            return services.about
        case ["profile", player]:
            return await services.queries.profile(
                _request({"player": player}, requests.Profile), me
            )
        case ["replay", code]:
            address.spend_here("replays")
            by = "race" if len(code) == codes.RACE_ID_LENGTH else "room"
            async with address.guessing():
                return await services.replays.replay(_request({by: code}, requests.Replay), me)
    raise Refusal(
        Code.NO_SUCH_ROUTE,
        t(
            "The routes are about, rooms, leaderboard, ladder, feed, tournaments, tournament/CODE, "
            "challenge/CODE, profile/ID and replay/ID."
        ),
    )


def _request(query: dict[str, str], kind: type[codec.M]) -> codec.M:
    try:
        return msgspec.convert(query, kind, strict=False)
    except msgspec.ValidationError as error:
        raise bad_input(t("Bad query: {fault}.", fault=str(error)[:200])) from None
