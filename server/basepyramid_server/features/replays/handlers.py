"""Opens finished races: to watch, to play again, or to pace a run of the same deal."""

from contextlib import suppress
from typing import Any

from basepyramid_protocol import Code, Refusal, bad_input, codes, events, requests, t
from basepyramid_protocol.fields import fields_for
from basepyramid_server.features.replays.rules.replay import pacer_of, replay_of
from basepyramid_server.game.line import Line
from basepyramid_server.net.dispatch import Caller, Requester, handler
from basepyramid_server.net.routes import Call, route
from basepyramid_server.race.access import Right
from basepyramid_server.race.new_rooms import KnownDeal, ghost_seat
from basepyramid_server.race.record import Finisher, Record
from basepyramid_server.race.room import Ghost, Room
from basepyramid_server.rooms.locks import Access, access_to_record
from basepyramid_server.rooms.membership import Membership
from basepyramid_server.rooms.renames import names_in
from basepyramid_server.rooms.store import RoomStore
from basepyramid_server.rooms.updates import NoSuchRoom
from basepyramid_server.runtime.services import Hook
from basepyramid_server.store.encoding import Finished, Unreadable
from basepyramid_server.store.races import Unfinished

# Adds what a feature knows of a race to its replay.
SHOWING_REPLAY: Hook[[Requester, Record, events.Replay], None] = Hook()
# Gives the race of each run that paces a room's player, by its runner. No score may be secret.
CHOOSING_PACERS: Hook[[Caller, Room], dict[str, str]] = Hook()


class NotFinished(Refusal):
    def __init__(self) -> None:
        super().__init__(Code.LOCKED, t("That race has not finished yet."))


@handler("lookups", "replays", after_last_race=True)
async def replay(caller: Caller, asked: requests.Replay) -> events.Replay:
    answer, record = await _replay(caller, asked)
    caller.connection.note_named(record.shown_players(), record.place)
    return answer


@route("GET", "replay/{race}", "replays")
async def replay_over_http(call: Call) -> events.Replay:
    """A finished race, by its id or its room's code."""
    is_race = len(call.name) == codes.RACE_ID_LENGTH
    asked = requests.Replay(race=call.name) if is_race else requests.Replay(room=call.name[:1000])
    return (await _replay(call, asked))[0]


@handler("new_rooms")
async def retry(caller: Caller, asked: requests.Retry) -> None:
    (record, steps), access = await open_race(caller, asked.race, "retry")
    run = steps[finisher_meant(record, asked.player, caller.player).player]
    head_start = (*record.head_start, *Line(step.move for step in run[: asked.seq]).moves)
    head_start += tuple(one.as_move() for one in asked.moves)
    if asked.seq > len(run) or record.dealt().after(head_start).status != "playing":
        raise bad_input(t("That run had ended by then. Give an earlier `seq`."))
    await caller[Membership].practise(_deal(record, access, head_start=head_start))


async def race_ghost(caller: Caller, race: str, whose: str | None) -> None:
    """Starts practice against a run of a finished race, or against its winner's."""
    (record, steps), access = await open_race(caller, race, "retry")
    if record.lifelines:  # a lifeline is the solver's help
        access.require("help")
    one = finisher_meant(record, whose, caller.player) if whose else record.finishers[0]
    name = record.name_of(one, await names_in(caller.services, [record]))
    run = Ghost(steps[one.player], one.status, one.hidden)
    seat = ghost_seat(record.naming.alias(one.player), name, run)
    await caller[Membership].practise(_deal(record, access, lifelines=record.lifelines), seat)


async def _replay(caller: Requester, asked: requests.Replay) -> tuple[events.Replay, Record]:
    async with caller.address.guessing():
        if (race := asked.race) is None:
            stored = await caller.services[RoomStore].find(str(asked.room))
            if not (stored and stored.room):
                raise NoSuchRoom(t("No room has that code now. A race's id outlasts its room."))
            if (race := stored.room.last_race) is None:
                raise NotFinished
        (record, steps), access = await open_race(caller, race, "replay")
    names = await names_in(caller.services, [record])
    answer = replay_of(record, steps, names, hides_seed="seed" not in access.rights)
    await SHOWING_REPLAY.run(caller, record, answer)
    return record.naming.for_reader(answer, caller.player), record


async def open_race(caller: Requester, race: str, right: Right) -> tuple[Finished, Access]:
    """Gives a race if this player has this right to it, and all else that they may have."""
    try:
        found = await caller.services.races.find(codes.tidy_code(race).lower())
    except Unfinished:
        raise NotFinished from None
    if found is None:
        raise NoSuchRoom(t("There is no race with that id. Its replay may have expired."))
    (access := await access_to_record(caller.services, found.record, caller.player)).require(right)
    return found, access


def finisher_meant(record: Record, named: str | None, asker: str) -> Finisher:
    """Gives the run named; or else the asker's; or else the winner's."""
    by_player = {one.player: one for one in record.finishers}
    if not named:
        return by_player.get(asker, record.finishers[0])
    if one := by_player.get(record.naming.player_meant(named, by_player, asker)):
        return one
    raise Refusal(Code.NO_SUCH_PLAYER, t("That player was not in that race."))


def _deal(record: Record, access: Access, **changes: Any) -> KnownDeal:
    deal = KnownDeal(rights=access.rights, **fields_for(KnownDeal, record, "lifelines") | changes)
    deal.challenge = access.challenge or record.challenge
    return deal


@handler("lookups", "replays")
async def pacers(caller: Caller, asked: requests.Pacers) -> events.Pacers:
    services, room = caller.services, caller[Membership].room()
    runs = next(filter(None, await CHOOSING_PACERS.run(caller, room)), {})
    found = []
    for player, race in runs.items():
        with suppress(Unfinished, Unreadable):
            if finished := await services.races.find(race):  # unless its replay has expired
                record, steps = finished
                [one] = [one for one in record.finishers if one.player == player]
                name = record.name_of(one, await names_in(services, [record]))
                pacer = pacer_of(record, one, name, steps[player])
                found.append(record.naming.for_reader(pacer, caller.player))
    return events.Pacers(room.race.id, found)
