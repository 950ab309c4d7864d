"""Carries out an operator's commands. It works on Redis directly, and the nodes follow."""

import re

from basepyramid_protocol import days
from basepyramid_protocol.errors import Code, Refusal, bad_input
from basepyramid_protocol.names import check_name
from basepyramid_server.node.league.accounts import Accounts
from basepyramid_server.node.league.results import ResultRecorder
from basepyramid_server.node.rooms.updates import MAX_ATTEMPTS, NoSuchRoom, RoomUpdater
from basepyramid_server.race import timing
from basepyramid_server.race.history.career import Career
from basepyramid_server.store.clubs import Club, NoSuchClub
from basepyramid_server.store.database import Unavailable
from basepyramid_server.store.store import Store


class Moderation:
    def __init__(
        self, store: Store, updater: RoomUpdater, recorder: ResultRecorder, accounts: Accounts
    ) -> None:
        self._accounts = accounts
        self._store, self._updater, self._recorder = store, updater, recorder

    async def close_room(self, typed: str) -> None:
        """Deletes a room. A running race is finished first, so that its moves are kept."""
        for _ in range(MAX_ATTEMPTS):
            stored = await self._store.rooms.find(typed)
            if not (stored and stored.room):
                raise NoSuchRoom
            if stored.room.state == "racing":
                await self._updater.change(stored.room.code, timing.cut_short)
            elif await self._store.rooms.delete(stored.room.code, stored):
                return
        raise Unavailable

    async def players(self, words: str) -> dict[str, str]:
        """Gives, by id, the names that hold these words, and those whose id starts with them."""
        everyone, wanted = await self._store.players.everyone(), words.strip().casefold()
        found = {}
        for start in range(0, len(everyone), 1000):
            some = everyone[start : start + 1000]
            for player, name in (await self._store.players.names(some, even_banned=True)).items():
                if wanted in name.casefold() or player.startswith(wanted.removeprefix("#")):
                    found[player] = name
        return found

    async def rename(self, typed: str, name: str) -> Career:
        career = await self._career(typed)
        await self._store.players.rename(career.player, check_name(name), by_operator=True)
        await self._store.reports.dismiss(career.player)
        return career

    async def free_name(self, typed: str) -> Career:
        career = await self._career(typed)
        await self._store.players.free_name(career.player)
        return career

    async def dismiss_reports(self, typed: str) -> Career:
        career = await self._career(typed)
        await self._store.reports.dismiss(career.player)
        return career

    async def delete(self, typed: str) -> Career:
        career = await self._career(typed)
        await self._accounts.delete(career.player)
        return career

    async def club(self, typed: str) -> Club:
        """Finds a club by its id, or by the start of it."""
        start = typed.strip().removeprefix("#").lower()
        is_id = re.fullmatch("[0-9a-f]{4,16}", start)
        found = await self._store.clubs.everything(start) if is_id else []
        if len(found) != 1:
            why = "Several clubs have that id." if found else "No club has that id."
            raise NoSuchClub(f"{why} `admin clubs` lists them.")
        return found[0]

    async def rename_club(self, typed: str, name: str) -> Club:
        club = await self.dismiss_club_reports(typed)
        await self._store.clubs.rename(club, name)
        return club

    async def close_club(self, typed: str) -> Club:
        club = await self.dismiss_club_reports(typed)
        await self._store.clubs.close(club)
        return club

    async def dismiss_club_reports(self, typed: str) -> Club:
        club = await self.club(typed)
        await self._store.club_reports.dismiss(club.id)
        return club

    async def ban(self, typed: str, banned: bool) -> Career:
        career = await self._career(typed)
        await self._store.players.ban(career.player, banned)
        await self._store.reports.dismiss(career.player)
        await self._recorder.update_tables(career.player, list(career.attempts))
        return career

    async def strike(self, typed: str, day: str) -> Career:
        career = await self._career(typed)
        if days.check_day(day) not in career.attempts:
            raise bad_input(f"{career.name} has no finished attempt on {day}.")
        await self._store.careers.strike(career.player, career.attempts[day])
        await self._recorder.update_tables(career.player, [day])
        return career

    async def _career(self, typed: str) -> Career:
        """Finds a player by their id, or by the start of it as the leaderboards show it."""
        start = typed.strip().removeprefix("#").lower()
        if career := await self._store.careers.load(start):
            return career
        found = (
            await self._store.players.everyone(start)
            if re.fullmatch("[0-9a-f]{4,15}", start)
            else []
        )
        if len(found) == 1 and (career := await self._store.careers.load(found[0])):
            return career
        why = "Several players have that id." if found else "No player has that id."
        raise Refusal(Code.NO_SUCH_PLAYER, f"{why} `admin players NAME` finds ids.")
