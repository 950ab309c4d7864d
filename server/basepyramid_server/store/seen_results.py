"""Which results each player has seen, so that each is shown once, on whichever device."""

from basepyramid_server.race.history.career import RECENT_RACES, Outcome
from basepyramid_server.store import keys
from basepyramid_server.store.database import Database
from basepyramid_server.store.encoding import readable, unpack_outcome

ID_START = 8  # characters of a race's id, which tell one player's recent races apart
# More than are ever looked up, because results are not always seen in order.
KEPT = RECENT_RACES + 10


class SeenResults:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def note(self, player: str, race: str) -> None:
        await self._database.run("seen_results", [keys.player(player)], race[:ID_START], KEPT)

    async def unseen(self, player: str) -> list[Outcome]:
        """Gives recent races, oldest first. Those from before the first call count as seen."""
        held = await self._database.run("seen_results", [keys.player(player)], "", KEPT)
        if not held:
            return []
        since, *seen = held.decode().split()
        recent = await self._database.call("LRANGE", keys.player(player, "recent"), 0, -1)
        return [
            outcome
            for outcome in reversed(readable(unpack_outcome, recent))
            if outcome.started_at >= int(since) and outcome.race[:ID_START] not in seen
        ]
