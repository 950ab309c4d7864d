import json

import pytest

from basepyramid_cli.commands.replays import parse_replay
from basepyramid_server.features.replays.rules.verify import verify
from basepyramid_server.race import bot_pace
from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.wire import start_race, view


async def finish(wires, leaders):
    """Ends a race of seed 1 in which these players make a pair, and gives its result."""
    for wire in leaders:
        await wire.play(WON, stop=1)
    for wire in wires:
        await wire.ask("resign")
    results = [await wire.expect("result") for wire in wires]
    return results[0]


async def race_again(wires):
    for wire in wires:
        room = await wire.ask("rematch")
    for wire in wires:
        await wire.expect("board", race=room["race"], player=wire.player)
    return room


async def test_series_goes_to_the_first_alone_at_n_and_the_next_race_begins_another(
    ann, bob, deals
):
    deals(*["1"] * 5)
    await start_race(ann, bob, first_to=2)
    scores = []
    for leaders in ([ann], [], [bob], [bob], [ann]):
        result = await finish([ann, bob], leaders)
        wins = {line["player"]: line["wins"] for line in result["standings"]}
        scores.append((wins[ann.player], wins[bob.player], result["series_winner"]))
        assert (await race_again([ann, bob]))["first_to"] == 2
    assert scores == [(1, 0, None), (1, 0, None), (1, 1, None), (1, 2, bob.player), (1, 0, None)]


async def test_each_result_says_how_the_series_stands_with_those_who_sat_out(ann, bob, cat, deals):
    deals(*["1"] * 3)
    code = (await ann.ask("create", open=True, first_to=2, seed="1", countdown_s=0))["room"]
    for wire in (bob, cat):
        await wire.ask("join", room=code)
    for wire in (ann, bob, cat):
        await wire.ask("ready")
    await cat.expect("board")
    assert (await finish([ann, bob, cat], [cat]))["series"]["leader"] == cat.player
    await bob.ask("rematch")
    await bob.expect("board", race=(await ann.ask("start"))["race"])
    series = (await finish([ann, bob], [bob]))["series"]
    score = [(line["name"], line["wins"]) for line in series["score"]]
    assert (series["first_to"], series["leader"]) == (2, None)
    assert score == [("Bob", 1), ("Cat", 1), ("Ann", 0)]


async def test_setting_or_changing_first_to_begins_a_series(ann, bob, deals):
    deals("1", "1")
    await start_race(ann, bob)
    for changes, wins in [({"first_to": 2}, 0), ({"first_to": 2}, 1), ({"first_to": 5}, 0)]:
        await finish([ann, bob], [ann])
        await ann.ask("rematch", ready=False)
        assert (await ann.ask("configure", seed="1", **changes))["players"][0]["wins"] == wins
        await race_again([ann, bob])


async def test_leader_who_is_removed_in_mid_race_takes_no_win(ann, bob):
    await start_race(ann, bob, first_to=1)
    await bob.play(WON, stop=3)
    await ann.ask("kick", player=bob.player)
    result = await finish([ann], [])
    lines = [
        (one["player"], one["place"], one["wins"], one["forfeit"]) for one in result["standings"]
    ]
    assert lines == [(ann.player, 1, 1, None), (bob.player, 2, 0, "removed")]
    verify(parse_replay(json.dumps(await ann.ask("replay", race=result["race"])).encode()))


@pytest.mark.parametrize("end", ["configure", "hold", "absence"])
async def test_nothing_starts_while_the_host_changes_the_options(ann, node, dial, deals, end):
    deals("1", "1")
    code = (await ann.ask("create", seats=1, play=False, countdown_s=0))["room"]
    bob = await dial(node, guide=True)
    await bob.ask("join", room=code)
    await bob.ask("ready")
    await bob.expect("board")
    await bob.ask("resign")
    assert await bob.refused("hold") == "not_host"
    await ann.ask("hold")
    room = await bob.ask("rematch")
    assert (room["state"], room["held"], room["you"]["waiting_for"]) == ("waiting", True, "options")
    if end == "configure":
        await ann.ask("configure", lifelines=2)
        assert (await bob.expect("room", lifelines=2))["you"]["news"] == "new_options"
        assert "news" not in (await bob.ask("ready"))["you"]
    elif end == "hold":
        await ann.ask("hold", hold=False)
    else:
        await ann.ask("away")
        await skip(node, 60)
    await bob.expect("board", race=room["race"])


async def test_refused_undo_is_no_help(ann):
    await start_race(ann)
    assert await ann.refused("undo", seq=1) == "wrong_state"
    assert await ann.refused("undo", seq=7) == "out_of_order"
    await ann.play(WON, stop=1)
    assert (await ann.ask("undo", seq=1))["seq"] == 1  # as for any `seq` that has been used
    assert not (await view(ann)).get("helped")
    assert (await ann.ask("undo", seq=2))["rewound_to"] == 0
    assert (await view(ann))["helped"]


async def test_configure_changes_what_it_names_and_makes_every_person_unready(ann, bob):
    code = (await ann.ask("create", seats=4, bots=1, grade="hard", time_limit_s=90))["room"]
    await bob.ask("join", room=code)
    await bob.ask("ready")
    assert await bob.refused("configure", public=True) == "not_host"
    room = await ann.ask("configure", public=True, first_to=3)
    kept = (room["public"], room["first_to"], room["grade"], room["time_limit_s"], room["seats"])
    assert kept == (True, 3, "hard", 90, 4)
    assert [line["ready"] for line in room["players"]] == [False, True, False]
    assert [one["room"] for one in (await bob.ask("rooms"))["rooms"]] == [code]
    assert (await ann.ask("configure", first_to=None))["first_to"] is None


async def test_configure_drops_an_option_that_no_longer_fits(ann):
    await ann.ask("create", grade="easy")
    steps = [
        ({"seed": "7"}, ("base", None, True)),
        ({"seats": 3}, ("base", None, True)),
        ({"grade": "hard"}, ("base", "hard", False)),
        ({"variant": "classic"}, ("classic", None, False)),
        ({"deck": WON["deck"]}, ("classic", None, True)),
        ({"seed": None}, ("classic", None, False)),
    ]
    for changes, expected in steps:
        room = await ann.ask("configure", **changes)
        assert (room["variant"], room["grade"], room["custom"]) == expected


async def test_configure_seats_and_unseats_the_host_and_the_bots(ann, deals):
    deals(*["1"] * 3)
    await ann.ask("create", seats=3, bots=2, countdown_s=0)
    steps = [
        ({"bots": 1}, ["Ann", "Steady"]),
        ({"bot_level": "sharp", "play": False}, ["Sharp"]),
        ({"play": True, "seats": 2}, ["Sharp", "Ann"]),
    ]
    for changes, names in steps:
        assert [one["name"] for one in (await ann.ask("configure", **changes))["players"]] == names
    await ann.ask("ready")
    await ann.expect("board", player=ann.player)
    await ann.play(WON, stop=1)
    assert await ann.refused("configure", seats=5) == "wrong_state"


@pytest.mark.parametrize(
    "changes",
    [
        {"seats": 1},
        {"bots": 1},
        {"first_to": 10},
        {"variant": "x"},
        {"seed": "1", "grade": "easy"},
        {"seats": None},
    ],
    ids=str,
)
async def test_bad_options_change_nothing(ann, bob, changes):
    await bob.ask("join", room=(await ann.ask("create"))["room"])
    before = await bob.ask("ready")
    assert await ann.refused("configure", **changes) == "bad_message"
    assert await bob.ask("ready") | {"id": 0} == before | {"id": 0}


@pytest.mark.parametrize("level", ["novice", "sharp"])
@pytest.mark.parametrize("limit_s", [10, 600])
async def test_bots_make_the_same_moves_at_the_same_times_whether_you_wait_or_resign(
    ann, node, monkeypatch, level, limit_s
):
    chance_for = bot_pace.Random
    monkeypatch.setattr(bot_pace, "Random", lambda seed: chance_for(seed.partition("/")[2]))
    monkeypatch.setattr(bot_pace, "HURRIED_STEP_MS", 20_000)
    runs = []
    for waits in (True, False):
        ann.unread.clear()
        options = {"seats": 3, "bots": 2, "bot_level": level, "finish_window_s": 1}
        await start_race(ann, time_limit_s=limit_s, **options)
        await ann.play(WON, stop=12)
        await (skip(node, limit_s) if waits else ann.ask("resign"))
        result = await ann.expect("result")
        replay = await ann.ask("replay", race=result["race"])
        verify(parse_replay(json.dumps(replay).encode()))
        bots = [run for run in replay["players"] if run["player"] != ann.player]
        times = {run["player"]: [(m["ms"], m["cards"]) for m in run["moves"]] for run in bots}
        runs.append((times, [line["player"] for line in result["standings"]]))
    assert runs[0] == runs[1]
    assert all(moves and moves[-1][0] < limit_s * 1000 for moves in times.values())
    assert all(ms >= 500 * n for moves in times.values() for n, (ms, _) in enumerate(moves, 1))
    if limit_s == 10:
        assert result["standings"][0]["player"] == ann.player
