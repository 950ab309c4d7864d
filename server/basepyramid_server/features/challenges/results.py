"""Enters a finished attempt in its challenge, and tells those whom it concerns.

The attempt's claim stays until this is done, and every step can be repeated.
"""

from basepyramid_server.features.careers.store import CareerStore
from basepyramid_server.features.challenges.news import tell_of_run
from basepyramid_server.features.challenges.rules.state import Entry, Table
from basepyramid_server.features.challenges.store import ChallengeStore
from basepyramid_server.features.inbox.rules.items import Item
from basepyramid_server.features.inbox.store import Inbox
from basepyramid_server.race.record import Record
from basepyramid_server.rooms.counting import ENTERING, Uncounted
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
