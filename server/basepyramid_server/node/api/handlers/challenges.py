"""Sending, taking and answering challenges."""

from contextlib import suppress

from msgspec.structs import replace

from basepyramid_protocol import Code, Refusal, events, requests
from basepyramid_protocol.sentences import t
from basepyramid_protocol.variants import BASE
from basepyramid_server.challenge.state import Challenge, SharedDeal, Table
from basepyramid_server.node.api.caller import Caller
from basepyramid_server.node.league import matches_apart
from basepyramid_server.node.league.race_names import mark_hidden
from basepyramid_server.node.rooms.start_costs import pools_of
from basepyramid_server.node.rooms.updates import MAX_ATTEMPTS
from basepyramid_server.race import hosting, kinds, seating
from basepyramid_server.race.room import Room
from basepyramid_server.store.deals import Pool

NAMES_A_LOOKUP = 50


async def create(caller: Caller, asked: requests.CreateChallenge) -> events.Challenge:
    services = caller.services
    await caller.membership.count_last_race()
    async with caller.address.guessing():
        (record, _), access = await services.replays.open(asked.race, caller.player, "replay")
    await mark_hidden(services.store, [record])
    is_sealed = "seed" not in access.rights
    sent = await services.challenges.from_race(record, caller.player, is_sealed=is_sealed)
    if sent.sender != caller.player:
        await services.store.challenges.pass_on(sent, caller.player)
    with suppress(Refusal):  # they need not be in a room
        room = caller.membership.here()[1].replica.room
        if room.last_race == record.race and room.is_run_by_host:
            await services.store.challenges.lead_from_room(room.code, sent)
    return await services.challenge_queries.challenge(sent.code, caller.player)


async def challenge(caller: Caller, asked: requests.Challenge) -> events.Challenge:
    queries = caller.services.challenge_queries
    await caller.membership.count_last_race()
    async with caller.address.guessing():
        answer = await queries.challenge(asked.challenge, caller.player, is_seen=True)
    caller.address.spend_here("lookups", answer.total // NAMES_A_LOOKUP)
    return answer


async def listed(caller: Caller, asked: requests.Challenges) -> events.Challenges:
    await caller.membership.count_last_race()
    return await caller.services.challenge_queries.listed(caller.player, caller.address)


async def accept(caller: Caller, asked: requests.AcceptChallenge) -> None:
    await _play(caller, await _find(caller, asked.challenge))


async def send_back(caller: Caller, asked: requests.SendBack) -> None:
    store, me = caller.services.store.challenges, caller.player
    await caller.membership.count_last_race()
    table = await _find(caller, asked.challenge)
    if me not in table.entries or table.challenge.rated:
        raise Refusal(Code.WRONG_STATE, t("Race this challenge before you send one back."))
    if (reply := table.sent_back.get(me)) is None:
        caller.membership.check_free()
        named = asked.player and table.naming.player_meant(asked.player, table.entries, me)
        rival = table.entries.get(named or table.latest_rival_of(me) or "")
        if rival is None or rival.player == me or rival.house_name:
            raise Refusal(Code.NO_SUCH_PLAYER, t("Send it to a person who has raced this one."))
        played = table.challenge.deal
        terms = SharedDeal(None, played.time_limit_s, played.variant, lifelines=played.lifelines)
        deal = await _dealt(caller, terms, _pools_after(played))
        made = await caller.services.challenges.create(
            me, deal, to=rival.player, name_key=table.challenge.name_key
        )
        if table.naming.hides(rival.player):
            await store.hide_name(made.code, rival.player)
        if (reply := await store.claim_reply(table.challenge, me, made.code)) != made.code:
            await store.delete(made.code)  # another device was quicker
    await _play(caller, await store.find(reply))


async def race_later(caller: Caller, asked: requests.RaceLater) -> None:
    store, room = caller.services.store, caller.membership.here()[1].replica.room
    if room.kind is kinds.CHALLENGE and room.seat_of(caller.player):  # they have asked twice
        await _play(caller, await store.challenges.find(str(room.race.challenge)))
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

    challenges = caller.services.challenges
    table = await challenges.one_from(f"later:{race.id}", make)
    await store.challenges.lead_from_room(room.code, table.challenge)
    await _play(caller, table)
    with suppress(Refusal):  # they have had their answer, and an empty room expires anyway
        for _ in range(MAX_ATTEMPTS):
            stored = await store.rooms.load(room.code)
            is_idle = stored.room and stored.room.state == "waiting"
            if not is_idle or await store.rooms.delete(room.code, stored):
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
    return [Pool(BASE.name, "easy")] if played.grade == "easy" else matches_apart.POOLS


async def _dealt(caller: Caller, terms: SharedDeal, pools: list[Pool]) -> SharedDeal:
    async with caller.services.updater.start_costs.turn_to_deal(caller.address, pools):
        seed, grade = await caller.services.challenges.take_deal(pools)
    return replace(terms, seed=seed, grade=grade)


async def _find(caller: Caller, typed: str) -> Table:
    async with caller.address.guessing():
        return await caller.services.store.challenges.find(typed)


async def _play(caller: Caller, table: Table) -> None:
    caller.membership.check_free(unless=kinds.CHALLENGE)
    room = await caller.services.challenges.room_for(table, caller.player)
    await caller.membership.join(room.code, seating.sit_ready)
    await caller.search.stop()
