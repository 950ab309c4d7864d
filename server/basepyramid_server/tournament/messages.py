"""Turns a tournament into its message, which holds no seed."""

from basepyramid_protocol import events
from basepyramid_server.tournament.state import Tournament


def tournament(it: Tournament, entrants: int, code: str, *, entered: bool) -> events.Tournament:
    """Describes it under the code that the reader came in by, so it reveals no other."""
    terms = it.terms
    return events.Tournament(
        tournament=code,
        name=terms.name,
        stage=it.stage,
        round=it.round,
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
        watch_code=it.watch_code,
        organiser=it.organiser,
        entered=entered,
        locked=it.locked,
        paused=it.paused_at is not None,
        club=terms.club,
        repeat=terms.repeat,
        starts_at_ms=it.starts_at,
        round_starts_at_ms=it.round_starts_at,
        next_round_at_ms=it.next_round_at,
        closes_at_ms=it.closes_at,
        standings_version=it.standings_version,
    )
