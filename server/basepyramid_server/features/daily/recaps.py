"""Tells a player how their day went: in brief with `day`, and in full with `recap`."""

from basepyramid_protocol import days, events, requests
from basepyramid_protocol.cards import CARDS
from basepyramid_protocol.variants import BASE
from basepyramid_server.features.careers.profile import SHOWING_PROFILE
from basepyramid_server.features.careers.rules.career import Outcome
from basepyramid_server.features.careers.tables import SMALL_FIELD, Row, TableStore
from basepyramid_server.features.clubs.handlers import charge_for_reading
from basepyramid_server.features.clubs.store import Club, ClubStore
from basepyramid_server.features.daily.attempts import DailyAttempts, day_asked
from basepyramid_server.features.daily.leaderboards import entry_of
from basepyramid_server.features.daily.locks import locked_runs, open_day_gives_help
from basepyramid_server.features.daily.rules import PlayedDays, grade_of_day, share_line, share_text
from basepyramid_server.features.daily.store import DailyStore, table_of
from basepyramid_server.game.line import Line
from basepyramid_server.net.dispatch import Caller, Requester, handler
from basepyramid_server.race.names.reserved_names import BANNED
from basepyramid_server.race.room import Room
from basepyramid_server.runtime.services import Services

RECENT_DAYS, DAYS_IN_A_PROFILE = 7, 366
CLUB_LEADERS = 3
YET_TO_PLAY, IN_ONE_CLUB = 10, 100  # how many of those who have yet to play are named
ANY_MS = 2**32
# The worst run in each band of the field: its cards left, and for a clear its time.
BANDS = (
    *((0, ms) for ms in (59_999, 119_999, 239_999, ANY_MS)),
    *((left, ANY_MS) for left in (10, 20, 30, len(CARDS))),
)


@handler("lookups", after_last_race=True)
async def day(caller: Caller, asked: requests.Day) -> events.Day:
    services, me, daily = caller.services, caller.player, caller.services[DailyAttempts]
    day = day_asked(asked.day, now := await services[DailyStore].now())
    today, yesterday = now.today, days.shift(now.today, -1)
    # These come first, as they count any attempt that has just ended.
    room = await (daily.resumable if day == today else daily.running)(day, me)
    making_up = _has_begun(await daily.resumable(today, me, make_up=True))
    recent = _days_up_to(today)
    attempts, played = await services[DailyStore].history(me, [day, *recent])
    page = await services[TableStore].page(table_of(day, "day"), 0, 1, me)
    place = page.mine.place if page.mine else None
    streak = await _streak(services, me, played, today)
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
        cleared=await services[DailyStore].count_clears(day) if outcome else None,
        time_zone=now.calendar.zone,
        grade=grade_of_day(day),
        beaten=page.beaten,
        recent=tuple(attempts[one].as_day() for one in recent if one in attempts),
        make_up="running" if making_up else "open" if can_make_up else None,
        streak_if_made_up=played.plus([yesterday]).streak(today) if can_make_up else None,
        locked=is_open and not open_day_gives_help(services, has_finished=bool(outcome)),
        yesterday_race=attempts[yesterday].race if yesterday in attempts else None,
        running_day=room.race.day if room and _has_begun(room) else None,
    )


@handler("lookups", "replays", after_last_race=True)
async def recap(caller: Caller, asked: requests.Recap) -> events.Recap:
    services, me = caller.services, caller.player
    day = day_asked(asked.day, now := await services[DailyStore].now())
    if asked.club is None:
        clubs, named = await services[ClubStore].of(me), YET_TO_PLAY
    else:
        clubs, named = [await services[ClubStore].as_member(asked.club, me)], IN_ONE_CLUB
    charge_for_reading(clubs, caller.address)
    recap = events.Recap(day, [await _club_day(services, club, day, me, named) for club in clubs])
    attempts, played = await services[DailyStore].history(me, [day, *_days_up_to(now.today)])
    if attempt := attempts.get(day):
        is_latest = days.between(day, now.today) <= 1
        streak = played.streak(now.today) if is_latest else 0
        recap.standing = await _left_standing(services, attempt, me)
        recap.share = share_text(attempt, recap.standing, streak)
        page = await services[TableStore].page(table_of(day, "day"), 0, SMALL_FIELD, me)
        if page.total < SMALL_FIELD:
            recap.entries = await _entries(services, page.rows, day, me)
        else:
            recap.bands = await _bands(services, day, attempt)
    return recap


@SHOWING_PROFILE.add
async def _add_days(caller: Requester, asked: requests.Profile, profile: events.Profile) -> None:
    daily = caller.services[DailyStore]
    today = profile.today = (await daily.now()).today
    played = await daily.played(profile.player, today)
    profile.streak = await _streak(caller.services, profile.player, played, today)
    profile.best_streak = played.best_streak()
    todays = [one for one in (*profile.recent, *profile.best) if one.day == today]
    if todays and await locked_runs(caller.services, today, caller.player, [profile.player]):
        for outcome in todays:
            outcome.race = None
    if asked.days and (shown := played.latest(DAYS_IN_A_PROFILE)):
        attempts, _ = await daily.history(profile.player, shown)
        profile.days = tuple(attempts[day].as_day() for day in sorted(attempts))


async def _streak(services: Services, player: str, played: PlayedDays, today: str) -> int:
    """Gives a streak, which yesterday's attempt keeps alive while it runs past midnight."""
    streak, before = played.streak(today), played.streak(yesterday := days.shift(today, -1))
    if before and not streak and await services[DailyAttempts].running(yesterday, player):
        return before
    return streak


async def _left_standing(
    services: Services, attempt: Outcome, player: str
) -> tuple[bool, ...] | None:
    if not attempt.left:
        return (False,) * len(BASE.layout)
    if (race := await services.races.in_shard(attempt.shard or 0, attempt.race)) is None:
        return None
    board = race.record.dealt().after(Line(step.move for step in race.steps[player]).moves)
    return tuple(card is not None for card in board.tableau)


async def _bands(services: Services, day: str, attempt: Outcome) -> tuple[events.Band, ...]:
    up_to = await services[TableStore].count_up_to(table_of(day, "day"), BANDS)
    mine = next(band for band in BANDS if (attempt.left, attempt.ms) <= band)
    return tuple(
        events.Band(left, None if ms == ANY_MS else ms, count - better, (left, ms) == mine)
        for (left, ms), count, better in zip(BANDS, up_to, [0, *up_to], strict=False)
    )


async def _club_day(
    services: Services, club: Club, day: str, me: str, named: int
) -> events.ClubDay:
    size = len(club.members)
    page = await services[TableStore].page_among(club.members, table_of(day, "day"), 0, size, me)
    played = await services[DailyStore].ledger(day).races(club.members)  # unranked attempts too
    waiting = [one for one in club.members if one not in played][:named]
    names = await services.players.names(waiting)
    banned = {player for player, name in names.items() if name == BANNED}
    return events.ClubDay(
        club=club.id,
        name=club.name,
        members=size - len(banned),
        played=len(played),
        cleared=sum(row.sort_key[0] == 0 for row in page.rows),
        place=page.mine.place if page.mine else None,
        leaders=await _entries(services, page.rows[:CLUB_LEADERS], day, me),
        yet_to_play=[events.Member(one, names[one]) for one in waiting if one not in banned],
    )


async def _entries(
    services: Services, rows: list[Row], day: str, me: str
) -> tuple[events.Entry, ...]:
    players = [row.player for row in rows]
    names = await services.players.names(players)
    races = await services[DailyStore].ledger(day).races(players)
    locked = await locked_runs(services, day, me, races)
    return tuple(entry_of(row, names, races, locked=locked) for row in rows)


def _days_up_to(today: str) -> list[str]:
    return [days.shift(today, -ago) for ago in reversed(range(RECENT_DAYS))]


def _has_begun(room: Room | None) -> bool:
    return room is not None and room.state != "waiting"
