import asyncio
import json

import pytest

from basepyramid_server.features.tournaments.heats import Heats
from basepyramid_server.store import backup
from basepyramid_server.store.builtin.process import builtin_redis
from basepyramid_server.store.database import Database, Unavailable
from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.tournaments import hold, play_round, points, sit_out_break, until_break
from tests.support.web import get
from tests.support.wire import start_race, until


async def test_evening_across_two_nodes_with_a_latecomer_and_a_tie(
    host, ann, bob, node, new_node, dial
):
    other = await new_node(offset_ms=node.services.database.offset_ms, max_pace=0)
    cat, dee = await dial(other, name="Cat"), await dial(other, name="Dee")
    code = await hold(host, ann, bob, cat)
    started = await host.ask("start_tournament", tournament=code)
    assert (started["stage"], started["round"], started["entered"]) == ("running", 1, False)
    await skip(node, 0.1, other)
    await dee.ask("join_tournament", tournament=code)
    await asyncio.gather(play_round(ann, 1, None), play_round(bob, 1, 0), play_round(cat, 1, 0))
    await until_break(dee, 1)
    assert await dee.seen("room") == []
    assert await points(host, code) == [
        (1, "Ann", 100),
        (2, "Bob", 50),
        (2, "Cat", 50),
        (4, "Dee", 0),
    ]

    await sit_out_break(node, other)
    await asyncio.gather(
        *(play_round(w, 2, n) for w, n in ((ann, 0), (bob, 1), (cat, 3), (dee, 2)))
    )
    await host.expect("tournament", stage="finished")
    assert await points(ann, code) == [
        (1, "Cat", 150),
        (2, "Ann", 125),
        (3, "Bob", 100),
        (4, "Dee", 75),
    ]
    page = await dee.ask("standings", tournament=code, offset=0, limit=1)
    assert (page["total"], page["entries"][0]["moved"], page["me"]["rounds"][0]) == (4, 1, None)
    assert (await dee.ask("review", race=page["me"]["rounds"][1]["race"]))["type"] == "review"
    [mine] = (await cat.ask("profile"))["tournaments"]
    assert (mine["tournament"], mine["place"], mine["entrants"]) == (code, 1, 4)


async def test_racer_sees_their_place_in_the_whole_field_and_then_the_leaders(host, node, dial):
    wires = [await dial(node, name=f"P{n}") for n in range(10)]
    code = await hold(host, *wires)
    await host.ask("start_tournament", tournament=code)
    rooms = [await wire.expect("room", state="racing") for wire in wires]
    assert sorted(len(room["players"]) for room in rooms) == [2] * 2 + [8] * 8
    first = next(wire for wire, room in zip(wires, rooms, strict=True) if len(room["players"]) == 2)
    second, third = [w for w, room in zip(wires, rooms, strict=True) if len(room["players"]) == 8][
        :2
    ]
    for wire, moves in ((first, 3), (second, 2), (third, 1)):
        await wire.play(WON, stop=moves)
    field = await second.expect("field", place=2, where=lambda f: f["runners"][-1]["left"] == 47)
    assert [one["player"] for one in field["runners"]] == [w.player for w in (first, second, third)]
    assert await second.refused("watch_leaders", tournament=code) == "still_playing"
    await third.ask("resign")
    for wire in (third, host):
        leaders = await wire.ask("watch_leaders", tournament=code)
        assert (first.player in str(leaders["players"]), leaders.get("tournament")) == (True, None)


async def test_entrant_returns_on_another_device_and_keeps_board_and_points(
    host, ann, bob, node, dial
):
    code = await hold(host, ann, bob, rounds=3)
    await host.ask("start_tournament", tournament=code)
    await ann.expect("board")
    await ann.play(WON, stop=2)
    tablet = await dial(node, token=ann.token)
    await tablet.ask("follow_tournament", tournament=code, play=True)
    assert await tablet.seen("room") == []
    await tablet.ask("join_tournament", tournament=code)
    assert (await tablet.expect("board"))["seq"] == 2
    await ann.expect("error", code="replaced")
    await tablet.ask("resign")
    await tablet.close()
    await play_round(bob, 1, 0)
    for number in (1, 2):
        await until_break(bob, number)
        if number == 2:
            phone = await dial(node, token=ann.token)
            await phone.ask("join_tournament", tournament=code)
        await sit_out_break(node)
        await play_round(bob, number + 1, 0)
    await play_round(phone, 3, 1)
    await bob.expect("tournament", stage="finished")
    assert await points(bob, code) == [(1, "Ann", 200), (2, "Bob", 200)]


async def test_single_entrant_who_leaves_leaves_rounds_that_nobody_plays(host, ann, node):
    code = await hold(host, ann, rounds=3, break_s=0, time_limit_s=60)
    await host.ask("start_tournament", tournament=code)
    await ann.expect("board")
    await ann.close()
    for number in (2, 3):
        await skip(node, 61)
        await host.expect("tournament", round=number)
    await skip(node, 61)
    await host.expect("tournament", stage="finished", round=3)
    [line] = (await host.ask("standings", tournament=code))["entries"]
    assert [run and (run["left"], run["points"]) for run in line["rounds"]] == [
        (49, 100),
        None,
        None,
    ]


async def test_joining_in_the_countdown_is_in_time_and_another_race_is_not_interrupted(
    host, ann, bob, cat, node
):
    code = await hold(host, ann, cat, countdown_s=10)
    await start_race(cat)
    await host.ask("start_tournament", tournament=code)
    first = await ann.expect("room", state="countdown")
    assert await ann.refused("ready", ready=False) == "still_playing"
    await bob.ask("join_tournament", tournament=code)
    assert (await bob.expect("room", state="countdown"))["starts_at_ms"] == first["starts_at_ms"]
    await skip(node, 10)
    await asyncio.gather(play_round(ann, 1, 1), play_round(bob, 1, 2))
    await until_break(cat, 1)
    assert await points(host, code) == [(1, "Bob", 100), (2, "Ann", 50), (3, "Cat", 0)]
    assert (await cat.move(1, WON["moves"][0]))["type"] == "diff"


async def test_own_pace_gives_each_round_once_and_closes(host, ann, bob, node, dial):
    code = await hold(host, ann, bob, pace="own", open_s=600)
    assert await ann.refused("next_deal", tournament=code) == "wrong_state"
    await host.ask("start_tournament", tournament=code)
    twin = await dial(node, token=ann.token)
    rooms = await asyncio.gather(
        *(w.ask("next_deal", tournament=code) for w in (ann, twin)), return_exceptions=True
    )
    assert len({room["race"] for room in rooms if isinstance(room, dict) and "race" in room}) == 1
    ann = await dial(node, token=ann.token)
    for number in (1, 2):
        assert (await ann.ask("next_deal", tournament=code))["round"] == number
        await ann.play(WON, stop=1)
        await ann.ask("resign")
    assert await ann.refused("next_deal", tournament=code) == "already_played"
    assert await points(ann, code) == [(1, "Ann", 200), (2, "Bob", 0)]

    await skip(node, 590)
    await bob.ask("next_deal", tournament=code)
    await skip(node, 20)
    await bob.play(WON)
    assert await bob.refused("next_deal", tournament=code) == "wrong_state"
    await host.expect("tournament", stage="finished")
    assert await points(ann, code) == [(1, "Ann", 150), (2, "Bob", 100)]


@pytest.mark.parametrize("pace", ["together", "own"])
async def test_no_route_shows_a_deal_to_someone_who_may_still_play_it(
    host, ann, bob, node, new_node, dial, pace
):
    other = await new_node(offset_ms=node.services.database.offset_ms)
    bob = await dial(other, token=bob.token)
    code = await hold(host, ann, bob, pace=pace, rounds=1, seeds=["top-secret"])
    await host.ask("start_tournament", tournament=code)
    if pace == "own":
        await ann.ask("next_deal", tournament=code)
    room = (
        await ann.expect("room", state="racing")
        if pace == "together"
        else (await ann.seen("room"))[-1]
    )
    await ann.ask("resign")
    race = (await ann.expect("result", seed=None))["race"]
    own = await ann.ask("replay", race=race)
    assert own["deck"] is None if pace == "own" else own["code"] == "locked"
    doors = [room["room"], room["watch_code"]]
    if pace == "own":
        doors.append((await ann.ask("retry", race=race))["room"])

    spy = await dial(node, token=bob.token)
    for kind in ("replay", "review", "retry", "ghost", "outlooks"):
        assert await spy.refused(kind, race=race) == "locked"
    assert await spy.refused("replay", room=room["room"]) == "locked"
    for door in doors:
        assert await spy.refused("watch", room=door) == "locked"
    assert await spy.refused("join", room=room["room"], wait=True) == "locked"
    stranger = await get(node, f"/api/replay/{race}")
    assert stranger.status == 403
    await ann.ask("resign")
    await ann.ask("standings", tournament=code)
    sheet = (await get(node, f"/api/tournament/{code}.csv")).body
    assert "top-secret" not in json.dumps([w.frames for w in (ann, bob, host, spy)]) + str(
        (stranger.body, sheet)
    )

    if (await host.ask("manage_tournament", tournament=code, action="end"))["stage"] != "finished":
        await host.expect("tournament", stage="finished")
    assert (await spy.ask("replay", race=race))["seed"] == "top-secret"


async def test_bots_and_impossible_pace_score_nothing_unless_bots_are_invited(
    new_node, deals, dial
):
    deals("1", "1")
    node = await new_node()
    for rank_bots, expected in ((False, [0, 0, 100]), (True, [100, 0, 50])):
        bot, fast, fair = await dial(node, bot=True), await dial(node), await dial(node)
        code = await hold(fair, bot, fast, fair, rounds=1, rank_bots=rank_bots)
        await fair.ask("start_tournament", tournament=code)
        await asyncio.gather(
            play_round(bot, 1, 2), play_round(fast, 1, None), play_round(fair, 1, 1)
        )
        await fair.expect("tournament", stage="finished")
        mine = [(await wire.ask("standings", tournament=code))["me"] for wire in (bot, fast, fair)]
        assert [line["points"] for line in mine] == expected
        assert mine[1]["rounds"][0]["unranked"] == "too_fast"


async def test_round_claimed_by_a_node_that_then_dies_is_dealt_by_another(
    host, ann, node, new_node, dial, monkeypatch, store
):
    async def die(*_, **__):
        raise Unavailable

    doomed = await new_node(offset_ms=node.services.database.offset_ms)
    monkeypatch.setattr(doomed.services[Heats], "_begin", die)
    there = await dial(doomed, token=ann.token)
    code = await hold(host, there, rounds=1)
    await host.ask("start_tournament", tournament=code)
    await until(lambda: store.keys("*:heats"))
    await there.close()
    await ann.ask("join_tournament", tournament=code)
    await play_round(ann, 1, 1)
    await ann.expect("tournament", stage="finished")
    assert await points(ann, code) == [(1, "Ann", 100)]


async def test_backup_in_a_break_goes_on_in_another_store(
    host, ann, node, new_node, dial, tmp_path
):
    code = await hold(host, ann, seeds=["1", "2"])
    await host.ask("start_tournament", tournament=code)
    await play_round(ann, 1, 1)
    await until_break(ann, 1)
    lines = [line async for line in backup.dump(node.services.database)]
    async with builtin_redis(tmp_path / "restored") as url:
        await backup.restore(database := Database(url), backup.parse(lines), 60_000)
        await database.close()
    restored = await new_node(
        redis_url=None, data_dir=tmp_path / "restored", offset_ms=node.services.database.offset_ms
    )
    back = await dial(restored, token=ann.token)
    await back.ask("join_tournament", tournament=code)
    await sit_out_break(restored)
    await play_round(back, 2, 0)
    await back.expect("tournament", stage="finished")
    assert await points(back, code) == [(1, "Ann", 200)]
