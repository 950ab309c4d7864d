"""The ways of starting a room that several pages offer."""

from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from rich.text import Text

from basepyramid_cli.terminal.pages.guided_deal import GuidedDealPage
from basepyramid_cli.terminal.ui.page import Action, Key, Keys, Page, Shell
from basepyramid_protocol import events
from basepyramid_protocol.bot_levels import Level

USUAL_LIFELINES = 3

Request = Callable[[], Awaitable[object]]


def practice_key(shell: Shell, label: str, enter: Request, key: str = "a") -> Key:
    """Gives a key that enters a practice room, whose result can then offer another go."""
    return Key(key, label, lambda: make_room(shell, enter, again=enter))


def day_practice_keys(shell: Shell, day: events.Day) -> Keys:
    """Gives the key that practises a day. While its deal still counts, that needs an attempt."""
    if day.attempt == "finished" or not day.locked:
        label = "again, no help" if day.locked else "practise"
        yield practice_key(shell, label, lambda: shell.client.practice(day.day))


def race_a_bot(shell: Shell, level: Level = "steady", lifelines: int = 0) -> None:
    create = partial(shell.client.create, seats=2, bots=1, bot_level=level, lifelines=lifelines)
    mind_rounds(shell, lambda: make_room(shell, partial(create, grade="easy"), shell.client.ready))


def quick_match(shell: Shell) -> None:
    mind_rounds(shell, lambda: shell.client.quick(apart=True))


def challenge(shell: Shell, player: str) -> None:
    mind_rounds(shell, lambda: shell.client.send_challenge(player))


def mind_rounds(shell: Shell, start: Action) -> None:
    """Asks before a race that could keep the player out of a tournament's round."""
    near = [item for item in shell.inbox if item.kind in ("tournament", "tournament_soon")]

    async def ask() -> None:
        own = await shell.client.tournaments(public=False)
        waiting = {one.tournament for one in own if one.pace == "own"}
        told = [item.text for item in near if item.tournament not in waiting]
        shell.confirm(f"{told[0]}\nA round will not wait. Race anyway?" if told else None, start)

    shell.act(ask if near else start)


def newcomer_keys(page: Page) -> Keys:
    """Gives the keys to the guided deal and to a name, for a page that leads to a race."""
    yield Key("t", "how to play" if page.shell.is_new else "", page.opening(GuidedDealPage))
    yield Key("y", "" if page.shell.is_named else "your name", lambda: ask_name(page))


def ask_name(page: Page) -> None:
    async def rename(typed: str) -> None:
        await page.client.rename(typed)
        page.shell.is_named = True
        page.shown()

    page.shell.prompt("Your name:", rename)


def name_question(page: Page, *, is_hidden: bool = False) -> Text:
    """Gives the line that asks a newcomer for a name, or nothing once they have had the chance."""
    if page.shell.is_named or is_hidden:
        return Text()
    words = f"Others will see you as {page.client.name}. Press y to choose a name."
    return page.text(words, "accent", "y")


def make_room(shell: Shell, *requests: Request, again: Request | None = None) -> None:
    """Makes a room. Meanwhile no lobby is shown, and keys do nothing, so two presses make one."""

    async def make() -> None:
        try:
            for request in requests:
                await request()
        finally:
            shell.starting = False
        shell.again = again or shell.again
        shell.paint()
        shell.offer_seats()

    shell.starting = True
    shell.do(make())


def save_file(shell: Shell, name: str, words: str) -> None:
    try:
        Path(name).write_text(words, encoding="utf-8", newline="")
    except OSError as error:
        shell.say(f"Cannot save {name} here: {error.strerror}.")
    else:
        shell.say(f"Saved as {name}.", "good")


def report_name(shell: Shell, one: events.Player | events.Waiter | events.Profile) -> None:
    async def report() -> None:
        await shell.client.report(one.player)
        shell.say("Reported. The server's operator can now see it.", "good")

    shell.confirm(f"Report the name {one.name} to the server's operator?", report)
