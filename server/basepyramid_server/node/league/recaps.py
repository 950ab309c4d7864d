"""Tells a player how their day went: in brief with `day`, and in full with `recap`."""

from basepyramid_protocol import days, events, requests
from basepyramid_protocol.cards import CARDS
from basepyramid_protocol.variants import BASE
from basepyramid_server.game.line import Line
from basepyramid_server.node.league.clubs import charge_for_reading
from basepyramid_server.node.league.daily import DailyChallenge, day_asked
from basepyramid_server.node.league.locks import DealLocks
from basepyramid_server.node.league.tables import entry_of
from basepyramid_server.node.net.rate_limits import AddressLimits
from basepyramid_server.race.history.career import Outcome
from basepyramid_server.race.history.sharing import share_line, share_text
from basepyramid_server.race.names.reserved_names import BANNED
from basepyramid_server.race.new_rooms import grade_of_day
from basepyramid_server.race.room import Room
from basepyramid_server.store.clubs import Club
from basepyramid_server.store.leaderboards import SMALL_FIELD, Row, table_of
from basepyramid_server.store.store import Store

RECENT_DAYS = 7
CLUB_LEADERS = 3
YET_TO_PLAY, YET_TO_PLAY_IN_ONE_CLUB = 10, 100  # how many are named
ANY_MS = 2**32
# The worst run in each band of the field: its cards left, and for a clear its time.
BANDS = (
    *((0, ms) for ms in (59_999, 119_999, 239_999, ANY_MS)),
    *((left, ANY_MS) for left in (10, 20, 30, len(CARDS))),
)


class Recaps:
    def __init__(self, store: Store, daily: DailyChallenge, locks: DealLocks) -> None:
        self._store, self._daily, self._locks = store, daily, locks

    async def day(self, asked: requests.Day, me: str) -> events.Day:
        store, daily = self._store, self._daily
        day = day_asked(asked.day, now := await store.daily.now())
        today, yesterday = now.today, days.shift(now.today, -1)
        # These come first, as they count any attempt that has just ended.
        room = await (daily.resumable if day == today else daily.running)(day, me)
        making_up = _has_begun(await daily.resumable(today, me, make_up=True))
        recent = _days_up_to(today)
        attempts, played = await store.daily.history(me, [day, *recent])
        page = await store.leaderboards.page(table_of(day, "day"), 0, 1, me)
        place, streak = page.mine.place if page.mine else None, played.streak(today)
        outcome = attempts.get(day)
        is_overrunning = room is not None and room.race.day == yesterday
        can_make_up = yesterday not in attempts and not is_overrunning
        is_open = day == today or await daily.is_open(day)
        return events.Day(
            day=day,
            today=today,
            next_at_ms=now.calendar.ends_at(today),
            attempt="running" if _has_begun(room) else "finished" if outcome else "none",
            outcome=outcome.shown(to_owner=True) if outcome else None,
            place=place,
            total=page.total,
            streak=streak,
            best_streak=played.best_streak(),
            share=share_line(outcome, place, page.total, streak) if outcome else None,
            cleared=await store.leaderboards.count_clears(day) if outcome else None,
            time_zone=now.calendar.zone,
            grade=grade_of_day(day),
            beaten=page.beaten,
            recent=tuple(attempts[one].as_day() for one in recent if one in attempts),
            make_up="running" if making_up else "open" if can_make_up else None,
            streak_if_made_up=played.plus([yesterday]).streak(today) if can_make_up else None,
            locked=is_open and not self._locks.open_day_gives_help(has_finished=bool(outcome)),
            yesterday_race=attempts[yesterday].race if yesterday in attempts else None,
        )

    async def recap(self, asked: requests.Recap, me: str, address: AddressLimits) -> events.Recap:
        store = self._store
        day = day_asked(asked.day, now := await store.daily.now())
        if asked.club is None:
            clubs, named = await store.clubs.of(me), YET_TO_PLAY
        else:
            clubs, named = [await store.clubs.as_member(asked.club, me)], YET_TO_PLAY_IN_ONE_CLUB
        charge_for_reading(clubs, address)
        recap = events.Recap(day, [await self._club_day(club, day, me, named) for club in clubs])
        attempts, played = await store.daily.history(me, [day, *_days_up_to(now.today)])
        if attempt := attempts.get(day):
            is_latest = days.between(day, now.today) <= 1
            streak = played.streak(now.today) if is_latest else 0
            recap.standing = await self._left_standing(attempt, me)
            recap.share = share_text(attempt, recap.standing, streak)
            page = await store.leaderboards.page(table_of(day, "day"), 0, SMALL_FIELD, me)
            if page.total < SMALL_FIELD:
                recap.entries = await self._entries(page.rows, day, me)
            else:
                recap.bands = await self._bands(day, attempt)
        return recap

    async def _left_standing(self, attempt: Outcome, player: str) -> tuple[bool, ...] | None:
        if not attempt.left:
            return (False,) * len(BASE.layout)
        if (race := await self._store.races.in_shard(attempt.shard or 0, attempt.race)) is None:
            return None
        board = race.record.dealt().after(Line(step.move for step in race.steps[player]).moves)
        return tuple(card is not None for card in board.tableau)

    async def _bands(self, day: str, attempt: Outcome) -> tuple[events.Band, ...]:
        up_to = await self._store.leaderboards.count_up_to(table_of(day, "day"), BANDS)
        mine = next(band for band in BANDS if (attempt.left, attempt.ms) <= band)
        return tuple(
            events.Band(left, None if ms == ANY_MS else ms, count - better, (left, ms) == mine)
            for (left, ms), count, better in zip(BANDS, up_to, [0, *up_to], strict=False)
        )

    async def _club_day(self, club: Club, day: str, me: str, named: int) -> events.ClubDay:
        store, size = self._store, len(club.members)
        page = await store.leaderboards.page_among(club.members, table_of(day, "day"), 0, size, me)
        played = await store.daily.ledger(day).races(club.members)  # unranked attempts too
        waiting = [one for one in club.members if one not in played]
        names = await store.players.names(waiting[:named])
        banned = {player for player, name in names.items() if name == BANNED}
        return events.ClubDay(
            club=club.id,
            name=club.name,
            members=size - len(banned),
            played=len(played),
            cleared=sum(row.sort_key[0] == 0 for row in page.rows),
            place=page.mine.place if page.mine else None,
            leaders=await self._entries(page.rows[:CLUB_LEADERS], day, me),
            yet_to_play=[
                events.Member(one, names[one]) for one in waiting[:named] if one not in banned
            ],
        )

    async def _entries(self, rows: list[Row], day: str, me: str) -> tuple[events.Entry, ...]:
        players = [row.player for row in rows]
        names = await self._store.players.names(players)
        races = await self._store.daily.ledger(day).races(players)
        locked = await self._locks.locked_runs(day, me, races)
        return tuple(entry_of(row, names, races, locked=locked) for row in rows)


def _days_up_to(today: str) -> list[str]:
    return [days.shift(today, -ago) for ago in reversed(range(RECENT_DAYS))]


def _has_begun(room: Room | None) -> bool:
    return room is not None and room.state != "waiting"
