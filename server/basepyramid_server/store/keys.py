"""The name of every key and channel. No text that a player chose is ever part of one.

A room, its shard's deadlines, public index and pulse share one hash tag, so a script can change
them together.
"""

from zlib import crc32

# Part of the stored format: a room's shard is in its key.
SHARDS = 64

FORMAT = "bp:format"  # string: the version of everything here
NODES = "bp:nodes"  # sorted set: node id by when it was last heard from


def shard_of(code: str) -> int:
    return crc32(code.encode()) % SHARDS


def room(code: str) -> str:
    """A hash, described in lua/save_room.lua. The room's events use a channel of the same name."""
    return f"bp:{{{shard_of(code)}}}:room:{code}"


def due(shard: int) -> str:
    """A sorted set: every room's code, by when it next needs a look."""
    return f"bp:{{{shard}}}:due"


def public(shard: int) -> str:
    """A sorted set: the codes of listed rooms, by when they were made."""
    return f"bp:{{{shard}}}:public"


def pulse(shard: int) -> str:
    """A hash, described in lua/prelude.lua."""
    return f"bp:{{{shard}}}:pulse"


def watch_code(code: str) -> str:
    """A string: the code of the room that this watches."""
    return f"bp:watch:{code}"


def player(player_id: str) -> str:
    """A hash: `name`."""
    return f"bp:player:{player_id}"


def token(digest: str) -> str:
    """A string: the player whose token has this SHA-256."""
    return f"bp:token:{digest}"


def deals(variant: str) -> str:
    """A list: seeds proved winnable and never dealt."""
    return f"bp:deals:{variant}"
