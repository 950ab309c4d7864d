"""Declares all that is stored about a player, and from that exports and deletes it.

A player's own keys are those of `keys.PlayerPart`. Three kinds of key lead to them by a secret's
hash. Leaderboards, the days' attempts, clubs, challenges and tournaments hold their id, and
league/accounts.py takes it out of those. A finished race or tournament keeps only the id, which
then shows as a deleted player.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, get_args

import msgspec

from basepyramid_protocol import codes
from basepyramid_server.store import keys
from basepyramid_server.store.database import Argument, Database
from basepyramid_server.store.encoding import readable, unpack_outcome
from basepyramid_server.store.players import PlayerStore


class Part(NamedTuple):
    title: str  # in an export
    read: tuple[Argument, ...]  # a command, without its key
    shown: Callable[[list[bytes]], Any]  # turns that command's answer into what is exported


def _account(flat: list[bytes]) -> dict[str, str]:
    fields = dict(zip(_texts(flat[::2]), _texts(flat[1::2]), strict=True))
    return fields | dict.fromkeys(fields.keys() & {"link", "recovery"}, "a hash")


def _outcomes(packed: list[bytes]) -> Any:
    outcomes = sorted(readable(unpack_outcome, packed), key=lambda outcome: -outcome.started_at)
    return msgspec.to_builtins([outcome.shown(to_owner=True) for outcome in outcomes])


def _texts(items: list[bytes]) -> list[str]:
    return [item.decode(errors="replace") for item in items]


PARTS: dict[keys.PlayerPart, Part] = {
    "": Part("account", ("HGETALL",), _account),
    "tokens": Part("tokens", ("LRANGE", 0, -1), len),
    "recent": Part("recent_races", ("LRANGE", 0, -1), _outcomes),
    "best": Part("best_times", ("ZRANGE", 0, -1), _outcomes),
    "days": Part("daily_challenges", ("HVALS",), _outcomes),
    "clubs": Part("clubs", ("SMEMBERS",), _texts),
    "removals": Part("removals_from_clubs", ("HVALS",), _texts),
    "reports": Part("reports_of_name", ("HVALS",), _texts),
    "tournaments": Part("tournaments", ("ZRANGE", 0, -1), _texts),
    "challenges": Part("challenges", ("ZRANGE", 0, -1), _texts),
    "matches": Part("matches", ("ZRANGE", 0, -1), _texts),
    "news": Part("challenges_with_news", ("SMEMBERS",), _texts),
}
assert tuple(PARTS) == get_args(keys.PlayerPart)


class PlayerData:
    def __init__(self, database: Database, players: PlayerStore) -> None:
        self._database, self._players = database, players

    async def export(self, player: str) -> dict[str, Any]:
        answers = await self._database.call_all(
            [
                (part.read[0], keys.player(player, name), *part.read[1:])
                for name, part in PARTS.items()
            ]
        )
        return {
            part.title: part.shown(answer)
            for part, answer in zip(PARTS.values(), answers, strict=True)
        }

    async def delete(self, player: str, if_last_seen: int | None = None) -> bool:
        """Deletes a player's keys, and those that lead to them. False if they were seen since."""
        own = [keys.player(player, name) for name in PARTS]
        hashes = await self._database.run("delete_player", own, if_last_seen or "")
        if hashes is None:
            return False
        link, recovery, external_id, *tokens = _texts(hashes)
        if external_id:
            await self._database.swap(keys.member(external_id), player, "")
        leading = [keys.link(link), keys.recovery(recovery), *map(keys.token, tokens)]
        await self._database.call_all(
            [("ZREM", keys.REPORTED, player), *(("DEL", key) for key in leading)]
        )
        await self._players.announce_name(player)
        return True

    async def mark_seen(self, players: Sequence[str]) -> None:
        seen = "seen", self._database.now()
        await self._database.run_each("update_hash", [([keys.player(p)], seen) for p in players])

    async def guests_among(self, players: Sequence[str]) -> dict[str, int]:
        """Gives the guests with no result and no recovery code, and when each was last seen."""
        found = await self._database.call_all(
            [("HMGET", keys.player(player), "seen", "races", "recovery") for player in players]
        )
        return {
            player: int(float(seen))
            for player, (seen, races, recovery) in zip(players, found, strict=True)
            if seen and not (races or recovery or codes.is_member_id(player))
        }

    async def claim_sweep(self, for_ms: int) -> bool:
        """Says whether it falls to this node to look over the guests. One does in each period."""
        return bool(await self._database.call("SET", keys.GUEST_SWEEP, "", "NX", "PX", for_ms))
