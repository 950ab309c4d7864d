import json

import msgpack
import pytest

from tests.support.decks import WON
from tests.support.wire import start_race

NESTED = json.loads("[" * 50 + "]" * 50)
JUNK = [
    *(b"", b"\xc1", b"\x81", b"\x80\x80", b"\x01", b"\xdd\xff\xff\xff\xff", b"\x81\x90\x01"),
    *(b"\x91" * 4000 + b"\x01", b"\x81\xa4type\xa2\xff\xfe", b"\xd6\xff\0\0\0\0"),
    *(
        "",
        "{",
        "null",
        "[" * 4000,
        '{"type": "\\ud800"}',
        '{"type": "move", "seq": 1' + "0" * 99 + "}",
    ),
    *map(
        msgpack.packb,
        [
            {},
            {"type": 1},
            {"type": ["move"]},
            {"type": "cheat"},
            {"type": "hello", "version": 1},
            {"type": "resign", "extra": NESTED},
            {"type": "resign", "id": {"a": 1}},
            {"type": "ready", "ready": 1},
            {"type": "join", "room": b"ABCDEF"},
            {"type": "join", "room": msgpack.ExtType(1, b"x")},
            {"type": "move", "action": "draw"},
            *(
                {"type": "move", "seq": seq, "action": "draw"}
                for seq in (True, 0, -1, 1.0, "1", None)
            ),
            {"type": "move", "seq": 1, "action": "undo"},
            *(
                {"type": "move", "seq": 1, "action": "pair", "cards": cards}
                for cards in (None, ["5D"], ["5D", "5D"], ["5D", "8C", "KD"], ["5D", "8X"], [5, 8])
            ),
        ],
    ),
]


async def test_junk_gets_bad_message_and_the_race_goes_on(ann):
    await start_race(ann)
    for frame in JUNK:
        await ann.socket.send(frame)
        error = await ann.expect("error")
        assert error["code"] == "bad_message", frame
        assert error["message"].endswith(".")
    await ann.play(WON)


@pytest.mark.parametrize(
    "options",
    [
        *({"seats": seats} for seats in (0, 17, True, "2")),
        *({"time_limit_s": seconds} for seconds in (0, 3601)),
        *({"countdown_s": seconds} for seconds in (-1, 31)),
        *({"seed": seed} for seed in ("", "a b", "x" * 65, "1\n", 1)),
        {"seed": "1", "deck": WON["deck"]},
        {"deck": WON["deck"][1:]},
        {"deck": []},
        {"variant": "klondike"},
        {"watching": "never"},
        {"bots": 2},
    ],
    ids=lambda options: str(options)[:30],
)
async def test_bad_room_options_make_no_room(ann, store, options):
    assert await ann.refused("create", **options) == "bad_message"
    assert store.keys("*:room:*") == store.keys("bp:watch:*") == []


async def test_error_repeats_the_id_and_seq_of_a_malformed_move(ann):
    await ann.send("move", id="mine", seq=4, action="fly")
    assert await ann.expect("error", id="mine", seq=4, code="bad_message")


async def test_nothing_works_before_a_good_hello(node, dial):
    wire = await dial(node, hello=False)
    assert await wire.refused("rooms") == "bad_message"
    assert await wire.refused("hello") == "bad_message"
    assert await wire.refused("hello", version=1, name="a\x1b[2Jb") == "bad_message"
    await wire.hello(name="李雷")
    assert wire.frames[-1]["name"] == "李雷"


async def test_other_version_is_told_and_closed(node, dial):
    wire = await dial(node, hello=False, as_json=True)
    assert await wire.refused("hello", version=2, name=["new", "shape"]) == "unsupported_version"
    assert await wire.closed() == 1008


async def test_frame_over_4_kib_closes_with_1009_and_the_seat_waits(ann, node, dial):
    code = await start_race(ann)
    await ann.socket.send(b"\0" * 4096)
    await ann.expect("error", code="bad_message")
    await ann.socket.send(b"\0" * 4097)
    assert await ann.closed() == 1009
    room = await (await dial(node, token=ann.token)).ask("join", room=code)
    assert room["players"][0]["status"] == "playing"
