"""The player's inbox. The server words each item."""

from functools import partial

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.draw.result_words import unseen_words
from basepyramid_cli.terminal.pages.challenges import ChallengePage, ChallengesPage
from basepyramid_cli.terminal.pages.clubs import ClubsPage
from basepyramid_cli.terminal.pages.daily import DailyPage
from basepyramid_cli.terminal.ui.page import Key, Keys, Page, Shell
from basepyramid_protocol import events

TO_PLAY = ("your_turn", "round", "tournament_soon", "tournament")


class InboxPage(Page):
    TITLE = "inbox"
    ROW_CLICK = "enter"

    def shown(self) -> None:
        if unseen := tuple(item.item for item in self.shell.inbox if not item.seen):
            self.shell.do(self.client.inbox(seen=unseen))

    def body(self) -> list[Text]:
        if not self.shell.inbox:
            return self.message("Nothing new.")
        now = self.client.now_ms()
        rows = [
            f"{text.fit(item.text, text.WIDTH - 23)} {text.local_day_name(item.at_ms, now):>16}"
            for item in self.shell.inbox
        ]
        return self.cursor.draw(rows)

    def bindings(self) -> Keys:
        if item := self.cursor.chosen(self.shell.inbox):
            yield Key("enter", item.step.lower(), lambda: open_item(self.shell, item))
            if item.kind not in TO_PLAY:
                yield Key("x", "dismiss", lambda: self.client.inbox(done=(item.item,)))
        yield Key("g", "all challenges", self.opening(ChallengesPage))


async def open_item(shell: Shell, item: events.InboxItem) -> None:
    """Takes an item's one next step."""
    client = shell.client
    dismiss = partial(client.inbox, done=(item.item,))
    if item.challenge:  # whose page settles the item
        shell.show(ChallengePage(shell, item.challenge))
    elif item.kind == "daily":
        shell.show(DailyPage(shell))
    elif item.tournament:
        await client.follow_tournament(item.tournament, play=item.kind in TO_PLAY)
        if item.kind == "round":
            await client.next_deal(item.tournament)
    elif item.club:
        shell.show(ClubsPage(shell))
    elif item.race:
        found = await client.results(item.race)
        words = unseen_words(found[0], client.state.player) if found else item.text
        shell.tell(words, lambda: shell.do(dismiss()))
    else:
        shell.say(f"See {client.link_to(item.path, shell.lan_address())}", "accent")
    if not (item.challenge or item.race or item.kind in (*TO_PLAY, "daily")):
        await dismiss()
