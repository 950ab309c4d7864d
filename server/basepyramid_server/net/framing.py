"""Reads and writes the two commonest kinds of WebSocket frame (RFC 6455, section 5.2).

`websockets` handles every other. Its general way costs as much as judging a move does.
"""

import struct

try:
    from websockets.speedups import apply_mask
except ImportError:  # it was installed without its C part
    from websockets.utils import apply_mask

_TEXT, _BINARY = 0x81, 0x82  # each the whole of its message
_MASKED = 0x80
_LONGEST_SHORT = 125
_HEAD = 6  # of a client's short frame: two bytes, and the mask

_SHORT, _MEDIUM, _LONG = struct.Struct(">BB"), struct.Struct(">BBH"), struct.Struct(">BBQ")


def framed(body: bytes, is_text: bool) -> bytes:
    """Frames a message. With no mask and no compression, it is the same for every client."""
    kind, size = _TEXT if is_text else _BINARY, len(body)
    if size <= _LONGEST_SHORT:
        return _SHORT.pack(kind, size) + body
    return (_MEDIUM.pack(kind, 126, size) if size < 2**16 else _LONG.pack(kind, 127, size)) + body


def short_message(data: bytes) -> str | bytes | None:
    """Gives the message, if these bytes are exactly one short frame in binary or ASCII."""
    size = len(data) - _HEAD
    if not (0 <= size <= _LONGEST_SHORT and data[1] == _MASKED + size):
        return None
    body = apply_mask(data[_HEAD:], data[2:_HEAD])
    if data[0] == _BINARY:
        return body
    return body.decode() if data[0] == _TEXT and body.isascii() else None


def size_from_client(body: int) -> int:
    """Gives the size of a client's frame whose body has this size, which is under 64 KiB."""
    return body + _HEAD if body <= _LONGEST_SHORT else body + _HEAD + 2
