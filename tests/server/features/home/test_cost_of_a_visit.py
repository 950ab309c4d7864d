"""What everyone sees is worked out once, and nothing costs more for a player with a long past."""

import asyncio

import msgspec
import pytest

from basepyramid_protocol import days
from basepyramid_server.features.careers.store import days_key, unpack_outcome
from basepyramid_server.features.home import happening
from basepyramid_server.features.home.happening import Happening
from basepyramid_server.runtime.shared_read import SharedRead
from tests.support.league import play_daily
from tests.support.wire import start_race, until

pytestmark = pytest.mark.fixed_day


async def test_what_is_happening_is_read_once_for_all_and_pushed_to_followers(
    node_at, dial, monkeypatch
):
    monkeypatch.setattr(happening, "REFRESH_S", 0.05)
    node = await node_at("2030-01-16 12:00")
    ann, idle, gone, once = [await dial(node, name=name) for name in ("Ann", "Bob", "Cat", "Dan")]
    for wire in (idle, gone):
        assert (await wire.ask("happening", follow=True))["leaders"] == []
    await gone.ask("happening", follow=False)
    await once.ask("happening")
    await play_daily(ann, node)
    await ann.ask("create_tournament", name="Private")
    await ann.ask("create_tournament", name="Open", public=True)
    await start_race(ann, public=True)
    news = await idle.expect("happening", live=True)
    assert [one["name"] for one in news["leaders"] + news["tournaments"]] == ["Ann", "Open"]
    assert [one["type"] for one in gone.frames + once.frames].count("happening") == 3
    assert (await idle.ask("tournaments", public=False))["tournaments"] == []
    assert len((await ann.ask("tournaments", public=False))["tournaments"]) == 2

    shared = node.services[Happening]
    await idle.close()
    await until(lambda: not shared.followers)
    monkeypatch.setattr(happening, "REFRESH_S", 3600)
    shared._stale_at = 0
    await ann.ask("happening")
    monkeypatch.delattr(happening.Happening, "_read")
    assert (await once.ask("happening"))["live"]


async def test_crowd_shares_a_reading_but_never_one_that_began_before_it_asked():
    readings = []

    async def read():
        readings.append(number := len(readings) + 1)
        await asyncio.sleep(0)
        return number

    shared = SharedRead(read)
    assert await asyncio.gather(*(shared() for _ in range(50))) == [1] + [2] * 49
    assert await shared() == 3


async def test_no_request_reads_more_for_a_player_of_three_years(node_at, dial, store, monkeypatch):
    node = await node_at("2030-01-16 12:00")
    new, old = await dial(node), await dial(node)
    await play_daily(old, node, moves=1)
    await old.ask("day")  # which waits for the race to be counted
    attempts = days_key(old.player)
    attempt = unpack_outcome(store.hget(attempts, "2030-01-16"))
    past = [days.shift("2030-01-16", -ago) for ago in range(2, 1100)]
    for day in past:
        store.hset(attempts, day, msgspec.msgpack.encode(msgspec.structs.replace(attempt, day=day)))
    await old.ask("day")  # which sums them up, once
    await play_daily(new, node, moves=1)

    send, longest = node.services.database._send, []

    async def noting(commands, *others):
        answers = await send(commands, *others)
        longest.extend(
            len(answer)
            for command, answer in zip(commands, answers, strict=True)
            if attempts in command and isinstance(answer, list)
        )
        return answers

    monkeypatch.setattr(node.services.database, "_send", noting)
    await play_daily(old, node, moves=1, make_up=True)
    for kind in ("day", "recap", "account", "results", "leaderboard"):
        assert (await old.ask(kind))["type"] == kind
    await old.ask("seat", room="222222")
    brief = await old.ask("profile", days=False)
    assert (brief["streak"], brief.get("days")) == (1100, None) and 0 < max(longest) <= 8
    shown = [one["day"] for one in (await new.ask("profile", player=old.player))["days"]]
    assert shown == [days.shift("2030-01-16", -ago) for ago in reversed(range(366))]
    assert max(longest) == 366
