"""Every route to a race's cards, against every lock on them.

A route is a row of ROUTES. A lock is a row of LOCKS: a function that sets the scene and gives a
`Scene`, and the routes that stay open in it. All the others must answer `locked`.
"""

import itertools
import json
from typing import NamedTuple

import pytest

from basepyramid_server.game.deal import deck_of
from basepyramid_server.runtime.site_settings import SiteSettings
from tests.support.challenges import finish, play_apart, run, search_apart, send, take
from tests.support.clock import skip
from tests.support.league import join_club, play_daily
from tests.support.own_site import KEY, member
from tests.support.tournaments import hold
from tests.support.web import get
from tests.support.wire import Wire, start_race

pytestmark = pytest.mark.fixed_day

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


def in_a_retry(kind, **fields):
    """A route that is one request, made a move into playing the deal again."""

    async def route(scene, node):
        answer = await scene.asker.ask("retry", race=scene.race)
        if answer["type"] != "room":
            return answer
        await scene.asker.expect("board", race=answer["race"])
        await scene.asker.move(1, {"action": "draw"})
        if kind == "review":
            await scene.asker.ask("resign")
            await scene.asker.expect("result", race=answer["race"])
            return await scene.asker.ask("review", race=answer["race"])
        return await scene.asker.ask(kind, **fields)

    return route


async def winning_line(scene, node):
    review = await scene.asker.ask("review", race=scene.race)
    if review["type"] == "review" and review.get("withheld"):
        assert review["line"] == [] and "A win begins" not in review["summary"]
        return {"code": "locked"}
    assert review["type"] == "error" or review["line"] or review["verdict"] == "unwinnable"
    return review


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
    "winning line": winning_line,
    "hint": in_a_retry("hint"),
    "undo": in_a_retry("undo", seq=2),
    "review of a retry": in_a_retry("review"),
    "challenge": by_race("create_challenge"),
}
NOTHING = set()
WATCHING = {"watch", "watch by watch code", "look"}
RUNS = WATCHING | {"replay", "replay by room", "replay over HTTP", "ghost", "retry"}
OWN_RUN = RUNS | {"review"}
EVERYTHING = set(ROUTES) - {"challenge"}  # which needs a run of your own, on a deal that is over


async def resign_round(wire, code):
    room = await wire.ask("next_deal", tournament=code)
    await wire.expect("board", race=room["race"])
    await wire.ask("resign")
    await wire.expect("result", race=room["race"])
    return room


def in_round(who, *, then=None, in_club=False, **options):
    """A round that one entrant has finished, and another is still playing."""

    async def lock(node, dial):
        host = await dial(node)
        names = ("finished", "playing", "absent", "also finished", "latecomer", "stranger")
        people = {name: await dial(node) for name in names}
        entrants = [await dial(node, token=people[name].token) for name in names[:4]]
        club = await join_club(host, *people.values()) if in_club else None
        code = await hold(host, *entrants, rounds=1, seeds=[SECRET], club=club, **options)
        for wire in entrants:  # each then asks for a heat of their own
            await wire.ask("follow_tournament", tournament=code)
        await host.ask("start_tournament", tournament=code)
        await entrants[1].ask("next_deal", tournament=code)
        room = await resign_round(entrants[0], code)
        await resign_round(entrants[3], code)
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


def in_daily(who, *, in_club=False):
    async def lock(node, dial):
        first, other = await dial(node), await dial(node)
        if in_club:
            await join_club(first, other)
        result = await play_daily(first, node, moves=1)
        room = (await first.seen("room"))[-1]
        if who == "finished":
            await play_daily(other, node, moves=0)
        elif who == "playing":
            await other.ask("daily")
        asker = first if who == "runner" else other
        return Scene(await dial(node, token=asker.token), result["race"], room, None)

    return lock


def in_copy_of_daily(change):
    """A guest who has seen today's cards deals them in a room of their own, with other suits."""

    async def lock(node, dial):
        scout = await dial(node)
        await play_daily(scout, node, moves=0)
        deck = [card[0] + "DHSC"["CDHS".index(card[1])] for card in deck_of("1")]
        await start_race(scout, seed=None, deck=change(deck), lifelines=3)
        room = await scout.expect("room", custom=True, state="racing")
        assert not room["hints"] and room["players"][0].get("lifelines") is None
        assert await scout.refused("hint") == "locked"
        await finish(scout, room["race"], moves=0)
        return Scene(await dial(node, token=scout.token), room["race"], room, None)

    return lock


def mirrored(deck):
    rows = [deck[row * (row + 1) // 2 :][: row + 1] for row in range(7)]
    return [card for row in rows for card in reversed(row)] + deck[28:]


def with_apex_in_base(deck):
    return [deck[34], *deck[1:34], deck[0], *deck[35:]]


async def in_challenge_on_copy_of_closed_daily(node, dial):
    sender, taker = await dial(node), await dial(node)
    await play_daily(sender, node, moves=0)
    await skip(node, 86_400)
    code = (await send(sender, moves=0, seed=None, deck=list(deck_of("1"))))["challenge"]
    room = await taker.ask("accept_challenge", challenge=code)
    await run(taker, room, node, moves=1)
    return Scene(await dial(node), room["race"], room, None)


def in_source_of_challenge(who):
    async def lock(node, dial):
        sender, other = await dial(node), await dial(node)
        await start_race(sender, seed=SECRET, public=True)
        room = await sender.expect("room", state="racing")
        await finish(sender, room["race"], moves=0)
        code = (await sender.ask("create_challenge", race=room["race"]))["challenge"]
        if who == "finished":
            await take(other, code, node, moves=0)
        asker = await dial(node, token=other.token)
        return Scene(asker, room["race"], room, None if who == "finished" else SECRET)

    return lock


def in_delayed_race(who, seconds_later):
    async def lock(node, dial):
        racer, other = await dial(node), await dial(node)
        await start_race(racer, seed=SECRET, watching="delayed")
        room = await racer.expect("room", state="racing")
        await finish(racer, room["race"], moves=0)
        await skip(node, seconds_later)
        asker = await dial(node, token=(racer if who == "racer" else other).token)
        is_over = who == "racer" or seconds_later >= 30
        return Scene(asker, room["race"], room, None if is_over else SECRET)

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
        asker = first if who == "runner" else other
        return Scene(await dial(node, token=asker.token), room["race"], room, None)

    return lock


OWN_PACE = {"pace": "own", "open_s": 60}
LIVE = {"watching": "live"}
LOCKS = {
    "daily, not played": (in_daily("stranger"), NOTHING),
    "daily, playing": (in_daily("playing"), NOTHING),
    "daily, a stranger's run": (in_daily("finished"), NOTHING),
    "daily, own run": (in_daily("runner"), OWN_RUN),
    "daily, a clubmate's run": (in_daily("finished", in_club=True), RUNS),
    "daily, a clubmate's run, not played": (in_daily("stranger", in_club=True), NOTHING),
    "daily, a copy of its deck": (in_copy_of_daily(list), RUNS),
    "daily, a mirrored copy": (in_copy_of_daily(mirrored), RUNS),
    "daily, a copy with two cards swapped": (in_copy_of_daily(with_apex_in_base), RUNS),
    "members' daily, played": (in_daily("finished"), EVERYTHING),
    "members' daily, not played": (in_daily("stranger"), NOTHING),
    "challenge, not taken": (in_challenge("stranger"), NOTHING),
    "challenge on a copy of a closed daily": (in_challenge_on_copy_of_closed_daily, NOTHING),
    "challenge, playing": (in_challenge("playing"), NOTHING),
    "challenge, taken": (in_challenge("finished"), EVERYTHING),
    "challenge, closed": (in_challenge("too late"), EVERYTHING),
    # `look` waits for the room's next race, and is shown no card of this one.
    "challenge's source, not taken": (in_source_of_challenge("stranger"), {"look"}),
    "challenge's source, taken": (in_source_of_challenge("finished"), EVERYTHING),
    "delayed race, not yet shown": (in_delayed_race("stranger", 4), WATCHING),
    "delayed race, shown": (in_delayed_race("stranger", 30), EVERYTHING),
    "delayed race, own run": (in_delayed_race("racer", 4), set(ROUTES)),
    "waiting run": (in_match_apart("stranger"), NOTHING),
    "waiting run, own": (in_match_apart("runner"), OWN_RUN),
    "waiting run, its rival playing": (in_match_apart("playing"), NOTHING),
    "waiting run, matched": (in_match_apart("finished"), EVERYTHING),
    "round, playing": (in_round("playing"), NOTHING),
    "round, may still ask for it": (in_round("absent", **LIVE), NOTHING),
    "round, own run": (in_round("finished", **LIVE), WATCHING),
    "round, entered too late": (in_round("latecomer", **LIVE), WATCHING),
    "round, stranger": (in_round("stranger", **LIVE), WATCHING),
    "round, organiser": (in_round("organiser", **LIVE), WATCHING),
    "round, delayed": (in_round("stranger", watching="delayed"), WATCHING),
    "round, a club's": (in_round("also finished", in_club=True), WATCHING),
    "round, ended": (in_round("absent", then="ending"), EVERYTHING),
    "members' round, finished": (in_round("also finished"), EVERYTHING),
    "members' round, stranger": (in_round("stranger"), WATCHING),
    "own pace, playing": (in_round("playing", **OWN_PACE), NOTHING),
    "own pace, not begun": (in_round("absent", **OWN_PACE), NOTHING),
    "own pace, stranger": (in_round("stranger", **OWN_PACE), NOTHING),
    "own pace, own run": (in_round("finished", **OWN_PACE), OWN_RUN),
    "own pace, another's run": (in_round("also finished", **OWN_PACE), NOTHING),
    "own pace, last attempts": (in_round("stranger", then="closing", **OWN_PACE), NOTHING),
    "club's own pace, finished": (in_round("also finished", in_club=True, **OWN_PACE), EVERYTHING),
    "club's own pace, not begun": (in_round("absent", in_club=True, **OWN_PACE), NOTHING),
}


@pytest.mark.parametrize("name", LOCKS)
async def test_each_route_is_open_only_where_the_table_says(name, node, twin, dial):
    lock, open_routes = LOCKS[name]
    if name.startswith("members'"):
        node = await twin(site=SiteSettings(api_keys=(KEY,), members_only=True))
        dial = as_members(dial)
    scene = await lock(node, dial)
    answers = {route: await ask(scene, node) for route, ask in ROUTES.items()}
    assert {route: answer.get("code") for route, answer in answers.items()} == {
        route: None if route in open_routes else "locked" for route in ROUTES
    }
    assert not scene.seed or scene.seed not in json.dumps([answers, scene.asker.frames])
    if open_routes in (NOTHING, {"look"}):
        assert await scene.asker.seen("board", race=scene.race) == []


def as_members(dial):
    numbers = itertools.count()

    async def dial_member(node, **fields):
        return await (dial(node, **fields) if fields else member(node, dial, f"M{next(numbers)}"))

    return dial_member


async def test_challenge_from_a_closed_day_locks_out_nobody_who_played_it(ann, bob, cat, node):
    race = (await play_daily(ann, node))["race"]
    await play_daily(bob, node, moves=0)
    await skip(node, 86_400)
    await ann.ask("create_challenge", race=race)
    assert (await bob.ask("replay", race=race))["seed"] == "1"
    assert await cat.refused("replay", race=race) == "locked"


async def test_late_view_of_a_race_that_has_become_a_challenge_shows_no_card(ann, bob, node):
    code = await start_race(ann, seed=SECRET, watching="delayed")
    race = (await ann.expect("room", state="racing"))["race"]
    await finish(ann, race, moves=0)
    await ann.ask("create_challenge", race=race)
    await ann.ask("rematch", ready=False)
    await bob.ask("watch", room=code)
    await skip(node, 30)
    assert (await bob.expect("result", race=race))["seed"] is None
    assert await bob.seen("board") == []


async def test_copy_stays_locked_after_another_deal_with_its_ranks_has_ended(ann, bob, cat, node):
    await play_daily(ann, node, moves=0)
    code = await hold(bob, bob, cat, rounds=1, seeds=["1"], **OWN_PACE)
    await bob.ask("start_tournament", tournament=code)
    await resign_round(bob, code)
    await bob.ask("manage_tournament", tournament=code, action="end")
    await bob.expect("tournament", stage="finished")
    ann.unread.clear()
    await start_race(ann, seed=None, deck=list(deck_of("1")))
    assert await ann.refused("hint") == "locked"


async def test_deck_with_other_ranks_in_its_tableau_is_not_taken_for_a_copy(ann, bob, node):
    await play_daily(ann, node, moves=0)
    await start_race(bob, seed=None, deck=list(deck_of("2")))
    assert (await bob.ask("hint"))["type"] == "hint"


async def test_retry_from_the_middle_of_a_copy_is_locked_as_the_copy_is(ann, bob, node):
    await play_daily(ann, node, moves=0)
    ann.unread.clear()
    await start_race(ann, seed=None, deck=list(deck_of("1")))
    race = (await ann.expect("room", custom=True, state="racing"))["race"]
    await finish(ann, race, moves=5)
    room = await ann.ask("retry", race=race, seq=5)
    assert await bob.refused("watch", room=room["watch_code"]) == "locked"
    assert await ann.refused("hint") == "locked"
