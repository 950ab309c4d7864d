"""Sentences about a room: what it is waiting for, and how each person in it stands."""

from collections.abc import Sequence

from basepyramid_cli.terminal.draw import text
from basepyramid_client import State
from basepyramid_protocol import events
from basepyramid_protocol.names import printable
from basepyramid_protocol.variants import BASE

MOST_NAMED = 3

People = Sequence[events.Player | events.Waiter | events.Standing]


def names(people: People) -> str:
    """Gives such as "Ann, Bob and 2 others"."""
    parts = [printable(one.name) for one in people]
    if len(parts) > MOST_NAMED:
        parts[MOST_NAMED - 1 :] = [f"{len(parts) - MOST_NAMED + 1} others"]
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def about(people: People, one: str, several: str) -> str:
    """Gives some people's names and the ending that fits their number, or nothing for nobody."""
    return f"{names(people)} {several if len(people) > 1 else one}" if people else ""


def is_servers(player: events.Player) -> bool:
    """Says whether a seat is one that the server plays."""
    return player.ghost or player.player.startswith("house-")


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


def unready(state: State, room: events.Room) -> list[events.Player]:
    """Gives the players whom starting now would leave out."""
    others = (one for one in room.players if one.player != state.player)
    return [one for one in others if not one.ready or one.player in state.presence.away]


def waiting_for(state: State, room: events.Room) -> str:
    others = unready(state, room)
    if away := [one for one in others if one.player in state.presence.away]:
        return f"Waiting for {names(away)} to come back."
    if others:
        return f"Waiting for {names(others)} to be ready."
    if empty := room.seats - len(room.players):
        return f"Waiting for {text.count(empty, 'more player')}, or for the host to start."
    return "The race starts when everyone is ready."


def turn_words(state: State, room: events.Room) -> str:
    """Says how someone who has asked for a seat stands."""
    line = [one.player for one in room.waiters if not one.looking or one.player == state.player]
    beyond = line.index(state.player) - (room.seats - sum(not one.gone for one in room.players))
    if room.locked:
        return "You are waiting for a seat. The host has locked the room."
    if beyond < 0:
        return "You have a seat in the next race."
    if beyond:
        return f"Every seat is taken. You are number {beyond + 1} in line for one."
    return "Every seat is taken. You get the next one that is free."


def while_others_play(me: events.Player, room: events.Room, now: int) -> str:
    """Says what a player who has finished is waiting for, and what is at stake."""
    playing = [one for one in room.players if one.status == "playing"]
    # Those with fewer cards are ahead already, and nobody can beat a clear that has been made.
    threats = [one for one in playing if me.left and one.left >= me.left]
    stake = f"{names(threats)} can still overtake you." if threats else "Your place is safe."
    wait = f"It ends within {text.clock((room.ends_at_ms or now) - now + 999)}."
    if all(map(is_servers, playing)):
        wait = "The result comes in a moment."
    return f"{stake} {wait} Leaving keeps your score."


def who_is_where(state: State, room: events.Room, result: events.Result) -> str:
    """Says who wants another race, who has left, and who would like to join."""
    others = [one for one in room.players if not (one.player == state.player or one.gone)]
    others = [one for one in others if not is_servers(one)]
    waiters = [one for one in room.waiters if one.player != state.player]
    here = {state.player, *(one.player for one in others), *(one.player for one in waiters)}
    asking = [one for one in others if one.ready and room.state == "waiting"]
    gone = [line for line in result.standings if not (line.player in here or line.bot)]
    away = [one for one in others if one.player in state.presence.away]
    sentences = [
        about(asking, "wants a rematch.", "want a rematch."),
        about(gone, "has left.", "have left."),
        about(away, "is away.", "are away."),
        about(
            [one for one in waiters if not one.looking],
            "is waiting to play.",
            "are waiting to play.",
        ),
    ]
    if asking and state.me and room.host != state.player and room.seats > 2:
        sentences.insert(1, "The host can start without you.")
    return " ".join(filter(None, sentences))


def changes(before: events.Room, room: events.Room, you: str) -> str:
    """Says what a player must be told of between two views of a room, if anything."""
    had_seat, has_seat = (any(p.player == you for p in one.players) for one in (before, room))
    if had_seat and not has_seat and any(one.player == you for one in room.waiters):
        if room.state == "waiting":
            return "Your seat has gone to someone else."
        return "The race started without you. You keep your wins."
    if before.host and before.host != room.host:
        if room.host == you:
            return "You are now the host."
        people: People = [*room.players, *room.waiters]
        return about([one for one in people if one.player == room.host], "is now the host.", "")
    return ""


def outcome_words(outcome: events.Outcome) -> str:
    if outcome.players == 1:
        return f"Your race is over, with {text.count(outcome.left, 'card')} left."
    rated = "" if outcome.rating_change is None else f" Rating {outcome.rating_change:+}."
    return f"Your race is over: you came #{outcome.place} of {outcome.players}.{rated}"
