"""Waiting for a quick match."""

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.ui.page import Key, Page


class QuickMatchPage(Page):
    def title(self) -> tuple[str, str]:
        return "quick match", ""

    def body(self) -> list[Text]:
        queue = self.client.state.queue
        assert queue
        waited = text.clock(self.client.now_ms() - queue.since_ms)
        body = [
            *[Text()] * 6,
            self.text(f"Looking for a rival   {waited}", "accent"),
            self.text("The longer you wait, the wider the range of ratings.", "faint"),
            Text(),
        ]
        if queue.offer_bot:
            body += [
                Text("Nobody is here just now. You can wait, or:"),
                Text(),
                self.text("  b  Race a bot, unrated  ", "cursor", "b"),
            ]
        return [text.centred(line) for line in body]

    def bindings(self) -> list[Key]:
        queue, app = self.client.state.queue, self.app
        offer = [Key("b", "race a bot", app.race_a_bot)] if queue and queue.offer_bot else []
        cancel = Key("escape", "cancel", lambda: app.do(self.client.cancel()))
        return [*offer, cancel, cancel._replace(key="q", label="")]
