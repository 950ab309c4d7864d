"""Answers `profile`. Other features add their own parts to it."""

from basepyramid_protocol import Code, Refusal, events, requests, t
from basepyramid_server.features.careers.rules import progress, rivals
from basepyramid_server.features.careers.rules.career import Career
from basepyramid_server.features.careers.store import CareerStore
from basepyramid_server.net.dispatch import Requester, handler
from basepyramid_server.net.routes import route
from basepyramid_server.race.names.naming import Naming
from basepyramid_server.rooms.renames import MARKING_HIDDEN
from basepyramid_server.runtime.player_parts import STAKES, Stake
from basepyramid_server.runtime.services import Hook, Services
from basepyramid_server.store import keys

# Fills in a feature's part of a profile.
SHOWING_PROFILE: Hook[[Requester, requests.Profile, events.Profile], None] = Hook()


@handler("lookups", after_last_race=True)
@route("GET", "profile/{player}")
async def profile(caller: Requester, asked: requests.Profile) -> events.Profile:
    """A player's record."""
    services, me = caller.services, caller.player
    career = await career_of(services, me if asked.player is None else asked.player)
    would_spoil = career.player != me and career.keep_what_others_see(services.database.now())
    shown = career.profile(to_owner=career.player == me)
    await _name_opponents(services, career, shown.recent, me)
    fields = {} if would_spoil else await services[CareerStore].progress(career.player)
    progress.show(shown, fields)
    if career.player == me:
        shown.rivals = tuple(await _rivals(services, fields.get("rivals", "")))
    elif me:
        records = await services[CareerStore].rivals(me)
        shown.versus = records.get(career.player, events.Versus(0, 0, 0))
    await SHOWING_PROFILE.run(caller, asked, shown)
    return shown


async def career_of(services: Services, player: str) -> Career:
    if (career := await services[CareerStore].load(player, days=())) is None:
        raise Refusal(Code.NO_SUCH_PLAYER, t("There is no such player. They may have left."))
    return career


async def _rivals(services: Services, field: str) -> list[events.Rival]:
    """Gives each rival under the name that they have in the race where the two last met."""
    versus, meetings = rivals.read(field), rivals.last_meetings(field)
    records = await services.races.records(set(meetings.values()))
    await MARKING_HIDDEN.run(services, records.values())
    names, found = await services.players.names(versus), []
    for rival in versus:
        record = records.get(meetings[rival][1]) if rival in meetings else None
        naming = record.naming if record else Naming()
        name = naming.name(rival, names[rival])
        found.append(events.Rival(rival, name, versus[rival], naming.hides(rival)))
    return found


async def _name_opponents(
    services: Services, career: Career, shown: list[events.Outcome], me: str
) -> None:
    """Gives each race that the asker may open the best of its other players."""
    records = await services.races.records(
        (stored.shard, stored.race)
        for stored, one in zip(career.recent, shown, strict=True)
        if stored.shard is not None and one.race and one.players > 1
    )
    best = {
        race: next(one for one in record.finishers if one.player != career.player)
        for race, record in records.items()
        if record.heat_of is None  # who shares a heat means nothing
    }
    names = await services.players.names(one.player for one in best.values())
    for outcome in shown:
        if outcome.race and (one := best.get(outcome.race)):
            record = records[outcome.race]
            rival = events.Opponent(one.player, record.name_of(one, names), one.place, one.hidden)
            outcome.rival = record.naming.for_reader(rival, me)


@STAKES.add
async def _stakes(services: Services, player: str) -> list[Stake]:
    races = int(await services.database.call("HGET", keys.player(player), "races") or 0)
    return [Stake(20, t("{count} race", "{count} races", count=races))] if races else []
