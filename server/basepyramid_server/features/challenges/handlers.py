"""Sending a run as a challenge, taking one, and playing first in a room."""

from functools import partial

from basepyramid_protocol import Code, Refusal, codes, events, requests, t
from basepyramid_server.features.challenges.attempts import Challenges, Full
from basepyramid_server.features.challenges.news import end_turn, mark_read
from basepyramid_server.features.challenges.queries import describe_challenge
from basepyramid_server.features.challenges.rules import rooms
from basepyramid_server.features.challenges.rules.state import Challenge, SharedDeal, Table
from basepyramid_server.features.challenges.store import ChallengeStore
from basepyramid_server.features.replays.handlers import open_race
from basepyramid_server.net.dispatch import Caller, handler
from basepyramid_server.race import kinds, seating
from basepyramid_server.rooms.membership import Membership
from basepyramid_server.rooms.renames import MARKING_HIDDEN
from basepyramid_server.rooms.start_costs import pools_of
from basepyramid_server.rooms.updates import RoomUpdater
from basepyramid_server.store.deals import Pool


@handler("new_challenges", "replays", after_last_race=True, for_members=True)
async def create(caller: Caller, asked: requests.CreateChallenge) -> events.Challenge:
    services = caller.services
    async with caller.address.guessing():
        (record, _), access = await open_race(caller, asked.race, "replay")
    if await services.races.is_staged(record.race):
        raise Refusal(Code.LOCKED, t("Those runs never raced each other. Send your own instead."))
    await MARKING_HIDDEN.run(services, [record])
    hides_seed = "seed" not in access.rights
    table = await services[Challenges].from_race(record, caller.player, hides_seed=hides_seed)
    link = await services[ChallengeStore].link_for(table, caller.player)
    room = caller[Membership].room_if_any()
    if room and room.last_race == record.race and room.is_run_by_host:
        await services[ChallengeStore].lead_to(link, room.code, table.challenge)
    return await describe_challenge(caller, link)


@handler("new_rooms", for_members=True)
async def accept(caller: Caller, asked: requests.AcceptChallenge) -> None:
    table = await find(caller, asked.challenge)
    try:
        await play(caller, table)
    except Full:
        if not asked.unranked:
            raise
        # A place that came free later would go to somebody who may have seen the cards.
        await caller.services[ChallengeStore].mark(table.challenge, "shut")
        await end_turn(caller.services, caller.player, table.challenge.code)
        await caller[Membership].practise(rooms.unranked_deal(table.challenge))


@handler("new_challenges", "new_rooms", for_members=True)
async def race_later(caller: Caller, asked: requests.RaceLater) -> None:
    services, me, room = caller.services, caller.player, caller[Membership].room()
    if room.kind is kinds.CHALLENGE and room.seat_of(me):  # they have asked twice
        await play(caller, await services[ChallengeStore].find(str(room.race.challenge)))
        return
    seating.check_may_play_first(room, me)

    async def make() -> Challenge:
        options, race = room.options, room.race
        deal = SharedDeal(None, options.time_limit_s, options.variant, lifelines=room.lifelines)
        if race.custom and room.state == "waiting":
            deal.seed, deal.deck, deal.custom = race.seed, race.deck, True
        else:
            await add_seed(caller, deal, pools_of(room))
        is_named = room.maker and room.maker != me and not room.naming.hides(room.maker)
        inviter = room.maker if is_named and room.maker not in room.barred else None
        return await challenges.create(
            me, deal, name_key=room.naming.key, room=room.code, inviter=inviter
        )

    def is_next(table: Table) -> bool:
        is_answered = me in table.entries and len(table.entries) > 1
        return table.wants_runs(services.database.now()) and not is_answered

    challenges = services[Challenges]
    table = await challenges.one_from(f"later:{room.code}:{room.created_at}", make, is_next)
    code = table.challenge.code
    await services[ChallengeStore].lead_to(code, room.code, table.challenge)
    note = partial(seating.play_first, player=me, challenge=code, race=codes.new_race_id())
    await services[RoomUpdater].change(room.code, note)
    await play(caller, table)


async def add_seed(caller: Caller, deal: SharedDeal, pools: list[Pool]) -> None:
    async with caller.services[RoomUpdater].start_costs.turn_to_deal(caller.address, pools):
        deal.seed, deal.grade = await caller.services[Challenges].take_deal(pools)


async def find(caller: Caller, typed: str) -> Table:
    async with caller.address.guessing():
        return await caller.services[ChallengeStore].find(typed)


async def play(caller: Caller, table: Table) -> None:
    caller[Membership].check_free(unless=kinds.CHALLENGE)
    room = await caller.services[Challenges].room_for(table, caller.player)
    await mark_read(caller.services, caller.player, table.challenge.code)
    await caller[Membership].join(room.code, seating.sit_ready)
