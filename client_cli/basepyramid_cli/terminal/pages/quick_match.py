"""The page that shows while the server looks for a rival."""

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.pages import actions
from basepyramid_cli.terminal.ui.page import Key, Keys, Page


class QuickMatchPage(Page):
    TITLE = "quick match"
    CENTRED = True

    def body(self) -> list[Text]:
        queue = self.client.state.queue
        assert queue
        waited = text.clock(self.client.now_ms() - queue.since_ms)
        body = [
            self.text(f"Looking for a rival   {waited}", "accent"),
            self.text("If nobody is here, you will race a recorded run, or set one.", "faint"),
            Text(),
        ]
        if queue.offer_bot:
            is_full = queue.enough_waiting
            why = "Five of your runs already wait." if is_full else "Nobody is here just now."
            button = self.text("  b  Race a bot, unrated  ", "cursor", "b")
            body += [Text(f"{why} You can wait, or:"), Text(), button]
        return body

    def hint(self) -> Text:
        return actions.name_question(self)

    def bindings(self) -> Keys:
        if (queue := self.client.state.queue) and queue.offer_bot:
            yield Key("b", "race a bot", lambda: actions.race_a_bot(self.shell))
        yield from actions.newcomer_keys(self)

    def way_back(self) -> Key:
        return Key("escape", "cancel", self.client.cancel)
