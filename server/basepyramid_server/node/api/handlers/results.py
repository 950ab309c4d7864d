"""Results that wait for a player who was not there to see them."""

from contextlib import suppress

from basepyramid_protocol import Refusal, codes, events, requests
from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.sentences import t
from basepyramid_server.node.api.caller import Caller
from basepyramid_server.node.league.race_names import names_in
from basepyramid_server.node.net.connection import Outgoing
from basepyramid_server.race.history.career import Outcome
from basepyramid_server.race.kinds import KINDS, TOURNAMENT
from basepyramid_server.race.record import Record
from basepyramid_server.race.room import Room
from basepyramid_server.store import keys

AT_A_TIME = 3


async def unseen(caller: Caller, asked: requests.Results) -> events.Results:
    await caller.membership.count_last_race()
    store, found = caller.services.store, []
    waiting = [one for one in await store.seen_results.unseen(caller.player) if _is_kept(one)]
    for outcome in waiting[:AT_A_TIME]:
        await caller.address.charge("replays")
        finished = await store.races.find(outcome.race)
        # Whether a seed is still a secret is for `replay` to decide.
        result = await _result(caller, finished.record, "", sealed=True) if finished else None
        found.append(events.Unseen(outcome.shown(to_owner=True), result))
    return events.Results(found)


async def note_seen(caller: Caller, asked: requests.ResultSeen) -> events.Pong:
    if not codes.is_id(asked.race, codes.RACE_ID_LENGTH):
        raise bad_input(t("That is not a race's id."))
    await caller.services.store.seen_results.note(caller.player, asked.race)
    return events.Pong(caller.services.database.now())


async def repeat_last(caller: Caller) -> None:
    """Sends a room's last result to someone who has come back to find its next lobby open."""
    with suppress(Refusal):  # the room has already answered
        if not ((room := _lobby_to_decide_on(caller)) and room.last_race):
            return
        await caller.address.charge("lookups")
        shard = keys.shard_of(room.code)
        if record := await caller.services.store.races.record(shard, room.last_race):
            access = await caller.services.locks.of_record(record, caller.player)
            code, sealed = caller.membership.here()[0].code, "seed" not in access.rights
            result = await _result(caller, record, code, sealed=sealed)
            has_part = caller.player == room.host or caller.player in record.named_players()
            if has_part and (now := _lobby_to_decide_on(caller)) and now.race.id == room.race.id:
                caller.connection.send(Outgoing(result))


def _lobby_to_decide_on(caller: Caller) -> Room | None:
    """Gives the caller's room, if it is shown as a lobby in which they have yet to be ready."""
    viewer, feed = caller.membership.here()
    room = viewer.replica_shown(feed.replica).room
    seat = room.seat_of(caller.player)
    is_undecided = room.state == "waiting" and not (seat and seat.ready)
    return room if is_undecided and caller.membership.guest.is_guided else None


def _is_kept(outcome: Outcome) -> bool:
    """Practice needs no telling, and a place in a heat means nothing by itself."""
    kind = KINDS.get(outcome.kind)
    return kind is not None and not kind.is_throwaway and kind is not TOURNAMENT


async def _result(caller: Caller, record: Record, code: str, *, sealed: bool) -> events.Result:
    result = record.result(code, await names_in(caller.services.store, [record]), sealed=sealed)
    caller.connection.note_named(record.shown_players(), record.place)
    return record.naming.for_reader(result, caller.player)
