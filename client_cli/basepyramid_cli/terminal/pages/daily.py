"""The daily challenge's front page. Only its Start key begins the attempt."""

from functools import partial

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.pages import actions
from basepyramid_cli.terminal.pages.invitations import link_to
from basepyramid_cli.terminal.pages.leaderboards import LeaderboardPage
from basepyramid_cli.terminal.pages.replay import replay_key
from basepyramid_cli.terminal.pages.review import ReviewPage
from basepyramid_cli.terminal.ui.page import Key, Keys, Page, Shell
from basepyramid_cli.terminal.ui.page_kinds import FetchedPage
from basepyramid_protocol import events

TERMS = (
    "One winnable deal for everyone, and one ranked attempt each.",
    "You have ten minutes, and the clock does not stop if you quit.",
)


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
    CENTRED = True

    def title(self) -> tuple[str, str]:
        return "daily challenge", f"next deal in {self.until_next()}" if self.data else ""

    def lines(self, day: events.Day) -> list[Text]:
        title = "Today's deal" if day.running_day in (None, day.today) else "Yesterday's deal"
        lines = [self.text(title, "accent"), Text()]
        if day.attempt == "running":
            lines += [self._button("Resume"), Text(), Text("Your attempt's clock is running.")]
        elif day.outcome:
            lines += attempt_lines(day, self)
        else:
            lines += [self._button("Start"), Text(), *map(Text, TERMS)]
        if day.make_up == "running":
            lines += [Text(), self.text("You are making up yesterday: n resumes.", "accent", "n")]
        elif _saves_streak(day):
            offer = f"Press n to make up yesterday, for a streak of {day.streak_if_made_up} days."
            lines += [Text(), self.text(offer, "accent", "n")]
        streak = f"streak {text.count(day.streak, 'day')}   best {day.best_streak}"
        facts = f"{text.count(day.total, 'player')} so far   {streak}"
        return [*lines, Text(), self.text(facts, "faint")]

    def bindings(self) -> Keys:
        shell, client, day = self.shell, self.client, self.data
        if day and day.attempt == "running":
            yield Key("s", "resume", client.daily)
        elif day and day.attempt != "finished":
            yield Key("s", "start", lambda: actions.mind_rounds(shell, client.daily))
        yield Key("l", "leaderboard", self.opening(LeaderboardPage))
        if day and day.attempt == "finished" and (outcome := day.outcome):
            race, ghost = str(outcome.race), partial(client.ghost, day=day.day)
            yield Key("c", "copy", lambda: shell.copy(share_line(shell, day)))
            if outcome.left:
                yield Key("v", "review", self.opening(ReviewPage, race))
            yield from actions.day_practice_keys(shell, day)
            yield replay_key(shell, race)
            if not day.locked:
                yield actions.practice_key(shell, "race the leader", ghost, "")
        if day and (day.make_up == "running" or _saves_streak(day)):
            make_up = partial(client.daily, make_up=True)
            yield Key("n", "play yesterday's now", lambda: actions.mind_rounds(shell, make_up))
        yield from actions.newcomer_keys(self)

    def hint(self) -> Text:
        return actions.name_question(self)

    def _button(self, word: str) -> Text:
        return self.text(f"  s  {word}  ", "cursor", "s")


def _saves_streak(day: events.Day) -> bool:
    """Says whether making up yesterday would join up with the days before it."""
    return (day.streak_if_made_up or 0) > day.streak + 1


def share_line(shell: Shell, day: events.Day) -> str:
    return f"{day.share} {link_to(shell, 'daily')}".rstrip() if day.share else ""


def attempt_lines(day: events.Day, page: Page) -> list[Text]:
    """How a finished attempt went, and its line to share."""
    assert day.outcome
    outcome = day.outcome
    standing = f"Place {day.place} of {day.total}."
    if day.total == 1:
        standing = "Nobody else has played yet."
    elif day.cleared is not None and day.beaten is not None:
        standing += f" {day.cleared / day.total:.0%} cleared it."
        standing += f" You match or beat {day.beaten}% of the others." if day.beaten else ""
    standing = text.UNRANKED.get(outcome.unranked or "", standing)
    opens = "The winning line, hints and everyone's runs open tomorrow."
    return [
        page.text(f"You: {text.score(outcome.status, outcome.left, outcome.ms)}.", "strong"),
        page.text(standing, "bad" if outcome.unranked else "plain"),
        *([page.text(opens, "faint")] if day.locked else []),
        Text(),
        page.text(day.share or "", "good", "c"),
        page.text(link_to(page.shell, "daily"), "good", "c"),
    ]
