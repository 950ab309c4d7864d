"""The people in a room: anyone can report a name, and the host can hide it or remove its player."""

from functools import partial

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.pages import actions
from basepyramid_cli.terminal.ui.page import BODY_HEIGHT, Key
from basepyramid_cli.terminal.ui.page_kinds import RoomPage
from basepyramid_protocol import events


def people_keys(page: RoomPage, key: str = "p") -> list[Key]:
    """Gives the key that opens this page, if anyone else is in the room."""
    if not _others(page.room, page.you):
        return []
    return [Key(key, "people", lambda: page.shell.show(PeoplePage(page.shell)))]


def remove(page: RoomPage, one: events.Player | events.Waiter) -> None:
    name = page.label(one) if isinstance(one, events.Player) else one.name
    question = f"Remove {name} from the room for good?"
    page.shell.confirm(question, lambda: page.client.kick(one.player))


def _others(room: events.Room, you: str) -> list[events.Player | events.Waiter]:
    seated = [one for one in room.players if not one.house]
    everyone: list[events.Player | events.Waiter] = [*seated, *room.waiters]
    return [one for one in everyone if one.player != you]


class PeoplePage(RoomPage):
    def body(self) -> list[Text]:
        rows = [
            f"{text.fit(text.marked(one.name, one.player, 30), 30)} {text.tag(one.player):8}"
            f"{'hidden' if one.hidden else '':7}"
            for one in _others(self.room, self.you)
        ]
        self._chosen_row()
        listed = self.cursor.draw(self, rows, BODY_HEIGHT - 1)
        return text.indent([Text(), *(listed or [Text("Nobody else is here.")])], 12)

    def bindings(self) -> list[Key]:
        shell, client, others = self.shell, self.client, _others(self.room, self.you)
        if not others:
            return self.back_keys()
        one, keys = others[self._chosen_row()], []
        if self.can("manage"):
            if not self.room.generated_names:
                label = "show name" if one.hidden else "hide name"
                keys.append(Key("h", label, lambda: client.hide_name(one.player, not one.hidden)))
            keys.append(Key("k", "remove", lambda: remove(self, one)))
        if not one.hidden:
            report = partial(actions.report_name, shell, one.player, one.name)
            keys.append(Key("r", "report name", report))
        return [*keys, *self.back_keys()]

    def _chosen_row(self) -> int:
        return self.cursor.follow([one.player for one in _others(self.room, self.you)])
