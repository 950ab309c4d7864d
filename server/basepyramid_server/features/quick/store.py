"""Stores the quick-match queue, which all nodes share."""

from typing import Literal, NamedTuple

from basepyramid_protocol import codes
from basepyramid_server.store.database import Store

# Two players are matched when their ratings are within the reach of whoever has waited longer.
FIRST_REACH = 150
REACH_PER_S = 100
SILENCE_MS = 2000  # a search that its node has stopped renewing
TICKET_MS = 3_600_000  # longer than the race that a ticket leads back to


LADDER = "bp:ladder"  # a table, as careers/tables.py describes


def queue_keys(pool: str) -> list[str]:
    """A sorted set of waiting players by rating, and the prefix of each player's ticket."""
    return [f"bp:{{quick}}:{pool}:waiting", f"bp:{{quick}}:{pool}:ticket:"]


class Ticket(NamedTuple):
    pool: Literal["people", "bots"]
    player: str
    holder: str
    since: int


class Match(NamedTuple):
    code: str
    race: str
    players: tuple[str, str]
    at: int


class Superseded(Exception):
    """The same player has begun a search on another connection."""


class MatchmakingStore(Store):
    async def seek(self, ticket: Ticket, rating: int, *, first: bool, spent: str) -> Match | None:
        """Joins the queue or stays in it. It gives the last match until that race is `spent`."""
        proposal = f"{codes.new_code(codes.JOIN_CODE_LENGTH)} {codes.new_race_id()}"
        found = await self._database.run(
            "seek_rival",
            queue_keys(ticket.pool),
            *(ticket.player, ticket.holder, int(first), rating, ticket.since, spent, proposal),
            *(FIRST_REACH, REACH_PER_S, SILENCE_MS, TICKET_MS),
        )
        if found is None:
            raise Superseded
        if not found:
            return None
        code, race, one, other, at = found.decode().split()
        return Match(code, race, (one, other), int(at))

    async def leave(self, ticket: Ticket) -> bool:
        """Gives False if the ticket has been matched meanwhile, or taken over."""
        waiting, prefix = queue_keys(ticket.pool)
        names = [waiting, prefix + ticket.player]
        return bool(await self._database.run("leave_queue", names, ticket.player, ticket.holder))
