"""The page on which a player chooses a bot to race."""

from rich.text import Text

from basepyramid_cli.terminal.pages import actions
from basepyramid_cli.terminal.ui.page import Key, Keys
from basepyramid_cli.terminal.ui.page_kinds import FetchedPage
from basepyramid_protocol import events
from basepyramid_protocol.bot_levels import LEVELS, Level


class BotsPage(FetchedPage[events.Profile]):
    TITLE = "race a bot"
    CENTRED = True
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
        return [heading, Text(), *self.cursor.draw(rows)]

    def hint(self) -> Text:
        return self.text(LEVELS[self._chosen()].summary if self.data else "", "faint")

    def bindings(self) -> Keys:
        level, lifelines = self._chosen(), self._lifelines
        if self.data:
            yield Key("enter", "race", lambda: actions.race_a_bot(self.shell, level, lifelines))
        yield Key("+", f"lifelines: {lifelines or 'none'}", self._switch_lifelines)

    def _chosen(self) -> Level:
        return list(LEVELS)[self.cursor.row]

    def _switch_lifelines(self) -> None:
        self._lifelines = 0 if self._lifelines else actions.USUAL_LIFELINES
