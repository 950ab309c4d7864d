import asyncio
import csv
import io
import json

import pytest

from basepyramid_protocol import days, requests
from basepyramid_server.features.tournaments.updates import TournamentUpdater
from basepyramid_server.race.names.naming import generated_name
from tests.support.clock import skip
from tests.support.league import beat, play_daily
from tests.support.tournaments import hold, play_round, points, until_break
from tests.support.web import get
from tests.support.wire import until


@pytest.mark.parametrize(
    "options",
    [
        *({"rounds": 0}, {"rounds": 21}, {"pace": "fast"}, {"open_s": 59}, {"name": " "}),
        *({"variant": "spider"}, {"seeds": ["1"]}, {"rounds": 1, "seeds": ["no good"]}),
        *({"grade": "easy", "variant": "classic"}, {"starts_at_ms": 5}, {"starts_at_ms": 2**50}),
        *({"time_zone": "../etc"}, {"time_zone": "Mars/Olympus"}, {"repeat": "daily"}),
    ],
)
async def test_bad_options_get_a_clear_error_and_store_nothing(host, store, options):
    assert await host.refused("create_tournament", **{"name": "Cup"} | options) == "bad_message"
    assert store.keys("*:tournament[:-]*") == []


async def test_making_tournaments_is_limited(host):
    answers = [await host.ask("create_tournament", name="Cup") for _ in range(31)]
    assert [one.get("code") for one in answers] == [None] * 30 + ["rate_limited"]


async def test_organiser_pauses_locks_removes_hides_strikes_and_ends(
    host, ann, bob, cat, node, dial
):
    async def manage(action, **fields):
        answer = await host.ask("manage_tournament", tournament=code, action=action, **fields)
        assert answer["type"] == "tournament", answer

    code = await hold(host, ann, bob, cat, rounds=5)
    assert await ann.refused("start_tournament", tournament=code) == "not_host"
    await host.ask("start_tournament", tournament=code)
    await manage("pause")
    rooms = await asyncio.gather(
        play_round(ann, 1, 3), play_round(bob, 1, 2), play_round(cat, 1, 1)
    )
    await until_break(ann, 1)
    await skip(node, 600)

    await manage("strike", player=ann.player, round=1)
    await manage("hide_name", player=cat.player)
    alias = generated_name(cat.player)
    assert await points(ann, code) == [(1, "Bob", 100), (2, alias, 50), (3, "Ann", 0)]
    assert "Cat" not in json.dumps(await ann.ask("replay", race=rooms[0]["race"]))
    await manage("remove", player=bob.player)
    await bob.expect("tournament", entered=False)
    assert await points(ann, code) == [(1, alias, 100), (2, "Ann", 0)]
    await bob.ask("join_tournament", tournament=code)
    assert (await points(ann, code))[0] == (1, "Bob", 100)
    await manage("lock")
    assert await (await dial(node)).refused("join_tournament", tournament=code) == "locked"
    await manage("unlock")

    assert await ann.seen("room", round=2) == []
    await manage("resume")
    await bob.expect("room", round=2, state="racing")
    await manage("bar", player=bob.player)
    await bob.expect("left_room", reason="kicked")
    assert await bob.refused("join_tournament", tournament=code) == "locked"
    await manage("end")
    await ann.expect("tournament", stage="finished", round=2)
    assert await points(ann, code) == [(1, alias, 175), (2, "Ann", 75)]


async def test_it_starts_on_time_with_no_organiser_and_is_kept_as_long_as_replays(
    host, ann, node, store
):
    at = node.services.database.now() + 3_600_000
    code = await hold(host, ann, rounds=1, starts_at_ms=at, public=True, generated_names=True)
    await host.close()
    [listed] = (await get(node, "/api/tournaments")).json["tournaments"]
    assert (listed["tournament"], listed["starts_at_ms"]) == (code, at)
    await skip(node, 3600)
    assert (await play_round(ann, 1, 1))["players"][0]["hidden"]
    await ann.expect("tournament", stage="finished")
    await until(
        lambda: (
            store.keys("*:tournament:*")
            and all(store.pttl(key) > 0 for key in store.keys("*tournament[:-]*"))
        )
    )
    assert (await ann.ask("tournaments"))["tournaments"] == []
    assert (await get(node, f"/api/profile/{ann.player}")).json.get("tournaments", []) == []


async def test_watch_only_code_never_reveals_or_acts_as_the_other(host, ann, bob):
    code = await hold(host, ann)
    watch_code = host.frames[-1]["watch_code"]
    assert await bob.refused("join_tournament", tournament=watch_code) == "no_such_room"
    await bob.ask("follow_tournament", tournament=watch_code.lower())
    await host.ask("start_tournament", tournament=code)
    await bob.expect("field")
    await bob.ask("watch_leaders", tournament=watch_code)
    await play_round(ann, 1, 1)
    await until_break(bob, 1)
    await bob.ask("standings", tournament=watch_code)
    assert code not in json.dumps(bob.frames)


async def test_deleted_entrant_leaves_the_standings(host, ann, bob):
    code = await hold(host, ann, bob)
    await ann.ask("forget")
    assert await points(bob, code) == [(1, "Bob", 0)]


async def test_clubs_tournament_is_for_members_and_repeats(host, ann, bob, node):
    [club] = (await host.ask("create_club", name="Ours"))["clubs"]
    await ann.ask("join_club", invitation=club["invitation"])
    at = node.services.database.now() + 60_000
    options = {"club": club["club"], "rounds": 1, "starts_at_ms": at, "repeat": "weekly"}
    assert await ann.refused("create_tournament", name="Cup", **options) == "not_host"
    code = await hold(host, ann, **options)
    assert await bob.refused("join_tournament", tournament=code) == "locked"
    assert (await bob.ask("tournaments"))["tournaments"] == []
    await skip(node, 60)
    await play_round(ann, 1, 1)

    async def following():
        return [
            one
            for one in (await ann.ask("tournaments"))["tournaments"]
            if one["tournament"] != code
        ]

    [next_one] = await until(following)
    assert (next_one["starts_at_ms"], next_one["entrants"]) == (at + 7 * days.DAY_MS, 0)
    await host.ask("manage_tournament", tournament=next_one["tournament"], action="end")
    await node.services[TournamentUpdater].change(next_one["tournament"])
    assert await following() == []


async def test_operators_series_goes_on_when_nobody_comes(ann, node):
    at = node.services.database.now() + 60_000
    asked = requests.CreateTournament("Nightly", public=True, starts_at_ms=at, repeat="daily")
    await node.services[TournamentUpdater].create(asked, None)
    for day in range(1, 8):
        await skip(node, 86_400 if day > 1 else 60)

        async def is_next_listed(day=day):
            listed = (await ann.ask("tournaments"))["tournaments"]
            return [one["starts_at_ms"] for one in listed] == [at + day * days.DAY_MS]

        await until(is_next_listed)


async def test_csv_keeps_every_name_as_text(host, node, dial):
    names = ["=1+1", '李, "Zoë"', "-5", "@home", "007", "1/2", "a;=b", "محمد", "4 Aces"]
    wires = [await dial(node, name=name) for name in names]
    code = await hold(host, *wires, rounds=1)
    await host.ask("start_tournament", tournament=code)
    await asyncio.gather(*(play_round(wire, 1, 0) for wire in wires))
    await host.expect("tournament", stage="finished")
    await play_daily(wires[0], node)
    for route, wanted in (
        (
            f"tournament/{code}",
            ["'=1+1", names[1], "'-5", "'@home", "'007", "'1/2", "a;'=b", *names[7:]],
        ),
        ("leaderboard", ["'=1+1"]),
    ):
        answer = await get(node, f"/api/{route}.csv")
        assert answer.body.startswith(b"\xef\xbb\xbfPlace,Name,")
        rows = list(csv.DictReader(io.StringIO(answer.body.decode("utf-8-sig"))))
        assert sorted(row["Name"] for row in rows) == sorted(wanted)
    assert (await get(node, "/api/rooms.csv")).status == 404


async def test_feed_gives_each_public_result_once_with_no_moves(host, ann, bob, node):
    await play_daily(ann, node)
    race = (await beat(ann, bob, node))["race"]
    first = await ann.ask("feed", after=0)
    assert [(one["code"], one["standings"][0]["name"]) for one in first["items"]] == [(race, "Ann")]
    assert "moves" not in json.dumps(first)

    code = await hold(host, bob, rounds=1, public=True)
    await host.ask("start_tournament", tournament=code)
    await play_round(bob, 1, 1)

    async def news():
        return (await get(node, f"/api/feed?after={first['cursor']}")).json["items"]

    [item] = await until(news)
    assert (item["kind"], item["code"], item["entries"][0]["name"]) == ("tournament", code, "Bob")
    assert (await ann.ask("feed", after=item["cursor"]))["items"] == []
