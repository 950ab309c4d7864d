"""Reads and writes tournaments, their standings, and the lists that they are on."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

import msgspec

from basepyramid_protocol import Code, Refusal, codes, events, t
from basepyramid_server.features.tournaments.rules import organising, rounds, standings
from basepyramid_server.features.tournaments.rules.messages import Reader, describe
from basepyramid_server.features.tournaments.rules.standings import Row
from basepyramid_server.features.tournaments.rules.state import MAX_ENTRANTS, Tournament
from basepyramid_server.race import kinds
from basepyramid_server.runtime.player_parts import player_part
from basepyramid_server.store import keys
from basepyramid_server.store.database import Argument, Store
from basepyramid_server.store.encoding import FAULTS, Unreadable, check_known

MAX_REMEMBERED = 50  # of a player's
MAX_PAST = 10  # of a club's
FINISHED_OFFSET = 2**50  # more than any time
SERIES_STEPS = 10  # that are followed from an old link, in one go
_DOC = msgspec.msgpack.Decoder(Tournament)
_ROW, _ROWS = msgspec.msgpack.Decoder(Row), msgspec.msgpack.Decoder(list[Row])


PUBLIC_TOURNAMENTS = "bp:tournaments"  # sorted set: the unfinished ones' codes, by when they start


# A sorted set of the codes of those that a player last entered or made, by time. Once one is known
# to have finished, FINISHED_OFFSET is taken off, so that it never pushes out one that has not.
tournaments_key = player_part("tournaments", "tournaments", "ZRANGE", 0, -1)


def tournament_key(code: str, part: str = "") -> str:
    """A hash, described in lua/save_tournament.lua, with a channel of the same name; and its parts:

    entrants   a hash of when each entered
    round:N    a hash of each player's attempt: its race, and then its cards left, ms and any fault
    heats      a hash, by race, of those not yet scored: round, room, time and players
    field      a table of the running round's scores so far
    table      a hash of the standings: each line by its index, and each index by its player
    """
    whole = f"bp:{{{keys.shard_of(code)}}}:tournament:{code}"
    return f"{whole}:{part}" if part else whole


def tournament_keys(code: str, *parts: str) -> list[str]:
    """Gives a script's keys: some of those parts, and for `due` its shard's deadlines."""
    due = keys.due(keys.shard_of(code))
    return [due if part == "due" else tournament_key(code, part) for part in parts]


def watch_code_key(code: str) -> str:
    """A string: the code of the tournament that this follows."""
    return f"bp:tournament-watch:{code}"


def club_tournaments_key(club_id: str) -> str:
    """A sorted set, as PUBLIC_TOURNAMENTS is."""
    return f"bp:club:{{{club_id}}}:tournaments"


def club_past_key(club_id: str) -> str:
    """A sorted set: the codes of a club's latest finished tournaments, by when they finished."""
    return f"bp:club:{{{club_id}}}:past-tournaments"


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

    def described(
        self, reader: Reader | None = None, upcoming: Tournament | None = None
    ) -> events.Tournament:
        """With no reader, it is as a listing shows it."""
        reader = reader or Reader(self.tournament.code, self.entered)
        return describe(self.tournament, self.entrants, reader, upcoming)


class TournamentStore(Store):
    async def find(
        self, typed: str, player: str = "", page: range = range(0)
    ) -> TournamentSnapshot:
        """Gives the tournament that has this code or this watch-only code, or refuses."""
        code = codes.tidy_code(typed)
        if codes.is_code(code, codes.TOURNAMENT_WATCH_CODE_LENGTH):
            code = await self._database.text("GET", watch_code_key(code)) or ""
        if not codes.is_code(code, codes.TOURNAMENT_CODE_LENGTH):
            raise NoSuchTournament
        return await self.load(code, player, page)

    async def load(self, code: str, player: str = "", page: range = range(0)) -> TournamentSnapshot:
        names = tournament_keys(code, "", "entrants", "heats", "table")
        names.append(keys.pulse(keys.shard_of(code)))
        fields: list[Argument] = ["leaders", *page] if page else []
        if (found := await self._database.run("load_tournament", names, player, *fields)) is None:
            raise NoSuchTournament
        now, doc, rev, changes, claims, entrants, running, total, entered, own, read, lost = found
        counts = map(int, (rev, changes, claims, entrants, running, total))
        stored = TournamentSnapshot(unpack_tournament(doc), now, doc, *counts)  # type: ignore[arg-type]
        rounds.make_up_for_outage(stored.tournament, now, lost)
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
        parts = ["", "due", "table", "field", "entrants", "heats"]
        parts += [f"round:{n + 1}" for n in range(tournament.terms.rounds)] if keep_ms else []
        claims: Argument = stored.claims if counts_on_heats else ""
        dealt: Argument = tournament.round if tournament.is_together else "any"
        arguments: list[Argument] = [tournament.code, stored.rev, claims, stored.changes]
        arguments += [b"" if doc == stored.doc else doc, "" if due is None else due]
        arguments += [dealt, until, tournament.round_starts_at or until, keep_ms or ""]
        if rows is not None:
            leaders = msgspec.msgpack.encode(standings.round_leaders(tournament, rows))
            arguments += ["total", len(rows), "leaders", leaders]
            for index, row in enumerate(rows):
                arguments += [index, msgspec.msgpack.encode(row), f"of:{row.player}", index]
        names = tournament_keys(tournament.code, *parts)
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
        found = await self._database.call("HMGET", tournament_key(code, "table"), *indexes)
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
        found = await self._database.call("HMGET", tournament_key(code, "table"), *fields)
        return {one: int(at or MAX_ENTRANTS) for one, at in zip(players, found, strict=True)}

    async def remember(self, player: str, code: str) -> None:
        """Puts a tournament in a player's profile."""
        key = tournaments_key(player)
        adding = "ZADD", key, "NX", self._database.now(), code
        if (await self._database.call_all([adding, ("ZCARD", key)]))[1] > MAX_REMEMBERED:
            await self.unfinished_of(player)
            await self._database.call("ZREMRANGEBYRANK", key, 0, -MAX_REMEMBERED - 1)

    async def unfinished_of(self, player: str) -> list[TournamentSnapshot]:
        """Gives a player's unfinished tournaments, the soonest first, and marks the others."""
        key = tournaments_key(player)
        times = await self._database.fields("ZRANGE", key, 0, "+inf", "BYSCORE", "WITHSCORES")
        found = await self.load_each(times, player)
        unfinished = [one for one in found if one.tournament.stage != "finished"]
        if ended := times.keys() - {one.tournament.code for one in unfinished}:
            marks = ((str(int(float(times[code])) - FINISHED_OFFSET), code) for code in ended)
            await self._database.call("ZADD", key, "XX", *chain.from_iterable(marks))
        return sorted(unfinished, key=lambda one: one.tournament.starts_at or one.now)

    async def codes_of(self, player: str) -> list[str]:
        """Gives a player's tournaments, the latest first, but any known to have finished last."""
        return await self._database.texts("ZRANGE", tournaments_key(player), 0, -1, "REV")

    async def claim_watch_code(self, tournament: Tournament) -> bool:
        key = watch_code_key(tournament.watch_code)
        return await self._database.swap(key, "", tournament.code) == tournament.code

    async def add_to_list(self, tournament: Tournament) -> None:
        """Lists a public or a club's tournament. The operator's come before all others."""
        if key := _list_for(tournament):
            due = tournament.starts_at or tournament.created_at + rounds.UNSTARTED_MS
            order = due if tournament.organiser else 0
            await self._database.call("ZADD", key, order, tournament.code)

    async def listed(self, most: int, club: str | None = None) -> list[str]:
        key = club_tournaments_key(club) if club else PUBLIC_TOURNAMENTS
        return await self._database.texts("ZRANGE", key, 0, most - 1)

    async def past(self, club: str) -> list[str]:
        return await self._database.texts("ZRANGE", club_past_key(club), 0, -1, "REV")

    async def retire(self, tournament: Tournament, keep_ms: int) -> None:
        """Takes a finished one off its list, and lets its watch-only code expire with it."""
        await self._database.call("PEXPIRE", watch_code_key(tournament.watch_code), keep_ms)
        if key := _list_for(tournament):
            await self._database.call("ZREM", key, tournament.code)
        if tournament.terms.club and tournament.round:
            key = club_past_key(tournament.terms.club)
            adding = "ZADD", key, tournament.finished_at or 0, tournament.code
            trimming = "ZREMRANGEBYRANK", key, 0, -MAX_PAST - 1
            await self._database.call_all([adding, trimming, ("PEXPIRE", key, keep_ms)])

    async def everything(self) -> list[TournamentSnapshot]:
        """Reads every tournament. It is slow, and for operators only."""
        pattern = f"bp:*:tournament:{'?' * codes.TOURNAMENT_CODE_LENGTH}"
        found = await self._database.scan(pattern)
        return await self.load_each(sorted(key.rpartition(":")[2] for key in found))


def _list_for(tournament: Tournament) -> str | None:
    if tournament.terms.club:
        return club_tournaments_key(tournament.terms.club)
    return PUBLIC_TOURNAMENTS if tournament.terms.public else None


def unpack_tournament(doc: bytes) -> Tournament:
    try:
        tournament = _DOC.decode(doc)
        check_known(kinds.TOURNAMENT.name, tournament.terms.variant)
    except (*FAULTS, Refusal) as fault:
        raise Unreadable("tournament", fault) from None
    return tournament
