"""Seeded random input: nothing crashes, and no card or seed leaks."""

import json
import random
import re
from contextlib import suppress

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from basepyramid_cli.commands.replays import parse_replay
from basepyramid_protocol import BoardView, Move, Refusal, codec, events
from basepyramid_protocol.cards import CARDS, parse_deck
from basepyramid_protocol.variants import BASE
from basepyramid_server.features.replays.rules.verify import verify
from basepyramid_server.game.board import Board
from basepyramid_server.game.deal import commit_of, deck_of
from basepyramid_server.store import backup
from tests.support.clock import go_to, skip
from tests.support.decks import DATA
from tests.support.puzzles import stock_pool

REPLAY = json.loads((DATA / "format-1-answers.json").read_text())["answers"][-1]
ODDITIES = [None, True, -1, 0, 2**53, 1.5, "", "KS", "é\u202e", "\ud800", [], ["5D"], {}, {"a": []}]


def mangled(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(data) + 1)
        data[at : at + chance.randint(0, 3)] = chance.randbytes(chance.randint(0, 3))
    return bytes(data)


@settings(max_examples=1000)
@given(st.randoms(use_true_random=True))
def test_mangled_frames_give_a_request_or_a_refusal(chance):
    message = {"type": "move", "id": 1, "seq": 1, "action": "pair", "cards": ["5D", "8C"]}
    frames = (
        mangled(codec.msgpack.packb(message), chance),
        mangled(json.dumps(message).encode(), chance).decode(errors="replace"),
    )
    for frame in frames:
        with suppress(Refusal):
            fields = codec.unpack(frame)
            codec.msgpack.packb(codec.echoes(fields))
            assert type(codec.to_request(fields)) in codec.REQUESTS.values()


@settings(max_examples=500)
@given(st.randoms(use_true_random=True), st.text())
def test_mangled_decks_are_whole_or_refused(chance, text):
    for typed in (text, mangled(" ".join(CARDS).encode(), chance).decode(errors="replace")):
        with suppress(Refusal):
            assert sorted(parse_deck(typed)) == sorted(CARDS)


def test_mangled_replays_and_backups_are_judged_and_never_crash():
    chance, refused = random.Random(0), 0
    saved = (DATA / "format-1.jsonl").read_bytes()
    for _ in range(1500):
        replay = place = json.loads(json.dumps(REPLAY))
        while True:
            key = chance.choice(list(place) if isinstance(place, dict) else range(len(place)))
            if not (place[key] and isinstance(place[key], dict | list)) or chance.random() < 0.2:
                break
            place = place[key]
        place[key] = chance.choice(ODDITIES)
        for data in (json.dumps(replay).encode(), mangled(json.dumps(REPLAY).encode(), chance)):
            try:
                verify(parse_replay(data))
            except Refusal:
                refused += 1
        with suppress(Refusal):
            assert (
                len(list(backup.parse(mangled(saved, chance).splitlines())))
                == saved.count(b"\n") - 2
            )
    assert refused > 2000


def own_board(wire):
    board = None
    for frame in wire.frames:
        if frame["type"] == "board" and frame["player"] == wire.player:
            board = BoardView.of(msgspec.convert(frame, events.Board))
        elif frame["type"] == "diff" and frame["player"] == wire.player:
            board = board.apply(msgspec.convert(frame, events.Diff))
    return board


@pytest.mark.parametrize("seed", range(4))
async def test_any_sequence_of_messages_is_answered_and_shows_no_hidden_card(
    new_node, dial, deals, seed
):
    chance = random.Random(seed)
    seeds = [f"secret-{seed}-{n}-" for n in range(400)]
    deals(*seeds)
    node = await new_node(rate_limits=False)
    await go_to(node, "2030-01-16 01:00")
    await stock_pool(node)
    wires = [await dial(node, as_json=n % 2 == 0) for n in range(5)]
    gone, known = [], {"room": ["CCCCCC"], "race": ["0" * 24], "club": [""], "invitation": [""]}
    known["challenge"] = [""]
    made = {}  # each board's accepted moves
    kinds = [*codec.REQUESTS.keys() - {"forget"}]
    kinds = sorted(kinds) + ["move"] * 25 + ["ready"] * 8 + ["join", "watch", "rematch"] * 4

    def fields_for(kind, wire):
        board = own_board(wire)
        sensible = {name: chance.choice(found[-3:]) for name, found in known.items()} | {
            "player": chance.choice(wires).player,
            "name": "Name",
            "seats": chance.randint(1, 3),
            "countdown_s": 0,
            "apart": True,
            "watching": chance.choice(["live", "delayed", "progress"]),
            "seq": board.seq + 1 if board else 1,
            "action": chance.choice(["draw", "draw", "draw", "recycle"]),
        }
        names = codec.REQUESTS[kind].__struct_encode_fields__
        needed = ("seq", "action", "countdown_s") if kind != "join" else ("room",)
        fields = {
            n: sensible[n]
            for n in names
            if n in sensible and (n in needed or chance.random() < 0.6)
        }
        fields = {n: held for n, held in fields.items() if (kind, n) != ("move", "race")}
        if kind == "move" and board and board.pairs() and chance.random() < 0.6:
            fields |= {"action": "pair", "cards": chance.choice(board.pairs())}
        if chance.random() < 0.1 and (name := chance.choice(names)) != "id":
            fields[name] = chance.choice([odd for odd in ODDITIES if odd not in ("\ud800", "KS")])
        return fields

    for _ in range(700):
        wire, kind = chance.choice(wires), chance.choice(kinds)
        if chance.random() < 0.02:
            await wire.close()
            gone.append(wire)
            wires[wires.index(wire)] = wire = await dial(node, token=wire.token)
        if chance.random() < 0.01:  # or a challenge
            await wire.ask("create", open=True)
            known["challenge"].append((await wire.ask("race_later")).get("challenge", ""))
        if chance.random() < 0.03:  # chance alone seldom gets a race going
            room = await wire.ask("create", countdown_s=0)
            await chance.choice(wires).ask(chance.choice(["join", "watch"]), room=room.get("room"))
            if "race" in room and (await wire.ask("start")).get("state") == "countdown":
                await wire.expect("board", race=room["race"])
        answer = await wire.ask(kind, **(fields := fields_for(kind, wire)))
        if answer["type"] == "diff":
            move = Move(fields["action"], tuple(fields.get("cards") or ()))
            made.setdefault((answer["race"], wire.player), []).append(move)
        assert answer.get("code") != "unavailable"
        for one in [answer, *answer.get("clubs", [])]:
            for name, found in known.items():
                if one.get(name) and one[name] not in found:
                    found.append(one[name])
        known["room"] += (
            [answer["watch_code"]] if chance.random() < 0.2 and "watch_code" in answer else []
        )
        if chance.random() < 0.05:
            await skip(node, 3)

    frames = [frame for wire in (*wires, *gone) for frame in wire.frames]
    by_commit = {commit_of(one): one for one in seeds}
    rooms = {
        f["race"]: f
        for f in frames
        if f["type"] == "room" and f["state"] == "racing" and f["commit"]
    }
    checked, people = 0, {wire.player for wire in wires}
    for wire in (*wires, *gone):
        playing, shown = set(), set()
        for frame in wire.frames:
            room, text = rooms.get(frame.get("race")), json.dumps(frame)
            if (
                frame["type"] not in ("result", "replay")
                or frame.get("day")
                or (room and room["day"])
            ):
                assert "secret-" not in text
            if frame["type"] == "room":
                mine = [
                    p
                    for p in frame["players"]
                    if p["player"] == wire.player and p["status"] == "playing"
                ]
                playing = {frame["race"]} if mine and frame["state"] == "racing" else set()
            cards = set(re.findall(r'"([2-9ATJQK][CDHS])"', text))
            if frame["type"] == "hint":
                assert cards <= shown
            elif frame["type"] not in ("board", "diff", "replay", "review", "puzzle"):
                assert not cards
            elif frame["type"] in ("board", "diff"):
                shown |= cards
                if frame["player"] == wire.player and frame["status"] != "playing":
                    playing = set()
                assert frame["player"] == wire.player or frame["race"] not in playing
                if room and frame["player"] in people:  # a bot's moves are not known here
                    dealt = Board.deal(BASE, deck_of(by_commit[room["commit"]]))
                    moves = made.get((frame["race"], frame["player"]), [])[: frame["seq"]]
                    assert len(moves) == frame["seq"]
                    # A card is hidden if it has lain under the stock's top at every step so far.
                    buried = (set(board.stock[1:]) for board in dealt.through(moves))
                    assert cards.isdisjoint(set.intersection(*buried))
                    checked += any(move.cards for move in moves)
    assert checked > 20  # frames of boards on which a pair has been made
