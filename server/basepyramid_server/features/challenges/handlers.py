"""Sending, taking and answering challenges."""

from contextlib import suppress

from msgspec.structs import replace

from basepyramid_protocol import Code, Refusal, events, requests
from basepyramid_protocol.sentences import t
from basepyramid_protocol.variants import BASE
from basepyramid_server.features.challenges.attempts import Challenges
from basepyramid_server.features.challenges.queries import describe_challenge
from basepyramid_server.features.challenges.rules.state import Challenge, SharedDeal, Table
from basepyramid_server.features.challenges.store import ChallengeStore
from basepyramid_server.features.replays.handlers import open_race
from basepyramid_server.net.dispatch import Caller, handler
from basepyramid_server.race import hosting, kinds, seating
from basepyramid_server.race.room import Room
from basepyramid_server.rooms.membership import Membership
from basepyramid_server.rooms.renames import MARKING_HIDDEN
from basepyramid_server.rooms.start_costs import pools_of
from basepyramid_server.rooms.store import RoomStore
from basepyramid_server.rooms.updates import MAX_ATTEMPTS, RoomUpdater
from basepyramid_server.store.deals import Pool


@handler("new_challenges", "replays", after_last_race=True, for_members=True)
async def create(caller: Caller, asked: requests.CreateChallenge) -> events.Challenge:
    services = caller.services
    async with caller.address.guessing():
        (record, _), access = await open_race(caller, asked.race, "replay")
    await MARKING_HIDDEN.run(services, [record])
    hides_seed = "seed" not in access.rights
    sent = await services[Challenges].from_race(record, caller.player, hides_seed=hides_seed)
    if sent.sender != caller.player:
        await services[ChallengeStore].pass_on(sent, caller.player)
    room = caller[Membership].room_if_any()
    if room and room.last_race == record.race and room.is_run_by_host:
        await services[ChallengeStore].lead_from_room(room.code, sent)
    return await describe_challenge(caller, sent.code)


@handler("new_rooms", for_members=True)
async def accept(caller: Caller, asked: requests.AcceptChallenge) -> None:
    await _play(caller, await _find(caller, asked.challenge))


@handler("new_challenges", "new_rooms", after_last_race=True, for_members=True)
async def send_back(caller: Caller, asked: requests.SendBack) -> None:
    store, me = caller.services[ChallengeStore], caller.player
    table = await _find(caller, asked.challenge)
    if me not in table.entries or table.challenge.rated:
        raise Refusal(Code.WRONG_STATE, t("Race this challenge before you send one back."))
    if (reply := table.sent_back.get(me)) is None:
        caller[Membership].check_free()
        named = asked.player and table.naming.player_meant(asked.player, table.entries, me)
        rival = table.entries.get(named or table.latest_rival_of(me) or "")
        if rival is None or rival.player == me or rival.house_name:
            raise Refusal(Code.NO_SUCH_PLAYER, t("Send it to a person who has raced this one."))
        played = table.challenge.deal
        terms = SharedDeal(None, played.time_limit_s, played.variant, lifelines=played.lifelines)
        deal = await _dealt(caller, terms, _pools_after(played))
        made = await caller.services[Challenges].create(
            me, deal, to=rival.player, name_key=table.challenge.name_key
        )
        if table.naming.hides(rival.player):
            await store.hide_name(made.code, rival.player)
        if (reply := await store.claim_reply(table.challenge, me, made.code)) != made.code:
            await store.delete(made.code)  # another device was quicker
    await _play(caller, await store.find(reply))


@handler("new_challenges", "new_rooms", for_members=True)
async def race_later(caller: Caller, asked: requests.RaceLater) -> None:
    services, room = caller.services, caller[Membership].room()
    if room.kind is kinds.CHALLENGE and room.seat_of(caller.player):  # they have asked twice
        await _play(caller, await services[ChallengeStore].find(str(room.race.challenge)))
        return
    _check_alone(room, caller.player)
    options, race = room.options, room.race

    async def make() -> Challenge:
        deal = SharedDeal(None, options.time_limit_s, options.variant, lifelines=room.lifelines)
        if race.custom:
            deal = replace(deal, seed=race.seed, deck=race.deck, custom=True)
        else:
            deal = await _dealt(caller, deal, pools_of(room))
        return await challenges.create(caller.player, deal, name_key=room.naming.key)

    challenges = caller.services[Challenges]
    table = await challenges.one_from(f"later:{race.id}", make)
    await services[ChallengeStore].lead_from_room(room.code, table.challenge)
    await _play(caller, table)
    with suppress(Refusal):  # they have had their answer, and an empty room expires anyway
        for _ in range(MAX_ATTEMPTS):
            stored = await services[RoomStore].load(room.code)
            is_idle = stored.room and stored.room.state == "waiting"
            if not is_idle or await services[RoomStore].delete(room.code, stored):
                break


def _check_alone(room: Room, player: str) -> None:
    if room.host != player or not room.kind.can_invite:
        raise Refusal(Code.NOT_HOST, t("Only the host of a room for friends can do that."))
    hosting.check_not_arranged(room)
    if room.state != "waiting":
        raise Refusal(Code.WRONG_STATE, t("That can only be done before the countdown."))
    others = [one.player for one in (*room.seats, *room.waiting_list) if one.player != player]
    if any(map(room.is_present, others)):
        raise Refusal(Code.WRONG_STATE, t("Somebody has just come. You can race them now."))
    if others and room.options.first_to and room.last_race:
        raise Refusal(Code.WRONG_STATE, t("That would close the room, and end its series."))


def _pools_after(played: SharedDeal) -> list[Pool]:
    """An easy deal is answered with an easy one, and none with a hard one, as in a quick match."""
    if played.variant != BASE.name:
        return [Pool(played.variant)]
    grades = (played.grade,) if played.grade == "easy" else kinds.QUICK.deal_grades
    return [Pool(BASE.name, grade) for grade in grades]


async def _dealt(caller: Caller, terms: SharedDeal, pools: list[Pool]) -> SharedDeal:
    async with caller.services[RoomUpdater].start_costs.turn_to_deal(caller.address, pools):
        seed, grade = await caller.services[Challenges].take_deal(pools)
    return replace(terms, seed=seed, grade=grade)


async def _find(caller: Caller, typed: str) -> Table:
    async with caller.address.guessing():
        return await caller.services[ChallengeStore].find(typed)


async def _play(caller: Caller, table: Table) -> None:
    caller[Membership].check_free(unless=kinds.CHALLENGE)
    room = await caller.services[Challenges].room_for(table, caller.player)
    await caller[Membership].join(room.code, seating.sit_ready)
