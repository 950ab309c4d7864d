"""The name of every key and channel. No text that a player chose is ever part of one.

A room, its shard's deadlines, public index and pulse share one hash tag, so a script can change
them together. So do a player's keys, a day's, a club's, and the queue's.

The driver has one more, `bp:{N}:replicated`, which means nothing: see driver/replicated.py.
"""

from hashlib import sha256
from typing import Literal, TypeAlias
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
FEATURED = "bp:featured"  # sorted set: the latest public races, by when they began
LADDER = "bp:ladder"  # a table, as leaderboards.py describes
NAMES = "bp:names"  # channel: the id of each player whose shown name changes
REPORTED = "bp:reported"  # sorted set: players by when their name was last reported
REPORTED_CLUBS = "bp:reported-clubs"  # sorted set: clubs, likewise
PUBLIC_TOURNAMENTS = "bp:tournaments"  # sorted set: the unfinished ones' codes, by when they start
RESULT_LOG = ["bp:{feed}", "bp:{feed}:count"]  # a sorted set by cursor, and the last cursor
CALENDAR = "bp:calendar"  # string: the fields of a days.Calendar; absent if it has always been UTC
WAITING_RUNS = "bp:waiting-runs"  # sorted set: matches played apart that lack a rival, by rating
EVERY_RACE = "bp:{*}:race:*"  # a pattern
GUEST_SWEEP = "bp:guest-sweep"  # string: there until guests are next to be looked over

# Deletion and export go through all of these: see player_data.py.
PlayerPart: TypeAlias = Literal[
    "",
    "tokens",
    "recent",
    "best",
    "days",
    "clubs",
    "removals",
    "reports",
    "tournaments",
    "challenges",
    "matches",
    "news",
]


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


def tournament(code: str, part: str = "") -> str:
    """A hash, described in lua/save_tournament.lua, with a channel of the same name; and its parts:

    entrants   a hash of when each entered
    round:N    a hash of each player's attempt: its race, and then its cards left, ms and any fault
    heats      a hash, by race, of those not yet scored: round, room, time and players
    field      a table of the running round's scores so far
    table      a hash of the standings: each line by its index, and each index by its player
    """
    whole = f"bp:{{{shard_of(code)}}}:tournament:{code}"
    return f"{whole}:{part}" if part else whole


def tournament_watch_code(code: str) -> str:
    """A string: the code of the tournament that this follows."""
    return f"bp:tournament-watch:{code}"


def club_tournaments(club_id: str) -> str:
    """A sorted set, as PUBLIC_TOURNAMENTS is."""
    return f"bp:club:{{{club_id}}}:tournaments"


def public(shard: int) -> str:
    """A sorted set: the codes of listed rooms, by when they were made."""
    return f"bp:{{{shard}}}:public"


def pulse(shard: int) -> str:
    """A hash, described in lua/prelude.lua."""
    return f"bp:{{{shard}}}:pulse"


def watch_code(code: str) -> str:
    """A string: the code of the room that this watches."""
    return f"bp:watch:{code}"


def player(player_id: str, part: PlayerPart = "") -> str:
    """A hash of `name`, `name_fixed`, `banned`, `seen`, `played_days`,
    `was_removed`, `link_device`, `last_rated`, `last_match`, `rivals`, the rating, the tallies, the
    hashes of their `link` and `recovery` codes, and for each `device:ID` its time and name. A
    member also has `sign_outs`, and `device:ID:until`, to when a race has extended a sign-in. Its
    parts are:

    tokens   a list of their tokens' hashes
    recent   a list of Outcomes
    best     a sorted set of Outcomes, by time
    days     a hash of Outcomes, by day
    clubs    a set with the id of every club that they are in, and perhaps some that they were
    tournaments   a sorted set of the codes of those that they last entered or made, by time
    removals a hash, by club, of the `removed_from_club` messages that they have yet to answer
    challenges, matches   sorted sets of the codes of their latest 50 of each, by time
    news     a set of those codes that have changed since they last looked
    reports  a hash of when their name was reported, and what it was, by a hash of who did

    A channel of the same name as the hash carries each Outcome as it is counted, and an empty event
    for any other change.
    """
    return f"bp:player:{{{player_id}}}:{part}" if part else f"bp:player:{{{player_id}}}"


def counted(player_id: str, race_id: str) -> str:
    """An empty string, which is there while that race might be counted again for that player."""
    return f"{player(player_id)}:counted:{race_id}"


def member(external_id: str) -> str:
    """A string: the player whose hash has this `external_id`, from the operator's own site.

    A `?` before the id means that the player may not have been stored yet.
    """
    return f"bp:member:{sha256(external_id.encode()).hexdigest()}"


def receipt(digest: str) -> str:
    """A string: what became of the request whose `Idempotency-Key` has this SHA-256."""
    return f"bp:receipt:{digest}"


def webhook(part: str) -> str:
    """What the webhook has yet to deliver:

    queue       a list of Notices
    queued:ID   an empty string, which is there for a day after that Notice was queued
    turn        a hash, described in lua/claim_notice.lua
    day         a string: the first day whose closing has not been queued
    """
    return f"bp:{{webhook}}:{part}"


def recovery(digest: str) -> str:
    """A string: the player whose recovery code has this SHA-256."""
    return f"bp:recovery:{digest}"


def token(digest: str) -> str:
    """A string: the player whose token has this SHA-256."""
    return f"bp:token:{digest}"


def deals(variant: str, grade: str | None = None) -> str:
    """A list: seeds proved winnable and never dealt, each with a space and its grade."""
    return f"bp:deals:{variant}:{grade}" if grade else f"bp:deals:{variant}"


def counting_deal(digest: str) -> str:
    """A string: the day, round or match that lately dealt the tableau with this hash."""
    return f"bp:counting:{digest}"


def analysis(digest: str) -> str:
    """A string: what the solver answered to the question with this hash."""
    return f"bp:analysis:{digest}"


def link(digest: str) -> str:
    """A string: the player that the link code with this SHA-256 leads to, when it expires, and for
    a member their `sign_outs` when it was made."""
    return f"bp:link:{digest}"


def day(date: str, part: str) -> str:
    """One day's challenge:

    seed      a string
    running   a hash, by player: the room and race of an attempt that has not been counted
    played    a hash, by player: the race of one that has
    table     its leaderboard
    make-up:running, make-up:played   the same two hashes, of attempts made on the day after
    """
    return f"bp:day:{{{date}}}:{part}"


def challenge(code: str, part: str = "") -> str:
    """A hash of `doc`, `turns`, `reply:ID` with the code of a player's reply, `passed:ID` for
    each who has passed it on, and `hidden:ID` for each whose name is hidden; and its parts:

    table     a hash, by player: their turn, a space, and their Entry as JSON
    running   as a day's
    """
    return f"bp:challenge:{{{code}}}:{part}" if part else f"bp:challenge:{{{code}}}"


def challenge_from(source: str) -> str:
    """A string: the code of the challenge made from this race's id, or this room's code."""
    return f"bp:challenge-from:{source}"


def week(monday: str) -> str:
    """A table."""
    return f"bp:week:{monday}"


def club(club_id: str) -> list[str]:
    """A hash of `name` and `invitation`, and a list of its members in order of joining."""
    return [f"bp:club:{{{club_id}}}", f"bp:club:{{{club_id}}}:members"]


def club_reports(club_id: str) -> str:
    """A hash, as a player's `reports` is."""
    return f"bp:club:{{{club_id}}}:reports"


def invitation(code: str) -> str:
    """A string: a club's id."""
    return f"bp:invitation:{code}"


def queue(pool: str) -> list[str]:
    """A sorted set of waiting players by rating, and the prefix of each player's ticket."""
    return [f"bp:{{quick}}:{pool}:waiting", f"bp:{{quick}}:{pool}:ticket:"]


def usage(limit: str, digest: str) -> str:
    """One address's use of a limit, as lua/spend.lua or lua/count_sockets.lua describes."""
    return f"bp:usage:{limit}:{digest}"
