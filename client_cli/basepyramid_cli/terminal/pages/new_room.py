"""The page on which a host chooses a room's options."""

from typing import Any

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.pages import actions
from basepyramid_cli.terminal.ui.page import Cursor, Key, Page, Shell
from basepyramid_protocol.fields import MAX_SEATS
from basepyramid_protocol.variants import VARIANTS

# By `Client.create`'s argument: its label, and each value's wording. The first is the default.
OPTIONS: dict[str, tuple[str, dict[Any, str]]] = {
    "seats": ("Seats", {n: str(n) for n in (*range(2, MAX_SEATS + 1), 1)}),
    "bots": ("Bots among them", {n: str(n) for n in range(MAX_SEATS + 1)}),
    "bot_level": ("Their strength", {level: level for level in ("steady", "sharp", "novice")}),
    "play": ("You", {True: "play", False: "host without playing"}),
    "public": ("Who finds it", {False: "those with the code", True: "anyone"}),
    "watching": ("Spectators see", text.WATCHING),
    "time_limit_s": ("Time limit", {m * 60: f"{m} min" for m in (10, 20, 60, 1, 2, 3, 5)}),
    "variant": ("Game", {name: name for name in VARIANTS}),
    "grade": ("Difficulty", {None: "any"} | {grade: grade for grade in ("easy", "medium", "hard")}),
}


class NewRoomPage(Page):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._cursor = Cursor()
        self._chosen = {name: next(iter(values)) for name, (_, values) in OPTIONS.items()}

    def title(self) -> tuple[str, str]:
        return "host a room", ""

    def body(self) -> list[Text]:
        rows = [
            f"{label:18}< {values[self._chosen[name]]:^20} >"
            for name, (label, values) in OPTIONS.items()
        ]
        return [Text()] * 4 + [text.centred(row) for row in self._cursor.draw(self, rows)]

    def bindings(self) -> list[Key]:
        return [
            Key("up/down", "choose", None),
            Key("left/right", "change", None),
            Key("left", "", lambda: self._change(-1)),
            Key("right", "", lambda: self._change(1)),
            Key(
                "enter",
                "create",
                lambda: actions.host(self.shell, self.client.create(**self._chosen)),
            ),
            *self.back_keys(),
        ]

    def press(self, key: str) -> None:
        super().press("right" if self._cursor.press(key, len(OPTIONS)) else key)

    def _change(self, step: int) -> None:
        name = list(OPTIONS)[self._cursor.row]
        values = list(OPTIONS[name][1])
        self._chosen[name] = values[(values.index(self._chosen[name]) + step) % len(values)]
