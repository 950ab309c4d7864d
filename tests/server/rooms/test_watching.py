import json
import re

from basepyramid_server.game.deal import deck_of
from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.wire import start_race

SECRET = "f" * 32


def cards_in(frames):
    return set(re.findall(r"\b[A2-9TJQK][CDHS]\b", json.dumps(frames)))


async def test_spectator_joins_mid_race_and_gets_every_later_diff(ann, bob, new_node, dial):
    code = await start_race(ann, bob)
    await ann.play(WON, stop=5)
    fan = await dial(await new_node(), as_json=True)
    await fan.ask("watch", room=code)
    await ann.play(WON, start=5)
    await bob.ask("resign")
    await fan.expect("result")
    boards = await fan.seen("board")
    assert [(board["player"], board["seq"]) for board in boards] == [
        (ann.player, 5),
        (bob.player, 0),
    ]
    own = [{k: v for k, v in diff.items() if k != "id"} for diff in await ann.seen("diff")]
    assert await fan.seen("diff") == own[5:]


async def test_spectators_are_counted_across_nodes(ann, bob, new_node, dial):
    code = (await ann.ask("create", public=True))["room"]
    far = await dial(await new_node())
    await bob.ask("watch", room=code)
    await far.ask("watch", room=code)
    await ann.expect("presence", spectators=2)
    assert (await ann.ask("rooms"))["rooms"][0]["spectators"] == 2
    await far.close()
    await bob.ask("leave")
    assert await ann.expect("presence", spectators=0)


async def test_no_frame_holds_an_unshown_card_or_the_live_seed(ann, bob, cat, deals, node, dial):
    deals(SECRET)
    deck = deck_of(SECRET)
    code = (await ann.ask("create", countdown_s=30, public=True))["room"]
    await bob.ask("join", room=code)
    await cat.ask("watch", room=code)
    await ann.ask("ready")
    await bob.ask("ready")
    for wire in (ann, bob, cat):
        await wire.ask("rooms")
        assert cards_in(wire.frames) == set()

    await skip(node, 30)
    await ann.expect("board")
    for seq in (1, 2, 3):
        diff = await ann.move(seq, {"action": "draw"})
    assert await bob.refused("move", seq=1, action="pair", cards=deck[-2:]) == "not_exposed"
    late = await dial(node)
    await late.ask("watch", room=code)
    opening = (await bob.expect("board"))["stock"]["top"]
    for wire, last_shown in [
        (bob, opening),
        *((w, diff["stock"]["top"]) for w in (ann, cat, late)),
    ]:
        await wire.ask("rooms")
        assert last_shown in cards_in(wire.frames) <= set(deck[: deck.index(last_shown) + 1])
        assert SECRET not in json.dumps(wire.frames)

    await ann.ask("resign")
    await bob.ask("resign")
    assert (await cat.expect("result"))["seed"] == SECRET


async def test_racing_rival_gets_progress_and_nothing_more(ann, bob):
    await start_race(ann, bob)
    await ann.play(WON)
    progress = await bob.seen("progress")
    assert set(progress[0]) == {"type", "race", "player", "left", "status"}
    assert (progress[0]["left"], progress[-1]["left"], progress[-1]["status"]) == (47, 0, "cleared")
    assert await bob.seen("diff") == await bob.seen("board", player=ann.player) == []


async def test_racer_cannot_watch_their_own_race_by_any_route(ann, bob, node, dial):
    room = await ann.ask("create", seed="1", countdown_s=0)
    early = await dial(node, token=bob.token)
    await early.ask("watch", room=room["room"])
    await bob.ask("join", room=room["room"])
    await ann.ask("ready")
    await bob.ask("ready")
    await ann.expect("board")
    await ann.play(WON, stop=6)
    second = await dial(node, token=bob.token)
    for wire in (bob, second):
        assert await wire.refused("watch", room=room["room"]) == "still_playing"
        assert await wire.refused("watch", room=room["watch_code"]) == "still_playing"
    assert await early.seen("board") == await early.seen("diff") == []
    assert await early.refused("resign") == "not_playing"
    await early.ask("leave")
    assert (await bob.move(1, WON["moves"][0]))["type"] == "diff"


async def test_finished_player_watches_the_rest(ann, bob):
    code = await start_race(ann, bob)
    await bob.play(WON, stop=2)
    await ann.ask("resign")
    assert (await ann.expect("board", player=bob.player))["seq"] == 2
    await bob.play(WON, start=2, stop=3)
    assert await ann.expect("diff", player=bob.player, seq=3)
    await ann.ask("watch", room=code)
    assert (await ann.expect("board", player=bob.player))["seq"] == 3
    await bob.ask("resign")
    assert len((await ann.ask("rematch"))["players"]) == 2


async def test_watching_your_own_lobby_gives_up_the_seat(ann):
    code = (await ann.ask("create"))["room"]
    room = await ann.ask("watch", room=code)
    assert (room["players"], room["host"]) == ([], ann.player)


async def test_watch_only_code_never_reveals_or_acts_as_the_other(ann, bob, cat):
    code = await start_race(ann, bob)
    watch_code = (await ann.seen("room"))[0]["watch_code"]
    assert await cat.refused("join", room=watch_code) == "no_such_room"
    assert (await cat.ask("watch", room=watch_code.lower()))["room"] == watch_code
    await ann.ask("resign")
    await bob.ask("resign")
    await ann.ask("rematch")
    await cat.ask("leave")
    assert {"board", "result", "left_room"} <= {frame["type"] for frame in cat.frames}
    assert code not in json.dumps(cat.frames)


async def test_progress_room_shows_no_board_to_spectators_or_finished_players(ann, bob, cat):
    code = await start_race(ann, bob, watching="progress")
    assert (await cat.ask("watch", room=code))["watching"] == "progress"
    await bob.ask("resign")
    await ann.play(WON)
    await cat.expect("result")
    assert cards_in(cat.frames) == set()
    assert (await cat.seen("progress", player=ann.player))[-1]["left"] == 0
    assert await bob.seen("diff") == await bob.seen("board", player=ann.player) == []


async def test_finished_player_in_a_delayed_room_sees_boards_late_and_the_result_at_once(
    ann, bob, node
):
    await start_race(ann, bob, watching="delayed")
    await ann.play(WON, stop=2)
    await skip(node, 20)
    await ann.play(WON, start=2, stop=5)
    await bob.ask("resign")
    assert (await bob.expect("board", player=ann.player))["seq"] == 0
    await skip(node, 10)
    await bob.expect("diff", seq=2)
    assert len(await bob.seen("diff")) == 2
    await ann.ask("resign")
    await bob.expect("result")
    order = [f.get("seq", "result") for f in bob.frames if f["type"] in ("diff", "result")]
    assert order == [1, 2, 3, 4, 5, "result"]


async def test_crowd_gets_every_diff_in_order(ann, node, dial):
    code = await start_race(ann)
    fans = [await dial(node, as_json=n % 2 == 0) for n in range(50)]
    for fan in fans:
        await fan.ask("watch", room=code)
    for seq, step in enumerate(WON["moves"], start=1):
        await ann.send("move", seq=seq, action=step["action"], cards=step.get("cards"))
    for fan in fans:
        await fan.expect("result")
        assert [frame["seq"] for frame in fan.frames if "stock" in frame] == list(range(32))
