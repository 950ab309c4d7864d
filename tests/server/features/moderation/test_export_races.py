import asyncio
import json

from tests.support.challenges import play_apart, send
from tests.support.clock import go_to, skip
from tests.support.decks import WON
from tests.support.league import play_daily
from tests.support.processes import one_sentence, run
from tests.support.wire import start_race


async def test_export_is_verified_and_has_no_locked_deal(node_at, dial, shared_redis, store, deals):
    async def export(*flags):
        words = "--redis-url", shared_redis, "admin", "export-races", *flags
        done = await asyncio.to_thread(run, *words)
        assert done.returncode == 0, done.stderr
        return done.stdout, [json.loads(line) for line in done.stdout.splitlines()]

    # The command goes by the real clock, for which the first day has closed and the last is open.
    node = await node_at("2021-03-01 12:00")
    ann, bob = await dial(node, name="Annabel"), await dial(node, name="Bob")
    closed = await play_daily(ann, node, moves=2)
    await go_to(node, "2121-03-01 12:00")
    await start_race(ann, bob, seed=None, grade="easy")
    await skip(node, 2)
    await ann.play(WON, stop=3)
    for wire in (ann, bob):
        await wire.ask("resign")
    between = await bob.expect("result")
    store.delete(*store.keys("bp:deals:*"))
    deals("2")
    await play_daily(bob, node, moves=0)
    store.delete(*store.keys("bp:deals:*"))
    deals("3")
    await play_apart(ann, node, moves=0)
    bob.unread.clear()
    await start_race(bob, seed="4")  # a first try at the deal that is then sent
    await bob.ask("resign")
    await send(bob, moves=0, seed="4")

    text, races = await export()
    assert {one["race"]: one["grade"] for one in races} == {
        closed["race"]: "easy",
        between["race"]: "easy",
    }
    assert [one["race"] for one in (await export("--since", "2021-03-02"))[1]] == [between["race"]]
    hidden, [race] = await export("--anonymise")  # the daily's table would say whose its run is
    assert race["started_at_ms"] == 0
    assert [move["ms"] % 5000 for move in race["players"][0]["moves"]] == [0, 0, 0]
    assert not any(it in hidden for it in ("Annabel", ann.player, bob.player, between["race"]))
    assert [len(one["moves"]) for one in race["players"]] == [3, 0]
    assert run("verify", "-", input=text + hidden).stdout.count("Verified") == 3
    forged = hidden.replace('"place":2', '"place":1')
    assert "line 3" in one_sentence(run("verify", "-", input=text + forged))
    assert "is empty" in one_sentence(run("verify", "-", input=""))
