"""What an organiser does to a tournament. Each function changes it in place, or refuses."""

import msgspec

from basepyramid_protocol import requests
from basepyramid_protocol.days import DAY_MS
from basepyramid_protocol.errors import Code, Refusal, bad_input
from basepyramid_protocol.sentences import t
from basepyramid_protocol.variants import variant_named
from basepyramid_server.game.solver import search_for
from basepyramid_server.tournament.state import Terms, Tournament

FURTHEST_START_MS = 60 * DAY_MS
CLOCK_ERROR_MS = 120_000  # a start this far in the past is taken to mean now
MAX_LISTED = 500  # of the barred, and of the hidden; the earliest is then forgotten


def new_tournament(
    asked: requests.CreateTournament, organiser: str | None, codes: tuple[str, str], now: int
) -> Tournament:
    search_for(variant_named(asked.variant))
    starts_at = asked.starts_at_ms
    if starts_at is not None and not now - CLOCK_ERROR_MS <= starts_at <= now + FURTHEST_START_MS:
        raise bad_input(t("Choose a time to start that is in the next 60 days."))
    if asked.repeat and organiser and asked.club is None:
        raise bad_input(t("Only a club's tournament can repeat."))
    terms = msgspec.convert(asked, Terms, from_attributes=True)
    return Tournament(*codes, organiser, terms, now, starts_at, list(asked.seeds or ()))


def check_organiser(tournament: Tournament, player: str) -> None:
    if player != tournament.organiser:
        raise Refusal(Code.NOT_HOST, t("Only the tournament's organiser can do that."))


def start(tournament: Tournament, now: int, entrants: int) -> None:
    """Starts it, or cuts a break short. Asking again while a round is on does nothing."""
    _check_unfinished(tournament)
    if tournament.stage == "waiting":
        if tournament.is_together and not entrants:
            raise Refusal(Code.WRONG_STATE, t("Nobody has entered yet. Share its link first."))
        tournament.starts_at, tournament.paused_at = now, None
    elif tournament.next_round_at is not None:
        tournament.next_round_at, tournament.paused_at = now, None


def manage(tournament: Tournament, action: requests.OrganiserAction, player: str, now: int) -> None:
    """Does the part of an action that is in the tournament's own state."""
    if action in ("hide_name", "show_name"):
        others = [one for one in tournament.hidden if one != player]
        tournament.hidden = [*others, player][-MAX_LISTED:] if action == "hide_name" else others
    elif action == "bar":
        tournament.barred = list(dict.fromkeys([*tournament.barred, player]))[-MAX_LISTED:]
    elif action in ("lock", "unlock"):
        tournament.locked = action == "lock"
    elif action == "stop_repeating":
        tournament.terms.repeat = None
    elif action == "end":
        tournament.is_ending = True
        if tournament.stage == "waiting":  # calling one off calls off those that would follow it
            tournament.terms.repeat = None
    elif action == "pause":
        _check_unfinished(tournament)
        if not tournament.is_together or tournament.stage != "running":
            raise Refusal(
                Code.WRONG_STATE, t("Only one that is running at `together` pace can pause.")
            )
        tournament.paused_at = tournament.paused_at or now
    elif action == "resume" and tournament.paused_at is not None:
        tournament.paused_at = None
        if tournament.next_round_at is not None:
            tournament.next_round_at = max(tournament.next_round_at, now)


def check_may_enter(tournament: Tournament, player: str) -> None:
    """Refuses someone who is not yet an entrant, if they cannot become one."""
    _check_unfinished(tournament)
    if player in tournament.barred:
        raise Refusal(
            Code.LOCKED, t("The organiser removed you from this tournament. You can watch.")
        )
    if tournament.locked:
        raise Refusal(Code.LOCKED, t("The organiser has locked this tournament. You can watch."))


def _check_unfinished(tournament: Tournament) -> None:
    if tournament.stage == "finished" or tournament.is_ending:
        raise Refusal(Code.WRONG_STATE, t("That tournament is over. You can see its standings."))
