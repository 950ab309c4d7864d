"""Every route to a race's cards, against every lock on them.

A route is a row of ROUTES. A lock is a row of LOCKS: a function that sets the scene and gives a
`Scene`, and the routes that stay open in it. All the others must answer `locked`.
"""

import json
from typing import NamedTuple

import pytest

from tests.support.challenges import play_apart, run, search_apart, take
from tests.support.clock import skip
from tests.support.league import play_daily
from tests.support.tournaments import hold
from tests.support.web import get
from tests.support.wire import Wire

SECRET = "top-secret"


class Scene(NamedTuple):
    asker: Wire
    race: str  # finished, on the locked deal
    room: dict  # the message of that race's room
    seed: str | None = SECRET  # which no answer may hold


def asking(kind, **fields):
    """A route that is one request. Each field is a function of the scene."""

    async def route(scene, node):
        return await scene.asker.ask(kind, **{name: of(scene) for name, of in fields.items()})

    return route


async def replay_over_http(scene, node):
    bearer = {"Authorization": f"Bearer {scene.asker.token}"}
    return (await get(node, f"/api/replay/{scene.race}", bearer)).json


async def hint_in_a_retry(scene, node):
    answer = await scene.asker.ask("retry", race=scene.race)
    if answer["type"] != "room":
        return answer
    await scene.asker.expect("board", race=answer["race"])
    return await scene.asker.ask("hint")


def by_race(kind):
    return asking(kind, race=lambda scene: scene.race)


ROUTES = {
    "replay": by_race("replay"),
    "replay by room": asking("replay", room=lambda scene: scene.room["room"]),
    "replay over HTTP": replay_over_http,
    "watch": asking("watch", room=lambda scene: scene.room["room"]),
    "watch by watch code": asking("watch", room=lambda scene: scene.room["watch_code"]),
    "look": asking("join", room=lambda scene: scene.room["room"], look=lambda scene: True),
    "review": by_race("review"),
    "outlooks": by_race("outlooks"),
    "ghost": by_race("ghost"),
    "retry": by_race("retry"),
    "hint": hint_in_a_retry,
    "challenge": by_race("create_challenge"),
}
NOTHING = set()
WATCHING = {"watch", "watch by watch code", "look"}
SEEING = WATCHING | {"replay", "replay by room", "replay over HTTP"}
EVERYTHING = set(ROUTES) - {"challenge"}  # which needs a run of your own, on a deal that is over


async def resign_round(wire, code):
    room = await wire.ask("next_deal", tournament=code)
    await wire.expect("board", race=room["race"])
    await wire.ask("resign")
    await wire.expect("result", race=room["race"])
    return room


def in_round(who, *, then=None, **options):
    """A round that one entrant has finished, and another is still playing."""

    async def lock(node, dial):
        host = await dial(node)
        names = ("finished", "playing", "absent", "latecomer", "stranger")
        people = {name: await dial(node) for name in names}
        entrants = [await dial(node, token=people[name].token) for name in names[:3]]
        code = await hold(host, *entrants, rounds=1, seeds=[SECRET], **options)
        for wire in entrants:  # each then asks for a heat of their own
            await wire.ask("follow_tournament", tournament=code)
        await host.ask("start_tournament", tournament=code)
        await entrants[1].ask("next_deal", tournament=code)
        room = await resign_round(entrants[0], code)
        await skip(node, 0.1)
        await people["latecomer"].ask("join_tournament", tournament=code)
        if then == "closing":
            await skip(node, 60)
        elif then == "ending":
            await host.ask("manage_tournament", tournament=code, action="end")
            await host.expect("tournament", stage="finished")
        seed = None if then == "ending" else SECRET
        return Scene((people | {"organiser": host})[who], room["race"], room, seed)

    return lock


def in_daily(who):
    async def lock(node, dial):
        first, other = await dial(node), await dial(node)
        result = await play_daily(first, node, moves=1)
        room = (await first.seen("room"))[-1]
        if who == "finished":
            await play_daily(other, node, moves=0)
        elif who == "playing":
            await other.ask("daily")
        return Scene(await dial(node, token=other.token), result["race"], room, None)

    return lock


def in_challenge(who):
    async def lock(node, dial):
        sender, other = await dial(node), await dial(node)
        await sender.ask("create", open=True)
        room = await sender.ask("race_later")
        await run(sender, room, node, moves=1)
        if who == "finished":
            await take(other, room["challenge"], node, moves=0)
        elif who == "playing":
            await other.ask("accept_challenge", challenge=room["challenge"])
        elif who == "too late":
            await sender.ask("challenges")
            await skip(node, 7 * 86_400)
        return Scene(await dial(node, token=other.token), room["race"], room, None)

    return lock


def in_match_apart(who):
    async def lock(node, dial):
        first, other = await dial(node), await dial(node)
        room = await search_apart(first, node)
        await run(first, room, node, moves=1)
        await first.ask("challenges")
        if who == "playing":
            await search_apart(other, node)
        elif who == "finished":
            await play_apart(other, node, moves=0)
        return Scene(await dial(node, token=other.token), room["race"], room, None)

    return lock


OWN_PACE = {"pace": "own", "open_s": 60}
LOCKS = {
    "daily, not played": (in_daily("stranger"), NOTHING),
    "daily, playing": (in_daily("playing"), NOTHING),
    "daily, played": (in_daily("finished"), EVERYTHING),
    "challenge, not taken": (in_challenge("stranger"), NOTHING),
    "challenge, playing": (in_challenge("playing"), NOTHING),
    "challenge, taken": (in_challenge("finished"), EVERYTHING),
    "challenge, closed": (in_challenge("too late"), EVERYTHING),
    "waiting run": (in_match_apart("stranger"), NOTHING),
    "waiting run, its rival playing": (in_match_apart("playing"), NOTHING),
    "waiting run, matched": (in_match_apart("finished"), EVERYTHING),
    "live round, playing": (in_round("playing"), NOTHING),
    "live round, may still ask for it": (in_round("absent"), NOTHING),
    "live round, finished": (in_round("finished"), SEEING),
    "live round, entered too late": (in_round("latecomer"), SEEING),
    "live round, stranger": (in_round("stranger"), SEEING),
    "live round, organiser": (in_round("organiser"), SEEING),
    "delayed round, finished": (in_round("finished", watching="delayed"), WATCHING),
    "delayed round, stranger": (in_round("stranger", watching="delayed"), WATCHING),
    "progress round, finished": (in_round("finished", watching="progress"), WATCHING),
    "progress round, stranger": (in_round("stranger", watching="progress"), WATCHING),
    "progress round, ended": (in_round("absent", watching="progress", then="ending"), EVERYTHING),
    "own pace, playing": (in_round("playing", **OWN_PACE), NOTHING),
    "own pace, not begun": (in_round("absent", **OWN_PACE), NOTHING),
    "own pace, stranger": (in_round("stranger", **OWN_PACE), NOTHING),
    "own pace, finished": (in_round("finished", **OWN_PACE), EVERYTHING),
    "own pace, last attempts": (in_round("stranger", then="closing", **OWN_PACE), SEEING),
}


@pytest.mark.parametrize("name", LOCKS)
async def test_each_route_is_open_only_where_the_table_says(name, node, dial):
    lock, open_routes = LOCKS[name]
    scene = await lock(node, dial)
    answers = {route: await ask(scene, node) for route, ask in ROUTES.items()}
    assert {route: answer.get("code") for route, answer in answers.items()} == {
        route: None if route in open_routes else "locked" for route in ROUTES
    }
    assert not scene.seed or scene.seed not in json.dumps([answers, scene.asker.frames])
