"""Which results each player has seen, so that each is shown once, on whichever device."""

from basepyramid_protocol import codes, events, requests
from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.sentences import t
from basepyramid_server.features.careers.profile import career_of
from basepyramid_server.features.careers.rules.career import RECENT_RACES, Outcome
from basepyramid_server.features.careers.store import recent_key, unpack_outcome
from basepyramid_server.net.dispatch import Caller, handler
from basepyramid_server.race.kinds import KINDS, TOURNAMENT
from basepyramid_server.rooms.handlers import result_for
from basepyramid_server.rooms.store import RoomStore
from basepyramid_server.store import keys
from basepyramid_server.store.database import Database
from basepyramid_server.store.encoding import readable

ID_START = 8  # characters of a race's id, which tell one player's recent races apart
# More than are ever looked up, because results are not always seen in order.
KEPT = RECENT_RACES + 10
AT_A_TIME = 3


async def _unseen(database: Database, player: str) -> list[Outcome]:
    """Gives recent races, oldest first. Those from before the first call count as seen."""
    if not (held := await database.run("seen_results", [keys.player(player)], "", KEPT)):
        return []
    since, *seen = held.decode().split()
    recent = readable(unpack_outcome, await database.call("LRANGE", recent_key(player), 0, -1))
    new = [one for one in reversed(recent) if one.started_at >= int(since) and _is_kept(one)]
    return [one for one in new if one.race[:ID_START] not in seen]


@handler("lookups", after_last_race=True)
async def unseen(caller: Caller, asked: requests.Results) -> events.Results:
    services, found = caller.services, []
    for outcome in (await _unseen(services.database, caller.player))[:AT_A_TIME]:
        await caller.address.charge("replays")
        finished = await services.races.find(outcome.race)
        # Whether a seed is still a secret is for `replay` to decide.
        result = (
            await result_for(caller, finished.record, "", hides_seed=True) if finished else None
        )
        found.append(events.Unseen(outcome.shown(to_owner=True), result))
    return events.Results(found)


@handler("lookups")
async def note_seen(caller: Caller, asked: requests.ResultSeen) -> events.Pong:
    if not codes.is_id(asked.race, codes.RACE_ID_LENGTH):
        raise bad_input(t("That is not a race's id."))
    database = caller.services.database
    await database.run("seen_results", [keys.player(caller.player)], asked.race[:ID_START], KEPT)
    return events.Pong(database.now())


def _is_kept(outcome: Outcome) -> bool:
    """Practice needs no telling, and a place in a heat means nothing by itself."""
    kind = KINDS.get(outcome.kind)
    return kind is not None and not kind.is_throwaway and kind is not TOURNAMENT


@handler("lookups")
async def seat(caller: Caller, asked: requests.Seat) -> events.Seat:
    """Answers alike for a room that is gone and for another's, so it betrays no code."""
    stored, me, state = await caller.services[RoomStore].find(asked.room), caller.player, None
    if stored and (room := stored.room):
        place = room.place_of(me)
        if room.host == me or (place and place.holder):
            state = room.state
    recent = (await career_of(caller.services, me)).recent
    outcomes = [one for one in recent if one.race == asked.race]
    return events.Seat(state, outcomes[0].shown(to_owner=True) if outcomes else None)
