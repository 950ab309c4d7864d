"""Entrants who sleep, come late, leave, or change device."""

import asyncio

from basepyramid_server.rooms.store import RoomStore
from tests.support.clock import skip
from tests.support.decks import WON, move_of
from tests.support.tournaments import hold, play_round, points, sit_out_break, until_break
from tests.support.wire import until


async def test_entrant_who_comes_back_in_a_round_has_the_time_that_is_left(
    host, ann, bob, cat, node, dial
):
    code = await hold(host, ann, bob)
    await bob.close()
    await host.ask("start_tournament", tournament=code)
    first = await ann.expect("room", state="racing")
    await skip(node, 100)
    assert (await cat.ask("join_tournament", tournament=code))["turn"] == "late"
    assert await cat.refused("next_deal", tournament=code) == "wrong_state"

    bob = await dial(node, token=bob.token)
    [news] = (await bob.ask("play_tournaments"))["tournaments"]
    assert news["turn"] == "open"
    room = await bob.ask("next_deal", tournament=code)
    assert room["starts_at_ms"] == news["round_starts_at_ms"] <= first["starts_at_ms"]
    assert room["ends_at_ms"] == news["round_ends_at_ms"]
    assert (await bob.ask("next_deal", tournament=code))["race"] == room["race"]
    await bob.play(WON, stop=1)
    await bob.ask("resign")
    assert await bob.refused("next_deal", tournament=code) == "already_played"
    await ann.ask("resign")
    await until_break(bob, 1)
    me = (await bob.ask("standings", tournament=code))["me"]
    assert (me["place"], me["rounds"][0]["ms"] >= 100_000) == (1, True)
    assert await bob.refused("next_deal", tournament=code) == "wrong_state"


async def test_heat_mates_who_come_back_at_once_each_get_their_board(host, ann, bob, node, dial):
    code = await hold(host, ann, bob)
    await host.ask("start_tournament", tournament=code)
    for wire in (ann, bob):
        heat = (await wire.expect("room", state="racing"))["room"]
        await wire.close()

    async def is_empty():
        return not (await node.services[RoomStore].find(heat)).room.attendance

    await until(is_empty)
    back = [await dial(node, token=wire.token) for wire in (ann, bob)]
    await asyncio.gather(*(wire.ask("play_tournaments") for wire in back))
    for wire in back:
        await wire.expect("board", player=wire.player)


async def test_connection_that_plays_all_is_dealt_while_it_looks_at_another(host, ann, node, dial):
    older, code = await hold(host), await hold(host, ann)
    await ann.close()
    reloaded = await dial(node, token=ann.token)
    await reloaded.ask("play_tournaments")
    await reloaded.ask("follow_tournament", tournament=older)
    await host.ask("start_tournament", tournament=code)
    assert (await reloaded.expect("room", state="racing"))["tournament"] == code


async def test_round_goes_to_the_device_that_last_opened_it_or_else_to_another(
    host, ann, node, new_node, dial
):
    code = await hold(host, ann, countdown_s=30)
    other = await new_node(offset_ms=node.services.database.offset_ms)
    tablet = await dial(other, token=ann.token)
    await tablet.ask("join_tournament", tournament=code)
    await ann.expect("tournament", elsewhere=True)
    await ann.ask("follow_tournament", tournament=code, play=True)  # as after a reconnection
    await host.ask("start_tournament", tournament=code)
    await tablet.expect("room", round=1)
    await skip(node, 30, other)
    await play_round(tablet, 1, 0)
    await until_break(ann, 1)
    assert await ann.seen("room") == []
    await tablet.close()
    await sit_out_break(node, other)
    await ann.expect("room", round=2)


async def test_leaving_holds_on_every_device_until_the_player_comes_back(
    host, ann, bob, node, dial
):
    code = await hold(host, ann, bob)
    await host.ask("start_tournament", tournament=code)
    await asyncio.gather(play_round(ann, 1, 1), play_round(bob, 1, 0))
    await until_break(ann, 1)
    laptop = await dial(node, token=ann.token)
    await laptop.ask("play_tournaments")
    await ann.ask("leave_tournament", tournament=code)
    await laptop.expect("tournament", entry="left", entered=True)
    await sit_out_break(node)
    assert (await bob.expect("field", round=2))["total"] == 1
    assert (await points(bob, code))[0] == (1, "Ann", 100)
    assert (await laptop.ask("join_tournament", tournament=code))["turn"] == "open"


async def test_client_library_asks_for_a_round_that_began_without_it(host, ann, node, new_client):
    code = await hold(host, ann, rounds=1)
    earlier = await new_client(node)
    await earlier.join_tournament(code)
    await earlier.close()
    await host.ask("start_tournament", tournament=code)
    await ann.expect("board")
    await skip(node, 30)
    client, played = await new_client(node, token=earlier.token), []
    await client.join_tournament(code)
    async for number in client.rounds():
        played.append(number)
        steps = iter(WON["moves"])
        async for _ in client.turns():
            client.play(move_of(next(steps)))
        await ann.ask("resign")
    assert (played, (await client.standings(code)).me.place) == ([1], 1)


async def test_entrant_who_is_slow_to_be_seated_delays_no_other(host, ann, bob, node):
    code = await hold(host, ann, bob)
    [slow] = [one.connection for one in node._listener.sessions if one.player == bob.player]
    async with slow.lock:  # as while a slow request of theirs is being served
        await host.ask("start_tournament", tournament=code)
        await ann.expect("board")
        await ann.expect("field")
        await host.expect("field")
        await host.ask("manage_tournament", tournament=code, action="lock")
        await ann.expect("tournament", locked=True)
    await bob.expect("board", player=bob.player)
