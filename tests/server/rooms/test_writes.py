"""How often a race reads and writes its room, and that sparing those changes no outcome."""

import asyncio

import pytest

from basepyramid_server.game.deal import commit_of
from basepyramid_server.rooms import feed, updates
from basepyramid_server.rooms import store as rooms
from basepyramid_server.rooms.registry import FeedRegistry
from basepyramid_server.rooms.store import RoomStore
from basepyramid_server.rooms.updates import RoomUpdater
from basepyramid_server.store import keys
from basepyramid_server.store.database import Unavailable
from basepyramid_server.store.driver.load import LoadMeter
from tests.support.decks import WON
from tests.support.wire import start_race, until, view

LONG_S = 3600


@pytest.fixture(autouse=True)
def busy(monkeypatch):
    """A busy node, on which no pause of the test's machine makes its copy of a room too old."""
    monkeypatch.setattr(LoadMeter, "is_busy", lambda meter: True)
    monkeypatch.setattr(rooms, "CACHED_MS", 60_000)


@pytest.fixture
def together(node, monkeypatch):
    """Gives a function that sends requests so that they reach a room's line in order, together."""

    async def ask(code, *asking):
        gate, entered = asyncio.Event(), asyncio.Event()
        save = node.services[RoomStore].save

        async def stall(*arguments):
            monkeypatch.setattr(node.services[RoomStore], "save", save)
            entered.set()
            await gate.wait()
            return await save(*arguments)

        monkeypatch.setattr(node.services[RoomStore], "save", stall)
        tasks = [asyncio.create_task(node.services[RoomUpdater].change(code))]
        await entered.wait()
        line = node.services[RoomUpdater]._queues[code]
        for request in asking:
            tasks.append(asyncio.create_task(request))
            await until(lambda: len(line.changes) == len(tasks))
        gate.set()
        return (await asyncio.gather(*tasks))[1:]

    return ask


def writes(store, code):
    return int(store.hget(keys.room(code), "rev"))


def states(wire):
    return list(dict.fromkeys(frame["state"] for frame in wire.frames if frame["type"] == "room"))


async def lobby(host, *rivals, **options):
    options = {"seats": 1 + len(rivals), "seed": "1", "countdown_s": 0} | options
    code = (await host.ask("create", **options))["room"]
    for rival in rivals:
        await rival.ask("join", room=code)
    return code


async def finished(host, rival):
    code = await start_race(host, rival)
    for wire in (host, rival):
        await wire.ask("resign")
    await host.expect("result")
    return code


async def test_race_of_two_writes_its_room_six_times_and_never_reads_it_once_made(
    ann, bob, node, store, together, monkeypatch
):
    monkeypatch.setattr(feed, "ATTENDANCE_DELAY_S", LONG_S)
    code = await lobby(ann, bob)
    store.config_resetstat()
    answers = await together(code, ann.ask("ready"), bob.ask("ready"))
    assert [answer["state"] for answer in answers] == ["countdown"] * 2
    await ann.expect("board")
    await ann.play(WON)
    await bob.expect("room", shortened_by="clear")
    await bob.play(WON)
    result = await ann.expect("result")
    assert [line["status"] for line in result["standings"]] == ["cleared"] * 2
    assert states(ann) == states(bob) == ["waiting", "countdown", "racing", "finished"]
    assert "cmdstat_hgetall" not in store.info("commandstats")
    assert len((await ann.ask("replay", race=result["race"]))["players"]) == 2

    await lobby(ann, bob)
    its_feed = node.services[FeedRegistry]._open[code]
    left = (await node.services[RoomUpdater].change(code, its_feed.attend))[0].room
    assert ([seat.holder for seat in left.seats], left.attendance) == (["", ""], {})
    assert writes(store, code) - 2 == 6  # `rev` also counts each board's last move


async def test_new_room_is_not_read_back(ann, store):
    reads = []
    for _ in range(10):  # it is read if Redis's answer overtakes its announcement
        store.config_resetstat()
        await ann.ask("create")
        reads.append("cmdstat_hgetall" in store.info("commandstats"))
        await ann.ask("leave")
    assert not all(reads)


async def test_new_room_whose_first_event_is_missed_is_read(ann, bob, monkeypatch):
    monkeypatch.setattr(feed.RoomFeed, "_begin_with", lambda *arguments: None)
    await start_race(ann, bob)
    await ann.play(WON, stop=2)


@pytest.mark.parametrize("is_behind", [False, True])
async def test_guess_at_a_race_is_stored_only_if_it_has_every_move(ann, bob, node, is_behind):
    code, stock = await start_race(ann, bob), node.services[RoomStore]
    await ann.play(WON, stop=3)
    cached = stock.cached(code)
    assert cached.room.seat_of(ann.player).score.seq == 3
    if is_behind:
        await bob.play(WON, stop=1)
    cached.room.locked = True
    assert (await stock.save(cached, cached.room, cached.now + 60_000, "") is None) == is_behind


async def test_refusal_among_changes_that_come_together_is_its_askers_alone(
    ann, bob, cat, together
):
    code = await lobby(ann, bob, seats=3)
    await cat.ask("watch", room=code)
    answers = await together(code, *(wire.ask("ready") for wire in (ann, cat, bob)))
    assert [answer["type"] for answer in answers] == ["room", "error", "room"]
    assert [player["ready"] for player in answers[2]["players"]] == [True, True]


async def test_change_of_mind_is_not_folded_into_the_start_that_it_calls_off(ann, bob, together):
    code = await lobby(ann, bob, countdown_s=30)
    await bob.ask("ready")
    answers = await together(code, ann.ask("ready"), bob.ask("ready", ready=False))
    assert [answer["state"] for answer in answers] == ["countdown", "waiting"]


async def test_shared_write_that_is_not_answered_fails_for_all_who_are_in_it(
    ann, bob, together, monkeypatch
):
    save = updates.RoomUpdater._save

    async def lose_answer(updater, stored, room, by):
        n = await save(updater, stored, room, by)
        if " " in by:
            raise Unavailable
        return n

    code = await lobby(ann, bob, seats=3)
    monkeypatch.setattr(updates.RoomUpdater, "_save", lose_answer)
    monkeypatch.setattr("basepyramid_server.rooms.viewer.Viewer.is_asking", lambda *_: False)
    answers = await together(code, ann.ask("ready"), bob.ask("ready"))
    assert [answer["code"] for answer in answers] == ["unavailable"] * 2


async def test_write_that_collides_uses_up_no_deal(ann, node, deals, monkeypatch):
    save = node.services[RoomStore].save

    async def collide_once(*arguments):
        monkeypatch.setattr(node.services[RoomStore], "save", save)

    deals("1")
    await ann.ask("create", seats=1, countdown_s=30)
    monkeypatch.setattr(node.services[RoomStore], "save", collide_once)
    assert (await ann.ask("ready"))["commit"] == commit_of("1")


async def test_rival_hears_that_a_player_has_moved_on(ann, bob):
    await finished(ann, bob)
    await ann.ask("create")
    assert (await bob.expect("room", host=bob.player))["players"][0]["gone"]


async def test_rematch_leaves_out_one_whose_going_is_not_yet_stored(ann, bob, monkeypatch):
    monkeypatch.setattr(feed, "ATTENDANCE_DELAY_S", LONG_S)
    await finished(ann, bob)
    await ann.ask("create")
    assert [player["name"] for player in (await bob.ask("rematch"))["players"]] == ["Bob"]


@pytest.mark.parametrize(("how", "is_gone"), [("join", False), ("watch", True)])
async def test_player_who_comes_straight_back_has_left_once(ann, bob, monkeypatch, how, is_gone):
    monkeypatch.setattr(feed, "ATTENDANCE_DELAY_S", LONG_S)
    code = await finished(ann, bob)
    await ann.ask("create")
    await ann.ask(how, room=code)
    await bob.ask("lock")
    room = await view(ann)
    assert (room["host"], room["players"][0].get("gone", False)) == (bob.player, is_gone)


async def test_another_node_follows_a_room_through_shared_writes(
    ann, bob, new_node, dial, together
):
    cat = await dial(await new_node(), name="Cat")
    code = await lobby(ann, bob, cat)
    await cat.ask("ready")
    await bob.expect("room", where=lambda room: room["players"][-1]["ready"])
    await together(code, ann.ask("ready"), bob.ask("ready"))
    for wire in (cat, ann, bob):
        await wire.expect("board", player=wire.player, seq=0)
        await wire.play(WON)
    await cat.expect("result")
    assert states(cat) == ["waiting", "countdown", "racing", "finished"]
    await ann.expect("result")
    await ann.ask("create")
    await cat.expect("room", host=bob.player)
