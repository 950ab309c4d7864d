"""What time does to a tournament: its start, its rounds and breaks, and its finish."""

from basepyramid_protocol.days import DAY_MS
from basepyramid_server.features.tournaments.rules.state import Heat, Tournament
from basepyramid_server.race.access import Lock

# Each node deals a round to its own entrants, so it stays open for at least this long.
SHORTEST_ROUND_MS = 1000
# A round that is this overdue was held up by an outage, and waits as long for players to return.
OUTAGE_MS = 8000
UNSTARTED_MS, PAUSED_MS = 7 * DAY_MS, DAY_MS  # after which it is taken to be abandoned
RETRY_MS = 250
OVERDUE_MS = 2000  # after its limit, a heat that has not been scored is looked for
HEAT_CHECK_MS = 5000


def make_up_for_outage(tournament: Tournament, now: int, lost_ms: int) -> None:
    """Gives a running round the time that the store has lost, as each of its heats is given it."""
    lost = 0 if tournament.lost_ms is None else lost_ms - tournament.lost_ms
    tournament.lost_ms = lost_ms
    if lost <= 0 or tournament.round_opened_at is None:
        return
    if now - lost < (tournament.round_starts_at or 0):
        tournament.round_opened_at += lost
    else:
        tournament.round_extra_ms += lost


def close_if_due(
    tournament: Tournament, now: int, running: int, entrants: int, *, is_undealt: bool
) -> None:
    """Ends a round, or the whole tournament, once no heat is running.

    A round that `is_undealt` has entrants, all of whom are away. It waits for them until its limit.
    """
    if tournament.stage == "finished":
        return
    needs_entrants = tournament.stage == "waiting" and tournament.is_together and not entrants
    is_called_off = needs_entrants and _is_time(tournament, now)
    tournament.is_ending |= is_called_off or _has_come(_abandoned_at(tournament), now)
    if running:
        return
    if tournament.round_opened_at is not None:
        if not tournament.is_stopping_heats and now < _earliest_close(tournament, is_undealt):
            return
        tournament.round_opened_at, tournament.rounds_done = None, tournament.round
        tournament.round_extra_ms, tournament.is_round_cut = 0, False
        tournament.next_round_at = now + tournament.terms.break_s * 1000
    has_had_all = tournament.rounds_done == tournament.terms.rounds
    if tournament.is_ending or has_had_all or _has_come(tournament.closes_at, now):
        tournament.stage, tournament.finished_at = "finished", now
        tournament.next_round_at = tournament.paused_at = None


def seeds_needed(tournament: Tournament, now: int) -> int:
    """Gives how many more deals must be chosen before what is due can begin."""
    wanted = tournament.round + 1 if tournament.is_together else tournament.terms.rounds
    return max(0, wanted - len(tournament.seeds)) if _is_time(tournament, now) else 0


def open_if_due(tournament: Tournament, now: int) -> None:
    if not _is_time(tournament, now) or seeds_needed(tournament, now):
        return
    if tournament.next_round_at and now > tournament.next_round_at + OUTAGE_MS:
        tournament.next_round_at = now + OUTAGE_MS
        return
    tournament.stage, tournament.next_round_at = "running", None
    tournament.round += 1
    if tournament.is_together:
        tournament.round_opened_at = now
    else:
        tournament.closes_at = now + tournament.terms.open_s * 1000


def dealing_until(tournament: Tournament) -> int:
    """Gives the time after which no new attempt may begin, which is 0 between rounds."""
    if tournament.is_over or tournament.is_round_cut:
        return 0
    return tournament.round_ends_at or tournament.closes_at or 0


def is_in_play(tournament: Tournament, number: int) -> bool:
    """Says whether anybody may yet play, or is playing, a round that has begun."""
    if tournament.is_together:
        return tournament.round == number and tournament.round_opened_at is not None
    return tournament.stage != "finished"


def lock_of(tournament: Tournament) -> Lock:
    """Gives the lock that is on a round while it is in play."""
    if tournament.is_together:
        return "round_together"
    return "club_round_at_own_pace" if tournament.terms.club else "round_at_own_pace"


def may_yet_be_dealt(tournament: Tournament, now: int, entered_at: int | None) -> bool:
    """Says whether someone who has no attempt at the round in play could still get one.

    Someone who has not entered could do so now.
    """
    starts_at = tournament.round_starts_at
    is_in_time = starts_at is None or (entered_at or now) <= starts_at
    return is_in_time and now <= dealing_until(tournament)


def has_round_for_newcomer(tournament: Tournament, now: int) -> bool:
    is_last = tournament.is_together and tournament.round == tournament.terms.rounds
    return not is_last or may_yet_be_dealt(tournament, now, None)


def is_overdue(tournament: Tournament, heat: Heat, now: int) -> bool:
    terms = tournament.terms
    longest_ms = (terms.countdown_s + terms.time_limit_s) * 1000
    return now >= heat.claimed_at + (0 if tournament.is_stopping_heats else longest_ms) + OVERDUE_MS


def next_due(
    tournament: Tournament, now: int, running: int, *, is_undealt: bool = False
) -> int | None:
    if tournament.stage == "finished":
        return None if tournament.is_filed else now
    due = [_abandoned_at(tournament)]
    if running:
        due.append(now + (RETRY_MS if tournament.is_stopping_heats else HEAT_CHECK_MS))
    elif tournament.round_opened_at is not None:
        due.append(_earliest_close(tournament, is_undealt))
    elif tournament.paused_at is None:
        due.append(_next_opening(tournament) or tournament.closes_at)
    # What is due already is waiting for a deal.
    return min(
        (moment if moment > now else now + RETRY_MS for moment in filter(None, due)), default=None
    )


def _has_come(moment: int | None, now: int) -> bool:
    return moment is not None and now >= moment


def _next_opening(tournament: Tournament) -> int | None:
    return tournament.starts_at if tournament.stage == "waiting" else tournament.next_round_at


def _is_time(tournament: Tournament, now: int) -> bool:
    """Says whether a round should begin, or at `own` pace the tournament."""
    is_held = tournament.paused_at is not None or tournament.is_ending
    return not is_held and _has_come(_next_opening(tournament), now)


def _earliest_close(tournament: Tournament, is_undealt: bool) -> int:
    if is_undealt:
        return (tournament.round_ends_at or 0) + 1
    dealt_by = (tournament.round_opened_at or 0) + SHORTEST_ROUND_MS
    return max(tournament.round_starts_at or 0, dealt_by) + 1


def _abandoned_at(tournament: Tournament) -> int | None:
    if tournament.stage == "waiting" and tournament.starts_at is None:
        return tournament.created_at + UNSTARTED_MS
    return None if tournament.paused_at is None else tournament.paused_at + PAUSED_MS
