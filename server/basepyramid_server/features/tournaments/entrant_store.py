"""Stores who is in each tournament, and reads each player's part in one."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from basepyramid_server.features.clubs.store import club_keys
from basepyramid_server.features.tournaments.rules.entrants import Full, Participation
from basepyramid_server.features.tournaments.rules.state import MAX_ENTRANTS, Tournament
from basepyramid_server.features.tournaments.store import tournament_key, tournament_keys
from basepyramid_server.store.database import Argument, Store


class EntrantStore(Store):
    async def enter(self, code: str, player: str, device: str) -> None:
        """Enters a player or brings them back, and has this window dealt their rounds first."""
        if not await self._set(code, player, MAX_ENTRANTS, device):
            raise Full

    async def remove(self, code: str, player: str, *, by_organiser: bool = False) -> None:
        await self._set(code, player, "", "removed" if by_organiser else "")

    async def note(self, code: str, player: str, **notes: str) -> None:
        """Sets an entrant's `out`, `device` or `closed`, as in Participation. Empty clears one.

        Every node then reads that player's part again, and with no player only the tournament.
        """
        names = tournament_keys(code, "", "entrants")
        await self._database.run("note_entrant", names, player, *chain(*notes.items()))

    async def in_order(self, code: str) -> list[str]:
        """Gives the entrants in the order that they entered."""
        entered = await self._database.fields("HGETALL", tournament_key(code, "entrants"))
        return sorted(entered, key=lambda player: (float(entered[player]), player))

    async def last_heat(self, code: str, player: str) -> str | None:
        """Gives the code of the room that a player was last dealt, which may have finished."""
        return await self._database.text("HGET", tournament_key(code), f"room:{player}")

    async def part(self, tournament: Tournament, player: str) -> Participation:
        return (await self.parts(tournament, [player]))[player]

    async def parts(
        self, tournament: Tournament, players: Sequence[str]
    ) -> dict[str, Participation]:
        code, club = tournament.code, tournament.terms.club
        numbers = range(1, tournament.terms.rounds + 1)
        asking = [("HMGET", tournament_key(code, "entrants"), *players)]
        for note in ("out", "device", "closed"):
            asking.append(("HMGET", tournament_key(code), *(f"{note}:{one}" for one in players)))
        for number in [tournament.round] if tournament.is_together else numbers:
            asking.append(("HMGET", tournament_key(code, f"round:{number}"), *players))
        entered, outs, devices, closings, *rounds = await self._database.call_all(asking)
        runs = [list(filter(None, its)) for its in zip(*rounds, strict=True)]
        running = await self._running(code, [run for its in runs for run in its])
        members = await self._database.call("LRANGE", club_keys(club)[1], 0, -1) if club else None
        return {
            player: Participation(
                entered_at and int(float(entered_at)),
                _text(out),
                _text(device),
                len(its_runs),
                not running.isdisjoint(its_runs),
                members is None or player.encode() in members,
                _text(closed),
            )
            for player, entered_at, out, device, closed, its_runs in zip(
                players, entered, outs, devices, closings, runs, strict=True
            )
        }

    async def _running(self, code: str, runs: list[bytes]) -> set[bytes]:
        """Gives those whose heats are still on. Until it is scored, a run is just its race's id."""
        if not (races := list({run for run in runs if b" " not in run})):
            return set()
        heats = await self._database.call("HMGET", tournament_key(code, "heats"), *races)
        return {race for race, heat in zip(races, heats, strict=True) if heat}

    async def _set(self, code: str, player: str, most: Argument, note: str) -> int | None:
        names = tournament_keys(code, "", "due", "entrants", "field")
        done: int | None = await self._database.run("set_entrant", names, code, player, most, note)
        return done


def _text(held: bytes | None) -> Any:
    return held.decode() if held else None
