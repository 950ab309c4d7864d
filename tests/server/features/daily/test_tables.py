import random

import pytest

from basepyramid_server.features.careers.tables import pack_sort_key
from basepyramid_server.features.daily.store import day_key
from basepyramid_server.runtime.limits import Limits
from tests.support.clock import go_to, skip
from tests.support.decks import WON
from tests.support.league import begin_daily, play_daily, table

pytestmark = pytest.mark.fixed_day


async def test_places_are_shared_across_pages_and_round_me(ann, store):
    chance = random.Random(1)
    players = [ann.player, *(f"{n:016x}" for n in range(59))]
    marks = {player: (chance.randrange(4), chance.randrange(3) * 599_999) for player in players}
    store.zadd(day_key("2030-01-16", "table"), {p: pack_sort_key(m) for p, m in marks.items()})
    place = {p: 1 + sum(other < mark for other in marks.values()) for p, mark in marks.items()}
    pages = [await ann.ask("leaderboard", offset=at, limit=7) for at in range(0, 70, 7)]
    entries = [entry for page in pages for entry in page["entries"]]
    assert [entry["place"] for entry in entries] == sorted(place.values())
    assert {e["player"]: (e["place"], (e["left"], e["ms"])) for e in entries} == {
        player: (place[player], marks[player]) for player in players
    }
    last, mine = pages[-1], pages[-1]["my_offset"]
    assert (last["entries"], last["total"], last["me"]) == ([], 60, entries[mine])
    assert last["me"]["player"] == ann.player
    assert last["neighbours"] == entries[max(0, mine - 2) : mine + 3]
    not_ahead = sum(mark >= marks[ann.player] for mark in marks.values())
    assert last["percentile"] == 100 * not_ahead // 60


async def test_week_adds_up_monday_to_sunday_across_a_new_year(ann, bob, node):
    for day, wire, moves in [
        ("2030-12-29", bob, None),  # the Sunday before
        ("2030-12-30", ann, 4),
        ("2030-12-31", bob, None),
        ("2031-01-05", ann, None),
    ]:
        await go_to(node, f"{day} 12:00")
        await play_daily(wire, node, moves=moves)
    week = await ann.ask("leaderboard", period="week")
    assert week["day"] == "2030-12-30"
    assert [(e["name"], e["cards"]) for e in week["entries"]] == [("Ann", 63), ("Bob", 52)]
    assert await table(ann, period="week", day="2030-12-29") == [(1, "Bob", 6 * 52)]


async def test_club_sees_its_own_tables_and_nobody_else_does(ann, bob, cat, node):
    for wire, moves in ((cat, None), (bob, 4), (ann, 1)):
        await play_daily(wire, node, moves=moves)
    [club] = (await ann.ask("create_club", name="Card table"))["clubs"]
    typed = f" {club['invitation'][:4]}-{club['invitation'][4:]} ".lower()
    for _ in range(2):
        [joined] = (await bob.ask("join_club", invitation=typed))["clubs"]
    assert [member["name"] for member in joined["members"]] == ["Ann", "Bob"]
    assert await table(bob, club=club["club"]) == [(1, "Bob", 41), (2, "Ann", 47)]
    week = await ann.ask("leaderboard", club=club["club"], period="week", offset=1)
    assert (week["total"], week["entries"], week["me"]["place"]) == (2, [week["me"]], 2)
    assert await cat.refused("leaderboard", club=club["club"]) == "no_such_club"


async def test_removed_member_cannot_return_and_the_last_to_leave_ends_it(ann, bob, cat, store):
    [club] = (await ann.ask("create_club", name="Ours"))["clubs"]
    ours = {"club": club["club"]}
    for wire in (bob, cat):
        await wire.ask("join_club", invitation=club["invitation"])
    assert await bob.refused("remove_member", player=cat.player, **ours) == "not_host"
    await ann.ask("remove_member", player=bob.player, **ours)
    assert (await bob.ask("clubs"))["clubs"] == []
    assert await bob.refused("join_club", invitation=club["invitation"]) == "no_such_club"
    await ann.ask("leave_club", **ours)
    assert (await cat.ask("clubs"))["clubs"][0]["members"][0]["name"] == "Cat"
    await cat.ask("leave_club", **ours)
    assert store.keys("*club*") == store.keys("*invitation*") == []


async def test_clubs_have_limits(ann, twin, dial):
    bob = await dial(await twin(limits=Limits().changed(["club_members=1"])))
    for number in range(10):
        answer = await ann.ask("create_club", name=f"Club {number}")
    assert await ann.refused("create_club", name="More") == "limit_reached"
    invitation = answer["clubs"][0]["invitation"]
    assert await bob.refused("join_club", invitation=invitation) == "limit_reached"


@pytest.mark.parametrize(
    ("options", "bot", "think_s", "why"),
    [
        ({"max_pace": 0.5}, False, 0, "too_fast"),
        ({"max_pace": 0.5}, False, 63, None),  # its moves still arrive all in a bunch
        ({"max_pace": 0.5, "rate_limits": False}, False, 0, None),
        ({"rate_limits": False}, True, 63, "bot"),
    ],
)
async def test_unfair_run_is_kept_off_the_tables_and_told(
    node, twin, dial, options, bot, think_s, why
):
    strict = await twin(**options)
    wire = await dial(strict, bot=bot)
    await begin_daily(wire, node, strict)
    await skip(node, think_s, strict)
    await wire.play(WON)
    assert (await wire.expect("result"))["standings"][0].get("unranked") == why
    assert (await wire.ask("day"))["outcome"]["unranked"] == why
    for listed in (await table(wire), await table(wire, period="week")):
        assert len(listed) == (why is None)
    assert len((await wire.ask("profile"))["best"]) == (why is None)
    assert await wire.refused("daily") == "already_played"
