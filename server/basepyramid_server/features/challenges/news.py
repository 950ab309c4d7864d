"""Enters a finished attempt in its challenge, and puts the news in players' inboxes.

The attempt's claim stays until this is done, and every step can be repeated.
"""

from collections.abc import Iterable
from contextlib import suppress

from basepyramid_protocol import Refusal, events
from basepyramid_server.features.careers.store import CareerStore
from basepyramid_server.features.challenges.rules import items
from basepyramid_server.features.challenges.rules.state import Entry, Table
from basepyramid_server.features.challenges.store import ChallengeStore
from basepyramid_server.features.inbox.rules.items import Item, item_id
from basepyramid_server.features.inbox.store import Inbox
from basepyramid_server.net.dispatch import Caller
from basepyramid_server.race import seating
from basepyramid_server.race.record import Record
from basepyramid_server.rooms.counting import ENTERING, Uncounted
from basepyramid_server.rooms.membership import ENTERED_ROOM, Membership
from basepyramid_server.rooms.store import RoomStore
from basepyramid_server.runtime.services import Services

# After a waiting run has closed, a rival who began just before then has long since finished.
LAPSE_MS = 2 * 3_600_000


@ENTERING.add
async def _enter(services: Services, race: Uncounted) -> bool:
    """Gives whether the race should be kept out of careers for now.

    A waiting run is, as a profile would give its end away. It is counted as part of the
    race that it is matched in, or else by itself once it has lapsed.
    """
    record, shard, read_at = race
    code = record.attempt_at_challenge
    if not (code and (tables := await services[ChallengeStore].load_each([code]))):
        return False
    challenge = tables[0].challenge
    [runner] = [one for one in record.finishers if not one.recorded]
    ledger = services[ChallengeStore].ledger(challenge)
    waits = challenge.rated and runner.player == challenge.sender
    if waits and not record.is_waiting_run:  # unless a rival has begun, it is counted by itself
        waits = tables[0].is_decided or bool(set(await ledger.players_running()) - {runner.player})
    if (attempt := await ledger.running(runner.player)) and attempt.race == record.race:
        entry = Entry.of(record, runner)
        entry.shard = shard if waits else 0
        marked = await _add(services, tables[0], record, entry, read_at, waits=waits)
        await ledger.end(runner.player, record.race, played=False)
        for player, mark in marked:
            await services[CareerStore].release_marks(mark, [player])
    if not waits:
        return False
    if tables[0].is_decided:
        await services.races.close(shard, record.race, services.settings.replay_ms)
        return True
    if read_at < challenge.closes_at + LAPSE_MS:
        await services.races.put_off(shard, record.race, challenge.closes_at + LAPSE_MS)
        return True
    await services[ChallengeStore].withdraw(challenge.code)
    lapsed = Item(challenge.code, "lapsed", challenge=challenge.code)
    await services[Inbox].add([runner.player], lapsed)
    return False


async def _add(
    services: Services, table: Table, record: Record, entry: Entry, read_at: int, *, waits: bool
) -> list[tuple[str, str]]:
    """Gives each player and mark that was used to count a duel once."""
    challenge, player = table.challenge, entry.player
    if (rating := await services[CareerStore].rating(player)) is None:
        return []  # they have been deleted meanwhile
    entry.unrated = challenge.rated and player == challenge.sender and not record.is_waiting_run
    entry.rating_changes = {
        one.player: one.rating_change for one in record.finishers if one.rating_change is not None
    }
    await services[ChallengeStore].add_entry(challenge, entry)
    table = await services[ChallengeStore].load(challenge.code) or table
    if player not in table.entries:
        return []
    if player == challenge.sender or not challenge.rated:
        await services[ChallengeStore].note(player, challenge)
    if player == challenge.sender:
        await services[ChallengeStore].note_sent(challenge)
    if waits and not entry.unrated:
        await services[ChallengeStore].offer(challenge.code, rating.points)
    elif table.is_decided:
        await services[ChallengeStore].withdraw(challenge.code)
        if first := table.entries.get(challenge.sender):
            await services.races.close(first.shard, first.race, services.settings.replay_ms)

    marked = []
    # A match's second race has both its players, and so counts their duel itself.
    is_counted = not (challenge.rated or entry.bot) and challenge.name_key is None
    for rival in table.duels_settled_by(player) if is_counted else ():
        if not table.entries[rival].bot:
            for one, other in ((player, rival), (rival, player)):
                marked.append((one, mark := f"{record.race}:{other}"))
                duel = table.duel(one, other)
                await services[CareerStore].count_duel(one, other, duel, mark, read_at)
    await tell_of_run(services, table, player)
    return marked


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
