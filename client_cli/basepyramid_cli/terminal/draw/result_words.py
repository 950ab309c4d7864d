"""Says how a race ended: in a line, in a table, and for its series."""

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.draw.room_words import names
from basepyramid_cli.terminal.draw.theme import Theme
from basepyramid_protocol import events

YOU_WIN = "You win!"
MOST_TALLIES = 4
FORFEITS = {"removed": "removed", "no_move": "left"}


def headline(result: events.Result, you: str) -> str:
    winners = [line for line in result.standings if line.place == 1]
    first = winners[0]
    if len(result.standings) == 1:
        if first.status == "cleared":
            return f"Cleared in {text.race_time(first.ms)}!"
        status = text.status_word(first.status).capitalize()
        return f"{status}, with {text.count(first.left, 'card')} left."
    if len(winners) > 1:
        return "A tie."
    if first.player == you:
        return YOU_WIN
    return f"{text.label(first, among=result.standings)} wins."


def margin(result: events.Result, you: str) -> str:
    """Says how far this player was from the winner; or, if they won, from the runner-up."""
    own = next((line for line in result.standings if line.player == you), None)
    rival = next((line for line in result.standings if line is not own), None)
    if not (own and rival) or own.place == rival.place or own.forfeit or rival.forfeit:
        return ""
    gap = text.count(abs(own.left - rival.left), "card")
    if own.left == rival.left:
        gap = f"{abs(own.ms - rival.ms) / 1000:.2f} s"
    side = "ahead of" if own.place < rival.place else "behind"
    cleared = "" if own.left else f"You cleared the board in {text.race_time(own.ms)}. "
    return f"{cleared}You were {gap} {side} {text.fit(rival.name, 20).rstrip()}."


def series_words(result: events.Result, you: str) -> str:
    if result.series_winner == you:
        return "You take the series!"
    if winners := [line for line in result.standings if line.player == result.series_winner]:
        return f"{names(winners)} takes the series."
    if not (series := result.series):
        return ""
    score = ", ".join(
        f"{'you' if one.player == you else text.fit(one.name, 12).rstrip()} {one.wins}"
        for one in series.score[:MOST_TALLIES]
    )
    return f"First to {series.first_to}: {score}."


def standings_lines(result: events.Result, you: str, theme: Theme) -> list[Text]:
    rated = any(line.rating for line in result.standings)
    is_alone = len(result.standings) == 1
    last = "Rating" if rated else "" if is_alone else "Wins"
    heading = f"{'':46}{'Left':>4}{'Last discard':>14}{last:>10}"
    rows = [Text(heading, theme.style("faint"))]
    for line in result.standings:
        time = text.race_time(line.ms) if line.ms else "-"
        name = text.label(line, you, 30, result.standings)
        row = f"{line.place:2}. {name} {_ending(line):11}{line.left:4}{time:>14}"
        last = "" if is_alone else str(line.wins)
        if rated:
            last = f"{line.rating} {line.rating_change or 0:+}"
        style = theme.style("accent" if line.player == you else "plain")
        rows.append(Text(f"{row}{last:>10}", style))
    return rows


def unseen_words(unseen: events.Unseen, you: str) -> str:
    """Tells of a race that ended while this player was elsewhere."""
    outcome, result = unseen.outcome, unseen.result
    lines = [f"Your race is over: {text.score(outcome.status, outcome.left, outcome.ms)}."]
    if outcome.players > 1:
        rated = "" if outcome.rating_change is None else f" Rating {outcome.rating_change:+}."
        lines = [f"Your race is over: you came #{outcome.place} of {outcome.players}.{rated}"]
    if result and outcome.players > 1:
        lines += ["", f"{headline(result, you)} {series_words(result, you)}", ""]
        lines += [
            f"{line.place:2}. {text.label(line, you, 30, result.standings)} "
            + text.score(_ending(line), line.left, line.ms)
            for line in result.standings
            if line.place <= MOST_TALLIES or line.player == you
        ]
    return "\n".join(lines)


def _ending(line: events.Standing) -> str:
    return FORFEITS.get(line.forfeit or "") or text.status_word(line.status)
