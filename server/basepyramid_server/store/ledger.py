"""Stores who has had their one attempt at a deal, and who is having it."""

from collections.abc import Sequence

from basepyramid_server.race.attempt import Attempt
from basepyramid_server.store.database import Database


class Ledger:
    """Two hashes by player, with one hash tag. `running` has the room and the race of each attempt
    that has not been counted, and `played` has the race of each that has, or more about it."""

    def __init__(self, database: Database, running: str, played: str, *, most: int = 0) -> None:
        """`most` is how many attempts the deal can take, or 0 for any number."""
        self._database, self._running, self._played, self._most = database, running, played, most

    async def claim(self, attempt: Attempt, closes_at: int) -> Attempt | None:
        """Makes this its player's attempt, unless they have one, or the deal is closed or full."""
        [player], names = attempt.players, [self._running, self._played]
        arguments = player, f"{attempt.code} {attempt.race}", closes_at, self._most
        is_claimed = await self._database.run("claim_attempt", names, *arguments)
        return attempt if is_claimed else None

    async def running(self, player: str) -> Attempt | None:
        if held := await self._database.call("HGET", self._running, player):
            code, race = held.decode().split()
            return Attempt(race, code, [player])
        return None

    async def anyone_running(self) -> str | None:
        player = await self._database.call("HRANDFIELD", self._running)
        return player.decode() if player else None

    async def end(self, player: str, race: str, *, played: bool) -> None:
        """Takes an attempt off the running list. If it was not `played`, they can have another."""
        names = [self._running, self._played]
        await self._database.run("end_attempt", names, player, race, int(played))

    async def has_played(self, player: str) -> bool:
        return bool(await self._database.call("HEXISTS", self._played, player))

    async def is_full(self) -> bool:
        counting = [("HLEN", self._running), ("HLEN", self._played)]
        return bool(self._most) and sum(await self._database.call_all(counting)) >= self._most

    async def races(self, players: Sequence[str]) -> dict[str, str]:
        """Gives the race of each of these players who has finished an attempt."""
        found = await self._database.call("HMGET", self._played, *players) if players else []
        return {player: race.decode() for player, race in zip(players, found, strict=True) if race}

    async def time(self) -> int:
        """Gives the time by the clock that decides whether a claim is too late."""
        return await self._database.time(self._running)
