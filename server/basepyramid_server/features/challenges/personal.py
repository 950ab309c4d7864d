"""Challenges to one person, on a fresh deal: sending them, declining them, and muting a sender."""

from collections.abc import Callable
from functools import partial

from basepyramid_protocol import Code, Refusal, events, requests, t
from basepyramid_protocol.variants import BASE
from basepyramid_server.features.careers.profile import SHOWING_PROFILE, career_of
from basepyramid_server.features.careers.store import CareerStore
from basepyramid_server.features.challenges.attempts import Challenges
from basepyramid_server.features.challenges.handlers import add_seed, find, play
from basepyramid_server.features.challenges.queries import describe_challenge
from basepyramid_server.features.challenges.rules.state import Challenge, SharedDeal, Table
from basepyramid_server.features.challenges.store import ChallengeStore, source_of
from basepyramid_server.features.clubs.store import ClubStore
from basepyramid_server.features.inbox.rules.items import Item
from basepyramid_server.features.inbox.store import Inbox
from basepyramid_server.net.dispatch import Caller, Requester, handler
from basepyramid_server.race import kinds
from basepyramid_server.rooms.membership import Membership
from basepyramid_server.runtime.services import Services
from basepyramid_server.store.deals import Pool


@handler("new_challenges", "new_rooms", after_last_race=True, for_members=True)
async def send(caller: Caller, asked: requests.SendChallenge) -> None:
    services, me, rival = caller.services, caller.player, asked.player
    caller[Membership].check_free(unless=kinds.CHALLENGE)
    if (await career_of(services, rival)).banned or not await _have_met(services, me, rival):
        why = t("You can challenge somebody whom you have raced, or who is in a club with you.")
        raise Refusal(Code.LOCKED, why)
    await _check_not_muted(caller, rival)
    make = partial(_new_challenge, caller, rival, SharedDeal(None))
    table = await services[Challenges].one_from(source_of("to", me, rival), make, _waits(caller))
    if me in table.entries:
        raise Refusal(Code.LOCKED, t("They have yet to play your last challenge."))
    await play(caller, table)


@handler("new_challenges", "new_rooms", after_last_race=True, for_members=True)
async def send_back(caller: Caller, asked: requests.SendBack) -> None:
    store, me = caller.services[ChallengeStore], caller.player
    table = await find(caller, asked.challenge)
    if me not in table.entries or table.challenge.rated:
        raise Refusal(Code.WRONG_STATE, t("Race this challenge before you send one back."))
    if reply := table.sent_back.get(me):
        await play(caller, await store.find(reply))
        return
    caller[Membership].check_free(unless=kinds.CHALLENGE)
    named = asked.player and table.naming.player_meant(asked.player, table.entries, me)
    rival = table.entries.get(named or table.whom_to_answer(me) or "")
    if rival is None or rival.player == me or rival.house_name:
        raise Refusal(Code.NO_SUCH_PLAYER, t("Send it to a person who has raced this one."))
    if table.challenge.name_key is None:
        await _check_not_muted(caller, rival.player)
    source = source_of("reply", table.challenge.code, me, rival.player)
    make = partial(_new_challenge, caller, rival.player, table.challenge.deal, table)
    await play(caller, await caller.services[Challenges].one_from(source, make, _waits(caller)))


@handler("account_changes")
async def decline(caller: Caller, asked: requests.DeclineChallenge) -> events.Challenge:
    services, me, table = caller.services, caller.player, await find(caller, asked.challenge)
    challenge, inbox = table.challenge, services[Inbox]
    turn = challenge.code, "your_turn"
    turns = await inbox.remove_if(me, lambda one: (one.topic, one.kind) == turn)
    if me == challenge.to and me not in table.entries:
        await services[ChallengeStore].mark(challenge, "declined")
        news = Item(challenge.code, "declined", challenge=challenge.code).by(me, table.naming)
        await inbox.add([challenge.sender], news)
    if asked.mute and challenge.name_key is None:  # or a profile would show who was behind a name
        await _mute(services, me, str(turns[0].player) if turns else table.sender)
    return await describe_challenge(caller, asked.challenge)


@handler("account_changes")
async def mute(caller: Caller, asked: requests.Mute) -> events.Pong:
    if asked.muted:
        await career_of(caller.services, asked.player)
        await _mute(caller.services, caller.player, asked.player)
    else:
        await caller.services[ChallengeStore].unmute(caller.player, asked.player)
    return events.Pong(caller.services.database.now())


@SHOWING_PROFILE.add
async def _offer(caller: Requester, asked: requests.Profile, profile: events.Profile) -> None:
    if (me := caller.player) and me != profile.player:
        profile.can_challenge = await _have_met(caller.services, me, profile.player)
        profile.muted = await caller.services[ChallengeStore].has_muted(me, profile.player)


async def _mute(services: Services, player: str, other: str) -> None:
    await services[ChallengeStore].mute(player, other)
    await services[Inbox].remove_if(
        player, lambda item: (item.kind, item.player, item.alias) == ("your_turn", other, None)
    )


async def _check_not_muted(caller: Caller, rival: str) -> None:
    if await caller.services[ChallengeStore].has_muted(rival, caller.player):
        raise Refusal(Code.LOCKED, t("They are not taking challenges from you."))


async def _have_met(services: Services, one: str, other: str) -> bool:
    """Either's list of rivals will do, as each keeps only the latest."""
    careers = services[CareerStore]
    if other in await careers.rivals(one) or one in await careers.rivals(other):
        return True
    return one != other and other in await services[ClubStore].clubmates(one)


def _waits(caller: Caller) -> Callable[[Table], bool]:
    now = caller.services.database.now()
    return lambda table: table.wants_runs(now) and table.challenge.to not in table.entries


async def _new_challenge(
    caller: Caller, rival: str, like: SharedDeal, answered: Table | None = None
) -> Challenge:
    """Makes one with the options of an earlier deal. None is hard, as in a quick match."""
    deal = SharedDeal(None, like.time_limit_s, like.variant, lifelines=like.lifelines)
    grades = (like.grade,) if like.grade == "easy" else kinds.QUICK.deal_grades
    pools = [Pool(BASE.name, grade) for grade in grades]
    await add_seed(caller, deal, pools if like.variant == BASE.name else [Pool(like.variant)])
    challenges = caller.services[Challenges]
    if answered is None:
        return await challenges.create(caller.player, deal, to=rival)
    earlier = answered.challenge
    made = await challenges.create(
        caller.player, deal, to=rival, name_key=earlier.name_key, answers=earlier.code
    )
    if answered.naming.hides(rival):
        await caller.services[ChallengeStore].hide_name(made.code, rival)
    return made
