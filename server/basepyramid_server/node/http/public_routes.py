"""The routes that anybody can read, from the code that answers the same requests on a socket."""

from basepyramid_protocol import codes, events, requests
from basepyramid_server.node.http.routes import Call, Route


async def about(call: Call) -> events.About:
    """Who runs the server."""
    return call.services.about


async def rooms(call: Call) -> events.Rooms:
    """The public rooms."""
    return await call.services.queries.rooms()


async def leaderboard(call: Call) -> events.Leaderboard:
    """A page of a day's or a week's table."""
    asked = call.asked(requests.Leaderboard)
    return await call.services.tables.leaderboard(asked, call.me, call.address)


async def ladder(call: Call) -> events.Ladder:
    """A page of the ratings."""
    return await call.services.tables.ladder(call.asked(requests.Ladder), call.me)


async def standings(call: Call) -> events.Standings:
    """A page of a tournament's standings."""
    asked = call.asked(requests.Standings, tournament=call.name)
    async with call.address.guessing():
        return await call.services.tournament_queries.standings(asked, call.me)


async def challenge(call: Call) -> events.Challenge:
    """A challenge, and its table."""
    call.address.spend_here("replays")
    async with call.address.guessing():
        return await call.services.challenge_queries.challenge(call.name[:200], call.me)


async def tournaments(call: Call) -> events.Tournaments:
    """The tournaments that can be entered."""
    return await call.services.tournament_queries.listed(call.me, call.address)


async def feed(call: Call) -> events.Feed:
    """The results of public races and tournaments, in the order that they finished."""
    call.address.spend_here("replays")
    return await call.services.tournament_queries.results(call.asked(requests.Feed))


async def profile(call: Call) -> events.Profile:
    """A player's record."""
    asked = call._replace(query={}).asked(requests.Profile, player=call.name)
    return await call.services.queries.profile(asked, call.me)


async def replay(call: Call) -> events.Replay:
    """A finished race, by its id or its room's code."""
    call.address.spend_here("replays")
    by = "race" if len(call.name) == codes.RACE_ID_LENGTH else "room"
    asked = call._replace(query={}).asked(requests.Replay, **{by: call.name})
    async with call.address.guessing():
        return (await call.services.replays.replay(asked, call.me))[0]


ROUTES = [
    Route("GET", "about", events.About, about),
    Route("GET", "rooms", events.Rooms, rooms),
    Route("GET", "leaderboard", events.Leaderboard, leaderboard, requests.Leaderboard),
    Route("GET", "ladder", events.Ladder, ladder, requests.Ladder),
    Route("GET", "feed", events.Feed, feed, requests.Feed),
    Route("GET", "tournaments", events.Tournaments, tournaments),
    Route("GET", "tournament/{code}", events.Standings, standings, requests.Standings),
    Route("GET", "challenge/{code}", events.Challenge, challenge),
    Route("GET", "profile/{player}", events.Profile, profile),
    Route("GET", "replay/{race}", events.Replay, replay),
]
