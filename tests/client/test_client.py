import asyncio
import time

import pytest

from basepyramid_client import Client, Refusal, Unreachable
from basepyramid_client import client as client_module
from tests.support.decks import WON, move_of
from tests.support.processes import free_port
from tests.support.wire import until

MOVES = [move_of(step) for step in WON["moves"]]


@pytest.fixture
async def racer(new_client, relay):
    """Alone on seed 1, through the relay."""
    client = await new_client(relay, name="Ann")
    await client.create(seats=1, seed="1", countdown_s=0)
    await client.ready()
    await client.wait_for(lambda: client.state.racing)
    return client


def answered(client):
    return client.state.boards[client.state.player]


async def finish(client, start):
    for move in MOVES[start:]:
        client.play(move)
    assert (await client.result()).standings[0].status == "cleared"
    assert answered(client).seq == len(MOVES)


async def test_move_shows_before_it_is_answered(racer, relay):
    relay.answers_flow.clear()
    racer.play(MOVES[0])
    assert "5D" not in racer.state.board.tableau
    assert "5D" in answered(racer).tableau
    relay.answers_flow.set()
    await racer.wait_for(lambda: answered(racer).seq == 1)
    assert racer.state.board == answered(racer)


async def test_move_whose_answer_was_lost_is_not_made_twice(racer, relay, cat):
    await cat.ask("watch", room=racer.state.room.room)
    relay.answers_flow.clear()
    for move in MOVES[:5]:
        racer.play(move)
    await cat.expect("diff", seq=5)
    await relay.cut()
    await racer.wait_for(lambda: answered(racer).seq == 5)
    await finish(racer, 5)


async def test_moves_that_were_lost_or_made_offline_are_sent_on_reconnecting(racer, relay):
    relay.requests_flow.clear()
    relay.refusing = True
    for move in MOVES[:3]:
        racer.play(move)
    await relay.cut()
    await racer.wait_for(lambda: not racer.online)
    racer.play(MOVES[3])
    relay.refusing = False
    await racer.wait_for(lambda: answered(racer).seq == 4)
    await finish(racer, 4)


async def test_refusal_drops_the_moves_behind_it_and_no_later_ones(racer):
    racer.pair("5D", "6C")
    racer.draw()
    racer.draw()
    await racer.wait_for(lambda: racer.refusal)
    assert racer.refusal.code == "not_thirteen"
    assert racer.state.board.seq == 0
    await finish(racer, 0)


async def test_waits_between_attempts_to_reconnect_double_up_to_a_limit(racer, relay, monkeypatch):
    waits = []

    class NoWaiting:
        def __getattr__(self, name):
            return getattr(asyncio, name)

        async def sleep(self, seconds):
            waits.append(seconds)

    monkeypatch.setattr(client_module, "asyncio", NoWaiting())
    monkeypatch.setattr(client_module.random, "uniform", max)
    relay.refusing = True
    await relay.cut()
    await until(lambda: relay.refused >= 7)
    assert waits[:7] == [0.1, 0.2, 0.4, 0.8, 1.6, 3, 3]


async def test_spectator_comes_back_to_the_current_board(racer, node, new_client, stack, relay):
    fan = await new_client(relay)
    await fan.watch(racer.state.room.watch_code)
    await relay.cut()
    for move in MOVES[:6]:
        racer.play(move)
    player = racer.state.player
    await fan.wait_for(lambda: player in fan.state.boards and fan.state.boards[player].seq == 6)
    await racer.wait_for(lambda: answered(racer).seq == 6)
    assert fan.state.boards[player] == answered(racer)


async def test_replaced_client_stops_and_leaves_the_seat_alone(racer, node, new_client):
    newer = await new_client(node, token=racer.token)
    await newer.join(racer.state.room.room)
    with pytest.raises(Refusal) as raised:
        await racer.result()
    assert raised.value.code == "replaced"
    await newer.wait_for(lambda: newer.state.racing)
    await finish(newer, 0)
    assert not racer.online


async def test_room_that_went_while_offline_is_left(racer, relay, store):
    store.delete(*store.keys("*:room:*"))
    await relay.cut()
    await racer.wait_for(lambda: racer.state.room is None)
    assert (await racer.create()).state == "waiting"


async def test_refused_request_raises_its_code_and_sentence(node, new_client):
    with pytest.raises(Refusal, match="no room with that code") as raised:
        await (await new_client(node)).join("CCCCCC")
    assert raised.value.code == "no_such_room"


async def test_first_connection_is_not_retried():
    with pytest.raises(Unreachable, match="nothing is listening"):
        await Client(f"127.0.0.1:{free_port()}").connect()


async def test_undos_asked_for_at_once_each_take_back_a_move(new_client, node):
    client = await new_client(node)
    await client.create(seats=1, seed="1", countdown_s=0)
    await client.ready()
    await client.wait_for(lambda: client.state.racing)
    dealt = client.state.board
    for _ in range(3):
        client.draw()
    await asyncio.gather(*(client.undo() for _ in range(3)))
    assert (client.state.board.seq, client.state.board.stock) == (6, dealt.stock)


async def test_setting_the_machines_clock_back_does_not_move_the_servers(
    new_client, node, monkeypatch
):
    client = await new_client(node)
    before, an_hour_ago = client.now_ms(), time.time() - 3600
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: an_hour_ago)
        assert client.now_ms() >= before


async def test_latecomer_to_an_open_room_keeps_their_place_through_a_lost_connection(
    new_client, relay, ann, deals
):
    deals(*["1"] * 3)
    code = (await ann.ask("create", open=True, countdown_s=0))["room"]
    await ann.ask("start")
    client = await new_client(relay)
    await client.join(code)
    await relay.cut()
    await client.wait_for(lambda: not client.online)
    await client.history()
    await ann.ask("resign")
    assert len((await ann.ask("rematch"))["players"]) == 2
