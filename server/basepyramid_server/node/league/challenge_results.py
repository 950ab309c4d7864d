"""Enters a finished attempt in its challenge, and tells those whom it concerns.

The attempt's claim stays until this is done, and every step can be repeated, as in results.py.
"""

from basepyramid_protocol import events
from basepyramid_server.challenge.state import Entry, Table
from basepyramid_server.race.history.rivals import Duel
from basepyramid_server.race.record import Record
from basepyramid_server.store.store import Store

# After a waiting run has closed, a rival who began just before then has long since finished.
LAPSE_MS = 2 * 3_600_000


class ChallengeResults:
    def __init__(self, store: Store, keep_ms: int) -> None:
        self._store, self._keep_ms = store, keep_ms

    async def enter(self, shard: int, record: Record, read_at: int) -> bool:
        """Gives whether the race should now be counted into careers.

        A waiting run is not, as a profile would give its end away. It is counted as part of the
        race that it is matched in, or else by itself once it has lapsed.
        """
        store = self._store
        if not (tables := await store.challenges.load_each([str(record.challenge)])):
            return True
        challenge = tables[0].challenge
        [runner] = [one for one in record.finishers if not one.recorded]
        waits = record.is_waiting_run
        ledger = store.challenges.ledger(challenge)
        if (attempt := await ledger.running(runner.player)) and attempt.race == record.race:
            entry = Entry.of(record, runner)
            entry.shard = shard if waits else 0
            marked = await self._add(tables[0], record, entry, read_at, waits=waits)
            await ledger.end(runner.player, record.race, played=False)
            for player, mark in marked:
                await store.careers.release_marks(mark, [player])
        if not waits:
            return True
        if tables[0].is_decided:
            await store.races.close(shard, record.race, self._keep_ms)
            return False
        if read_at < challenge.closes_at + LAPSE_MS:
            await store.races.put_off(shard, record.race, challenge.closes_at + LAPSE_MS)
            return False
        await store.challenges.withdraw(challenge.code)
        return True

    async def _add(
        self, table: Table, record: Record, entry: Entry, read_at: int, *, waits: bool
    ) -> list[tuple[str, str]]:
        """Gives each player and mark that was used to count a duel once."""
        store, challenge, player = self._store, table.challenge, entry.player
        if (rating := await store.careers.rating(player)) is None:
            return []  # they have been deleted meanwhile
        entry.unrated = challenge.rated and player == challenge.sender and not waits
        entry.rating_changes = {
            one.player: one.rating_change
            for one in record.finishers
            if one.rating_change is not None
        }
        is_new = await store.challenges.add_entry(challenge, entry)
        table = await store.challenges.load(challenge.code) or table
        if player not in table.entries:
            return []
        if player == challenge.sender or not challenge.rated:
            await store.challenges.note(player, challenge)
        if waits:
            await store.challenges.offer(challenge.code, rating.points)
        elif table.is_decided:
            await store.challenges.withdraw(challenge.code)
            if first := table.entries.get(challenge.sender):
                await store.races.close(first.shard, first.race, self._keep_ms)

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
                    await store.careers.count_duel(one, other, how, mark, read_at)
        if player == challenge.sender and challenge.to and challenge.to not in table.entries:
            news[challenge.to] = None
        name = table.naming.name(player, (await store.players.names([player]))[player])
        for rival, result in news.items():
            await store.challenges.note(rival, challenge, is_news=True)
            if is_new:
                what = "matched" if challenge.rated else "raced" if result else "sent_back"
                change = entry.rating_changes.get(rival)
                told = events.ChallengeNews(challenge.code, what, player, name, result, change)
                await store.players.tell(rival, table.naming.for_reader(told, rival))
        return marked
