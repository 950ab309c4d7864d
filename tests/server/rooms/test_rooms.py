import asyncio
from hashlib import sha256

from basepyramid_protocol.variants import BASE
from basepyramid_server.game.board import Board
from basepyramid_server.game.deal import deck_of
from basepyramid_server.game.solver import solve
from basepyramid_server.store import keys
from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.wire import start_race, until


def names(room):
    return [player["name"] for player in room["players"]]


async def lobby(host, *guests, **options):
    code = (await host.ask("create", **{"seats": 4, "seed": "1"} | options))["room"]
    for guest in guests:
        await guest.ask("join", room=code)
    return code


async def test_token_brings_a_guest_back_and_is_stored_only_hashed(node, dial, ann, store):
    assert (await dial(node, token=ann.token)).frames[0]["name"] == "Ann"
    assert (await dial(node, token=ann.token, name="Annie")).player == ann.player
    assert (await dial(node, token=ann.token)).frames[0]["name"] == "Annie"
    stranger = await dial(node, hello=False)
    assert await stranger.refused("hello", version=1, token="0" * 48) == "bad_token"
    await stranger.hello()
    await lobby(ann)
    store.config_set("rdbcompression", "no")
    everything = b"".join(key + store.dump(key) for key in store.scan_iter())
    assert sha256(ann.token.encode()).hexdigest().encode() in everything
    assert ann.token.encode() not in everything


async def test_code_may_be_typed_loosely(ann, bob):
    code = await lobby(ann)
    room = await bob.ask("join", room=f" {code[:3]}-{code[3:]} ".lower())
    assert (room["room"], names(room)) == (code, ["Ann", "Bob"])
    for wrong in ("", "222222", "{0}:*", "22222222"):
        assert await bob.refused("join", room=wrong) == "no_such_room"
        assert await bob.refused("watch", room=wrong) == "no_such_room"
    assert names(await bob.ask("ready")) == ["Ann", "Bob"]


async def test_exactly_one_of_many_joins_gets_the_last_seat(ann, node, new_node, dial):
    nodes = [node, await new_node(), await new_node()]
    hopefuls = [await dial(nodes[n % 3]) for n in range(6)]
    for _ in range(5):
        code = await lobby(ann, seats=2)
        answers = await asyncio.gather(*(wire.ask("join", room=code) for wire in hopefuls))
        assert sorted(answer.get("code", "seated") for answer in answers) == [
            *["room_full"] * 5,
            "seated",
        ]


async def test_host_starts_with_those_who_are_ready_and_the_rest_watch(ann, bob, cat, dial, node):
    code = await lobby(ann, bob, cat, countdown_s=0)
    await bob.ask("ready")
    assert await bob.refused("start") == "not_host"
    room = await ann.ask("start")
    assert (room["state"], names(room)) == ("countdown", ["Ann", "Bob"])
    assert await cat.expect("board", player=bob.player)
    assert await cat.refused("move", seq=1, action="draw") == "not_playing"
    assert await (await dial(node)).refused("join", room=code) == "room_full"


async def test_kicked_player_is_told_and_cannot_sit_again(ann, bob):
    code = await lobby(ann, bob)
    assert await bob.refused("kick", player=ann.player) == "not_host"
    assert await ann.refused("kick", player="nobody") == "no_such_player"
    assert names(await ann.ask("kick", player=bob.player)) == ["Ann"]
    assert await bob.expect("left_room", reason="kicked")
    assert await bob.refused("ready") == "not_in_room"
    assert await bob.refused("join", room=code) == "locked"


async def test_locked_room_seats_nobody_new_but_gives_seats_back(ann, bob, cat, dial, node):
    code = await lobby(ann, bob)
    assert (await ann.ask("lock"))["locked"]
    assert await cat.refused("join", room=code) == "locked"
    assert (await (await dial(node, token=bob.token)).ask("join", room=code))["type"] == "room"
    await ann.ask("lock", locked=False)
    assert names(await cat.ask("join", room=code)) == ["Ann", "Bob", "Cat"]


async def test_host_is_handed_over_by_choice_by_leaving_and_by_absence(ann, bob, cat, node):
    code = await lobby(ann, bob, cat)
    assert (await ann.ask("hand_over", player=cat.player))["host"] == cat.player
    assert await ann.refused("lock") == "not_host"
    bob.unread.clear()
    assert await cat.ask("leave") == {
        "type": "left_room",
        "room": code,
        "reason": "left",
        "id": cat.frames[-1]["id"],
    }
    assert await bob.expect("room", lambda room: len(room["players"]) == 2, host=ann.player)
    await ann.close()
    await bob.expect("presence", away=[ann.player])
    await skip(node, 61)
    assert names(await bob.expect("room", host=bob.player)) == ["Ann", "Bob"]


async def test_leaving_the_countdown_returns_to_waiting_and_drops_the_deal(ann, bob, deals):
    deals("1", "2")
    code = await lobby(ann, bob, seats=2, seed=None, countdown_s=30)
    await ann.ask("ready")
    assert (await bob.ask("ready"))["commit"] == sha256(b"1").hexdigest()
    await bob.ask("leave")
    room = (await ann.seen("room"))[-1]
    assert (room["state"], room["commit"], room["starts_at_ms"]) == ("waiting", None, None)
    await bob.ask("join", room=code)
    assert (await bob.ask("ready"))["commit"] == sha256(b"2").hexdigest()


async def test_entering_a_room_leaves_the_last_but_not_in_mid_race(ann, bob, cat):
    await lobby(ann, bob)
    other = await lobby(cat, bob)
    assert names((await ann.seen("room"))[-1]) == ["Ann"]
    await start_race(ann)
    assert await ann.refused("join", room=other) == "still_playing"
    assert await ann.refused("watch", room=other) == "still_playing"
    assert await ann.refused("create") == "still_playing"
    await ann.ask("resign")
    assert names(await ann.ask("join", room=other)) == ["Cat", "Bob", "Ann"]


async def test_leaving_a_race_resigns_and_a_finished_player_keeps_the_score(ann, bob, cat):
    code = await start_race(ann, bob, cat)
    await ann.play(WON)
    await ann.ask("leave")
    await bob.play(WON, stop=1)
    await bob.ask("leave")
    await cat.ask("resign")
    result = await cat.expect("result")
    assert [(s["name"], s["status"], s["left"]) for s in result["standings"]] == [
        ("Ann", "cleared", 0),
        ("Bob", "resigned", 47),
        ("Cat", "resigned", 49),
    ]
    assert (await ann.ask("join", room=code))["state"] == "finished"
    assert await ann.expect("result") == result


async def test_rematch_keeps_code_spectators_and_score_and_deals_afresh(ann, bob, cat, deals):
    deals("3")
    code = await start_race(ann, bob)
    first = (await cat.ask("watch", room=code))["race"]
    assert await ann.refused("rematch") == "wrong_state"
    await ann.play(WON)
    await bob.ask("resign")
    assert await cat.refused("rematch") == "not_playing"
    room = await bob.ask("rematch")
    assert (room["room"], room["state"], room["custom"]) == (code, "waiting", False)
    assert [(p["ready"], p["wins"], p["left"]) for p in room["players"]] == [
        (False, 1, 52),
        (True, 0, 52),
    ]
    second = (await ann.ask("rematch"))["race"]
    assert second == room["race"] != first
    board = await cat.expect("board", race=second, player=bob.player)
    assert (board["seq"], board["tableau"][:3]) == (0, list(deck_of("3")[:3]))
    assert await ann.refused("move", seq=1, action="draw", race=first) == "not_playing"
    await ann.ask("resign")
    await bob.ask("resign")
    result = await cat.expect("result", race=second)
    assert [(s["place"], s["wins"]) for s in result["standings"]] == [(1, 1), (1, 0)]


async def test_organiser_hosts_without_a_seat_and_after_reconnecting(ann, bob, node, dial):
    code = await lobby(ann, play=False, countdown_s=0)
    assert await ann.refused("start") == "wrong_state"
    assert await ann.refused("ready") == "not_playing"
    await bob.ask("join", room=code)
    await bob.ask("ready")
    await ann.close()
    back = await dial(node, token=ann.token)
    await back.ask("watch", room=code)
    assert names(await back.ask("start")) == ["Bob"]
    assert await back.expect("board", player=bob.player)


async def test_only_public_rooms_with_somebody_in_them_are_listed(ann, bob, cat):
    await lobby(bob)
    code = await lobby(ann, public=True, watching="delayed")
    [listed] = (await cat.ask("rooms"))["rooms"]
    assert (listed["room"], listed["state"], listed["names"]) == (code, "waiting", ["Ann"])
    await ann.ask("leave")

    async def unlisted():
        return (await cat.ask("rooms"))["rooms"] == []

    await until(unlisted)


async def test_abandoned_room_expires_and_leaves_nothing_behind(ann, bob, node, store):
    kept = await lobby(bob)
    code = await lobby(ann, public=True)
    await ann.close()
    await until(lambda: not store.keys("*:public"))
    await skip(node, 901)
    await until(lambda: len(store.keys("*:room:*") + store.keys("bp:watch:*")) == 2)
    assert [store.zrange(key, 0, -1) for key in store.keys("*:due")] == [[kept.encode()]]
    assert await bob.refused("join", room=code) == "no_such_room"
    assert (await bob.ask("ready"))["room"] == kept
    channels = keys.room(kept), keys.player(bob.player), keys.NAMES, keys.PAUSE
    followed = set(map(str.encode, channels))
    await until(lambda: set(store.pubsub_shardchannels()) == followed)


async def test_last_player_is_warned_before_timing_out(ann, bob, node):
    await start_race(ann, bob)
    await ann.ask("resign")
    await skip(node, 41)
    warning = await bob.expect("idle_warning")
    assert warning["times_out_at_ms"] > node.services.database.now()
    await skip(node, 20)
    assert [s["status"] for s in (await ann.expect("result"))["standings"]] == [
        "resigned",
        "timed_out",
    ]
    assert await ann.seen("idle_warning") == []


async def test_first_clear_tells_the_rest_their_new_deadline(ann, bob):
    await start_race(ann, bob, finish_window_s=20)
    await ann.play(WON)
    cleared_at = (await ann.seen("diff", player=ann.player))[-1]["ms"]
    assert await bob.expect(
        "room", lambda room: room["ends_at_ms"] == (room["starts_at_ms"] or 0) + cleared_at + 20_000
    )


async def test_empty_pool_makes_the_room_wait_and_say_why(ann, deals, store):
    await ann.ask("create", seats=1, countdown_s=0)
    room = await ann.ask("ready")
    assert (room["state"], room["waiting_for"]) == ("waiting", "deal")
    deals("1")
    assert (await ann.expect("room", state="countdown"))["waiting_for"] is None
    assert (await ann.expect("board"))["tableau"] == WON["board"]["tableau"]
    assert store.llen("bp:deals:base") == 0


async def test_dealer_keeps_the_pool_full_of_fresh_winnable_deals(new_node, dial, store):
    wire, seeds = await dial(await new_node(deal_pool=3)), set()
    for _ in range(5):
        await start_race(wire, seed=None)
        commit = (await wire.ask("resign"))["commit"]
        seed = (await wire.expect("result"))["seed"]
        assert sha256(seed.encode()).hexdigest() == commit
        assert len(bytes.fromhex(seed)) == 16
        assert solve(Board.deal(BASE, deck_of(seed))).verdict == "win"
        seeds.add(seed)
    assert len(seeds) == 5
    await until(lambda: store.llen("bp:deals:base") == 3)


async def test_house_bot_is_labelled_and_plays_to_the_end(ann, node):
    await start_race(ann, seats=2, bots=1)
    bot = (await ann.seen("room"))[-1]["players"][1]
    assert bot["bot"]
    await skip(node, 4)
    assert (await ann.expect("progress", player=bot["player"]))["left"] < 49
    await ann.ask("resign")
    winner = (await ann.expect("result"))["standings"][0]
    assert winner["bot"]
    assert winner["status"] in ("cleared", "stuck")
