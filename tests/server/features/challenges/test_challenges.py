import asyncio
import itertools
import json

import pytest

from basepyramid_server.features.challenges.rules import state
from basepyramid_server.game.deal import deck_of
from basepyramid_server.rooms.counting import count_race
from basepyramid_server.runtime.limits import Limits, Rate
from basepyramid_server.store import backup, keys
from basepyramid_server.store.database import Unavailable
from tests.support.challenges import finish, places, run, send, take, versus
from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.league import Dying, beside, play_daily
from tests.support.web import get
from tests.support.wire import start_race, until

pytestmark = pytest.mark.fixed_day

WEEK_S = 7 * 86_400


async def test_challenge_is_taken_once_and_its_sender_is_told(ann, bob, node):
    sent = await send(ann, moves=1, time_limit_s=90)
    code = sent["challenge"]
    assert (sent["sender"], sent["name"], sent["attempt"]) == (ann.player, "Ann", "finished")
    assert (await ann.ask("create_challenge", race=sent["entries"][0]["race"]))["challenge"] == code
    assert await ann.refused("accept_challenge", challenge=code) == "already_played"
    seen = await bob.ask("challenge", challenge=f"Beat this! http://host/c/{code.lower()}")
    assert (seen["attempt"], seen["entries"][0]["race"]) == ("none", None)

    room = await bob.ask("accept_challenge", challenge=code)
    assert (room["kind"], room["time_limit_s"], room["hints"]) == ("challenge", 90, False)
    assert (await run(bob, room, node))["seed"] == "1"
    assert await bob.refused("accept_challenge", challenge=code) == "already_played"
    assert await places(bob, code) == [(1, "Bob", 0), (2, "Ann", 47)]
    await ann.expect("challenge_news", challenge=code, what="raced", name="Bob", result="lost")
    assert (await versus(ann, bob), await versus(bob, ann)) == ((0, 1, 0), (1, 0, 0))
    for has_news in (True, False):
        [listed] = (await ann.ask("challenges"))["challenges"]
        assert listed.get("news", False) == has_news
        await ann.ask("challenge", challenge=code)


async def test_race_has_one_table_and_each_racer_sends_their_own_run(ann, bob, cat, node, dial):
    await start_race(ann, bob)
    await ann.play(WON, stop=1)
    for wire in (ann, bob):
        await wire.ask("resign")
    race = (await ann.expect("result"))["race"]
    assert await cat.refused("create_challenge", race=race) == "locked"
    both = await asyncio.gather(*(wire.ask("create_challenge", race=race) for wire in (ann, bob)))
    assert [one["sender"] for one in both] == [ann.player, bob.player]
    anns, code = (one["challenge"] for one in both)
    assert await bob.refused("accept_challenge", challenge=anns) == "already_played"
    await take(cat, code, node, moves=0)
    assert sorted(await places(cat, code)) == [(1, "Ann", 47), (2, "Bob", 49), (2, "Cat", 49)]
    assert await versus(ann, bob) == (1, 0, 0)
    assert [one["player"] for one in (await cat.ask("profile"))["rivals"]] == [bob.player]
    await bob.expect("challenge_news", challenge=code, what="raced", name="Cat", result="tied")
    assert not await ann.seen("challenge_news")


async def test_helped_run_and_locked_deal_cannot_be_sent(ann, node):
    await start_race(ann)
    await ann.play(WON, stop=1)
    await ann.ask("undo", seq=2)
    await ann.ask("resign")
    helped = await ann.expect("result")
    daily = await play_daily(ann, node, moves=1)
    for result in (helped, daily):
        assert await ann.refused("create_challenge", race=result["race"]) == "locked"
    await skip(node, 86_400)
    assert (await ann.ask("create_challenge", race=daily["race"]))["type"] == "challenge"


@pytest.mark.usefixtures("slow_start")
async def test_attempt_is_spent_only_when_the_cards_are_shown_and_resumes(
    ann, bob, node, twin, dial
):
    code = (await send(ann, seed=None))["challenge"]
    first = await bob.ask("accept_challenge", challenge=code)
    await bob.ask("leave")
    await skip(node, 1000)
    assert (await bob.ask("challenge", challenge=code))["attempt"] == "none"
    room = await bob.ask("accept_challenge", challenge=code)
    await bob.ask("leave")
    assert (await bob.ask("accept_challenge", challenge=code))["commit"] == first["commit"]
    await skip(node, 3)
    await bob.expect("board")
    await bob.play(WON, stop=3)
    laptop = await dial(await twin(), token=bob.token)
    assert (await laptop.ask("challenges"))["challenges"][0]["attempt"] == "running"
    assert (await laptop.ask("accept_challenge", challenge=code))["race"] == room["race"]
    assert (await laptop.expect("board"))["seq"] == 3


async def test_one_player_starting_on_two_nodes_gets_one_attempt(ann, bob, twin, dial, store):
    code, other = (await send(ann, moves=0))["challenge"], await twin()
    wires = [bob, *[await dial(other, token=bob.token) for _ in range(3)]]
    await asyncio.gather(*(wire.send("accept_challenge", challenge=code) for wire in wires))
    await until(lambda: sum(wire.socket.close_code is not None for wire in wires) == 3)
    assert len(store.keys("*:room:*")) == 2  # with Ann's


async def test_pacers_are_the_sender_and_the_leader_and_cost_no_writes(ann, bob, cat, node, store):
    code = (await send(ann, moves=1))["challenge"]
    cleared = (await take(bob, code, node))["standings"][0]
    room = await cat.ask("accept_challenge", challenge=code)
    sender, leader = (await cat.ask("pacers"))["pacers"]
    assert (sender["name"], sender["left"], sender["status"]) == ("Ann", [49, 47], "resigned")
    assert (leader["name"], leader["left"][-1], leader["ms"][-1]) == ("Bob", 0, cleared["ms"])
    await skip(node, 60)
    await cat.expect("board")
    assert not [name for name in store.hkeys(keys.room(room["room"])) if b"moves" in name]


@pytest.mark.usefixtures("slow_start")
async def test_no_route_gives_a_card_seed_or_race_to_one_who_may_still_take_it(
    ann, bob, cat, node, dial, store, deals
):
    store.delete(*store.keys("bp:deals:*"))
    deals(seed := "a-secret-seed")
    lobby = await ann.ask("create", open=True)
    running = await ann.ask("race_later")
    code = running["challenge"]
    await skip(node, 3)
    await ann.expect("board")
    assert (await cat.ask("challenge", challenge=lobby["room"]))["sender_is_playing"]
    assert (await cat.ask("join", room=lobby["room"], look=True))["last_challenge"] == code
    assert await cat.refused("join", room=running["room"], look=True) == "locked"
    done = await finish(ann, running["race"], 0)
    again = await ann.ask("retry", race=done["race"])
    await ann.expect("board", race=again["race"])
    await ann.ask("resign")
    assert await ann.refused("create_challenge", race=again["race"]) == "locked"
    await bob.ask("accept_challenge", challenge=code)
    await bob.ask("pacers")
    routes = [
        *(("watch", {"room": r[c]}) for r in (running, again) for c in ("room", "watch_code")),
        *(("replay", {by: r[by]}) for r in (done, again) for by in ("race", "room")),
        *((kind, {"race": done["race"]}) for kind in ("review", "retry", "ghost", "outlooks")),
    ]
    for outsider in (cat, await dial(node, token=bob.token)):
        for kind, fields in [*routes, ("create_challenge", {"race": done["race"]})]:
            assert await outsider.refused(kind, **fields) == "locked", (kind, fields)
        assert await outsider.refused("send_back", challenge=code) == "wrong_state"
        await outsider.ask("challenge", challenge=code)
        await outsider.ask("challenges")
        await outsider.ask("profile", player=ann.player)
        bearer = {"Authorization": f"Bearer {outsider.token}"}
        paths = (f"/api/challenge/{code}", f"/c/{code}", f"/api/replay/{done['race']}")
        bodies = [
            (await get(node, path, how)).body.decode() for path in paths for how in ({}, bearer)
        ]
        shown = json.dumps([outsider.frames, bob.frames]) + "".join(bodies)
        assert seed not in shown and done["race"] not in shown
        assert not any(f'"{card}"' in shown for card in deck_of(seed))
    await take(cat, code, node, moves=0)
    for kind, fields in routes:
        assert (await cat.ask(kind, **fields))["type"] != "error", (kind, fields)
        await cat.ask("leave")


async def test_rooms_code_leads_to_its_challenge_for_a_week(ann, bob, cat, node):
    lobby = await ann.ask("create", open=True, time_limit_s=120, lifelines=1)
    await bob.ask("join", room=lobby["room"])
    assert await ann.refused("race_later") == "wrong_state"
    assert await bob.refused("race_later") == "wrong_state"
    await bob.ask("away")
    room = await ann.ask("race_later")
    assert (await ann.ask("race_later"))["race"] == room["race"]
    assert (room["time_limit_s"], room["lifelines"]) == (120, 1)
    await run(ann, room, node, moves=1)
    await skip(node, WEEK_S - 60)
    assert (
        b"challenge" in (await get(node, f"/c/{room['challenge']}")).body.split(b"og:title")[1][:80]
    )
    late = await cat.ask("accept_challenge", challenge=lobby["room"])
    await skip(node, 90)
    assert await bob.refused("accept_challenge", challenge=lobby["room"]) == "wrong_state"
    assert (await get(node, f"/api/challenge/{lobby['room']}")).json["entries"][0]["race"] is None
    await cat.expect("board")
    await finish(cat, late["race"], None)
    assert await places(cat, lobby["room"]) == [(1, "Cat", 0), (2, "Ann", 47)]
    assert (await get(node, f"/api/challenge/{lobby['room']}")).json["entries"][0]["race"]


async def test_room_with_seats_lets_its_host_play_first_and_then_leads_to_the_challenge(
    ann, bob, cat, node, store
):
    code = (await ann.ask("create", seats=2))["room"]
    await bob.ask("join", room=code)
    await ann.ask("away")
    assert await bob.refused("race_later") == "not_host"
    await bob.ask("leave")
    room = await ann.ask("race_later")
    await run(ann, room, node, moves=1)
    await until(lambda: not store.exists(keys.room(code)) or skip(node, 1000))
    page = await get(node, f"/r/{code}")
    assert (page.status, page.headers["Location"]) == (302, f"../c/{room['challenge']}")

    lobby = await ann.ask("create", seats=1)
    await cat.ask("join", room=lobby["room"], wait=True)
    assert await ann.refused("race_later") == "wrong_state"


async def test_deleting_a_taker_leaves_a_challenge_that_has_no_run_yet(ann, bob, node):
    await ann.ask("create", open=True)
    room = await ann.ask("race_later")
    await take(bob, room["challenge"], node, moves=0)
    await bob.ask("challenges")
    await bob.ask("forget")
    await ann.expect("board")
    await finish(ann, room["race"], 1)
    assert await places(ann, room["challenge"]) == [(1, "Ann", 47)]


async def test_friend_who_finishes_before_the_sender_is_told_and_counted(ann, bob, node):
    await ann.ask("create", open=True)
    room = await ann.ask("race_later")
    await take(bob, room["challenge"], node, moves=1)
    await ann.expect("board")
    await finish(ann, room["race"], 0)
    await bob.expect("challenge_news", what="raced", name="Ann", result="won")
    assert await versus(ann, bob) == (0, 1, 0)


async def test_two_people_keep_going_by_sending_back(ann, bob, cat, node):
    code = (await send(ann, moves=1))["challenge"]
    assert await ann.refused("send_back", challenge=code) == "no_such_player"
    for taker, other in ((bob, ann), (ann, bob)):
        await take(taker, code, node, moves=0)
        assert (
            await taker.refused("send_back", challenge=code, player=cat.player) == "no_such_player"
        )
        room = await taker.ask("send_back", challenge=code)
        assert (await taker.ask("send_back", challenge=code))["race"] == room["race"]
        await run(taker, room, node, moves=1)
        assert await taker.refused("send_back", challenge=code) == "already_played"
        code = (await other.expect("challenge_news", what="sent_back"))["challenge"]
        newest = (await other.ask("challenges"))["challenges"][0]
        assert (newest["challenge"], newest["attempt"], newest["news"]) == (code, "none", True)
    assert await versus(ann, bob) == (1, 1, 0)


@pytest.mark.usefixtures("slow_start")
async def test_full_table_takes_no_more_but_an_abandoned_claim_frees_its_place(
    ann, bob, cat, node, monkeypatch
):
    monkeypatch.setattr(state, "MAX_RUNS", 2)
    code = (await send(ann, moves=0))["challenge"]
    await bob.ask("accept_challenge", challenge=code)
    await bob.ask("leave")
    assert await cat.refused("accept_challenge", challenge=code) == "limit_reached"
    await skip(node, 1000)
    await take(cat, code, node, moves=0)
    assert await bob.refused("accept_challenge", challenge=code) == "limit_reached"


async def test_table_follows_renames_bans_and_deletions(ann, bob, cat, node, store):
    code = (await send(ann, moves=1))["challenge"]
    alone = (await send(ann, moves=0))["challenge"]
    await take(bob, code, node)
    await cat.ask("challenge", challenge=code)
    await bob.ask("rename", name="Robert")
    await cat.expect("renamed", name="Robert")
    exported = (await ann.ask("export"))["data"]["challenges"]
    assert {one["challenge"]: one["left"] for one in exported} == {code: 47, alone: 49}
    await node.services.players.ban(bob.player, True)
    await ann.ask("forget")
    assert await places(cat, code) == [(1, "Banned player", 0)]
    assert (await cat.ask("challenge", challenge=code))["name"] == "Deleted player"
    assert await cat.refused("challenge", challenge=alone) == "no_such_room"
    assert all(store.ttl(key) > 0 for key in store.keys("bp:challenge*"))


async def test_challenge_goes_on_from_a_backup(ann, bob, cat, node, dial):
    code = (await send(ann, moves=1))["challenge"]
    await take(bob, code, node, moves=0)
    await bob.ask("profile")  # which waits for the race to be counted
    await cat.ask("accept_challenge", challenge=code)
    database = node.services.database
    lines = [line async for line in backup.dump(database)]
    await backup.restore(database, backup.parse(lines), 60_000)
    assert (await ann.ask("challenges"))["challenges"][0]["news"]
    await take(await dial(node, token=cat.token), code, node)
    assert await places(ann, code) == [(1, "Cat", 0), (2, "Ann", 47), (3, "Bob", 49)]


async def test_death_after_any_step_of_counting_leaves_one_entry_and_one_duel(
    ann, node, dial, shared_redis, monkeypatch
):
    code, takers = (await send(ann, moves=1))["challenge"], []
    with monkeypatch.context() as idle:
        idle.setattr(node.services.races, "uncounted", lambda *_: asyncio.sleep(0))
        for lives in itertools.count():
            takers.append(wire := await dial(node))
            result = await take(wire, code, node, moves=0)
            database = Dying(shared_redis, lives)
            database.offset_ms = node.services.database.offset_ms
            try:
                await count_race(
                    beside(node, database), keys.shard_of(result["room"]), result["race"]
                )
                break
            except Unavailable:
                pass
            finally:
                await database.close()
    assert len(takers) > 10
    for wire in takers:
        assert (await versus(wire, ann), await versus(ann, wire)) == ((0, 1, 0), (1, 0, 0))
        assert (await wire.ask("profile"))["races"] == 1
    assert len(await places(ann, code)) == len(takers) + 1


async def test_challenges_are_charged_to_an_address(twin, dial):
    wire = await dial(await twin(limits=Limits(new_challenges=Rate(1, 0.001))))
    race = (await send(wire, moves=0))["entries"][0]["race"]
    assert await wire.refused("create_challenge", race=race) == "rate_limited"


@pytest.mark.parametrize("code", ["", "CCCCCC", "CCCCCCCCCCC", "*", "0" * 24])
async def test_wrong_code_is_no_such_room(ann, node, code):
    for kind in ("challenge", "accept_challenge", "send_back"):
        assert await ann.refused(kind, challenge=code) == "no_such_room"
    assert (await get(node, f"/api/challenge/{code}")).status == 404
