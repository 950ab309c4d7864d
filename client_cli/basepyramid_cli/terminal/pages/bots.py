"""The page on which a player chooses a bot to race."""

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.pages import actions
from basepyramid_cli.terminal.ui.page import Key
from basepyramid_cli.terminal.ui.page_kinds import FetchedPage
from basepyramid_protocol import events
from basepyramid_protocol.bot_levels import LEVELS, Level


class BotsPage(FetchedPage[events.Profile]):
    TITLE = "race a bot"
    ROW_CLICK = "enter"
    REFRESH_S = float("inf")
    _lifelines = 0

    async def fetch(self) -> events.Profile:
        profile = await self.client.profile()
        self.cursor.row = next((n for n, one in enumerate(LEVELS) if one == profile.next_bot), 0)
        return profile

    def lines(self, profile: events.Profile) -> list[Text]:
        records = {one.level: f"{one.wins} won, {one.losses} lost" for one in profile.bots}
        rows = [
            f"{level.capitalize():10}{records.get(level, ''):20}"
            f"{'suggested' if level == profile.next_bot else '':10}"
            for level in LEVELS
        ]
        heading = self.text("From the weakest to the strongest", "faint")
        lines = [*[Text()] * 4, heading, Text(), *self.cursor.draw(self, rows)]
        return [text.centred(line) for line in lines]

    def hint(self) -> Text:
        return self.text(LEVELS[self._chosen()].summary if self.data else "", "faint")

    def bindings(self) -> list[Key]:
        return [
            Key("up/down", "choose", None),
            *([Key("enter", "race", self._race)] if self.data else []),
            Key("f", f"lifelines: {self._lifelines or 'none'}", self._switch_lifelines),
            *self.back_keys(),
        ]

    def _chosen(self) -> Level:
        return list(LEVELS)[self.cursor.row]

    def _switch_lifelines(self) -> None:
        self._lifelines = 0 if self._lifelines else actions.USUAL_LIFELINES

    def _race(self) -> None:
        actions.race_a_bot(self.shell, self._chosen(), self._lifelines)
