"""The page that shows while the server looks for a rival."""

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.pages import actions
from basepyramid_cli.terminal.ui.page import Key, Page


class QuickMatchPage(Page):
    TITLE = "quick match"

    def body(self) -> list[Text]:
        queue = self.client.state.queue
        assert queue
        waited = text.clock(self.client.now_ms() - queue.since_ms)
        body = [
            *[Text()] * 6,
            self.text(f"Looking for a rival   {waited}", "accent"),
            self.text("If nobody is here, you will race a recorded run, or set one.", "faint"),
            Text(),
        ]
        if queue.offer_bot:
            why = "Nobody is here just now."
            if queue.enough_waiting:
                why = "Five of your runs already wait."
            body += [
                Text(f"{why} You can wait, or:"),
                Text(),
                self.text("  b  Race a bot, unrated  ", "cursor", "b"),
            ]
        return [text.centred(line) for line in body]

    def hint(self) -> Text:
        return self.text(actions.name_question(self.shell), "accent", "y")

    def bindings(self) -> list[Key]:
        queue, shell = self.client.state.queue, self.shell
        keys = [*actions.name_keys(shell), *self.back_keys("cancel", self.client.cancel)]
        bot = Key("b", "race a bot", lambda: actions.race_a_bot(shell))
        return [bot, *keys] if queue and queue.offer_bot else keys
