"""Answers requests for listings, leaderboards, profiles and clubs.

`me` is the player who asks, and is empty for a stranger over HTTP.
"""

from collections.abc import Callable
from typing import TypeVar

from basepyramid_protocol import days, events, requests
from basepyramid_protocol.cards import CARDS
from basepyramid_protocol.errors import Code, Refusal
from basepyramid_protocol.sentences import t
from basepyramid_server.node.league import migration
from basepyramid_server.node.league.daily import DailyChallenge
from basepyramid_server.node.rooms.updates import RoomUpdater
from basepyramid_server.node.runtime.limits import MAX_LISTED_ROOMS
from basepyramid_server.race import messages, seating
from basepyramid_server.race.history import progress
from basepyramid_server.race.history.career import Career, share_line, streaks
from basepyramid_server.store import keys
from basepyramid_server.store.leaderboards import Page, Row, rating_of, table_of
from basepyramid_server.store.store import Store

LISTING_ORDER = ("racing", "countdown", "waiting", "finished")
TOURNAMENTS_IN_A_PROFILE = 10
T = TypeVar("T")


class Queries:
    def __init__(self, store: Store, daily: DailyChallenge, updater: RoomUpdater) -> None:
        self._store, self._daily, self._updater = store, daily, updater

    async def rooms(self) -> events.Rooms:
        """Lists the public rooms: first those that are racing, and last the finished."""
        rooms = await self._store.rooms.newest_public(MAX_LISTED_ROOMS)
        # A room that nobody is following can hold an old name.
        people = (seat.person for room in rooms for seat in room.seats)
        names = await self._store.players.names(filter(None, people))
        for room in rooms:
            seating.rename(room, names)
        rooms.sort(key=lambda room: LISTING_ORDER.index(room.state))
        return events.Rooms(
            [messages.listing(room, self._store.database.now()) for room in rooms],
            await self._store.races.featured(),
            *await self._store.heartbeats.head_count(self._updater.live_nodes),
        )

    async def seat(self, asked: requests.Seat, me: str) -> events.Seat:
        """Answers alike for a room that is gone and for another's, so it betrays no code."""
        stored = await self._store.rooms.find(asked.room)
        state = None
        if stored and (room := stored.room):
            place = room.place_of(me)
            if room.host == me or (place and place.holder):
                state = room.state
        outcomes = [one for one in (await self._career(me)).recent if one.race == asked.race]
        return events.Seat(state, outcomes[0].shown(to_owner=True) if outcomes else None)

    async def day(self, asked: requests.Day, me: str) -> events.Day:
        daily = self._daily
        day, today = await daily.day_asked(asked.day), await daily.today()
        room = await (daily.resumable if day == today else daily.running)(day, me)
        career = await self._career(me)
        page = await self._store.leaderboards.page(table_of(day, "day"), 0, 1, me)
        place = _mine(page, me, lambda row: row.place)
        streak, best_streak = streaks(career.attempts, today)
        outcome = career.attempts.get(day)
        running = room is not None and room.state != "waiting"
        return events.Day(
            day=day,
            today=today,
            next_at_ms=days.ends_at(today),
            attempt="running" if running else "finished" if outcome else "none",
            outcome=outcome.shown(to_owner=True) if outcome else None,
            place=place,
            total=page.total,
            streak=streak,
            best_streak=best_streak,
            share=share_line(outcome, place, page.total, streak) if outcome else None,
            cleared=await self._store.leaderboards.count_clears(day) if outcome else None,
        )

    async def leaderboard(self, asked: requests.Leaderboard, me: str) -> events.Leaderboard:
        store, weekly = self._store, asked.period == "week"
        day = await self._daily.day_asked(asked.day)
        wanted = table_of(day, asked.period), asked.offset, asked.limit, me
        if asked.club is None:
            page = await store.leaderboards.page(*wanted)
        else:
            club = await store.clubs.as_member(asked.club, me)
            page = await store.leaderboards.page_among(club.members, *wanted)
        players = _players(page)
        names = await store.players.names(players)
        races = {} if weekly else await store.daily.ledger(day).races(players)
        closed = not weekly and not await self._daily.is_open(day)

        def entry(row: Row) -> events.Entry:
            (left, ms), dealt = row.sort_key, len(CARDS) * (7 if weekly else 1)
            name, race = names[row.player], races.get(row.player)
            return events.Entry(row.place, row.player, name, left, ms, dealt - left, race)

        return events.Leaderboard(
            day=days.week_of(day)[0] if weekly else day,
            period=asked.period,
            club=asked.club,
            total=page.total,
            offset=asked.offset,
            entries=list(map(entry, page.rows)),
            me=_mine(page, me, entry),
            neighbours=list(map(entry, page.around_me)),
            my_offset=page.my_index,
            percentile=_mine(
                page, me, lambda row: 100 * (page.total - row.place + 1) // page.total
            ),
            seed=await store.daily.seed(day) if closed else None,
        )

    async def ladder(self, asked: requests.Ladder, me: str) -> events.Ladder:
        page = await self._store.leaderboards.page(keys.LADDER, asked.offset, asked.limit, me)
        names = await self._store.players.names(_players(page))

        def rung(row: Row) -> events.Rung:
            return events.Rung(row.place, row.player, names[row.player], *rating_of(row.sort_key))

        rungs = list(map(rung, page.rows))
        return events.Ladder(page.total, asked.offset, rungs, _mine(page, me, rung), page.my_index)

    async def profile(self, asked: requests.Profile, me: str) -> events.Profile:
        career = await self._career(me if asked.player is None else asked.player)
        profile = career.profile(await self._daily.today(), to_owner=career.player == me)
        profile.tournaments = tuple(await self._tournaments_of(career.player, career.player == me))
        await migration.migrate(self._store, career.player)
        progress.show(profile, await self._store.careers.progress(career.player))
        rivals = await self._store.careers.rivals(me) if me else {}
        if career.player == me:
            names = await self._store.players.names(rivals)
            profile.rivals = tuple(events.Rival(one, names[one], rivals[one]) for one in rivals)
        elif me:
            profile.versus = rivals.get(career.player, events.Versus(0, 0, 0))
        return profile

    async def _tournaments_of(self, player: str, to_owner: bool) -> list[events.TournamentPlace]:
        """Others see only the public ones in which this player goes by their own name."""
        tournaments, places = self._store.tournaments, []
        latest = (await tournaments.codes_of(player))[:TOURNAMENTS_IN_A_PROFILE]
        for stored in await tournaments.load_each(latest, player):
            tournament, line = stored.tournament, stored.own_row
            is_theirs = stored.entered or tournament.organiser == player
            if is_theirs and (
                to_owner or (tournament.terms.public and not tournament.hides(player))
            ):
                place = line.place if line and any(line.rounds) else None
                places.append(
                    events.TournamentPlace(
                        tournament.code,
                        tournament.terms.name,
                        tournament.stage,
                        stored.entrants,
                        place,
                    )
                )
        return places

    async def clubs(self, me: str) -> events.Clubs:
        clubs = await self._store.clubs.of(me)
        names = await self._store.players.names(one for club in clubs for one in club.members)

        def members(players: list[str]) -> list[events.Member]:
            return [events.Member(player, names[player]) for player in players]

        return events.Clubs(
            [events.Club(c.id, c.name, c.invitation, members(c.members)) for c in clubs]
        )

    async def invitation(self, asked: requests.Invitation, me: str) -> events.Invitation:
        club = await self._store.clubs.invited_to(asked.invitation)
        owner = club.members[0]
        name = (await self._store.players.names([owner]))[owner]
        return events.Invitation(
            club.name, events.Member(owner, name), len(club.members), me in club.members, club.id
        )

    async def _career(self, player: str) -> Career:
        if (career := await self._store.careers.load(player)) is None:
            raise Refusal(Code.NO_SUCH_PLAYER, t("There is no such player. They may have left."))
        return career


def _players(page: Page) -> list[str]:
    return [row.player for row in (*page.rows, *page.around_me)]


def _mine(page: Page, me: str, shape: Callable[[Row], T]) -> T | None:
    return next((shape(row) for row in page.around_me if row.player == me), None)
