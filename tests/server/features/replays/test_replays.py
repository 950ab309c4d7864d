import asyncio
import copy
import json

import pytest

from basepyramid_cli.commands.replays import parse_replay
from basepyramid_cli.playback import Playback
from basepyramid_protocol import Refusal
from basepyramid_protocol.variants import BASE
from basepyramid_server.features.replays.rules.verify import verify
from basepyramid_server.game.board import Board
from basepyramid_server.game.deal import commit_of, deck_of
from basepyramid_server.runtime.settings import Settings
from tests.support.clock import skip
from tests.support.decks import WON, move_of
from tests.support.league import begin_quick, play_daily, table
from tests.support.processes import one_sentence, run
from tests.support.wire import start_race, until

pytestmark = pytest.mark.fixed_day


@pytest.fixture
async def replay(ann, bob):
    code = await start_race(ann, bob, seed=None)
    await bob.play(WON, stop=5)
    await ann.play(WON)
    await bob.ask("resign")
    return await bob.ask("replay", room=code)


async def test_replay_holds_exactly_what_the_players_were_sent(replay, ann, bob):
    assert (replay["seed"], replay["commit"]) == ("1", commit_of("1"))
    assert replay["standings"] == (await ann.expect("result"))["standings"]
    assert replay["board"] == (await ann.seen("board"))[0]
    for run_, wire in zip(replay["players"], (ann, bob), strict=True):
        diffs = await wire.seen("diff", player=wire.player)
        assert run_["moves"] == [
            {name: diff[name] for name in diff if name != "id"}
            | {"action": step["action"], "cards": step.get("cards", [])}
            for diff, step in zip(diffs, WON["moves"], strict=False)
        ]


async def test_replay_is_locked_until_the_finish_and_survives_a_rematch(ann, cat):
    room = await ann.ask("create", seats=1, countdown_s=0)
    await ann.ask("ready")
    await ann.expect("board")
    for by in ("room", "race"):
        assert await cat.refused("replay", **{by: room[by]}) == "locked"
    await ann.ask("resign")
    await ann.ask("rematch")
    assert (await cat.ask("replay", room=room["watch_code"]))["race"] == room["race"]
    assert room["room"] not in json.dumps(cat.frames)
    assert await cat.refused("replay", race="0" * 24) == "no_such_room"
    assert await cat.refused("replay") == "bad_message"


async def test_finish_that_falls_due_with_a_rematch_is_still_recorded(ann, node, store):
    code = await start_race(ann, time_limit_s=30)
    store.delete(*store.keys("*:due"))
    await skip(node, 30)
    await ann.ask("rematch")
    assert (await ann.ask("replay", room=code))["standings"][0]["status"] == "timed_out"


async def test_leaderboard_outlives_the_replay(node, dial, monkeypatch):
    monkeypatch.setattr(Settings, "replay_ms", 1)
    wire = await dial(node, name="Ann")
    race = (await play_daily(wire, node))["race"]

    async def expired():
        return (await wire.ask("replay", race=race)).get("code") == "no_such_room"

    await until(expired)
    assert await table(wire) == [(1, "Ann", 0)]


async def test_longest_rated_race_costs_under_2_kib_for_as_long_as_set(node, twin, dial, store):
    # Two idle passes, then the recorded win: nearly the most moves that a board can take.
    idle = ([{"action": "draw"}] * 17 + [{"action": "recycle"}]) * 2
    steps = [*idle, *WON["moves"]]
    assert Board.deal(BASE, deck_of("1")).after(map(move_of, steps)).status == "cleared"
    wires = [await dial(node), await dial(node)]
    room = await begin_quick(*wires, node)
    for seq, step in enumerate(steps, start=1):
        await skip(node, 0.3)
        for wire in wires:
            await wire.move(seq, step)
    await wires[0].expect("result")
    await wires[0].ask("profile")
    [record] = store.keys(f"*:race:{room['race']}")
    summaries = store.keys("*:recent") + store.keys("*:best")
    assert sum(store.memory_usage(key) for key in (record, *summaries)) <= 2048
    assert 89 * 86400 < store.ttl(record) <= 90 * 86400


def change(replay, path, value):
    changed = place = copy.deepcopy(replay)
    *parents, last = [int(part) if part.isdigit() else part for part in path.split(".")]
    for part in parents:
        place = place[part]
    place[last] = value
    return changed


async def test_verify_names_the_first_thing_that_is_wrong(replay):
    def check(fields):
        verify(parse_replay(json.dumps(fields).encode()))

    check(replay)
    with pytest.raises(Refusal, match="unknown 'XX'"):
        check(replay | {"seed": None, "commit": None, "deck": ["XX", *replay["deck"]]})
    for path, value, fault in [
        ("commit", commit_of("2"), "commit is not the SHA-256"),
        ("seed", None, "no seed"),
        ("deck", deck_of("2"), "deck is not the one"),
        ("variant", "golf", "no such variant"),
        (
            "board.tableau.3",
            "KS",
            r"opening board has `tableau\[3\]` \"KS\", but it should be \"5C\"",
        ),
        ("players.0.moves.1.cards", ["4D", "9H"], "Move 2 of Ann is against the rules"),
        ("players.0.moves.1.cards", ["6C", "6C"], "Move 2 of Ann is against the rules"),
        ("players.0.moves.4.cards", ["4D", "TC"], "Move 5 of Ann is against the rules"),
        ("players.1.moves.2.left", 3, "Move 3 of Bob has `left` 3"),
        ("players.1.moves.0.removed", ["5D"], "Move 1 of Bob has `removed`"),
        ("players.0.moves.9.ms", -1, "Move 10 of Ann is timed before"),
        ("players.0.moves.30.ms", 600_001, "Move 31 of Ann is timed after"),
        ("players.0.moves", replay["players"][0]["moves"][:-1], "standing of Ann has `status`"),
        ("standings.0.ms", 0, "standing of Ann has `ms`"),
        ("standings.1.place", 1, "standing of Bob has `place`"),
        ("standings", replay["standings"][:1], "do not list each"),
        ("standings", replay["standings"][::-1], "not in order"),
        ("players.0.moves.0", "draw", r"not a replay.*players\[0\].moves\[0\]"),
    ]:
        with pytest.raises(Refusal, match=fault):
            check(change(replay, path, value))


async def test_command_exports_a_file_that_verifies_however_it_was_saved(replay, node, tmp_path):
    link = f"http://127.0.0.1:{node.port}/replay/{replay['race']}"
    text = (await asyncio.to_thread(run, "replay", link, "--json")).stdout
    file = tmp_path / "race.json"
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        file.write_text(text, encoding)
        done = run("verify", file)
        assert (done.returncode, done.stdout[:9]) == (0, "Verified:")
    for bad, reason in ((text[:500], "not JSON"), ("[]", "not a replay"), ("", "is empty")):
        assert reason in one_sentence(run("verify", "-", input=bad))


async def test_playback_pauses_steps_seeks_and_speeds_up(replay):
    for number, move in enumerate(replay["players"][0]["moves"], start=1):
        move["ms"] = number * 1000
    replay["players"][1]["moves"] = []
    playback, ann = (
        Playback(parse_replay(json.dumps(replay).encode())),
        replay["players"][0]["player"],
    )
    playback.advance(2500)
    assert playback.board(ann).seq == 2
    playback.change_speed(2)
    playback.advance(1000)
    assert playback.board(ann).seq == 6
    playback.step(-1)
    playback.advance(9000)
    assert (playback.board(ann).seq, playback.ms) == (5, 5000)
    playback.seek(10**9)
    assert playback.board(ann).status == "cleared"
    playback.toggle()
    assert (playback.board(ann).left, playback.playing) == (49, True)
