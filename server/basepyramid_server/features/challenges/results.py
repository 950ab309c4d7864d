"""Enters a finished attempt in its challenge, and tells those whom it concerns.

The attempt's claim stays until this is done, and every step can be repeated.
"""

from basepyramid_protocol import events
from basepyramid_server.features.careers.rules.rivals import Duel
from basepyramid_server.features.careers.store import CareerStore
from basepyramid_server.features.challenges.rules.state import Entry, Table
from basepyramid_server.features.challenges.store import ChallengeStore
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
    waits = record.is_waiting_run
    ledger = services[ChallengeStore].ledger(challenge)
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
    return False


async def _add(
    services: Services, table: Table, record: Record, entry: Entry, read_at: int, *, waits: bool
) -> list[tuple[str, str]]:
    """Gives each player and mark that was used to count a duel once."""
    challenge, player = table.challenge, entry.player
    if (rating := await services[CareerStore].rating(player)) is None:
        return []  # they have been deleted meanwhile
    entry.unrated = challenge.rated and player == challenge.sender and not waits
    entry.rating_changes = {
        one.player: one.rating_change for one in record.finishers if one.rating_change is not None
    }
    is_new = await services[ChallengeStore].add_entry(challenge, entry)
    table = await services[ChallengeStore].load(challenge.code) or table
    if player not in table.entries:
        return []
    if player == challenge.sender or not challenge.rated:
        await services[ChallengeStore].note(player, challenge)
    if waits:
        await services[ChallengeStore].offer(challenge.code, rating.points)
    elif table.is_decided:
        await services[ChallengeStore].withdraw(challenge.code)
        if first := table.entries.get(challenge.sender):
            await services.races.close(first.shard, first.race, services.settings.replay_ms)

    marked, news = [], dict[str, Duel | None]()
    for other in table.passed_on_by & table.entries.keys() - {player}:
        news[other] = table.duel(other, player)
    for rival, duel in table.duels_settled_by(player).items():
        news[rival] = theirs = table.duel(rival, player)
        # A match's second race has both its players, and so counts their duel itself.
        is_between_people = not (entry.bot or table.entries[rival].bot)
        if is_between_people and not challenge.rated and challenge.name_key is None:
            for one, other, how in ((player, rival, duel), (rival, player, theirs)):
                marked.append((one, mark := f"{record.race}:{other}"))
                await services[CareerStore].count_duel(one, other, how, mark, read_at)
    if player == challenge.sender and challenge.to and challenge.to not in table.entries:
        news[challenge.to] = None
    name = table.naming.name(player, (await services.players.names([player]))[player])
    for rival, result in news.items():
        await services[ChallengeStore].note(rival, challenge, is_news=True)
        if is_new:
            what = "matched" if challenge.rated else "raced" if result else "sent_back"
            change = entry.rating_changes.get(rival)
            told = events.ChallengeNews(challenge.code, what, player, name, result, change)
            await services.players.tell(rival, table.naming.for_reader(told, rival))
    return marked
