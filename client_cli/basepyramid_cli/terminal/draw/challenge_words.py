"""Challenges, matches played apart and pacers, as lines of text."""

from bisect import bisect_right
from collections.abc import Sequence

from msgspec.structs import replace

from basepyramid_cli.terminal.draw import text
from basepyramid_protocol import events
from basepyramid_protocol.days import DAY_MS
from basepyramid_protocol.names import printable


def boast(left: int, ms: int) -> str:
    if left:
        return f"I got it down to {text.count(left, 'card')}. Can you do better?"
    return f"I cleared it in {text.clock(ms)}. Can you?"


def closing(remaining_ms: int) -> str:
    if remaining_ms >= DAY_MS:
        return f"closes in {text.count(round(remaining_ms / DAY_MS), 'day')}"
    return f"closes in {text.span(remaining_ms)}" if remaining_ms > 0 else "closed"


def apart_words(room: events.Room) -> str:
    """Says what a racer must know of a quick match whose runs are at different times."""
    if not room.apart:
        return ""
    if len(room.players) > 1:
        return "Your rival started earlier. Their run is recorded."
    if room.state == "finished":
        return "The next to look for a match races this run. You will be told."
    return "Nobody is here, so you go first. A rival races you later."


def entry_of(challenge: events.Challenge, player: str) -> events.ChallengeEntry | None:
    return next((one for one in challenge.entries if one.player == player), None)


def record_against(name: str, versus: events.Versus) -> str:
    return (
        f"Against {printable(name)}: won {versus.wins}, lost {versus.losses}, tied {versus.ties}."
    )


def row(challenge: events.Challenge, you: str, now_ms: int) -> str:
    """Sums a challenge up for a list."""
    own, is_open = entry_of(challenge, you), now_ms < challenge.closes_at_ms
    if challenge.rated:
        title = "Rated run"
    elif challenge.sender != you:
        title = f"From {text.marked(challenge.name, challenge.sender, 24)}"
    elif challenge.to:
        title = f"To {text.marked(challenge.to.name, challenge.to.player, 26)}"
    else:
        title = "Your challenge"
    if challenge.attempt == "running":
        standing = "your clock runs"
    elif own is None:
        standing = "your turn" if is_open else "closed"
    elif challenge.declined and not challenge.rival:
        standing = "declined"
    elif challenge.rival:
        change = "" if own.rating_change is None else f", rating {own.rating_change:+}"
        standing = f"place {own.place} of {challenge.total}{change}"
    elif challenge.rated:
        standing = "waiting for a rival" if challenge.waiting else "unrated"
    else:
        standing = "nobody has raced it yet" if is_open else "closed"
    news = "new" if challenge.news else ""
    return f"{news:4}{challenge.challenge}  {text.fit(title, 29)} {standing:26}"


def table_rows(challenge: events.Challenge, you: str) -> list[str]:
    rows = []
    for one in challenge.entries:
        tag = " (you)" if one.player == you else " (bot)" if one.bot else ""
        tag = tag or text.member_label(one.player)
        name = text.tagged(one.name, tag, 30) + " "
        change = "" if one.rating_change is None else f"{one.rating_change:+}"
        rows.append(
            f"{one.place:3}. {name}{text.score(one.status, one.left, one.ms):24}{change:>5}"
        )
    return rows


def with_pacers(room: events.Room, pacers: Sequence[events.Pacer], now_ms: int) -> events.Room:
    """Gives a room as if its pacers were racing in it now."""
    ms, players = now_ms - (room.starts_at_ms or now_ms), list(room.players)
    for pacer in pacers:
        discards = bisect_right(pacer.ms, ms) if room.state == "racing" else 0
        left = pacer.left[discards - 1] if discards else room.cards
        status = pacer.status if discards and ms >= pacer.ended_ms else "playing"
        players.append(
            events.Player(pacer.player, pacer.name, True, status, left, False, 0, True, None, False)
        )
    return replace(room, players=players)
