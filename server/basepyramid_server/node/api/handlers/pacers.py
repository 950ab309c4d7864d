"""Earlier runs of a deal, to be shown beside a player's own. They cost the server no writes."""

from contextlib import suppress

from basepyramid_protocol import events, requests
from basepyramid_server.node.api.caller import Caller
from basepyramid_server.node.league.day_pacers import runs_to_pace
from basepyramid_server.node.league.race_names import names_in
from basepyramid_server.race import kinds
from basepyramid_server.race.history.pace import pacer_of
from basepyramid_server.race.room import Room
from basepyramid_server.store.encoding import Unreadable
from basepyramid_server.store.races import Unfinished


async def pacers(caller: Caller, asked: requests.Pacers) -> events.Pacers:
    store, room = caller.services.store, caller.membership.here()[1].replica.room
    runs = await _runs_to_pace(caller, room)
    found = []
    for player, race in runs.items():
        with suppress(Unfinished, Unreadable):
            if finished := await store.races.find(race):  # unless its replay has expired
                record, steps = finished
                [one] = [one for one in record.finishers if one.player == player]
                name = record.name_of(one, await names_in(store, [record]))
                pacer = pacer_of(record, one, name, steps[player])
                found.append(record.naming.for_reader(pacer, caller.player))
    return events.Pacers(room.race.id, found)


async def _runs_to_pace(caller: Caller, room: Room) -> dict[str, str]:
    """Gives the race of each run, by its player. Its score must be no secret."""
    if room.kind.is_daily_attempt and room.race.day and room.seat_of(caller.player):
        return await runs_to_pace(
            caller.services.store, room.race.day, caller.player, caller.address
        )
    if room.kind is kinds.CHALLENGE and room.race.challenge:
        return await caller.services.challenge_queries.runs_to_pace(
            room.race.challenge, caller.player
        )
    return {}
