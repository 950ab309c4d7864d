"""Reads and writes tournaments, their standings, and the lists that they are on."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import msgspec

from basepyramid_protocol import codes
from basepyramid_protocol.errors import Code, Refusal
from basepyramid_protocol.sentences import t
from basepyramid_server.store import keys
from basepyramid_server.store.database import Argument, Database
from basepyramid_server.store.encoding import Unreadable, unpack_tournament
from basepyramid_server.tournament import organising, rounds, standings
from basepyramid_server.tournament.standings import Row
from basepyramid_server.tournament.state import MAX_ENTRANTS, Tournament

MAX_REMEMBERED = 50  # of a player's
SERIES_STEPS = 10  # that are followed from an old link, in one go
_ROW, _ROWS = msgspec.msgpack.Decoder(Row), msgspec.msgpack.Decoder(list[Row])


class NoSuchTournament(Refusal):
    def __init__(self) -> None:
        super().__init__(Code.NO_SUCH_ROOM, t("No tournament has that code. It may have expired."))


@dataclass
class TournamentSnapshot:
    """What Redis held of a tournament at one moment. `entered` and `own_row` are one player's."""

    tournament: Tournament
    now: int
    doc: bytes = b""
    rev: int = 0
    changes: int = 0
    claims: int = 0
    entrants: int = 0
    running: int = 0
    total: int = 0  # of rows in the standings
    entered: bool = False
    own_row: Row | None = None
    rows: Sequence[Row] = ()
    round_leaders: Sequence[Row] = ()


class TournamentStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def find(
        self, typed: str, player: str = "", page: range = range(0)
    ) -> TournamentSnapshot:
        """Gives the tournament that has this code or this watch-only code, or refuses."""
        code = codes.tidy_code(typed)
        if codes.is_code(code, codes.TOURNAMENT_WATCH_CODE_LENGTH):
            code = (
                await self._database.call("GET", keys.tournament_watch_code(code)) or b""
            ).decode()
        if not codes.is_code(code, codes.TOURNAMENT_CODE_LENGTH):
            raise NoSuchTournament
        return await self.load(code, player, page)

    async def load(self, code: str, player: str = "", page: range = range(0)) -> TournamentSnapshot:
        names = [keys.tournament(code, part) for part in ("", "entrants", "heats", "table")]
        fields: list[Argument] = ["leaders", *page] if page else []
        if (found := await self._database.run("load_tournament", names, player, *fields)) is None:
            raise NoSuchTournament
        now, doc, rev, changes, claims, entrants, running, total, entered, own, read = found
        counts = map(int, (rev, changes, claims, entrants, running, total))
        stored = TournamentSnapshot(unpack_tournament(doc), now, doc, *counts)  # type: ignore[arg-type]
        stored.entered, stored.own_row = bool(entered), _ROW.decode(own) if own else None
        if read and read[0]:
            stored.round_leaders = _ROWS.decode(read[0])
            stored.rows = [_ROW.decode(row) for row in read[1:] if row]
        return stored

    async def load_each(self, some: Iterable[str], player: str = "") -> list[TournamentSnapshot]:
        """Passes over those that have gone, or cannot be read."""
        found = []
        for code in some:
            with suppress(NoSuchTournament, Unreadable):
                found.append(await self.load(code, player))
        return found

    async def save(
        self,
        stored: TournamentSnapshot,
        due: int | None,
        *,
        rows: Sequence[Row] | None = None,
        counts_on_heats: bool = False,
        keep_ms: int | None = None,
    ) -> bool:
        """Writes it, with any new standings. False if `stored` is out of date."""
        tournament = stored.tournament
        doc, until = msgspec.msgpack.encode(tournament), rounds.dealing_until(tournament)
        parts = ["table", "field", "entrants", "heats"]
        parts += [f"round:{n + 1}" for n in range(tournament.terms.rounds)] if keep_ms else []
        names = [keys.tournament(tournament.code), keys.due(keys.shard_of(tournament.code))]
        arguments: list[Argument] = [
            tournament.code,
            stored.rev,
            stored.claims if counts_on_heats else "",
        ]
        arguments += [stored.changes, b"" if doc == stored.doc else doc, "" if due is None else due]
        arguments += [
            tournament.round if tournament.is_together else "any",
            until,
            tournament.round_starts_at or until,
        ]
        arguments += [keep_ms or ""]
        if rows is not None:
            leaders = msgspec.msgpack.encode(standings.round_leaders(tournament, rows))
            arguments += ["total", len(rows), "leaders", leaders]
            for index, row in enumerate(rows):
                arguments += [index, msgspec.msgpack.encode(row), f"of:{row.player}", index]
        names += [keys.tournament(tournament.code, part) for part in parts]
        return bool(await self._database.run("save_tournament", names, *arguments))

    async def upcoming(self, tournament: Tournament) -> Tournament | None:
        """Gives the one that a finished one's series has come to, if that goes on.

        From a very old one it gives a later finished one, which leads on in its turn.
        """
        for _ in range(SERIES_STEPS):
            if not (tournament.stage == "finished" and tournament.next_codes):
                return None
            if not (found := await self.load_each(tournament.next_codes[:1])):
                return None
            if (tournament := found[0].tournament).stage != "finished":
                break
        return tournament

    async def rows(self, code: str, players: Sequence[str]) -> list[Row]:
        """Gives the rows of those of these players who are in the standings."""
        indexes = (await self.indexes(code, players)).values()
        found = await self._database.call("HMGET", keys.tournament(code, "table"), *indexes)
        return [_ROW.decode(row) for row in found if row]

    async def lose_organiser(self, code: str) -> None:
        """Applies the deletion of its organiser, and leaves what follows to the scheduler."""
        with suppress(NoSuchTournament):
            while not (stored := await self.load(code)).tournament.is_over:
                organising.lose_organiser(stored.tournament, stored.now)
                if await self.save(stored, stored.now):
                    return

    async def indexes(self, code: str, players: Sequence[str]) -> dict[str, int]:
        """Gives where each of these is in the standings. One who is not yet in them comes last."""
        fields = [f"of:{player}" for player in players]
        found = await self._database.call("HMGET", keys.tournament(code, "table"), *fields)
        return {one: int(at or MAX_ENTRANTS) for one, at in zip(players, found, strict=True)}

    async def remember(self, player: str, code: str) -> None:
        """Puts a tournament in a player's profile."""
        key = keys.player(player, "tournaments")
        await self._database.call_all(
            [
                ("ZADD", key, "NX", self._database.now(), code),
                ("ZREMRANGEBYRANK", key, 0, -MAX_REMEMBERED - 1),
            ]
        )

    async def codes_of(self, player: str) -> list[str]:
        """Gives a player's tournaments, the latest first."""
        found = await self._database.call(
            "ZRANGE", keys.player(player, "tournaments"), 0, -1, "REV"
        )
        return [code.decode() for code in found]

    async def claim_watch_code(self, tournament: Tournament) -> bool:
        key = keys.tournament_watch_code(tournament.watch_code)
        _, held = await self._database.call_all([("SETNX", key, tournament.code), ("GET", key)])
        return bool(held == tournament.code.encode())

    async def add_to_list(self, tournament: Tournament) -> None:
        """Lists a public or a club's tournament. The operator's come before all others."""
        if key := _list_for(tournament):
            order = (
                (tournament.starts_at or tournament.created_at + rounds.UNSTARTED_MS)
                if tournament.organiser
                else 0
            )
            await self._database.call("ZADD", key, order, tournament.code)

    async def listed(self, most: int, club: str | None = None) -> list[str]:
        key = keys.club_tournaments(club) if club else keys.PUBLIC_TOURNAMENTS
        return [code.decode() for code in await self._database.call("ZRANGE", key, 0, most - 1)]

    async def retire(self, tournament: Tournament, keep_ms: int) -> None:
        """Takes a finished one off its list, and lets its watch-only code expire with it."""
        await self._database.call(
            "PEXPIRE", keys.tournament_watch_code(tournament.watch_code), keep_ms
        )
        if key := _list_for(tournament):
            await self._database.call("ZREM", key, tournament.code)

    async def everything(self) -> list[TournamentSnapshot]:
        """Reads every tournament. It is slow, and for operators only."""
        pattern = f"bp:*:tournament:{'?' * codes.TOURNAMENT_CODE_LENGTH}"
        return await self.load_each(
            key.rpartition(":")[2] for key in await self._database.scan(pattern)
        )


def _list_for(tournament: Tournament) -> str | None:
    if tournament.terms.club:
        return keys.club_tournaments(tournament.terms.club)
    return keys.PUBLIC_TOURNAMENTS if tournament.terms.public else None
