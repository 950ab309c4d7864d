"""The ways of starting a room that several pages offer."""

from collections.abc import Awaitable, Callable

from basepyramid_cli.terminal.ui.page import Key, Shell
from basepyramid_protocol import events
from basepyramid_protocol.names import printable


def practise(shell: Shell, enter: Callable[[], Awaitable[object]]) -> None:
    """Enters a practice room, and remembers how, so that its result can offer another go."""

    async def start() -> None:
        await enter()
        shell.again = enter

    shell.do(start())


def race_a_bot(shell: Shell) -> None:
    start_at_once(shell, shell.client.create(seats=2, bots=1, grade="easy"))


def race_a_friend(shell: Shell) -> None:
    host(shell, shell.client.create(seats=2, grade="easy"))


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
        try:
            await creation
            await shell.client.ready()
        finally:
            shell.starting = False

    shell.starting = True
    shell.do(start())


def host(shell: Shell, creation: Awaitable[events.Room]) -> None:
    """Makes a room, and offers to let other machines in if it has seats for them."""

    async def open_room() -> None:
        room = await creation
        shell.paint()
        if room.seats > len(room.players):
            shell.offer_lan()

    shell.do(open_room())
