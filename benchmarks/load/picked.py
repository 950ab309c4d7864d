"""A table of the load generator whose deals the server picks."""

from collections.abc import Mapping

from basepyramid_cli.load.generator import Game
from basepyramid_cli.load.races import Races
from basepyramid_protocol import Code, Refusal


class PickedRaces(Races):
    """Races on easy deals that the server picks, from a pool that was stocked with known games.

    A seed is secret until its race ends, so the game is known by its commit.
    """

    def __init__(self, url: str, by_commit: Mapping[str, Game], as_json: bool = False) -> None:
        super().__init__(url, as_json)
        self._by_commit = by_commit

    async def race(self, suggested: Game) -> Game:
        await self._begin(grade="easy")
        if self._commit not in self._by_commit:
            raise Refusal(Code.UNAVAILABLE, "The server has dealt all of the known games.")
        return self._by_commit[self._commit]
