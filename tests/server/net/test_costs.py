"""Each thing that a client can make a node do is charged to its own address, and to no other."""

import asyncio
from collections import Counter
from types import SimpleNamespace

import pytest
from websockets.asyncio.client import connect

from basepyramid_server.net import traffic
from basepyramid_server.net.rate_limits import RateLimiter
from basepyramid_server.node import scheduler
from basepyramid_server.rooms import start_costs
from basepyramid_server.rooms.bots import BotRunner
from basepyramid_server.runtime.limits import LOOKUP_COST, Limits
from basepyramid_server.solving import jobs
from basepyramid_server.solving.process import SolverProcess
from basepyramid_server.store import keys
from tests.support.decks import WON
from tests.support.web import get
from tests.support.wire import Wire, start_race, until

NEVER = 0.001  # a second, for a limit that does not refill during a test
STRANGER, NEIGHBOUR = "192.0.2.1", "192.0.2.2"


@pytest.fixture
def limited(new_node):
    def start(*words, **options):
        return new_node(limits=Limits().changed(words), trusted_proxies=("127.0.0.1",), **options)

    return start


@pytest.fixture
def dial_from(stack):
    async def open_wire(node, address):
        url, headers = f"ws://127.0.0.1:{node.port}/ws", {"X-Forwarded-For": address}
        wire = Wire(await connect(url, additional_headers=headers, proxy=None), as_json=False)
        stack.push_async_callback(wire.close)
        return await wire.hello()

    return open_wire


@pytest.fixture
def held_solver(monkeypatch):
    """Reviews wait, in their process's place, until the event is set. Gives it and the jobs run."""
    let_go, jobs_run, call = asyncio.Event(), [], SolverProcess.call

    async def held(process, job, *arguments):
        jobs_run.append(job.__name__)
        if job is jobs.review:
            await let_go.wait()
        return await call(process, job, *arguments)

    monkeypatch.setattr(SolverProcess, "call", held)
    return let_go, jobs_run


async def resigned_race(wire, seed):
    await start_race(wire, seed=seed)
    race = (await wire.ask("resign"))["race"]
    await wire.expect("result", race=race)
    return race


async def test_address_over_its_traffic_is_read_no_more_until_it_has_credit(limited, dial_from):
    node = await limited(f"frames=50/{NEVER}")
    share = node.services[RateLimiter].share_of(STRANGER, "frames")
    wires = [await dial_from(node, STRANGER) for _ in range(3)]
    neighbour = await dial_from(node, NEIGHBOUR)
    for wire in wires:
        for number in range(30):
            await wire.send("ping", id=number)
    await start_race(neighbour)
    await neighbour.play(WON)
    await until(lambda: share.credit <= 0 and share._banked < 1)
    # The read that uses the credit up can hold all 30 of one socket's frames.
    assert sum(len(wire.frames) for wire in wires) < 50 + 30

    share.credit = 10_000
    for wire in wires:
        await wire.expect("pong", id=29)
        assert [frame["id"] for frame in wire.frames[1:]] == list(range(30))


async def test_moves_go_on_while_their_addresses_downloads_and_requests_wait(
    limited, dial_from, monkeypatch, caplog
):
    node = await limited(f"traffic=60/{NEVER}")
    racer, latecomer = [await dial_from(node, STRANGER) for _ in range(2)]
    await start_race(racer)
    share = node.services[RateLimiter].share_of(STRANGER, "traffic")
    pages = [get(node, "/", {"X-Forwarded-For": STRANGER}) for _ in range(40)]
    downloads = asyncio.gather(*pages)
    await until(lambda: "--limits" in caplog.text)
    await latecomer.send("rooms", id="waits")
    await racer.ask("ping")
    await racer.play(WON, stop=10)
    assert not downloads.done() and len(latecomer.frames) == 1
    share.credit = 100
    assert {page.status for page in await downloads} == {200}
    assert (await latecomer.expect(None, id="waits"))["type"] == "rooms"

    share.credit = 0
    monkeypatch.setattr(traffic, "TURN_S", 0.05)
    assert (await get(node, "/", {"X-Forwarded-For": STRANGER})).status == 429
    assert await latecomer.refused("rooms") == "rate_limited"
    assert [one.limit for one in caplog.records if "--limits" in one.message] == ["traffic"]


async def test_traffic_that_is_held_back_goes_through_as_credit_is_earned(limited, dial):
    wire = await dial(await limited("traffic=1/2000", "frames=1/2000"))
    await start_race(wire)
    await wire.play(WON)


async def toggle_ready(wire):
    await wire.ask("ready", ready=False)
    return await wire.ask("ready")


async def resign_and_rematch(wire):
    await wire.expect("board")
    await wire.ask("resign")
    return await wire.ask("rematch")


@pytest.mark.parametrize(("again", "countdown_s"), [(toggle_ready, 30), (resign_and_rematch, 0)])
async def test_each_countdown_is_charged_and_one_that_is_refused_takes_no_deal(
    limited, dial_from, deals, store, again, countdown_s
):
    deals(*["1"] * 10)
    node = await limited(f"races=3/{NEVER}")
    stranger, neighbour = [await dial_from(node, one) for one in (STRANGER, NEIGHBOUR)]
    await stranger.ask("create", seats=1, countdown_s=countdown_s)
    await stranger.ask("ready")
    assert [(await again(stranger)).get("code") for _ in range(3)] == [None, None, "rate_limited"]
    assert await stranger.refused("quick") == "rate_limited"
    assert store.llen(keys.deals("base")) == 7
    await start_race(neighbour, seed=None)


async def test_race_that_starts_later_with_no_request_has_been_paid_for(limited, dial_from):
    wire = await dial_from(await limited(f"races=1/{NEVER}"), STRANGER)
    await wire.ask("create", seats=1)
    await wire.ask("away", away=True)
    assert (await wire.ask("ready"))["state"] == "waiting"
    assert (await toggle_ready(wire))["code"] == "rate_limited"


async def test_address_over_its_deals_gets_only_those_that_a_pool_can_spare(
    limited, dial_from, deals, store, monkeypatch
):
    deals(*["1"] * 6)
    monkeypatch.setattr(
        "basepyramid_server.node.server.keep_pools_full", lambda *_: asyncio.Event().wait()
    )
    node = await limited(f"deals=1/{NEVER}", deal_pool=8)
    strangers = [await dial_from(node, STRANGER) for _ in range(6)]
    for wire in strangers:
        await wire.ask("create", seats=1, countdown_s=30)
    await strangers[0].ask("ready")
    asking = [asyncio.create_task(wire.ask("ready")) for wire in strangers[1:]]
    await until(lambda: sum(task.done() for task in asking) == 3)
    await start_race(await dial_from(node, NEIGHBOUR), seed=None)
    assert (store.llen(keys.deals("base")), sum(task.done() for task in asking)) == (1, 3)
    deals("1", "1", "1")
    assert [room["state"] for room in await asyncio.gather(*asking)] == ["countdown"] * 5
    monkeypatch.setattr(start_costs, "PATIENCE_S", 0.05)
    assert (await toggle_ready(strangers[0]))["code"] == "rate_limited"


async def test_bots_are_charged_by_the_seat_however_their_race_is_started(limited, dial_from):
    node = await limited(f"bots=32/{NEVER}")
    stranger, neighbour = [await dial_from(node, one) for one in (STRANGER, NEIGHBOUR)]
    crowd = {"seats": 16, "bots": 16, "play": False, "seed": "1", "countdown_s": 30}
    made = [await stranger.ask("create", **crowd) for _ in range(3)]
    assert [room.get("code") for room in made] == [None, None, "rate_limited"]
    await stranger.ask("create", seats=1, play=False, seed="1")
    assert await stranger.refused("add_bot") == "rate_limited"
    assert await stranger.refused("configure", bots=1) == "rate_limited"
    assert (await neighbour.ask("create", **crowd))["state"] == "countdown"


async def test_changes_that_reach_all_of_a_players_connections_are_charged(limited, dial):
    node = await limited(f"account_changes=1/{NEVER}")
    await (wire := await dial(node)).ask("rename", name="Ann")
    assert await wire.refused("rename", name="Bob") == await wire.refused("link") == "rate_limited"
    again = await dial(node, hello=False)
    assert await again.refused("hello", version=1, token=wire.token, name="Cat") == "rate_limited"
    await again.hello(token=wire.token, name="Ann")


async def test_hard_questions_delay_only_their_asker_and_replaced_ones_are_dropped(
    limited, dial_from, held_solver
):
    let_go, jobs_run = held_solver
    node = await limited()
    stranger, second = [await dial_from(node, STRANGER) for _ in range(2)]
    neighbour = await dial_from(node, NEIGHBOUR)
    races = [await resigned_race(stranger, seed) for seed in "134"]
    await stranger.send("review", race=races[0])
    await until(lambda: jobs_run)
    for number in range(71):
        await stranger.send("review", race=races[1 + number % 2], id=number)
        await stranger.ask("ping")
    await second.send("review", race=races[0], id="same")
    await start_race(neighbour)
    assert (await neighbour.ask("hint"))["verdict"] == "win"
    assert jobs_run == ["review", "hint"]
    let_go.set()
    assert (await second.expect(None, id="same"))["type"] == "review"
    assert (await stranger.expect(None, id=70))["type"] == "review"
    assert jobs_run == ["review", "hint", "review"]


async def test_undecided_answer_is_cached_and_the_solvers_time_is_charged(
    limited, dial_from, monkeypatch
):
    async def give_up(process, job, *arguments):
        asked.append(job)
        await asyncio.sleep(0.05)
        return jobs.Solution("unknown", [])

    asked = []
    monkeypatch.setattr(SolverProcess, "call", give_up)
    node = await limited(f"solver_seconds=1/{NEVER}")
    await start_race(stranger := await dial_from(node, STRANGER))
    assert [(await stranger.ask("hint"))["verdict"] for _ in range(3)] == ["unknown"] * 3
    assert len(asked) == 1
    await stranger.play(WON, stop=1)
    assert await stranger.refused("hint") == "rate_limited"


async def test_burst_is_served_a_piece_in_each_turn_of_the_loop(monkeypatch):
    monkeypatch.setattr(traffic, "INSTALMENT_S", 3600)  # so that a slow machine earns no second one
    share, served, turns = traffic.TrafficShare(Limits().traffic), [], 0

    async def request():
        await share.turn()
        share.credit -= 1
        served.append(turns)

    requests = asyncio.gather(*(request() for _ in range(500)))
    while not requests.done():
        turns += 1
        await asyncio.sleep(0)
    assert len(served) == 500 and max(Counter(served).values()) == traffic.INSTALMENT


async def test_burst_of_requests_is_spread_out_and_logs_no_limit(limited, monkeypatch, caplog):
    clock = SimpleNamespace(monotonic=lambda: now)
    now, node, served = 0.0, await limited(), 0
    monkeypatch.setattr(traffic, "time", clock)
    share = node.services[RateLimiter].share_of(STRANGER, "traffic")

    def look_up():
        nonlocal served
        served += 1
        share.credit -= LOOKUP_COST

    for _ in range(Limits().lookups.burst):
        share.wait(look_up)
    for _ in range(10):  # tenths of a second, in each of which the loop has time to spare
        now += 0.1
        await until(lambda: share._drawn_at == clock.monotonic() and share._ready < 1)
    assert 1000 < served < 1250 and "--limits" not in caplog.text
    share._waiting.clear()


async def test_room_whose_bots_are_slow_holds_up_no_other_rooms_start(ann, bob, node, monkeypatch):
    monkeypatch.setattr(scheduler, "GRACE_MS", 3_600_000)  # so that only alarms start races
    slow = (await ann.ask("create", seats=1, seed="1", countdown_s=1))["room"]
    attend_to, is_stuck = node.services[BotRunner].attend_to, asyncio.Event()

    async def slowly(code):
        if code == slow:
            is_stuck.set()
            await asyncio.Future()
        await attend_to(code)

    monkeypatch.setattr(node.services[BotRunner], "attend_to", slowly)
    await ann.ask("ready")
    await until(is_stuck.is_set)
    await start_race(bob, countdown_s=1)
