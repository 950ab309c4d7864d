"""Puts each result in its player's inbox, so that it is shown once, on whichever device."""

from basepyramid_protocol import bad_input, codes, events, requests, t
from basepyramid_server.features.careers.profile import career_of
from basepyramid_server.features.careers.rules import rivals
from basepyramid_server.features.careers.rules.career import Outcome
from basepyramid_server.features.careers.store import recent_key, unpack_outcome
from basepyramid_server.features.inbox.rules.items import Item, item_id
from basepyramid_server.features.inbox.store import Inbox
from basepyramid_server.net.dispatch import Caller, handler
from basepyramid_server.race.kinds import KINDS, TOURNAMENT
from basepyramid_server.rooms.counting import COUNTED, Uncounted
from basepyramid_server.rooms.handlers import result_for
from basepyramid_server.rooms.store import RoomStore
from basepyramid_server.runtime.services import Services
from basepyramid_server.store.encoding import readable

AT_A_TIME = 3


def item_of(outcome: Outcome, *, is_tie: bool = False) -> Item | None:
    """Practice needs no telling, and a place in a heat means nothing by itself."""
    kind = KINDS.get(outcome.kind)
    if kind is None or kind.is_throwaway or kind is TOURNAMENT:
        return None
    item = Item(outcome.race, "result", race=outcome.race)
    if outcome.players == 1:
        item.number = outcome.left
    elif outcome.players == 2:
        item.result = "tied" if is_tie else rivals.duel(outcome.place, 3 - outcome.place)
        item.number = outcome.rating_change
    else:
        item.place = outcome.place, outcome.players
    return item


@COUNTED.add
async def _tell(services: Services, race: Uncounted) -> None:
    record = race.record
    is_tie = all(one.place == 1 for one in record.finishers)
    # A waiting run is counted alone only when it lapses, which is news of its own.
    for one in () if record.is_waiting_run else record.people:
        if item := item_of(Outcome.of(record, one), is_tie=is_tie):
            item.challenge = record.attempt_at_challenge if len(record.finishers) == 1 else None
            await services[Inbox].add([one.player], item, if_asked=True)


@handler("lookups", after_last_race=True)
async def unseen(caller: Caller, asked: requests.Results) -> events.Results:
    services, found = caller.services, []
    races = {item.race for item in await services[Inbox].items(caller.player, asks=True)}
    races &= {asked.race} if asked.race else races - {None}
    key = recent_key(caller.player)
    recent = await services.database.call("LRANGE", key, 0, -1) if races else []
    outcomes = [one for one in readable(unpack_outcome, reversed(recent)) if one.race in races]
    for outcome in outcomes[:AT_A_TIME]:
        await caller.address.charge("replays")
        finished = await services.races.find(outcome.race)
        # Whether a seed is still a secret is for `replay` to decide.
        result = finished and await result_for(caller, finished.record, "", hides_seed=True)
        found.append(events.Unseen(outcome.shown(to_owner=True), result))
    return events.Results(found)


@handler("lookups")
async def note_seen(caller: Caller, asked: requests.ResultSeen) -> events.Pong:
    if not codes.is_id(asked.race, codes.RACE_ID_LENGTH):
        raise bad_input(t("That is not a race's id."))
    await caller.services[Inbox].remove([caller.player], asked.race, item_id(asked.race, "result"))
    return events.Pong(caller.services.database.now())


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
