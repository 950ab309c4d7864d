"""The people in a room: anyone can report a name, and the host can hide it or remove its player."""

from functools import partial

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.pages import actions
from basepyramid_cli.terminal.ui.page import Key, Keys
from basepyramid_cli.terminal.ui.page_kinds import RoomPage
from basepyramid_protocol import events

Person = events.Player | events.Waiter


def people_keys(page: RoomPage) -> Keys:
    """Offers a menu of the other people in the room, if there are any."""
    seated: list[Person] = [one for one in page.room.players if not one.house]
    rows = [
        Key("", text.table_name(one, "", 40), partial(_ask, page, one))
        for one in (*seated, *page.room.waiters)
        if one.player != page.you and (page.can("manage") or not one.hidden)
    ]
    if rows:
        yield Key("", "people", partial(page.shell.menu, "Who?", rows))


def remove(page: RoomPage, one: Person) -> None:
    name = page.label(one) if isinstance(one, events.Player) else one.name
    question = f"Remove {name} from the room for good?"
    page.shell.confirm(question, lambda: page.client.kick(one.player))


def _ask(page: RoomPage, one: Person) -> None:
    keys = [Key("x", "remove", partial(remove, page, one))] if page.can("manage") else []
    if keys and not page.room.generated_names:
        hide = partial(page.client.hide_name, one.player, not one.hidden)
        keys.append(Key("", "show name" if one.hidden else "hide name", hide))
    if not one.hidden:
        keys.append(Key("", "report name", partial(actions.report_name, page.shell, one)))
    page.shell.menu(f"{one.name}", keys)
