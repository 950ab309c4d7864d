"""Says what a player has to lose, exports it, deletes it, and lets idle guests go."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from basepyramid_protocol import events
from basepyramid_protocol.days import DAY_MS
from basepyramid_protocol.sentences import t
from basepyramid_server.node.league.daily import DailyChallenge
from basepyramid_server.node.league.results import ResultRecorder
from basepyramid_server.race.history.career import Career
from basepyramid_server.store.database import Unavailable
from basepyramid_server.store.leaderboards import sort_keys_of
from basepyramid_server.store.store import Store
from basepyramid_server.store.tournaments import TournamentSnapshot

BATCH = 500
HOUR_MS = 3_600_000
SWEEPS_A_TERM = 16  # in the time that a guest is kept, so one stays at most this share longer

log = logging.getLogger(__name__)


class Accounts:
    def __init__(self, store: Store, daily: DailyChallenge, recorder: ResultRecorder) -> None:
        self._store, self._daily, self._recorder = store, daily, recorder

    async def account(self, player: str, digest: str, *, stakes: bool = True) -> events.Account:
        """Describes a player to the device whose token has this hash."""
        credentials = self._store.credentials
        devices = [
            events.Device(one.id, one.name, one.seen_at, one.digest == digest)
            for one in await credentials.devices(player)
        ]
        has_recovery = await credentials.has_recovery(player)
        career = await self._store.careers.load(player, days=())
        played = await self._store.daily.played(player, await self._daily.today())
        has_played = career is not None and (
            played.bits.bit_count() >= 2 or career.tallies["races"] >= 5
        )
        much_to_lose = has_played or bool(await self._store.clubs.of(player))
        listed = await self._stakes(player, career) if stakes else []
        return events.Account(devices, has_recovery, listed, much_to_lose)

    async def export(self, player: str) -> events.Export:
        name = (await self._store.players.names([player], even_banned=True))[player]
        data = await self._store.player_data.export(player)
        data["clubs"] = [
            {"club": club.id, "name": club.name, "owner": club.members[0] == player}
            for club in await self._store.clubs.of(player)
        ]
        data["challenges"] = await self._store.challenges.export(player, "challenges")
        data["matches"] = await self._store.challenges.export(player, "matches")
        return events.Export(player, name, data)

    async def delete(self, player: str) -> None:
        """Deletes a player. Clubs and tables go first, so that a failed request can be repeated."""
        store = self._store
        career = await store.careers.load(player)
        days = list(career.attempts) if career else []
        for club in await store.clubs.of(player):
            await store.clubs.leave(club.id, player)
        for stored in await self._tournaments_of(player):
            if stored.entered and stored.tournament.stage != "finished":
                await store.entrants.remove(stored.tournament.code, player)
            if stored.tournament.organiser == player:
                await store.tournaments.lose_organiser(stored.tournament.code)
        await store.leaderboards.write(player, sort_keys_of(None, days))
        await store.challenges.erase(player)
        await store.careers.leave_rivals(player)
        await store.player_data.delete(player)
        await store.daily.erase(player, days)
        await self._recorder.update_tables(player, days)

    async def keep_expiring_guests(
        self, guest_days: float, connected: Callable[[], Sequence[str]]
    ) -> None:
        """Runs for as long as the node does. `connected` gives the players who are on it."""
        term_ms = round(guest_days * DAY_MS)
        period_ms = max(1000, min(term_ms // SWEEPS_A_TERM, DAY_MS))
        while True:
            with suppress(Unavailable):
                here = connected()
                for start in range(0, len(here), BATCH):
                    await self._store.player_data.mark_seen(here[start : start + BATCH])
                if await self._store.player_data.claim_sweep(period_ms):
                    await self.expire_guests(term_ms)
            await asyncio.sleep(min(period_ms, HOUR_MS) / 1000)

    async def expire_guests(self, term_ms: int) -> None:
        """Deletes those who have been away this long, and have nothing to lose."""
        store, expired = self._store, 0
        everyone, now = await store.players.everyone(), await store.database.time()
        for start in range(0, len(everyone), BATCH):
            guests = await store.player_data.guests_among(everyone[start : start + BATCH])
            for player, seen in guests.items():
                if seen + term_ms <= now and not await self._stakes(player):
                    expired += await store.player_data.delete(player, if_last_seen=seen)
        if expired:
            log.info("Expired idle guests.", extra={"guests": expired})

    async def _tournaments_of(
        self, player: str, most: int | None = None
    ) -> list[TournamentSnapshot]:
        tournaments = self._store.tournaments
        return await tournaments.load_each((await tournaments.codes_of(player))[:most], player)

    async def _stakes(self, player: str, career: Career | None = None) -> list[str]:
        """Lists what a player has. A guest with no result needs no `career`."""
        stakes, today = [], await self._daily.today()
        if career and (streak := (await self._store.daily.played(player, today)).streak(today)) > 1:
            # Translators: an item of the list {stakes}, which is best put after a colon.
            stakes.append(t("a streak of {count} day", "a streak of {count} days", count=streak))
        if races := career.tallies["races"] if career else 0:
            stakes.append(t("{count} race", "{count} races", count=races))
        if clubs := await self._store.clubs.of(player):
            stakes.append(t("{count} club", "{count} clubs", count=len(clubs)))
        if entered := await self._tournaments_of(player, most=10):
            stakes.append(t("{count} tournament", "{count} tournaments", count=len(entered)))
        if runs := await self._store.challenges.codes_of(player, "matches"):
            stakes.append(t("{count} rated run", "{count} rated runs", count=len(runs)))
        resumable = partial(self._daily.resumable, today, player)
        if await resumable() or await resumable(make_up=True):
            stakes.append(t("a daily challenge that is running"))
        return stakes
