"""A delayed room, as its spectators see it."""

import pytest

from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.wire import latest, start_race, until, view

LAST = len(WON["moves"])


def story(wire):
    """What a spectator has been shown, in order."""
    lines = []
    for frame in wire.frames:
        line = {"room": frame.get("state"), "diff": frame.get("seq"), "result": "result"}.get(
            frame["type"]
        )
        if line and lines[-1:] != [line]:
            lines.append(line)
    return lines


@pytest.fixture
async def code(ann, bob, cat, node):
    """Cat watches throughout. Bob resigns at 0:10, and Ann starts at 0:22 and clears at 0:44."""
    code = (await ann.ask("create", seed="1", countdown_s=0, watching="delayed"))["room"]
    await cat.ask("watch", room=code)
    await bob.ask("join", room=code)
    for wire in (ann, bob):
        await wire.ask("ready")
    await ann.expect("board")
    await skip(node, 10)
    await bob.ask("resign")
    await skip(node, 12)
    await ann.play(WON, stop=5)
    await cat.ask("ping")
    assert story(cat) == ["waiting", "countdown"]
    await skip(node, 22)
    await ann.play(WON, start=5)
    await ann.expect("result")
    return code


async def test_everything_is_30_seconds_late_the_finish_too(code, ann, bob, cat, node):
    late = await cat.expect("room", where=lambda room: "resigned" in str(room["players"]))
    live = (await ann.seen("room"))[-1]
    assert late["starts_at_ms"] == live["starts_at_ms"] + 30_000
    assert [(one["left"], one["wins"]) for one in late["players"]] == [(49, 0), (49, 0)]
    assert [line["left"] for line in (await cat.ask("history"))["players"]] == [[49], [49]]
    assert story(cat) == ["waiting", "countdown", "racing"]

    await skip(node, 9)
    await cat.expect("diff", seq=5)
    await cat.ask("ping")
    assert story(cat)[3:] == [1, 2, 3, 4, 5]
    await skip(node, 21)
    assert (await cat.expect("result"))["standings"][0]["wins"] == 1
    assert [line for line in story(cat)[3:] if line != "racing"] == [
        *range(1, LAST + 1),
        "finished",
        "result",
    ]
    assert await cat.seen("progress", player=ann.player) == []


async def test_rematch_waits_for_the_late_finish_on_any_node(
    code, ann, bob, cat, node, new_node, dial
):
    first = (await ann.seen("result"))[0]["race"]
    await ann.ask("rematch", ready=False)
    await ann.ask("configure", seed="1")
    for wire in (ann, bob):
        await wire.ask("ready")
    second = (await ann.expect("board", where=lambda board: board["race"] != first))["race"]
    await ann.play(WON, stop=2)
    await skip(node, 10)

    other = await new_node(offset_ms=node.services.database.offset_ms)
    newcomer = await dial(other)
    assert (await newcomer.ask("watch", room=code))["race"] == first
    assert (await newcomer.expect("board", player=ann.player))["seq"] == 5
    await skip(node, 21, other)
    for wire in (cat, newcomer):
        await wire.expect("diff", race=second, seq=2)
        told = [(f["type"], f["race"]) for f in wire.frames if f["type"] in ("diff", "result")]
        assert told[-4:] == [("diff", first), ("result", first), ("diff", second), ("diff", second)]


async def test_result_lobby_and_countdown_each_last_as_long_as_they_did(code, ann, bob, cat, node):
    async def shown_after(seconds):
        await skip(node, seconds)
        await ann.ask("lock", locked=(locked := not latest(ann, "room").get("locked")))
        await until(lambda: latest(cat, "room")["locked"] == locked)
        room = await view(cat)
        return room["state"], [one["ready"] for one in room["players"]]

    await skip(node, 10)
    await ann.ask("rematch", ready=False)
    await ann.ask("configure", seed="1", countdown_s=8)
    await skip(node, 5)
    await ann.ask("ready")
    await skip(node, 5)
    await bob.ask("ready")  # 20 s after the finish
    assert await shown_after(10) == ("finished", [True, True])
    assert await shown_after(6) == ("finished", [True, True])
    assert await shown_after(4) == ("waiting", [False, False])
    assert await shown_after(5) == ("waiting", [True, False])
    assert await shown_after(5) == ("countdown", [True, True])
    assert await shown_after(8) == ("racing", [True, True])


async def test_absence_is_shown_late_for_as_long_as_it_lasted(ann, bob, cat, node):
    await cat.ask("watch", room=await start_race(ann, bob, watching="delayed"))
    await skip(node, 5)
    await bob.ask("away")
    await skip(node, 10)
    await bob.ask("away", away=False)
    await ann.expect("presence", away=[bob.player])
    assert not await cat.seen("presence", away=[bob.player])
    await skip(node, 20)
    await cat.expect("presence", away=[bob.player])
    assert (await cat.seen("presence"))[-1]["away"] == [bob.player]
    await skip(node, 10)
    await until(lambda: latest(cat, "presence")["away"] == [])


async def test_host_with_no_seat_sees_the_late_result_and_can_then_host_at_once(ann, bob, node):
    made = await ann.ask("create", seats=1, play=False, seed="1", countdown_s=0, watching="delayed")
    await bob.ask("join", room=made["room"])
    await bob.ask("ready")
    await bob.expect("board")
    await skip(node, 5)
    await bob.ask("resign")
    await skip(node, 30)
    await ann.expect("result")
    assert (await ann.ask("rematch"))["state"] == "waiting"
    await ann.ask("configure", seed="1")
    await bob.ask("ready")
    await bob.expect("board", lambda board: board["race"] != made["race"])
    assert (await view(ann))["state"] == "countdown"
    await skip(node, 30)
    await ann.expect("board", lambda board: board["race"] != made["race"])
    assert story(ann)[-4:] == ["result", "waiting", "countdown", "racing"]


async def test_waiter_is_seated_in_time_for_the_rematch(ann, bob, cat):
    code = await start_race(ann, bob, watching="delayed")
    await cat.ask("join", room=code, wait=True)
    await ann.ask("resign")
    await bob.ask("leave")
    await ann.ask("rematch")
    await cat.expect("room", state="waiting", where=lambda room: cat.player in str(room["players"]))


async def test_winner_is_in_no_profile_or_feed_before_spectators_see_it(ann, bob, cat, node):
    await start_race(ann, bob, watching="delayed", public=True)
    for wire in (ann, bob):
        await wire.ask("resign")
    race = (await ann.expect("result"))["race"]
    assert len((await ann.ask("profile"))["recent"]) == 1
    unspoilt = await cat.ask("profile", player=ann.player)
    assert (unspoilt["recent"], unspoilt["races"]) == ([], 0)
    assert [room["state"] for room in (await cat.ask("rooms"))["rooms"]] == ["racing"]
    early = await cat.ask("feed", after=0)
    assert early["items"] == []
    await skip(node, 30)
    assert len((await cat.ask("profile", player=ann.player))["recent"]) == 1
    later = await cat.ask("feed", after=early["cursor"])
    assert [item["code"] for item in later["items"]] == [race]
