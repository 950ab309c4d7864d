"""Turns a tournament into its message, which holds no seed."""

from collections.abc import Sequence

from msgspec import Struct

from basepyramid_protocol import events
from basepyramid_protocol.fields import fields_for
from basepyramid_server.features.tournaments.rules import organising
from basepyramid_server.features.tournaments.rules.entrants import Entry, Turn
from basepyramid_server.features.tournaments.rules.standings import Row
from basepyramid_server.features.tournaments.rules.state import Tournament


class Reader(Struct, frozen=True):
    """All that makes one reader's message differ from another's."""

    code: str  # the one that they came in by, so that it reveals no other
    entered: bool = False
    organises: bool = False
    entry: Entry | None = None
    can_enter: bool = False
    turn: Turn | None = None
    dealt: int | None = None
    elsewhere: bool = False


def describe(
    tournament: Tournament, entrants: int, reader: Reader, upcoming: Tournament | None = None
) -> events.Tournament:
    """`upcoming` is the next in its series."""
    terms, only_watches = tournament.terms, reader.code == tournament.watch_code
    next_code = (upcoming.watch_code if only_watches else upcoming.code) if upcoming else None
    return events.Tournament(
        tournament=reader.code,
        entrants=entrants,
        custom=bool(terms.seeds),
        paused=tournament.paused_at is not None,
        starts_at_ms=tournament.starts_at,
        round_starts_at_ms=tournament.round_starts_at,
        round_ends_at_ms=tournament.round_ends_at,
        next_round_at_ms=tournament.next_round_at,
        closes_at_ms=tournament.closes_at,
        can_enter=reader.can_enter and not only_watches,
        actions=organising.actions(tournament, entrants) if reader.organises else (),
        next_tournament=next_code,
        next_starts_at_ms=upcoming.starts_at if upcoming else None,
        **fields_for(events.Tournament, tournament),
        **fields_for(events.Tournament, terms, "starts_at_ms"),
        **fields_for(events.Tournament, reader, "can_enter"),
    )


def replay_round(
    tournament: Tournament, number: int, rows: Sequence[Row], *, has_part: bool
) -> events.ReplayRound:
    """Says which round a heat was of. `rows` are its players'."""
    scores = {row.player: row.rounds[number - 1] for row in rows}
    places = {player: score.place for player, score in scores.items() if score and score.place}
    code = tournament.code if has_part or tournament.terms.public else None
    size = sum(tournament.round_sizes[number - 1 : number])
    return events.ReplayRound(tournament.terms.name, number, code, size or None, places)
