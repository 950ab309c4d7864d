"""What time does to a tournament: its start, its rounds and breaks, and its finish."""

from basepyramid_protocol.days import DAY_MS
from basepyramid_server.tournament.state import Heat, Tournament

# Each node deals a round to its own entrants. It stays open for at least the first of these, and
# a node may deal it for at most the second.
SHORTEST_ROUND_MS, DEALING_MS = 1000, 10_000
# A round that is this overdue was held up by an outage, and waits as long for players to return.
OUTAGE_MS = 8000
UNSTARTED_MS, PAUSED_MS = 7 * DAY_MS, DAY_MS  # after which it is taken to be abandoned
RETRY_MS = 250
OVERDUE_MS = 2000  # after its limit, a heat that has not been scored is looked for
HEAT_CHECK_MS = 5000


def close_if_due(it: Tournament, now: int, running: int, entrants: int) -> None:
    """Ends a round, or the whole tournament, once no heat is running."""
    if it.stage == "finished":
        return
    is_empty = it.stage == "waiting" and it.is_together and not entrants and _is_time(it, now)
    it.is_ending |= is_empty or now >= (_abandoned_at(it) or now + 1)
    if running:
        return
    if it.round_opened_at is not None:
        if not it.is_ending and now < _earliest_close(it):
            return
        it.round_opened_at, it.rounds_done = None, it.round
        it.next_round_at = now + it.terms.break_s * 1000
    is_over = it.rounds_done == it.terms.rounds or now >= (it.closes_at or now + 1)
    if it.is_ending or is_over:
        it.stage, it.finished_at, it.next_round_at, it.paused_at = "finished", now, None, None


def seeds_needed(it: Tournament, now: int) -> int:
    """Gives how many more deals must be chosen before what is due can begin."""
    if not _is_time(it, now):
        return 0
    return max(0, (it.round + 1 if it.is_together else it.terms.rounds) - len(it.seeds))


def open_if_due(it: Tournament, now: int) -> None:
    if not _is_time(it, now) or seeds_needed(it, now):
        return
    if it.is_together and it.next_round_at and now > it.next_round_at + OUTAGE_MS:
        it.next_round_at = now + OUTAGE_MS
        return
    it.stage, it.round, it.next_round_at = "running", it.round + 1, None
    if it.is_together:
        it.round_opened_at = now
    else:
        it.closes_at = now + it.terms.open_s * 1000


def dealing_until(it: Tournament) -> int:
    """Gives the time after which no new attempt may begin, which is 0 between rounds."""
    if it.is_ending or it.stage != "running":
        return 0
    if it.round_opened_at is None:
        return it.closes_at or 0
    return max(it.round_starts_at or 0, it.round_opened_at + DEALING_MS)


def is_in_play(it: Tournament, number: int) -> bool:
    """Says whether anybody may yet play, or is playing, a round that has begun."""
    if it.is_together:
        return it.round == number and it.round_opened_at is not None
    return it.stage != "finished"


def may_yet_be_dealt(it: Tournament, now: int, *, is_entrant: bool) -> bool:
    """Says whether someone who has no attempt at the round in play could still get one."""
    if it.is_together and not is_entrant:  # they could enter, but only during the countdown
        return now <= (it.round_starts_at or 0)
    return now <= dealing_until(it)


def is_overdue(it: Tournament, heat: Heat, now: int) -> bool:
    longest_ms = 0 if it.is_ending else (it.terms.countdown_s + it.terms.time_limit_s) * 1000
    return now >= heat.claimed_at + longest_ms + OVERDUE_MS


def next_due(it: Tournament, now: int, running: int) -> int | None:
    if it.stage == "finished":
        return None if it.is_filed else now
    due = [_abandoned_at(it)]
    if running:
        due.append(now + (RETRY_MS if it.is_ending else HEAT_CHECK_MS))
    elif it.round_opened_at is not None:
        due.append(_earliest_close(it))
    elif it.paused_at is None or not it.is_together:
        due.append(it.starts_at if it.stage == "waiting" else it.next_round_at or it.closes_at)
    # What is due already is waiting for a deal.
    return min(
        (moment if moment > now else now + RETRY_MS for moment in filter(None, due)), default=None
    )


def _is_time(it: Tournament, now: int) -> bool:
    """Says whether a round should begin, or at `own` pace the tournament."""
    moment = it.starts_at if it.stage == "waiting" else it.next_round_at
    return moment is not None and now >= moment and it.paused_at is None and not it.is_ending


def _earliest_close(it: Tournament) -> int:
    return max(it.round_starts_at or 0, (it.round_opened_at or 0) + SHORTEST_ROUND_MS) + 1


def _abandoned_at(it: Tournament) -> int | None:
    if it.stage == "waiting" and it.starts_at is None:
        return it.created_at + UNSTARTED_MS
    return None if it.paused_at is None else it.paused_at + PAUSED_MS
