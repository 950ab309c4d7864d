"""Puts into words what the server says of a room, and of this player's situation in it."""

from collections.abc import Sequence

from basepyramid_cli.terminal.draw import text
from basepyramid_client import State
from basepyramid_protocol import events
from basepyramid_protocol.names import printable
from basepyramid_protocol.situation import Situation
from basepyramid_protocol.variants import BASE

MOST_NAMED = 3

People = Sequence[events.Player | events.Waiter | events.Standing | events.Tally]

WAITS = {
    "options": "The host is changing the options. Nothing starts until they are done.",
    "deal": "All ready. Waiting for the server to prove a deal winnable.",
    "you": "The race starts when you are ready.",
    "start": "Only bots are ready, so the race waits for the host to start it.",
}
PARTS = {
    "next": "You are in the next race.",
    "locked_out": "The host has locked this room to new players. You can watch.",
}
NEWS = {
    "next_race": "The next race is open.",
    "new_options": "The host has changed the options.",
    "left_out": "The race started without you. You keep your wins.",
    "seat_taken": "You were away, so your seat has gone to someone else.",
}
LEAVING = {
    "resigns": "Leave? That resigns your race.",
    "hosting": "Leave? You will no longer be the host of this room.",
    "place": "Leave? You will give up your place in this room.",
}


def names(people: People) -> str:
    """Gives such as "Ann, Bob and 2 others"."""
    parts = [printable(one.name) for one in people]
    if len(parts) > MOST_NAMED:
        parts[MOST_NAMED - 1 :] = [f"{len(parts) - MOST_NAMED + 1} others"]
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def about(people: People, one: str, several: str) -> str:
    """Gives some people's names and the ending that fits their number, or nothing for nobody."""
    return f"{names(people)} {several if len(people) > 1 else one}" if people else ""


def players(room: events.Room, ids: Sequence[str]) -> list[events.Player]:
    return [one for one in room.players if one.player in ids]


def options_line(room: events.Room) -> str:
    facts = [
        "public" if room.public else "private",
        room.variant != BASE.name and room.variant,
        room.grade,
        room.first_to and f"first to {room.first_to}",
        room.lifelines and text.count(room.lifelines, "lifeline"),
        room.locked and "locked",
        room.custom and "custom deal",
        f"{text.clock(room.time_limit_s * 1000)} limit",
        f"spectators see {text.WATCHING.get(room.watching, room.watching)}",
    ]
    return printable(", ".join(str(fact) for fact in facts if fact))


def waiting_for(you: Situation, room: events.Room, now: int) -> str:
    who = names(players(room, you.people))
    match you.waiting_for:
        case "ready":
            return f"Waiting for {who} to be ready."
        case "return" if you.until_ms:
            wait = text.span(you.until_ms - now)
            return f"Waiting for {who} to come back. Starting anyway in {wait}."
        case "return":
            return f"Waiting for {who} to come back."
        case "players" if room.open:
            return "Waiting for a friend to join."
        case "players":
            return f"Waiting for {text.count(you.missing or 1, 'more player')}."
    return WAITS.get(you.waiting_for or "", "")


def way_in(you: Situation) -> str:
    """Says how someone with no seat stands, and how they came to."""
    part = PARTS.get(you.part, "")
    if you.line == 1:
        part = "Every seat is taken. You get the next one that is free."
    elif you.line:
        part = f"Every seat is taken. You are number {you.line} in line for one."
    return part and sentences(NEWS.get(you.news or ""), part)


def while_others_play(you: Situation, room: events.Room, now: int) -> str:
    """Says what a player who has finished is waiting for, and what is at stake."""
    stakes = {
        "at_risk": f"{names(players(room, you.threats))} can still overtake you.",
        "safe": "Your place is safe.",
        "last": "Nobody is behind you.",
    }
    wait = f"It ends within {text.clock((room.ends_at_ms or now) - now + 999)}."
    if you.waiting_for == "bots":
        wait = "The result comes in a moment."
    return sentences(stakes.get(you.stake or ""), wait)


def sentences(*parts: str | None) -> str:
    return " ".join(filter(None, parts))


def who_is_where(state: State, room: events.Room, result: events.Result) -> str:
    """Says who wants another race, who has left, and who would like to join."""
    others = [one for one in room.players if not (one.player == state.player or one.gone)]
    others = [one for one in others if not one.house]
    waiters = [one for one in room.waiters if one.player != state.player]
    here = {state.player, *(one.player for one in others), *(one.player for one in waiters)}
    asking = [one for one in others if one.ready and room.state == "waiting"]
    people = [line for line in result.standings if not line.bot]
    # Turning generated names on or off gives everyone else another id.
    has_same_ids = all(line.hidden for line in people) == room.generated_names
    gone = [line for line in people if has_same_ids and not (line.player in here or line.forfeit)]
    away = [one for one in others if one.player in state.presence.away]
    may_miss_it = asking and state.me and room.host not in (None, state.player)
    return sentences(
        about(asking, "wants a rematch.", "want a rematch."),
        "The host can start without you." if may_miss_it else None,
        about(gone, "has left.", "have left."),
        about(away, "is away.", "are away."),
        about(
            [one for one in waiters if not one.looking],
            "is waiting to play.",
            "are waiting to play.",
        ),
    )


def new_host(before: events.Room, room: events.Room, you: str) -> str:
    if before.host in (None, room.host):
        return ""
    if room.host == you:
        return "You are now the host."
    people: People = [*room.players, *room.waiters]
    return about([one for one in people if one.player == room.host], "is now the host.", "")
