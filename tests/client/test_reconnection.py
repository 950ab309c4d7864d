"""One set of cases for coming back after a lost connection, run on both clients."""

import pytest

from tests.support.clients import BrowserDriver, PythonDriver
from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.wire import until

MOVES = WON["moves"]


@pytest.fixture(params=["python", "browser"])
async def client(request, relay, new_client, open_tab):
    if request.param == "python":
        return PythonDriver(await new_client(relay, wait=True))
    return await BrowserDriver.open(await open_tab(relay, "/healthz"))


@pytest.fixture
async def code(bob):
    """A room on seed 1 with one seat free, whose host is ready."""
    room = await bob.ask("create", seed="1", countdown_s=0)
    await bob.ask("ready")
    return room["room"]


@pytest.fixture
async def racer(client, code):
    await client.ask("join", room=code)
    await client.ask("ready")
    await client.reaches(seq=0)
    return client


async def go_offline(client, relay):
    relay.refusing = True
    await relay.cut()
    await client.reaches(online=False)


async def come_back(client, relay):
    relay.refusing = False
    await client.reaches(online=True)
    await client.ask("ping")  # which waits until the client knows where it is


async def reconnect(client, relay):
    await go_offline(client, relay)
    await come_back(client, relay)


async def test_seat_from_a_join_that_was_answered_late_is_taken_back(client, relay, code):
    relay.answers_flow.clear()
    await client.ask_and_give_up("join", room=code)
    relay.answers_flow.set()
    await client.reaches(room=code)
    await client.ask("ready")
    await client.reaches(seq=0)
    await reconnect(client, relay)
    await client.play(MOVES[:2])
    await client.reaches(room=code, seq=2)


async def test_watch_that_was_answered_late_takes_no_seat(client, relay, code):
    await client.ask("create")
    relay.answers_flow.clear()
    await client.ask_and_give_up("watch", room=code)
    relay.answers_flow.set()
    await client.reaches(room=code)
    await reconnect(client, relay)
    await client.reaches(room=code, has_seat=False)


async def test_each_move_is_made_once_whichever_half_of_it_was_lost(racer, relay, cat, code):
    await cat.ask("watch", room=code)
    relay.answers_flow.clear()
    await racer.play(MOVES[:3])
    await cat.expect("diff", seq=3)
    relay.requests_flow.clear()
    await racer.play(MOVES[3:5])
    await go_offline(racer, relay)
    await racer.play(MOVES[5:7])
    await come_back(racer, relay)
    await racer.reaches(seq=7, unanswered=0)
    await cat.expect("diff", seq=7, left=MOVES[6]["left"])


async def test_moves_made_offline_are_dropped_if_the_race_has_ended(racer, relay, node):
    await go_offline(racer, relay)
    await racer.play(MOVES[:2])
    await skip(node, 600)
    await come_back(racer, relay)
    await racer.reaches(stage="finished", unanswered=0)


async def test_request_cut_off_is_refused_and_not_repeated(racer, relay):
    relay.requests_flow.clear()
    await racer.ask_and_give_up("resign")
    await reconnect(racer, relay)
    await racer.play(MOVES[:1])
    await racer.reaches(seq=1)


async def test_finished_player_who_watches_keeps_their_seat(racer, relay, code, bob):
    await racer.ask("resign")
    await racer.ask("watch", room=code)
    await reconnect(racer, relay)
    await bob.ask("resign")
    assert await racer.ask("rematch") is None


async def test_spectator_of_a_race_that_they_left_takes_no_seat_back(racer, relay, code, bob):
    await racer.ask("leave")
    await racer.ask("create")
    await racer.ask("watch", room=code)
    await reconnect(racer, relay)
    await bob.ask("resign")
    assert len((await bob.ask("rematch"))["players"]) == 1


async def test_host_with_no_seat_returns_as_the_host(client, relay):
    await client.ask("create", play=False)
    await reconnect(client, relay)
    await client.reaches(has_seat=False)
    assert await client.ask("lock") is None


async def test_search_goes_on(client, relay, bob, deals):
    deals(*["1"] * 3)
    await client.ask("quick")
    await reconnect(client, relay)
    await bob.ask("quick")
    await client.reaches(searching=False, has_seat=True)


async def test_player_who_was_unseated_meanwhile_waits_for_the_next_seat(
    client, relay, code, bob, cat
):
    await client.ask("join", room=code)
    await go_offline(client, relay)
    await bob.expect("presence", lambda presence: presence["away"])
    await cat.ask("join", room=code)
    await come_back(client, relay)
    await client.reaches(room=code, has_seat=False, left=None)
    await cat.ask("leave")
    await client.reaches(has_seat=True)
    await client.ask("ready")
    await client.reaches(seq=0)
    await reconnect(client, relay)
    await client.play(MOVES[:1])
    await client.reaches(seq=1)


async def test_player_who_was_kicked_meanwhile_is_told_so(client, relay, code, bob):
    await client.ask("join", room=code)
    await go_offline(client, relay)
    await bob.ask("kick", player=(await client.state())["player"])
    await come_back(client, relay)
    await client.reaches(room=None, left="kicked")


async def test_room_that_has_gone_is_left(racer, relay, store):
    await go_offline(racer, relay)
    store.delete(*store.keys("*:room:*"))
    await come_back(racer, relay)
    await racer.reaches(room=None, left="closed")


async def test_store_that_is_away_is_waited_for(racer, relay, store):
    await go_offline(racer, relay)
    store.config_set("maxmemory", 1)
    try:
        relay.refusing, before = False, relay.accepted
        await until(lambda: relay.accepted >= before + 2)
    finally:
        store.config_set("maxmemory", 0)
    await racer.play(MOVES[:1])
    await racer.reaches(seq=1, left=None)


async def test_replaced_client_stays_away(racer, code, dial, node):
    newer = await dial(node, token=racer.token)
    await newer.ask("join", room=code)
    await racer.reaches(stopped="replaced", online=False)
    await newer.play(WON, stop=3)
