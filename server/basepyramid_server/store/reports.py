"""Players' reports of the names of players and of clubs, until the operator deals with them."""

from collections.abc import Callable
from hashlib import sha256
from typing import NamedTuple

from basepyramid_protocol import codes
from basepyramid_server.store import keys
from basepyramid_server.store.database import Database

MAX_REPORTS = 50  # of one name
MAX_LISTED = 1000  # of each kind; the one reported longest ago makes way


class Reported(NamedTuple):
    id: str  # of the player or the club
    names: list[str]  # as they were when reported, the latest first
    reports: int
    last_at: int


class ReportStore:
    """Holds the reports of one kind of name."""

    def __init__(
        self, database: Database, index: str, keys_of: Callable[[str], tuple[str, str]]
    ) -> None:
        """`keys_of` gives, for an id, the hash that has its name and the hash of its reports."""
        self._database, self._index, self._keys_of = database, index, keys_of

    @classmethod
    def of_players(cls, database: Database) -> "ReportStore":
        return cls(database, keys.REPORTED, lambda p: (keys.player(p), keys.player(p, "reports")))

    @classmethod
    def of_clubs(cls, database: Database) -> "ReportStore":
        return cls(database, keys.REPORTED_CLUBS, lambda c: (keys.club(c)[0], keys.club_reports(c)))

    async def add(self, reporter: str, subject: str) -> bool:
        """Keeps one report from each reporter, who is not named in it. False for an unknown id."""
        if not codes.is_id(subject):
            return False
        by = sha256(f"{reporter} {subject}".encode()).hexdigest()[:16]
        at = await self._database.run("report_name", self._keys_of(subject), by, MAX_REPORTS)
        if at is None:
            return False
        _, surplus = await self._database.call_all(
            [("ZADD", self._index, at, subject), ("ZRANGE", self._index, 0, -MAX_LISTED - 1)]
        )
        for other in surplus:
            await self.dismiss(other.decode())
        return True

    async def all(self) -> list[Reported]:
        """Gives the reported names, the most reported first."""
        ids = [one.decode() for one in await self._database.call("ZRANGE", self._index, 0, -1)]
        found = await self._database.call_all([("HVALS", self._keys_of(one)[1]) for one in ids])
        listed = []
        for subject, held in zip(ids, found, strict=True):
            if notes := sorted((note.decode().split(" ", 1) for note in held), reverse=True):
                names = list(dict.fromkeys(name for _, name in notes))
                listed.append(Reported(subject, names, len(notes), int(notes[0][0])))
        return sorted(listed, key=lambda one: (-one.reports, -one.last_at))

    async def dismiss(self, subject: str) -> None:
        await self._database.call_all(
            [("DEL", self._keys_of(subject)[1]), ("ZREM", self._index, subject)]
        )
