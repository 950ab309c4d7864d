"""What challenges put in players' inboxes. Every step can be repeated."""

from collections.abc import Iterable
from contextlib import suppress

from basepyramid_protocol import Refusal, events
from basepyramid_server.features.challenges.rules import items
from basepyramid_server.features.challenges.rules.state import Table
from basepyramid_server.features.challenges.store import ChallengeStore
from basepyramid_server.features.inbox.rules.items import Item, item_id
from basepyramid_server.features.inbox.store import Inbox
from basepyramid_server.net.dispatch import Caller
from basepyramid_server.race import seating
from basepyramid_server.rooms.membership import ENTERED_ROOM, Membership
from basepyramid_server.rooms.store import RoomStore
from basepyramid_server.runtime.services import Services


async def tell_of_run(services: Services, table: Table, runner: str) -> None:
    """Tells those whom a run was against how it went, and those who are next that it is time."""
    challenge = table.challenge
    await end_turn(services, runner, challenge.code)
    for rival in table.duels_settled_by(runner):
        await _tell(services, table, rival, items.of_duel(table, rival, runner))
    invited = [challenge.to] if challenge.to else []
    if challenge.room and (room := (await services[RoomStore].load(challenge.room)).room):
        invited += seating.those_taking_part(room) if room.last_challenge == challenge.code else []
    await _invite(services, table, invited)


async def end_turn(services: Services, player: str, code: str) -> None:
    """Takes out a turn and no other news, and keeps out one that is only now on its way."""
    await services[Inbox].remove([player], code, item_id(code, "your_turn"))


async def mark_read(services: Services, player: str, code: str) -> bool:
    """Notes that a player is looking at a challenge, and gives whether it had news for them."""
    about = [item for item in await services[Inbox].items(player) if items.is_about(item, code)]
    has_news = any(map(items.is_news, about))
    turns = [item for item in about if item.kind == "your_turn"]
    done = [item for item in about if item not in turns]
    await services[Inbox].change(player, seen=[one for one in turns if not one.seen], done=done)
    return has_news


@ENTERED_ROOM.add
async def _invite_latecomer(caller: Caller) -> None:
    """A run that was made in a room is a challenge to whoever opens its link later."""
    services, room = caller.services, caller[Membership].room_if_any()
    if room and room.last_challenge and caller.player in seating.those_taking_part(room):
        with suppress(Refusal):  # the room has already answered
            table = await services[ChallengeStore].load(room.last_challenge)
            if table and table.entries:
                await _invite(services, table, [caller.player])


async def _invite(services: Services, table: Table, players: Iterable[str]) -> None:
    if not table.wants_runs(services.database.now()):
        return
    for player in set(players) - table.entries.keys():
        item, challenge = items.of_turn(table), table.challenge
        # Under generated names, a mute that worked would show who was behind one.
        can_mute = challenge.name_key is None
        if can_mute and await services[ChallengeStore].has_muted(player, str(item.player)):
            continue
        item.seen = bool(await services[ChallengeStore].ledger(challenge).running(player))
        await _tell(services, table, player, item)


async def _tell(services: Services, table: Table, player: str, item: Item) -> None:
    """`challenge_news` is the item again, for a client that does not follow the inbox."""
    if await services[Inbox].add([player], item):
        await services[ChallengeStore].note(player, table.challenge)
        for shown in await services[Inbox].shown(player, [item]):
            what = {"your_turn": "sent_back", "answered": "raced"}.get(item.kind, item.kind)
            who = str(shown.player), str(shown.name)
            news = events.ChallengeNews(str(item.challenge), what, *who, item.result, item.number)
            await services.players.tell(player, news)
