"""Players' reports of one another's names, until the operator deals with them."""

from hashlib import sha256
from typing import NamedTuple

from basepyramid_protocol import codes
from basepyramid_protocol.errors import Code, Refusal
from basepyramid_protocol.sentences import t
from basepyramid_server.store import keys
from basepyramid_server.store.database import Database

MAX_REPORTS = 50  # of one player
MAX_LISTED = 1000  # players; the one reported longest ago makes way


class Reported(NamedTuple):
    player: str
    names: list[str]  # as they were when reported, the latest first
    reports: int
    last_at: int


class ReportStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, reporter: str, player: str) -> None:
        """Keeps one report from each reporter, who is not named in it."""
        at = None
        if codes.is_id(player):
            names = [keys.player(player), keys.player(player, "reports")]
            by = sha256(f"{reporter} {player}".encode()).hexdigest()[:16]
            at = await self._database.run("report_name", names, by, MAX_REPORTS)
        if at is None:
            raise Refusal(Code.NO_SUCH_PLAYER, t("There is no such player. They may have left."))
        _, surplus = await self._database.call_all(
            [("ZADD", keys.REPORTED, at, player), ("ZRANGE", keys.REPORTED, 0, -MAX_LISTED - 1)]
        )
        for other in surplus:
            await self.dismiss(other.decode())

    async def all(self) -> list[Reported]:
        """Gives the reported players, the most reported first."""
        players = [
            one.decode() for one in await self._database.call("ZRANGE", keys.REPORTED, 0, -1)
        ]
        found = await self._database.call_all(
            [("HVALS", keys.player(player, "reports")) for player in players]
        )
        listed = []
        for player, held in zip(players, found, strict=True):
            if notes := sorted((note.decode().split(" ", 1) for note in held), reverse=True):
                names = list(dict.fromkeys(name for _, name in notes))
                listed.append(Reported(player, names, len(notes), int(notes[0][0])))
        return sorted(listed, key=lambda one: (-one.reports, -one.last_at))

    async def dismiss(self, player: str) -> None:
        await self._database.call_all(
            [("DEL", keys.player(player, "reports")), ("ZREM", keys.REPORTED, player)]
        )
