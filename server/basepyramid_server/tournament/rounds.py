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


def close_if_due(tournament: Tournament, now: int, running: int, entrants: int) -> None:
    """Ends a round, or the whole tournament, once no heat is running."""
    if tournament.stage == "finished":
        return
    is_empty = (
        tournament.stage == "waiting"
        and tournament.is_together
        and not entrants
        and _is_time(tournament, now)
    )
    tournament.is_ending |= is_empty or now >= (_abandoned_at(tournament) or now + 1)
    if running:
        return
    if tournament.round_opened_at is not None:
        if not tournament.is_ending and now < _earliest_close(tournament):
            return
        tournament.round_opened_at, tournament.rounds_done = None, tournament.round
        tournament.next_round_at = now + tournament.terms.break_s * 1000
    is_over = tournament.rounds_done == tournament.terms.rounds or now >= (
        tournament.closes_at or now + 1
    )
    if tournament.is_ending or is_over:
        tournament.stage, tournament.finished_at, tournament.next_round_at, tournament.paused_at = (
            "finished",
            now,
            None,
            None,
        )


def seeds_needed(tournament: Tournament, now: int) -> int:
    """Gives how many more deals must be chosen before what is due can begin."""
    if not _is_time(tournament, now):
        return 0
    return max(
        0,
        (tournament.round + 1 if tournament.is_together else tournament.terms.rounds)
        - len(tournament.seeds),
    )


def open_if_due(tournament: Tournament, now: int) -> None:
    if not _is_time(tournament, now) or seeds_needed(tournament, now):
        return
    if (
        tournament.is_together
        and tournament.next_round_at
        and now > tournament.next_round_at + OUTAGE_MS
    ):
        tournament.next_round_at = now + OUTAGE_MS
        return
    tournament.stage, tournament.round, tournament.next_round_at = (
        "running",
        tournament.round + 1,
        None,
    )
    if tournament.is_together:
        tournament.round_opened_at = now
    else:
        tournament.closes_at = now + tournament.terms.open_s * 1000


def dealing_until(tournament: Tournament) -> int:
    """Gives the time after which no new attempt may begin, which is 0 between rounds."""
    if tournament.is_ending or tournament.stage != "running":
        return 0
    if tournament.round_opened_at is None:
        return tournament.closes_at or 0
    return max(tournament.round_starts_at or 0, tournament.round_opened_at + DEALING_MS)


def is_in_play(tournament: Tournament, number: int) -> bool:
    """Says whether anybody may yet play, or is playing, a round that has begun."""
    if tournament.is_together:
        return tournament.round == number and tournament.round_opened_at is not None
    return tournament.stage != "finished"


def may_yet_be_dealt(tournament: Tournament, now: int, *, is_entrant: bool) -> bool:
    """Says whether someone who has no attempt at the round in play could still get one."""
    if tournament.is_together and not is_entrant:  # they could enter, but only during the countdown
        return now <= (tournament.round_starts_at or 0)
    return now <= dealing_until(tournament)


def is_overdue(tournament: Tournament, heat: Heat, now: int) -> bool:
    longest_ms = (
        0
        if tournament.is_ending
        else (tournament.terms.countdown_s + tournament.terms.time_limit_s) * 1000
    )
    return now >= heat.claimed_at + longest_ms + OVERDUE_MS


def next_due(tournament: Tournament, now: int, running: int) -> int | None:
    if tournament.stage == "finished":
        return None if tournament.is_filed else now
    due = [_abandoned_at(tournament)]
    if running:
        due.append(now + (RETRY_MS if tournament.is_ending else HEAT_CHECK_MS))
    elif tournament.round_opened_at is not None:
        due.append(_earliest_close(tournament))
    elif tournament.paused_at is None or not tournament.is_together:
        due.append(
            tournament.starts_at
            if tournament.stage == "waiting"
            else tournament.next_round_at or tournament.closes_at
        )
    # What is due already is waiting for a deal.
    return min(
        (moment if moment > now else now + RETRY_MS for moment in filter(None, due)), default=None
    )


def _is_time(tournament: Tournament, now: int) -> bool:
    """Says whether a round should begin, or at `own` pace the tournament."""
    moment = tournament.starts_at if tournament.stage == "waiting" else tournament.next_round_at
    return (
        moment is not None
        and now >= moment
        and tournament.paused_at is None
        and not tournament.is_ending
    )


def _earliest_close(tournament: Tournament) -> int:
    return (
        max(tournament.round_starts_at or 0, (tournament.round_opened_at or 0) + SHORTEST_ROUND_MS)
        + 1
    )


def _abandoned_at(tournament: Tournament) -> int | None:
    if tournament.stage == "waiting" and tournament.starts_at is None:
        return tournament.created_at + UNSTARTED_MS
    return None if tournament.paused_at is None else tournament.paused_at + PAUSED_MS
