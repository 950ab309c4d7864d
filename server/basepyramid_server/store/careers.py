"""Each player's ratings, tallies and past races."""

from collections.abc import Iterable, Sequence

import msgspec

from basepyramid_protocol import codes, events
from basepyramid_server.race.history import career, progress, rivals
from basepyramid_server.race.history.career import Career, Outcome
from basepyramid_server.race.new_rooms import grade_of_day
from basepyramid_server.race.rating import Rating
from basepyramid_server.race.record import Finisher, Record
from basepyramid_server.store import keys
from basepyramid_server.store.database import Argument, Database, Unavailable
from basepyramid_server.store.encoding import readable, unpack_outcome

# A node may count a race for this long after reading that it was uncounted. The mark that stops a
# second count outlives that, so even a node that froze in between cannot count it again.
COUNTING_MS = 30_000
MARK_MS = 2 * COUNTING_MS

_TALLIES = ("races", "clears", "wins", "losses", "ties")


class CareerStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def load(self, player: str, days: Sequence[str] | None = None) -> Career | None:
        """Reads a career with its attempts on these days, or else on every day, which is slow."""
        if not codes.is_id(player):
            return None
        daily = keys.player(player, "days")
        (name, banned, mu, sigma, *counts), recent, best, attempts = await self._database.call_all(
            [
                ("HMGET", keys.player(player), "name", "banned", "mu", "sigma", *_TALLIES),
                ("LRANGE", keys.player(player, "recent"), 0, -1),
                ("ZRANGE", keys.player(player, "best"), 0, -1),
                ("HVALS", daily) if days is None else ("HMGET", daily, "", *days),
            ]
        )
        if name is None:
            return None
        tallies = {tally: int(count or 0) for tally, count in zip(_TALLIES, counts, strict=True)}
        rated = tallies["wins"] + tallies["losses"] + tallies["ties"]
        return Career(
            player,
            name.decode(),
            _rating(mu, sigma, rated),
            tallies,
            sorted(readable(unpack_outcome, recent), key=lambda outcome: -outcome.started_at),
            readable(unpack_outcome, best),
            {str(outcome.day): outcome for outcome in readable(unpack_outcome, attempts)},
            bool(banned),
        )

    async def progress(self, player: str) -> dict[str, str]:
        """Gives the player's fields, for `progress.show`."""
        flat = await self._database.call("HGETALL", keys.player(player))
        texts = [part.decode(errors="replace") for part in flat]
        return dict(zip(texts[::2], texts[1::2], strict=True))

    async def rating(self, player: str) -> Rating | None:
        """Gives a player's rating, or None if they have been deleted."""
        fields = ("name", "mu", "sigma", "wins", "losses", "ties")
        name, mu, sigma, *counts = await self._database.call("HMGET", keys.player(player), *fields)
        return None if name is None else _rating(mu, sigma, sum(int(n or 0) for n in counts))

    async def swap_last_rated(self, player: str, shard: int, race: str) -> tuple[int, str] | None:
        """Notes the rated race that a player is finishing, and gives the one noted before it."""
        names = [keys.player(player)]
        before = await self._database.run(
            "set_player_field", names, "last_rated", f"{shard} {race}"
        )
        if not before:
            return None
        its_shard, its_race = before.decode().split()
        return int(its_shard), its_race

    async def count(self, record: Record, one: Finisher, read_at: int, shard: int) -> bool:
        """Counts a race once for one player. False if they have been deleted."""
        changes: list[Argument] = []
        for tally in career.tallies_of(record, one):
            changes += "add", tally, 1
        for how, field, value in progress.changes_of(record, one):
            changes += progress.LIST_LENGTHS.get(field, how), field, value
        for rival, duel in rivals.duels_in(record, one).items():
            changes += "duel", rival, f"{duel}:{shard}:{record.race}"
        parts: tuple[keys.PlayerPart, ...] = ("recent", "best", "days")
        names = [keys.player(one.player), keys.counted(one.player, record.race)]
        change: tuple[Argument, Argument] = ("", "")
        if one.ratings:
            before, after = one.ratings
            change = after.mu - before.mu, after.sigma / before.sigma
        counted = await self._database.run(
            "count_race",
            names + [keys.player(one.player, part) for part in parts],
            read_at + COUNTING_MS,
            msgspec.msgpack.encode(msgspec.structs.replace(Outcome.of(record, one), shard=shard)),
            *(career.RECENT_RACES, career.BEST_TIMES),
            one.ms if career.sets_a_time(record, one) else "",
            record.attempt_day or "",
            *(Rating().mu, Rating().sigma, *change),
            *changes,
        )
        if counted is None:
            raise Unavailable
        return bool(counted)

    async def count_duel(
        self, player: str, rival: str, duel: rivals.Duel, mark: str, read_at: int
    ) -> None:
        """Adds to a player's record against a rival whom they raced apart, once for each mark."""
        names = [keys.player(player), keys.counted(player, mark)]
        no_race = [""] * 9
        arguments = read_at + COUNTING_MS, *no_race, "duel", rival, duel
        if await self._database.run("count_race", names, *arguments) is None:
            raise Unavailable

    async def rivals(self, player: str) -> dict[str, events.Versus]:
        """Gives a player's record against each of their rivals, the latest first."""
        return rivals.read(await self.rivals_field(player))

    async def rivals_field(self, player: str) -> str:
        held = await self._database.call("HGET", keys.player(player), "rivals")
        return str(held.decode()) if held else ""

    async def leave_rivals(self, player: str) -> None:
        """Takes a player out of the records of those who are in theirs."""
        calls = [([keys.player(rival)], [player]) for rival in await self.rivals(player)]
        await self._database.run_each("forget_rival", calls)

    async def strike(self, player: str, attempt: Outcome) -> None:
        struck = msgspec.structs.replace(attempt, unranked="struck")
        parts: tuple[keys.PlayerPart, ...] = ("days", "recent", "best", "")
        await self._database.run(
            "strike_attempt",
            [keys.player(player, part) for part in parts],
            str(attempt.day),
            msgspec.msgpack.encode(struck),
            f"best:{grade_of_day(str(attempt.day))}",
            attempt.ms,
        )

    async def release_marks(self, race: str, players: Iterable[str]) -> None:
        """Lets the marks that stop a second count expire. Call it only once the race is closed."""
        await self._database.call_all(
            [("PEXPIRE", keys.counted(player, race), MARK_MS) for player in players]
        )


def _rating(mu: bytes | None, sigma: bytes | None, races: int) -> Rating:
    return Rating(float(mu), float(sigma), races) if mu and sigma else Rating()
