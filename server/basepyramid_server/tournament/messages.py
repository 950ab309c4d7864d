"""Turns a tournament into its message, which holds no seed."""

from basepyramid_protocol import events
from basepyramid_server.tournament.state import Tournament


def describe(
    tournament: Tournament, entrants: int, code: str, *, entered: bool
) -> events.Tournament:
    """Describes it under the code that the reader came in by, so it reveals no other."""
    terms = tournament.terms
    return events.Tournament(
        tournament=code,
        name=terms.name,
        stage=tournament.stage,
        round=tournament.round,
        rounds=terms.rounds,
        entrants=entrants,
        pace=terms.pace,
        variant=terms.variant,
        grade=terms.grade,
        lifelines=terms.lifelines,
        time_limit_s=terms.time_limit_s,
        watching=terms.watching,
        custom=bool(terms.seeds),
        generated_names=terms.generated_names,
        watch_code=tournament.watch_code,
        organiser=tournament.organiser,
        entered=entered,
        locked=tournament.locked,
        paused=tournament.paused_at is not None,
        club=terms.club,
        repeat=terms.repeat,
        starts_at_ms=tournament.starts_at,
        round_starts_at_ms=tournament.round_starts_at,
        next_round_at_ms=tournament.next_round_at,
        closes_at_ms=tournament.closes_at,
        standings_version=tournament.standings_version,
    )
