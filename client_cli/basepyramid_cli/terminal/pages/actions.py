"""The ways of starting a room that several pages offer."""

from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from basepyramid_cli.terminal.ui.page import Action, Key, Shell
from basepyramid_protocol import events
from basepyramid_protocol.bot_levels import Level
from basepyramid_protocol.names import printable

USUAL_LIFELINES = 3


def practise(shell: Shell, enter: Callable[[], Awaitable[object]]) -> None:
    """Enters a practice room, and remembers how, so that its result can offer another go."""

    async def start() -> None:
        await enter()
        shell.again = enter

    _make_room(shell, start())


def practice_keys(shell: Shell, day: events.Day) -> list[Key]:
    """Gives the key that practises a day. While its deal still counts, that needs an attempt."""
    if day.locked and day.attempt != "finished":
        return []
    label = "again, no help" if day.locked else "practise"
    return [Key("p", label, lambda: practise(shell, lambda: shell.client.practice(day.day)))]


def race_a_bot(shell: Shell, level: Level = "steady", lifelines: int = 0) -> None:
    create = partial(shell.client.create, seats=2, bots=1, bot_level=level, lifelines=lifelines)
    mind_rounds(shell, lambda: start_at_once(shell, create(grade="easy")))


def quick_match(shell: Shell) -> None:
    mind_rounds(shell, lambda: shell.client.quick(apart=True))


def challenge(shell: Shell, player: str) -> None:
    mind_rounds(shell, lambda: shell.client.send_challenge(player))


def mind_rounds(shell: Shell, start: Action) -> None:
    """Asks before a race that could keep the player out of a tournament's round."""
    near = [item.text for item in shell.inbox if item.kind in ("tournament", "tournament_soon")]
    shell.confirm(f"{near[0]}\nA round will not wait. Race anyway?" if near else None, start)


def race_a_friend(shell: Shell) -> None:
    host(shell, shell.client.create(open=True, grade="easy"))


def name_keys(shell: Shell) -> list[Key]:
    """Gives the key that asks for a name, on a page where others are about to see it."""

    async def rename(typed: str) -> None:
        await shell.client.rename(typed)
        shell.is_named = True

    label = "" if shell.is_named else "your name"
    return [Key("y", label, lambda: shell.prompt("Your name:", rename))]


def name_question(shell: Shell) -> str:
    """Gives the line that asks a newcomer for a name, or nothing once they have had the chance."""
    if shell.is_named:
        return ""
    return f"Others will see you as {printable(shell.client.name)}. Press y to choose a name."


def start_at_once(shell: Shell, creation: Awaitable[object]) -> None:
    """Makes a room and readies in it, without showing its lobby."""

    async def start() -> None:
        await creation
        await shell.client.ready()

    _make_room(shell, start())


def host(shell: Shell, creation: Awaitable[events.Room]) -> None:
    """Makes a room, and offers to let other machines in if it has seats for them."""

    async def open_room() -> None:
        room = await creation
        shell.starting = False
        shell.paint()
        if room.seats > len(room.players):
            shell.offer_lan()

    _make_room(shell, open_room())


def _make_room(shell: Shell, making: Awaitable[object]) -> None:
    """Carries out requests that make a room. Keys do nothing meanwhile, so two presses make one."""

    async def make() -> None:
        try:
            await making
        finally:
            shell.starting = False

    shell.starting = True
    shell.do(make())


def save_file(shell: Shell, name: str, words: str) -> None:
    try:
        Path(name).write_text(words, encoding="utf-8", newline="")
    except OSError as error:
        shell.say(f"Cannot save {name} here: {error.strerror}.")
    else:
        shell.say(f"Saved as {name}.", "good")


def is_local_only(shell: Shell) -> bool:
    """Says whether this machine alone can reach the server."""
    return shell.client.address.is_loopback and not shell.lan_address()


def link_to(shell: Shell, path: str) -> str:
    """Gives a link to one of the site's pages, or nothing if no other machine could open it."""
    return "" if is_local_only(shell) else shell.client.link_to(path, shell.lan_address())


def report_name(shell: Shell, player: str, name: str) -> None:
    async def report() -> None:
        await shell.client.report(player)
        shell.say("Reported. The server's operator can now see it.", "good")

    shell.confirm(f"Report the name {name} to the server's operator?", report)
