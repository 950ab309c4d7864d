"""Answers requests about challenges. `me` is empty for a stranger over HTTP."""

from basepyramid_protocol import events
from basepyramid_server.challenge import messages
from basepyramid_server.challenge.messages import Reader
from basepyramid_server.node.league.challenges import Challenges
from basepyramid_server.node.net.rate_limits import AddressLimits
from basepyramid_server.store.challenges import NoSuchChallenge
from basepyramid_server.store.store import Store

READS_A_LOOKUP, ENTRIES_A_LOOKUP = 4, 100


class ChallengeQueries:
    def __init__(self, store: Store, challenges: Challenges) -> None:
        self._store, self._challenges = store, challenges

    async def challenge(self, typed: str, me: str, *, is_seen: bool = False) -> events.Challenge:
        """With `is_seen`, it is no longer news."""
        store = self._store
        sent = (await store.challenges.find(typed)).challenge
        # Each of these counts a run that has just ended, so the table is read after them.
        is_running = bool(me and await self._challenges.running(sent, me))
        sender_is_playing = bool(await self._challenges.running(sent, sent.sender))
        is_open = await self._challenges.is_open(sent)
        has_news = is_seen and await store.challenges.clear_news(me, sent.code)
        table = await store.challenges.find(sent.code)
        if sent.rated and me not in table.entries:
            raise NoSuchChallenge
        rivals = await store.careers.rivals(me) if me else {}
        reader = Reader(me, store.database.now(), rivals, is_running, has_news)
        shown = table.ranked()
        names = await store.players.names(messages.people_in(table, shown))
        answer = messages.challenge(table, shown, names, reader, is_open=is_open)
        answer.sender_is_playing = sender_is_playing
        return answer

    async def listed(self, me: str, address: AddressLimits) -> events.Challenges:
        store, answer = self._store, events.Challenges([], [])
        if not (tables := await store.challenges.tables_of(me)):
            return answer
        entries = sum(len(table.entries) for table in tables)
        address.spend_here("lookups", len(tables) // READS_A_LOOKUP + entries // ENTRIES_A_LOOKUP)
        briefs = [(table, messages.in_brief(table, me)) for table in tables]
        names = await store.players.names(
            player for brief in briefs for player in messages.people_in(*brief)
        )
        rivals, news = await store.careers.rivals(me), await store.challenges.news_of(me)
        for table, shown in briefs:
            sent = table.challenge
            is_running = me not in table.entries and bool(await self._challenges.running(sent, me))
            reader = Reader(me, store.database.now(), rivals, is_running, sent.code in news)
            is_open = me in table.entries or await self._challenges.is_open(sent)
            message = messages.challenge(table, shown, names, reader, is_open=is_open)
            (answer.matches if sent.rated else answer.challenges).append(message)
        return answer

    async def runs_to_pace(self, code: str, me: str) -> dict[str, str]:
        """Gives the races of the sender's run and the leader's."""
        table = await self._store.challenges.load(code)
        if table is None or table.challenge.rated:
            return {}
        others = [one for _, one in table.ranked() if one.player != me]
        sender = [one for one in others if one.player == table.challenge.sender]
        return {one.player: one.race for one in sender + others[:1]}
