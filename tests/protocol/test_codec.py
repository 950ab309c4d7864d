import json
from contextlib import suppress

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from basepyramid_protocol import Refusal, codec, events

FIELDS = sorted({name for kind in codec.REQUESTS.values() for name in kind.__struct_fields__})
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**64 - 1) | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=4,
)


def read(frame):
    """Whatever the frame, this gives a request or an error that can itself be sent."""
    echoes = None, None
    try:
        fields = codec.unpack(frame)
        echoes = codec.echoes(fields)
        return codec.to_request(fields)
    except Refusal as refusal:
        error = events.Error(refusal.code, refusal.message, echoes[1], id=echoes[0])
        assert json.loads(codec.encode(error, as_json=True)) == msgpack.unpackb(codec.encode(error))
        return error


@given(st.binary() | st.text())
def test_junk_is_a_bad_message(frame):
    assert read(frame).code == "bad_message"


@settings(max_examples=500)
@given(st.sampled_from(sorted(codec.REQUESTS)), st.dictionaries(st.sampled_from(FIELDS), VALUES))
def test_any_fields_give_a_request_or_a_refusal(kind, fields):
    frames = [msgpack.packb({"type": kind, **fields})]
    with suppress(ValueError):
        frames.append(json.dumps({"type": kind, **fields}, allow_nan=False))
    for frame in frames:
        assert isinstance(read(frame), codec.REQUESTS[kind] | events.Error)


@pytest.mark.parametrize(
    "change",
    [{}, {"seq": True}, {"seq": 1.0}, {"type": "ping"}, {"id": []}, {"cards": ["5D"]}, {"more": 1}],
)
def test_short_cut_for_moves_accepts_nothing_that_the_long_way_refuses(change):
    fields = {"type": "move", "seq": 1, "action": "pair", "cards": ["5D", "8C"]} | change
    untyped = {name: held for name, held in fields.items() if name != "type"}
    for pack in (json.dumps, codec.msgpack.packb):
        assert (codec.plain_move(pack(fields)) is None) == bool(change)
        assert codec.plain_move(pack(untyped)) is None


def test_client_tolerates_types_fields_and_codes_from_a_later_release():
    assert codec.decode_event('{"type": "fireworks"}') is None
    later = '{"type": "error", "code": "new_code", "message": "No.", "hint": 1}'
    assert codec.decode_event(later) == events.Error("new_code", "No.")
