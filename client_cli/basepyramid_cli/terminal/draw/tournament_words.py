"""Sentences and tables about a tournament."""

from datetime import datetime

from basepyramid_cli.terminal.draw import text
from basepyramid_protocol import events

SOON_MS = 600_000


def terms_line(tournament: events.Tournament) -> str:
    terms = [
        tournament.variant,
        f"{text.count(tournament.rounds, 'round')} of {text.span(tournament.time_limit_s * 1000)}",
        "own pace" if tournament.pace == "own" else None,
        "the organiser's deals" if tournament.custom else tournament.grade,
        text.count(tournament.lifelines, "lifeline") if tournament.lifelines else None,
        tournament.repeat,
        "locked" if tournament.locked else None,
    ]
    return ", ".join(filter(None, terms))


def stage_words(tournament: events.Tournament, now: int) -> str:
    def within(ms: int) -> str:
        if ms - now < SOON_MS:
            return f"in {text.clock(ms - now + 999)}"
        return f"{datetime.fromtimestamp(ms / 1000):%a %d %b %H:%M}"

    if tournament.stage == "finished":
        return "Finished" if tournament.round else "Called off"
    if tournament.stage == "waiting":
        return (
            f"Starts {within(tournament.starts_at_ms)}"
            if tournament.starts_at_ms
            else "Waiting to start"
        )
    if tournament.closes_at_ms:
        return (
            f"Closes {within(tournament.closes_at_ms)}"
            if now < tournament.closes_at_ms
            else "Closing"
        )
    if tournament.next_round_at_ms:
        return (
            "Paused"
            if tournament.paused
            else f"Round {tournament.round + 1} {within(tournament.next_round_at_ms)}"
        )
    return f"Round {tournament.round} of {tournament.rounds}"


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
        tags = f" {text.tag(one.player)}{' (you)' if one.player == you else ''}"
        name = text.fit(text.fit(one.name, 31 - len(tags)).rstrip() + tags, 32)
        moved = f"{one.moved:+}" if one.moved else ""
        rows.append(f"{one.place:6}  {moved:5}{name}{text.fit(latest, 22)}{one.points:7.1f}")
    return rows


def field_lines(field: events.Field, you: str, width: int) -> list[str]:
    rows = [f"#{field.place} of {field.total}", ""]
    for one in field.runners[:3]:
        name = "You" if one.player == you else one.name
        rows.append(f"{text.fit(f'{one.place} {name}', width - 3)} {one.left:2}")
    return rows
