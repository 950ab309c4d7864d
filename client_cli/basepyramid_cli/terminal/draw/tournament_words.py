"""Sentences and tables about a tournament."""

from datetime import datetime

from basepyramid_cli.terminal.draw import text
from basepyramid_protocol import events

SOON_MS = 600_000


def terms_line(it: events.Tournament) -> str:
    terms = [
        it.variant,
        f"{text.count(it.rounds, 'round')} of {text.span(it.time_limit_s * 1000)}",
        "own pace" if it.pace == "own" else None,
        "the organiser's deals" if it.custom else it.grade,
        text.count(it.lifelines, "lifeline") if it.lifelines else None,
        it.repeat,
        "locked" if it.locked else None,
    ]
    return ", ".join(filter(None, terms))


def stage_words(it: events.Tournament, now: int) -> str:
    def within(ms: int) -> str:
        if ms - now < SOON_MS:
            return f"in {text.clock(ms - now + 999)}"
        return f"{datetime.fromtimestamp(ms / 1000):%a %d %b %H:%M}"

    if it.stage == "finished":
        return "Finished" if it.round else "Called off"
    if it.stage == "waiting":
        return f"Starts {within(it.starts_at_ms)}" if it.starts_at_ms else "Waiting to start"
    if it.closes_at_ms:
        return f"Closes {within(it.closes_at_ms)}" if now < it.closes_at_ms else "Closing"
    if it.next_round_at_ms:
        return "Paused" if it.paused else f"Round {it.round + 1} {within(it.next_round_at_ms)}"
    return f"Round {it.round} of {it.rounds}"


def tournament_row(it: events.Tournament, now: int) -> str:
    entrants = text.count(it.entrants, "entrant")
    code, name = text.fit(it.tournament, 9), text.fit(it.name, 26)
    return f"{code}{name}{stage_words(it, now):26}{entrants:>14}"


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
