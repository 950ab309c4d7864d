"""Answers requests about challenges."""

import asyncio
from contextlib import suppress
from http import HTTPStatus

from aiohttp.web import Response

from basepyramid_protocol import Refusal, codes, events, requests
from basepyramid_server.features.careers.store import CareerStore
from basepyramid_server.features.challenges.attempts import Challenges
from basepyramid_server.features.challenges.news import mark_read
from basepyramid_server.features.challenges.rules import items, messages
from basepyramid_server.features.challenges.rules.messages import Reader
from basepyramid_server.features.challenges.store import ChallengeStore, NoSuchChallenge
from basepyramid_server.features.inbox.store import Inbox
from basepyramid_server.features.replays.handlers import CHOOSING_PACERS
from basepyramid_server.net.dispatch import Caller, Requester, handler
from basepyramid_server.net.rate_limits import AddressLimits
from basepyramid_server.net.responses import plain
from basepyramid_server.net.routes import Call, route
from basepyramid_server.race import kinds
from basepyramid_server.race.room import Room
from basepyramid_server.rooms.attempts import Attempts
from basepyramid_server.rooms.store import RoomStore
from basepyramid_server.rooms.updates import NoSuchRoom
from basepyramid_server.runtime.services import Services

READS_A_LOOKUP, NAMES_A_LOOKUP, ENTRIES_A_LOOKUP = 4, 50, 100
PATIENCE_S = 0.5


@handler("lookups", after_last_race=True)
async def challenge(caller: Caller, asked: requests.Challenge) -> events.Challenge:
    async with caller.address.guessing():
        answer = await describe_challenge(caller, asked.challenge, is_seen=True)
    caller.address.spend_here("lookups", answer.total // NAMES_A_LOOKUP)
    return answer


@route("GET", "challenge/{code}", "replays")
async def challenge_over_http(call: Call) -> events.Challenge:
    """A challenge, and its table."""
    async with call.address.guessing():
        return await describe_challenge(call, call.name[:200])


async def describe_challenge(
    caller: Requester, typed: str, *, is_seen: bool = False
) -> events.Challenge:
    """With `is_seen`, it is no longer news."""
    services, me = caller.services, caller.player
    store, challenges = services[ChallengeStore], services[Challenges]
    sent = (await store.find(typed)).challenge
    # Each of these counts a run that has just ended, so the table is read after them.
    is_running = bool(me) and await challenges.is_running(sent, me)
    sender_is_playing = await challenges.is_running(sent, sent.sender)
    is_open = await challenges.is_open(sent)
    has_space = await services[Attempts].has_space(store.ledger(sent))
    table = (await store.find(typed)).as_seen_by(me)
    has_news = is_seen and await mark_read(services, me, sent.code)
    if sent.rated and me not in table.entries:
        raise NoSuchChallenge
    rivals = await services[CareerStore].rivals(me) if me else {}
    reader = Reader(me, services.database.now(), rivals, is_running, has_news)
    shown = table.ranked()
    names = await services.players.names(messages.people_in(table, shown))
    answer = messages.challenge(table, shown, names, reader, is_open=is_open)
    answer.sender_is_playing = sender_is_playing and table.sender == sent.sender
    answer.full |= not has_space
    return answer


@handler("lookups", after_last_race=True)
async def listed(caller: Caller, asked: requests.Challenges) -> events.Challenges:
    services, me, answer = caller.services, caller.player, events.Challenges([], [])
    if not (tables := await services[ChallengeStore].tables_of(me)):
        return answer
    for_entries = sum(len(table.entries) for table in tables) // ENTRIES_A_LOOKUP
    caller.address.spend_here("lookups", len(tables) // READS_A_LOOKUP + for_entries)
    tables = [
        table._replace(opened_from=me if me in table.links else table.sender_of(me))
        for table in tables
    ]
    briefs = [(table, messages.in_brief(table, me)) for table in tables]
    names = await services.players.names(
        player for brief in briefs for player in messages.people_in(*brief)
    )
    rivals = await services[CareerStore].rivals(me)
    news = list(filter(items.is_news, await services[Inbox].items(me)))
    for table, shown in briefs:
        sent = table.challenge
        is_running = me not in table.entries and await services[Challenges].is_running(sent, me)
        has_news = any(items.is_about(item, sent.code) for item in news)
        reader = Reader(me, services.database.now(), rivals, is_running, has_news)
        is_open = me in table.entries or await services[Challenges].is_open(sent)
        message = messages.challenge(table, shown, names, reader, is_open=is_open)
        (answer.matches if sent.rated else answer.challenges).append(message)
    return answer


@CHOOSING_PACERS.add
async def _runs_to_pace(caller: Caller, room: Room) -> dict[str, str]:
    """Chooses the sender's run and the leader's."""
    code = room.race.challenge if room.kind is kinds.CHALLENGE else None
    if not (code and (table := await caller.services[ChallengeStore].load(code))):
        return {}
    others = [one for _, one in table.ranked() if one.player != caller.player]
    sender = [one for one in others if one.player == table.sender_of(caller.player)]
    return {one.player: one.race for one in sender + others[:1]}


async def redirect_room_link(
    path: str, services: Services, address: AddressLimits
) -> Response | None:
    """Leads from a room that has gone to the challenge that it became, for a link's preview."""
    code = path.removeprefix("/r/").upper()
    if not codes.is_code(code, codes.JOIN_CODE_LENGTH):
        return None
    with suppress(Refusal, TimeoutError):
        address.spend_here("lookups")
        async with asyncio.timeout(PATIENCE_S), address.guessing():
            if (await services[RoomStore].load(code)).room:
                return None
            if (challenge := await services[ChallengeStore].made_from(code)) is None:
                raise NoSuchRoom
            response = plain(HTTPStatus.FOUND, "That room is now a challenge.")
            response.headers["Location"] = f"../c/{challenge}"
            return response
    return None
