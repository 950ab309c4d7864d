"""What an organiser does to a tournament. Each function changes it in place, or refuses."""

import msgspec

from basepyramid_protocol import Code, Refusal, bad_input, requests, t
from basepyramid_protocol.days import DAY_MS
from basepyramid_protocol.variants import variant_named
from basepyramid_server.features.tournaments.rules.state import Terms, Tournament
from basepyramid_server.game.solver import search_for

FURTHEST_START_MS = 60 * DAY_MS
CLOCK_ERROR_MS = 120_000  # a start this far in the past is taken to mean now
MAX_LISTED = 500  # of the barred, and of the hidden; the earliest is then forgotten
OF_A_PLAYER = ("remove", "bar", "unbar", "hide_name", "show_name", "strike")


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


def manage(
    tournament: Tournament, action: requests.OrganiserAction, now: int, number: int | None = None
) -> None:
    """Does an action that is not on a player. `end_round` ends no round but `number`, if given."""
    if action in ("lock", "unlock"):
        tournament.locked = action == "lock"
    elif action == "stop_repeating":
        tournament.terms.repeat = None
    elif action == "end":
        end(tournament, now)
    elif action == "end_round":
        starts_at = tournament.round_starts_at
        if starts_at is None or now < starts_at or number not in (None, tournament.round):
            raise Refusal(Code.WRONG_STATE, t("That round is not being played."))
        tournament.is_round_cut = True
    elif action == "pause":
        _check_unfinished(tournament)
        if not tournament.is_together or tournament.stage != "running":
            why = t("Only one that is running at `together` pace can pause.")
            raise Refusal(Code.WRONG_STATE, why)
        tournament.paused_at = tournament.paused_at or now
    elif action == "resume":
        _resume(tournament, now)


def judge(tournament: Tournament, action: requests.OrganiserAction, player: str) -> None:
    """Hides, shows, bars or lets back a player. A name stays hidden after its bar is lifted."""

    def listing(players: list[str], is_listed: bool) -> list[str]:
        others = [one for one in players if one != player]
        return [*others, player][-MAX_LISTED:] if is_listed else others

    if action in ("hide_name", "show_name", "bar"):
        tournament.hidden = listing(tournament.hidden, action != "show_name")
    if action in ("bar", "unbar"):
        tournament.barred = listing(tournament.barred, action == "bar")
    tournament.standings_version += 1


def end(tournament: Tournament, now: int) -> None:
    if tournament.is_over:
        return
    tournament.is_ending = True
    if tournament.stage == "waiting":  # calling one off calls off those that would follow it
        tournament.terms.repeat = None
    elif now < (tournament.round_starts_at or 0):  # no card was shown, so it was not played
        tournament.round, tournament.round_opened_at = tournament.rounds_done, None


def lose_organiser(tournament: Tournament, now: int) -> None:
    """Lets one whose organiser is deleted run by itself, or calls it off if it waits for them."""
    tournament.terms.repeat = None
    _resume(tournament, now)
    if tournament.stage == "waiting" and tournament.starts_at is None:
        end(tournament, now)


def actions(tournament: Tournament, entrants: int) -> tuple[str, ...]:
    """Gives what is worth offering its organiser now, apart from the actions on a player."""
    if tournament.is_over:
        return ()
    can_begin = tournament.stage == "waiting" and (entrants > 0 or not tournament.is_together)
    has_more_rounds = tournament.is_together and 0 < tournament.round < tournament.terms.rounds
    offers = {
        "start": can_begin or tournament.next_round_at is not None,
        "pause": has_more_rounds and tournament.paused_at is None,
        "resume": tournament.paused_at is not None,
        "lock": not tournament.locked,
        "unlock": tournament.locked,
        "stop_repeating": tournament.terms.repeat is not None,
        "end_round": tournament.round_opened_at is not None and not tournament.is_round_cut,
        "end": True,
    }
    return tuple(action for action, is_offered in offers.items() if is_offered)


def _resume(tournament: Tournament, now: int) -> None:
    if tournament.paused_at is not None and tournament.next_round_at is not None:
        tournament.next_round_at = max(tournament.next_round_at, now)
    tournament.paused_at = None


def _check_unfinished(tournament: Tournament) -> None:
    if tournament.is_over:
        raise Refusal(Code.WRONG_STATE, t("That tournament is over. You can see its standings."))
