"""The daily challenge's front page. Only its Start key begins the attempt."""

from functools import partial

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.pages import actions
from basepyramid_cli.terminal.pages.leaderboards import LeaderboardPage
from basepyramid_cli.terminal.pages.replay import show_replay
from basepyramid_cli.terminal.pages.review import ReviewPage
from basepyramid_cli.terminal.ui.page import Key, Shell
from basepyramid_cli.terminal.ui.page_kinds import FetchedPage
from basepyramid_protocol import events
from basepyramid_protocol.names import printable


class DayPage(FetchedPage[events.Day]):
    """Knows how the player stands today, and notices midnight."""

    REFRESH_S = 30
    _passed_ms = 0

    async def fetch(self) -> events.Day:
        return await self.client.day()

    def tick(self) -> None:
        now = self.client.now_ms()
        # Again each second until the server agrees that the day has changed.
        if self.data and now >= max(self.data.next_at_ms, self._passed_ms + 1000):
            self._passed_ms = now
            self.refresh()
        super().tick()

    def until_next(self) -> str:
        return text.span(self.data.next_at_ms - self.client.now_ms()) if self.data else ""


class DailyPage(DayPage):
    def title(self) -> tuple[str, str]:
        return "daily challenge", f"next deal in {self.until_next()}" if self.data else ""

    def lines(self, day: events.Day) -> list[Text]:
        if day.attempt == "running":
            middle = [self._button("Resume"), Text(), Text("Your attempt's clock is running.")]
        elif day.outcome:
            middle = attempt_lines(day, self.shell)
        else:
            middle = [
                self._button("Start"),
                Text(),
                Text("One winnable deal for everyone, and one ranked attempt each."),
                Text("You have ten minutes, and the clock does not stop if you quit."),
            ]
        if day.make_up == "running":
            middle += [Text(), self.text("You are making up yesterday: m resumes.", "accent", "m")]
        elif _saves_streak(day):
            offer = f"Press m to make up yesterday, for a streak of {day.streak_if_made_up} days."
            middle += [Text(), self.text(offer, "accent", "m")]
        facts = [
            f"{text.count(day.total, 'player')} so far",
            f"streak {text.count(day.streak, 'day')}",
            f"best {day.best_streak}",
        ]
        title = "Today's deal" if day.running_day in (None, day.today) else "Yesterday's deal"
        body = [*[Text()] * 4, self.text(title, "accent"), Text(), *middle, Text()]
        return [text.centred(line) for line in (*body, self.text("   ".join(facts), "faint"))]

    def bindings(self) -> list[Key]:
        shell, client, day, keys = self.shell, self.client, self.data, []
        if day and day.attempt == "running":
            keys.append(Key("s", "resume", client.daily))
        elif day and day.attempt != "finished":
            keys.append(Key("s", "start", lambda: actions.mind_rounds(shell, client.daily)))
        elif day and (outcome := day.outcome):
            race, ghost = str(outcome.race), partial(client.ghost, day=day.day)
            keys += [
                Key("c", "copy", self._copy),
                Key("r", "replay", lambda: show_replay(shell, race)),
                *actions.practice_keys(shell, day),
            ]
            if outcome.left:
                keys.append(Key("v", "review", lambda: shell.show(ReviewPage(shell, race))))
            if not day.locked:
                keys.append(Key("g", "race the leader", lambda: actions.practise(shell, ghost)))
        if day and (day.make_up == "running" or _saves_streak(day)):
            make_up = partial(client.daily, make_up=True)
            keys.append(Key("m", "yesterday", lambda: actions.mind_rounds(shell, make_up)))
        keys.append(Key("l", "leaderboard", lambda: shell.show(LeaderboardPage(shell))))
        return [*keys, *actions.name_keys(shell), *self.back_keys()]

    def hint(self) -> Text:
        return self.text(actions.name_question(self.shell), "accent", "y")

    def _button(self, word: str) -> Text:
        return self.text(f"  s  {word}  ", "cursor", "s")

    def _copy(self) -> None:
        if self.data and self.data.share:
            self.shell.copy(share_line(self.shell, self.data))


def _saves_streak(day: events.Day) -> bool:
    """Says whether making up yesterday would join up with the days before it."""
    return (day.streak_if_made_up or 0) > day.streak + 1


def share_line(shell: Shell, day: events.Day) -> str:
    return f"{day.share} {actions.link_to(shell, 'daily')}".rstrip() if day.share else ""


def attempt_lines(day: events.Day, shell: Shell) -> list[Text]:
    """How a finished attempt went, and its line to share."""
    assert day.outcome
    outcome, theme = day.outcome, shell.card_theme
    standing = f"Place {day.place} of {day.total}."
    if day.total == 1:
        standing = "Nobody else has played yet."
    elif day.cleared is not None and day.beaten is not None:
        standing += f" {day.cleared / day.total:.0%} cleared it."
        standing += f" You match or beat {day.beaten}% of the others."
    standing = text.UNRANKED.get(outcome.unranked or "", standing)
    opens = "The winning line, hints and everyone's runs open tomorrow."
    return [
        Text(
            f"You: {text.score(outcome.status, outcome.left, outcome.ms)}.", theme.style("strong")
        ),
        Text(standing, theme.style("bad" if outcome.unranked else "plain")),
        *([Text(opens, theme.style("faint"))] if day.locked else []),
        Text(),
        Text(printable(day.share or ""), theme.style("good", "c")),
        Text(actions.link_to(shell, "daily"), theme.style("good", "c")),
    ]
