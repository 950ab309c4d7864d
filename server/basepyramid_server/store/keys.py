"""The keys and channels of the store itself, of rooms and races, and of each player's hash.

A feature names its own keys beside its store. No text that a player chose is ever part of one.

A room, its shard's deadlines, public index and pulse share one hash tag, so a script can change
them together. So do a player's keys. `bp:{N}:replicated` means nothing: see driver/replicated.py.
"""

from zlib import crc32

# Part of the stored format: a room's shard is in its key.
SHARDS = 64

PREFIX = "bp:"  # of every key and channel
RESTORING = "bp:restoring"  # an empty string, which is there until a restore has finished
PAUSE = "bp:pause"  # channel: when a backup's pause begins and ends, as snapshot.py describes
FORMAT = "bp:format"  # string: the format of everything here
NODES = "bp:{nodes}"  # sorted set: node id by when it was last heard from
MIGRATOR = "bp:{nodes}:migrator"  # string that soon expires: the node whose turn it is to migrate
MIGRATING_FROM = "bp:migrating-from"  # string: the earlier format, until a migration has finished
NAMES = "bp:names"  # channel: the id of each player whose shown name changes
EVERY_RACE = "bp:{*}:race:*"  # a pattern


def head_count(node: str) -> str:
    """A string that soon expires: how many players a node has, and how many of them are racing."""
    return f"{NODES}:players:{node}"


def hash_tag_of(key: str) -> str:
    """Gives what stands between a key's braces, such as a player's id."""
    return key.partition("{")[2].partition("}")[0]


def shard_of(code: str) -> int:
    return crc32(code.encode()) % SHARDS


def room(code: str) -> str:
    """A hash, described in lua/save_room.lua. The room's events use a channel of the same name."""
    return f"bp:{{{shard_of(code)}}}:room:{code}"


def gate_field(player: str) -> str:
    """Of a room's hash, as lua/save_room.lua describes."""
    return f"gate:{player}"


def moves_field(player: str) -> str:
    return f"moves:{player}"


def due(shard: int) -> str:
    """A sorted set: the code of each room and tournament, and the id of each uncounted race, by
    when it needs a look."""
    return f"bp:{{{shard}}}:due"


def race(shard: int, race_id: str) -> str:
    """A string: empty until the race finishes, and then its record and moves."""
    return f"bp:{{{shard}}}:race:{race_id}"


def staged_race(race_id: str) -> str:
    """A string, as a finished race's is: runs that are put side by side to be watched."""
    return f"bp:staged:{race_id}"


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
    """A hash of `name`, `name_fixed` and `banned`, to which features add fields of their own.

    A channel of the same name carries an empty event for any change to the player, each Outcome as
    it is counted, and whatever `PlayerStore.tell` sends.
    """
    return f"bp:player:{{{player_id}}}"


def deals(variant: str, grade: str | None = None) -> str:
    """A list: seeds proved winnable and never dealt, each with a space and its grade."""
    return f"bp:deals:{variant}:{grade}" if grade else f"bp:deals:{variant}"
