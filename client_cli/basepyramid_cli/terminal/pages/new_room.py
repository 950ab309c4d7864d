"""The page on which a host chooses a room's options. It offers only those that fit together."""

from typing import Any, NamedTuple, get_args

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.pages import actions
from basepyramid_cli.terminal.ui.page import Key, Keys, Page, Shell, arrow_keys
from basepyramid_protocol import events
from basepyramid_protocol.bot_levels import LEVELS
from basepyramid_protocol.fields import MAX_FIRST_TO, MAX_SEATS, Grade
from basepyramid_protocol.variants import BASE, VARIANTS

MINUTES = (1, 2, 3, 5, 10, 20, 60)
NOTES: dict[tuple[str, Any], str] = {
    ("grade", "easy"): "Careful play usually clears it.",
    ("grade", "medium"): "Careful play sometimes clears it.",
    ("grade", "hard"): "It can be cleared, but seldom is.",
    ("grade", None): "Any deal that can be cleared.",
    **{("bot_level", name): level.summary for name, level in LEVELS.items()},
    **{("lifelines", n): "A stuck board goes back to where it could be won." for n in range(1, 6)},
    ("seats", None): "Anyone with the link takes part, and the race starts when they are ready.",
    ("warns", True): "Such a run sets no best time, nor does one with an undo or a hint.",
    **{("variant", name): game.summary for name, game in VARIANTS.items()},
}


class Choice(NamedTuple):
    label: str
    values: dict[Any, str]  # each with its wording


def _numbers(first: int, last: int) -> dict[Any, str]:
    return {number: str(number) for number in range(first, last + 1)}


def _named(*words: str) -> dict[Any, str]:
    return {word: word for word in words}


class NewRoomPage(Page):
    """Makes a room; or, given one, changes its options. Its seats are changed in its lobby."""

    ROW_CLICK = "right"
    SUBMIT = "create"

    def __init__(self, shell: Shell, room: events.Room | None = None) -> None:
        super().__init__(shell)
        self._room, self.holds_start = room, room is not None
        # By `Client.create`'s arguments.
        self._chosen: dict[str, Any] = {
            "seats": room.seats if room and not room.open else None,  # None for an open room
            "generated_names": room.generated_names if room else False,
            "bots": 0,
            "bot_level": "steady",
            "play": True,
            "public": room.public if room else False,
            "watching": room.watching if room else "live",
            "time_limit_s": room.time_limit_s if room else 600,
            "variant": room.variant if room else BASE.name,
            "grade": room.asked_grade if room else "easy",
            "first_to": (room.first_to or None) if room else None,
            "lifelines": (room.lifelines or 0) if room else 0,
        }
        self._at_first = dict(self._chosen)

    def title(self) -> tuple[str, str]:
        return "options" if self._room else "host a room", ""

    def body(self) -> list[Text]:
        rows = [
            f"{label:18}< {values.get(self._chosen[name], '?'):^20} >"
            for name, (label, values) in self._choices().items()
        ]
        return self.cursor.draw(rows)

    def hint(self) -> Text:
        name = self._highlighted()
        return self.text(NOTES.get((name, self._chosen[name]), ""), "faint")

    def bindings(self) -> Keys:
        yield Key("up/down", "choose", None)
        yield from arrow_keys("left", "right", "change", self._change)
        yield Key("enter", "save" if self._room else self.SUBMIT, self._submit)

    def _choices(self) -> dict[str, Choice]:
        chosen, room = self._chosen, self._room
        taken = sum(not one.gone for one in room.players) if room else 0
        seats = {None: "whoever comes"} | _numbers(max(1, taken), MAX_SEATS)
        choices = {"seats": Choice("Players", seats)}
        if room is None:
            if most_bots := self._most_bots():
                choices["bots"] = Choice("Bots", _numbers(0, most_bots))
            if chosen["bots"]:
                choices["bot_level"] = Choice("Their strength", _named(*LEVELS))
            choices["play"] = Choice("You", {True: "play", False: "host without playing"})
        choices["public"] = Choice("Who finds it", {False: "those with the code", True: "anyone"})
        choices["watching"] = Choice("Spectators see", text.WATCHING)
        limits = [60 * minutes for minutes in MINUTES] + ([room.time_limit_s] if room else [])
        choices["time_limit_s"] = Choice("Time limit", {s: text.span(s * 1000) for s in limits})
        choices["variant"] = Choice("Game", _named(*VARIANTS) | {BASE.name: "Base Pyramid"})
        if chosen["variant"] == BASE.name:
            choices["grade"] = Choice("Difficulty", _named(*get_args(Grade)) | {None: "any"})
        if chosen["seats"] != 1:
            choices["first_to"] = Choice("First to", {None: "no end"} | _numbers(1, MAX_FIRST_TO))
            choices["generated_names"] = Choice("Names", {False: "their own", True: "generated"})
        choices["lifelines"] = Choice("Lifelines", {0: "none"} | _numbers(1, 5))
        return choices

    def _most_bots(self) -> int:
        seats: int = self._chosen["seats"] or MAX_SEATS
        return seats - 1 if self._chosen["play"] else seats

    def _highlighted(self) -> str:
        names = list(self._choices())
        return names[min(self.cursor.row, len(names) - 1)]

    def _change(self, step: int) -> None:
        name, chosen = self._highlighted(), self._chosen
        values = list(self._choices()[name].values)
        at = values.index(chosen[name]) + step if chosen[name] in values else 0
        chosen[name] = values[at % len(values)]
        chosen["bots"] = min(chosen["bots"], self._most_bots())
        self.cursor.row = list(self._choices()).index(name)  # rows above it may have come or gone

    def _submit(self) -> None:
        options = {name: self._chosen[name] for name in self._choices()}
        options.setdefault("first_to", None)
        options["open"] = options["seats"] is None
        if options["open"]:
            del options["seats"]
        if self._room and self._chosen == self._at_first:  # saving would make everyone unready
            self.shell.back()
        elif self._room:
            self.shell.do(self._configure(options))
        else:
            actions.make_room(self.shell, lambda: self.client.create(**options))

    async def _configure(self, options: dict[str, Any]) -> None:
        if (room := self.client.state.room) and room.state == "finished":
            await self.client.rematch(ready=False)
        await self.client.configure(**options)
        self.shell.put_result_away()
        self.shell.back(self)


class PracticePage(NewRoomPage):
    """Chooses a game to play alone, and starts it."""

    SUBMIT = "start"

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._chosen["warns"] = shell.warns

    def title(self) -> tuple[str, str]:
        return "practise alone", ""

    def _choices(self) -> dict[str, Choice]:
        every = super()._choices()
        kept = {name: every[name] for name in ("variant", "grade", "lifelines") if name in every}
        return kept | {"warns": Choice("If I cannot win", {False: "say nothing", True: "warn me"})}

    def _submit(self) -> None:
        options = {name: self._chosen[name] for name in self._choices()}
        self.shell.warns = options.pop("warns")

        async def create() -> None:
            room = await self.client.create(seats=1, time_limit_s=3600, **options)
            self.shell.practice_room = room.room

        actions.make_room(self.shell, create, self.client.ready)
