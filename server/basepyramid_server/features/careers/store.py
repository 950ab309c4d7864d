"""Each player's ratings, tallies and past races."""

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from basepyramid_protocol import codes, events
from basepyramid_server.features.careers.rules import career, progress, rivals
from basepyramid_server.features.careers.rules.career import Career, Outcome
from basepyramid_server.race.rating import Rating
from basepyramid_server.race.record import Finisher, Record
from basepyramid_server.rooms.counting import CLOSED, COUNTING, Uncounted
from basepyramid_server.runtime.player_parts import DELETING, player_part
from basepyramid_server.runtime.services import Services
from basepyramid_server.store import keys
from basepyramid_server.store.database import Argument, Store, Unavailable
from basepyramid_server.store.encoding import FAULTS, Unreadable, readable

# A node may count a race for this long after reading that it was uncounted. The mark that stops a
# second count outlives that, so even a node that froze in between cannot count it again.
COUNTING_MS = 30_000
MARK_MS = 2 * COUNTING_MS

_OUTCOME = msgspec.msgpack.Decoder(Outcome)
_TALLIES = ("races", "clears", "wins", "losses", "ties")


def _exported(packed: list[bytes]) -> Any:
    outcomes = sorted(readable(unpack_outcome, packed), key=lambda outcome: -outcome.started_at)
    return msgspec.to_builtins([outcome.shown(to_owner=True) for outcome in outcomes])


# Each holds Outcomes: a list, a sorted set by time, and a hash by day. The rating, the tallies,
# progress, `rivals` and `last_rated` are fields of the player's own hash.
recent_key = player_part("recent", "recent_races", "LRANGE", 0, -1, shown=_exported)
best_key = player_part("best", "best_times", "ZRANGE", 0, -1, shown=_exported)
days_key = player_part("days", "daily_challenges", "HVALS", shown=_exported)


def counted_key(player_id: str, race_id: str) -> str:
    """An empty string, which is there while that race might be counted again for that player."""
    return f"{keys.player(player_id)}:counted:{race_id}"


class CareerStore(Store):
    async def load(self, player: str, days: Sequence[str] | None = None) -> Career | None:
        """Reads a career with its attempts on these days, or else on every day, which is slow."""
        if not codes.is_id(player):
            return None
        daily = days_key(player)
        (name, banned, mu, sigma, *counts), recent, best, attempts = await self._database.call_all(
            [
                ("HMGET", keys.player(player), "name", "banned", "mu", "sigma", *_TALLIES),
                ("LRANGE", recent_key(player), 0, -1),
                ("ZRANGE", best_key(player), 0, -1),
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
        """Gives the player's fields, for `progress.show` and `rivals`."""
        fields = await self._database.fields("HGETALL", keys.player(player))
        return {name: held.decode(errors="replace") for name, held in fields.items()}

    async def rating(self, player: str) -> Rating | None:
        """Gives a player's rating, or None if they have been deleted."""
        fields = ("name", "mu", "sigma", "wins", "losses", "ties")
        name, mu, sigma, *counts = await self._database.call("HMGET", keys.player(player), *fields)
        return None if name is None else _rating(mu, sigma, sum(int(n or 0) for n in counts))

    async def swap_last_rated(self, player: str, shard: int, race: str) -> tuple[int, str] | None:
        """Notes the rated race that a player is finishing, and gives the one noted before it."""
        names, this = [keys.player(player)], f"{shard} {race}"
        if not (before := await self._database.run("set_player_field", names, "last_rated", this)):
            return None
        its_shard, its_race = before.decode().split()
        return int(its_shard), its_race

    async def count(self, record: Record, one: Finisher, read_at: int, shard: int) -> None:
        """Counts a race once for one player, unless they have been deleted."""
        changes: list[Argument] = []
        for tally in career.tallies_of(record, one):
            changes += "add", tally, 1
        for how, field, value in progress.changes_of(record, one):
            changes += progress.LIST_LENGTHS.get(field, how), field, value
        for rival, duel in rivals.duels_in(record, one).items():
            changes += "duel", rival, f"{duel}:{shard}:{record.race}"
        names = [keys.player(one.player), counted_key(one.player, record.race)]
        change: tuple[Argument, Argument] = ("", "")
        if one.ratings:
            before, after = one.ratings
            change = after.mu - before.mu, after.sigma / before.sigma
        counted = await self._database.run(
            "count_race",
            names + [key(one.player) for key in (recent_key, best_key, days_key)],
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

    async def count_duel(
        self, player: str, rival: str, duel: rivals.Duel, mark: str, read_at: int
    ) -> None:
        """Adds to a player's record against a rival whom they raced apart, once for each mark."""
        names = [keys.player(player), counted_key(player, mark)]
        no_race = [""] * 9
        arguments = read_at + COUNTING_MS, *no_race, "duel", rival, duel
        if await self._database.run("count_race", names, *arguments) is None:
            raise Unavailable

    async def rivals(self, player: str) -> dict[str, events.Versus]:
        """Gives a player's record against each of their rivals, the latest first."""
        return rivals.read(await self._database.text("HGET", keys.player(player), "rivals") or "")

    async def release_marks(self, race: str, players: Iterable[str]) -> None:
        """Lets the marks that stop a second count expire. Call it only once the race is closed."""
        await self._database.call_all(
            [("PEXPIRE", counted_key(player, race), MARK_MS) for player in players]
        )


def _rating(mu: bytes | None, sigma: bytes | None, races: int) -> Rating:
    return Rating(float(mu), float(sigma), races) if mu and sigma else Rating()


def unpack_outcome(data: bytes) -> Outcome:
    try:
        return _OUTCOME.decode(data)
    except FAULTS as fault:
        raise Unreadable("result", fault) from None


@COUNTING.add
async def _count(services: Services, race: Uncounted) -> None:
    for one in race.record.people:
        await services[CareerStore].count(race.record, one, race.read_at, race.shard)


@CLOSED.add
async def _release_marks(services: Services, race: Uncounted) -> None:
    people = [one.player for one in race.record.people]
    await services[CareerStore].release_marks(race.record.race, people)


@DELETING.add
async def _leave_rivals(services: Services, player: str) -> None:
    """Takes a player out of the records of those who are in theirs."""
    rivals = await services[CareerStore].rivals(player)
    await services.database.run_each(
        "forget_rival", [([keys.player(one)], [player]) for one in rivals]
    )
