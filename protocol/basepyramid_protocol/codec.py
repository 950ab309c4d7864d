"""Messages to frames and back: MessagePack in binary frames, JSON in text frames."""

from collections.abc import Callable
from inspect import isclass
from types import ModuleType
from typing import Any, TypeVar

import msgpack
import msgspec

from basepyramid_protocol import events, requests
from basepyramid_protocol.errors import Code, Refusal, bad_input
from basepyramid_protocol.fields import VERSION, ExactInt, Message, RequestId
from basepyramid_protocol.sentences import t

MAX_REQUEST_BYTES = 4096
MAX_REQUEST_DEPTH = 8

M = TypeVar("M", bound=Message)


def _by_type(module: ModuleType, base: type[M]) -> dict[str, type[M]]:
    """Gives a module's messages by their `type`. A class that is only a base or a part has none."""
    kinds = [kind for kind in vars(module).values() if isclass(kind) and issubclass(kind, base)]
    found: dict[str, type[M]] = {}
    for kind in kinds:
        if str(tag := kind.__struct_config__.tag).islower():
            found.setdefault(str(tag), kind)
    return dict(sorted(found.items()))


REQUESTS = _by_type(requests, requests.Request)
EVENTS = _by_type(events, events.Event)


def encode(
    message: Message, *, as_json: bool = False, write: Callable[[object], str] = str
) -> bytes:
    """`write` turns each `Sentence` in the message into text, which is English by default."""
    if as_json:
        return msgspec.json.encode(message, enc_hook=write)
    return msgspec.msgpack.encode(message, enc_hook=write)


class _ExactMove(requests.Move, tag="move", forbid_unknown_fields=True):
    pass


# In a union, a message's `type` is required rather than taken for granted.
_JSON_MOVE = msgspec.json.Decoder(_ExactMove | requests.Ping)
_PACKED_MOVE = msgspec.msgpack.Decoder(_ExactMove | requests.Ping)


def plain_move(frame: str | bytes) -> requests.Move | None:
    """Decodes a well-formed move quickly. None leaves a frame to the way that explains faults."""
    try:
        found = _JSON_MOVE.decode(frame) if isinstance(frame, str) else _PACKED_MOVE.decode(frame)
    except (msgspec.DecodeError, ValueError, RecursionError, Refusal):
        return None
    return found if isinstance(found, requests.Move) else None


def unpack(frame: str | bytes) -> dict[str, Any]:
    """The map that a frame holds."""
    try:
        fields = msgspec.json.decode(frame) if isinstance(frame, str) else msgpack.unpackb(frame)
    except (ValueError, TypeError, OverflowError, RecursionError, msgspec.DecodeError):
        kind = "JSON" if isinstance(frame, str) else "MessagePack"
        raise bad_input(t("That frame is not valid {kind}.", kind=kind)) from None
    if not isinstance(fields, dict):
        raise bad_input(t("A frame holds one map, with a string `type`."))
    return fields


def echoes(fields: dict[str, Any]) -> tuple[RequestId | None, int | None]:
    """The `id` and a move's `seq`, for an error to repeat even if the rest is wrong."""
    seq = fields.get("seq") if fields.get("type") == "move" else None
    return _if_valid(fields.get("id"), RequestId), _if_valid(seq, ExactInt)


def to_request(fields: dict[str, Any]) -> requests.Request:
    name = fields.get("type")
    if not isinstance(name, str) or name not in REQUESTS:
        raise bad_input(t("A message's `type` is one of: {types}.", types=", ".join(REQUESTS)))
    # Before the other fields, which another version may define differently.
    version = fields.get("version")
    if name == "hello" and type(version) is int and version != VERSION:
        why = t("This server speaks protocol version {version}.", version=VERSION)
        raise Refusal(Code.UNSUPPORTED_VERSION, why)
    if _is_deeper(fields, MAX_REQUEST_DEPTH):
        raise bad_input(t("A message nests at most {depth} deep.", depth=MAX_REQUEST_DEPTH))
    return _convert(fields, REQUESTS[name])


def decode_event(frame: str | bytes) -> events.Event | None:
    """Decodes an event, or gives None for a type from a later release, which clients pass over."""
    fields = unpack(frame)
    kind = EVENTS.get(str(fields.get("type")))
    return None if kind is None else _convert(fields, kind)


def _convert(fields: dict[str, Any], kind: type[M]) -> M:
    try:
        return msgspec.convert(fields, kind)
    except msgspec.ValidationError as error:
        raise bad_input(
            t("Bad `{type}` message: {fault}.", type=fields["type"], fault=str(error)[:200])
        ) from None


def _if_valid(given: object, kind: Any) -> Any:
    try:
        return None if given is None else msgspec.convert(given, kind)
    except msgspec.ValidationError:
        return None


def _is_deeper(item: object, depth: int) -> bool:
    if not isinstance(item, dict | list):
        return False
    inside = item.values() if isinstance(item, dict) else item
    return depth == 0 or any(_is_deeper(child, depth - 1) for child in inside)
