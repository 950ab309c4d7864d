"""Sentences and tables about a tournament."""

from datetime import datetime

from basepyramid_cli.terminal.draw import text
from basepyramid_protocol import events

SOON_MS = 600_000


_OUTSIDERS = {
    "left": "You have left, and keep your points.",
    "removed": "The organiser removed you.",
    "barred": "The organiser has removed you from this tournament.",
    "members_only": "This is for a club's members.",
    "locked": "It is locked to new entrants.",
    "full": "It is full.",
}


def terms_line(tournament: events.Tournament) -> str:
    played, rounds = tournament.round, tournament.rounds
    length = f"{text.count(rounds, 'round')} of {text.span(tournament.time_limit_s * 1000)}"
    if tournament.stage == "finished" and tournament.pace == "together" and 0 < played < rounds:
        length = f"ended after round {played} of {rounds}"
    terms = [
        tournament.variant,
        length,
        "own pace" if tournament.pace == "own" else None,
        "the organiser's deals" if tournament.custom else tournament.grade,
        text.count(tournament.lifelines, "lifeline") if tournament.lifelines else None,
        tournament.repeat,
        "locked" if tournament.locked else None,
    ]
    return ", ".join(filter(None, terms))


def date_words(ms: int) -> str:
    return f"{datetime.fromtimestamp(ms / 1000):%a %d %b %H:%M}"


def stage_words(tournament: events.Tournament, now: int) -> str:
    def within(ms: int) -> str:
        return f"in {text.clock(ms - now + 999)}" if ms - now < SOON_MS else date_words(ms)

    if tournament.stage == "finished":
        return "Finished" if tournament.round else "Called off"
    if tournament.stage == "waiting":
        starts_at = tournament.starts_at_ms
        return f"Starts {within(starts_at)}" if starts_at else "Waiting to start"
    if closes_at := tournament.closes_at_ms:
        return f"Closes {within(closes_at)}" if now < closes_at else "Closing"
    if next_at := tournament.next_round_at_ms:
        return "Paused" if tournament.paused else f"Round {tournament.round + 1} {within(next_at)}"
    pause = ", then a pause" if tournament.paused else ""
    return f"Round {tournament.round} of {tournament.rounds}{pause}"


def own_words(
    tournament: events.Tournament,
    me: events.Placing | None,
    field: events.Field | None,
    ending: str,
) -> str:
    """Says where a player stands. `ending` is how their run of the latest round ended, if known."""
    if tournament.entry == "left" or not tournament.entered:
        return _OUTSIDERS.get(tournament.entry or "", "")
    if tournament.round_starts_at_ms:
        if field and field.place:
            return f"{ending} You are #{field.place} of {field.total} in this round."
        if tournament.turn == "open":
            return "This round began without you. You can play the time that is left."
        return "This round began before you entered." if tournament.turn == "late" else ending
    if not (me and any(me.rounds)):
        return ending or (
            "You played no round." if tournament.stage == "finished" else "You are in."
        )
    if tournament.next_round_at_ms and not (ending or me.rounds[tournament.round - 1]):
        ending = f"You missed round {tournament.round}."
    for number, run in enumerate(me.rounds, start=1):
        if run and run.unranked == "struck":
            ending = f"Your round {number} was struck."
    return f"{ending} You are #{me.place} of {tournament.entrants}, with {me.points:.1f} points."


def removal_question(tournament: events.Tournament, name: str, action: str) -> str:
    if tournament.stage == "finished":
        return f"Delete the result of {name}? This cannot be undone."
    if action == "bar":
        return f"Bar {name}, until you lift the bar?"
    return (
        f"Remove {name}? They can enter again{' once you unlock it' if tournament.locked else ''}."
    )


def leaving_question(tournament: events.Tournament, *, has_played: bool) -> str:
    if has_played:
        return "Leave the tournament? You keep your points, and can come back."
    if tournament.locked:
        return "Leave the tournament? It is locked, so you cannot enter again."
    return "Leave the tournament? You will no longer be an entrant."


def tournament_row(tournament: events.Tournament, now: int) -> str:
    entrants = text.count(tournament.entrants, "entrant")
    code, name = text.fit(tournament.tournament, 9), text.fit(tournament.name, 26)
    return f"{code}{name}{stage_words(tournament, now):26}{entrants:>14}"


def run_words(run: events.RoundResult) -> str:
    score = f"{run.left} left" if run.left else f"cleared in {text.race_time(run.ms)}"
    return f"{score}, unranked" if run.unranked else score


def standings_lines(page: events.Standings, you: str) -> list[str]:
    """Gives a heading, and then a row for each entry, with its latest round."""
    rows = [f"{'Place':>6}  {'':5}{'Player':32}{'Latest round':22}{'Points':>7}"]
    for one in page.entries:
        runs = [(number, run) for number, run in enumerate(one.rounds, start=1) if run]
        latest = f"{runs[-1][0]}: {run_words(runs[-1][1])}" if runs else ""
        name = text.table_name(one, you, 31) + " "
        moved = f"{one.moved:+}" if one.moved else ""
        rows.append(f"{one.place:6}  {moved:5}{name}{text.fit(latest, 22)}{one.points:7.1f}")
    return rows


def field_lines(field: events.Field, you: str, width: int) -> list[str]:
    rows = [f"#{field.place} of {field.total}", ""]
    for one in field.runners[:3]:
        name = "You" if one.player == you else one.name
        rows.append(f"{text.fit(f'{one.place} {name}', width - 3)} {one.left:2}")
    return rows
