"""Answers requests for listings, seats and profiles.

`me` is the player who asks, and is empty for a stranger over HTTP.
"""

from basepyramid_protocol import events, requests
from basepyramid_protocol.errors import Code, Refusal
from basepyramid_protocol.sentences import t
from basepyramid_server.node.league.daily import DailyChallenge
from basepyramid_server.node.league.race_names import mark_hidden
from basepyramid_server.node.rooms.updates import RoomUpdater
from basepyramid_server.node.runtime.limits import MAX_LISTED_ROOMS
from basepyramid_server.node.runtime.shared_read import SharedRead
from basepyramid_server.race import messages, seating
from basepyramid_server.race.history import progress, rivals
from basepyramid_server.race.history.career import DAYS_SHOWN, Career
from basepyramid_server.race.names.naming import Naming
from basepyramid_server.store.store import Store

LISTING_ORDER = ("racing", "countdown", "waiting", "finished")
TOURNAMENTS_IN_A_PROFILE = 10


class Queries:
    def __init__(self, store: Store, daily: DailyChallenge, updater: RoomUpdater) -> None:
        self._store, self._daily, self._updater = store, daily, updater
        self.rooms = SharedRead(self._rooms)

    async def _rooms(self) -> events.Rooms:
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

    async def profile(self, asked: requests.Profile, me: str) -> events.Profile:
        career = await self._career(me if asked.player is None else asked.player)
        would_spoil = career.player != me and career.keep_what_others_see(
            self._store.database.now()
        )
        played = await self._store.daily.played(career.player, today := await self._daily.today())
        if asked.days and (shown := played.latest(DAYS_SHOWN)):
            career.attempts, _ = await self._store.daily.history(career.player, shown)
        profile = career.profile(today, played, to_owner=career.player == me)
        profile.tournaments = tuple(await self._tournaments_of(career.player, career.player == me))
        await self._name_opponents(career, profile.recent, me)
        fields = {} if would_spoil else await self._store.careers.progress(career.player)
        progress.show(profile, fields)
        if career.player == me:
            profile.rivals = tuple(await self._rivals(me))
        elif me:
            records = await self._store.careers.rivals(me)
            profile.versus = records.get(career.player, events.Versus(0, 0, 0))
        return profile

    async def _rivals(self, me: str) -> list[events.Rival]:
        """Gives each rival under the name that they have in the race where the two last met."""
        field = await self._store.careers.rivals_field(me)
        versus, meetings = rivals.read(field), rivals.last_meetings(field)
        records = await self._store.races.records(set(meetings.values()))
        await mark_hidden(self._store, records.values())
        names, found = await self._store.players.names(versus), []
        for rival in versus:
            record = records.get(meetings[rival][1]) if rival in meetings else None
            naming = record.naming if record else Naming()
            name = naming.name(rival, names[rival])
            found.append(events.Rival(rival, name, versus[rival], naming.hides(rival)))
        return found

    async def _name_opponents(self, career: Career, shown: list[events.Outcome], me: str) -> None:
        """Gives each race that the asker may open the best of its other players."""
        records = await self._store.races.records(
            (stored.shard, stored.race)
            for stored, one in zip(career.recent, shown, strict=True)
            if stored.shard is not None and one.race and one.players > 1
        )
        best = {
            race: next(one for one in record.finishers if one.player != career.player)
            for race, record in records.items()
            if record.heat_of is None  # who shares a heat means nothing
        }
        names = await self._store.players.names(one.player for one in best.values())
        for outcome in shown:
            if outcome.race and (one := best.get(outcome.race)):
                record = records[outcome.race]
                rival = events.Opponent(
                    one.player, record.name_of(one, names), one.place, one.hidden
                )
                outcome.rival = record.naming.for_reader(rival, me)

    async def _tournaments_of(self, player: str, to_owner: bool) -> list[events.TournamentPlace]:
        """Others see only the public ones in which this player goes by their own name."""
        tournaments, places = self._store.tournaments, []
        latest = (await tournaments.codes_of(player))[:TOURNAMENTS_IN_A_PROFILE]
        for stored in await tournaments.load_each(latest, player):
            tournament, line = stored.tournament, stored.own_row
            is_theirs = stored.entered or tournament.organiser == player
            if is_theirs and (
                to_owner or (tournament.terms.public and not tournament.naming.hides(player))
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

    async def _career(self, player: str) -> Career:
        if (career := await self._store.careers.load(player, days=())) is None:
            raise Refusal(Code.NO_SUCH_PLAYER, t("There is no such player. They may have left."))
        return career
