"""The page that shows a finished race's standings."""

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.draw.board import COMPACT, draw_board
from basepyramid_cli.terminal.draw.theme import Theme
from basepyramid_cli.terminal.pages import actions
from basepyramid_cli.terminal.pages.daily import attempt_lines
from basepyramid_cli.terminal.pages.leaderboards import LeaderboardPage
from basepyramid_cli.terminal.pages.replay import show_replay
from basepyramid_cli.terminal.pages.review import ReviewPage
from basepyramid_cli.terminal.pages.spectate import OUTCOMES
from basepyramid_cli.terminal.ui.page import Key, RoomPage
from basepyramid_protocol import events
from basepyramid_protocol.names import printable


def standings_lines(result: events.Result, you: str, theme: Theme) -> list[Text]:
    rated = any(line.rating for line in result.standings)
    heading = f"{'':46}{'Left':>4}{'Last discard':>14}{'Rating' if rated else 'Wins':>10}"
    rows = [Text(heading, theme.style("faint"))]
    for line in result.standings:
        time = text.race_time(line.ms) if line.ms else "-"
        name = text.label(line, you, 30, result.standings)
        row = f"{line.place:2}. {name} {text.status_word(line.status):11}{line.left:4}{time:>14}"
        last = f"{line.rating} {line.rating_change or 0:+}" if rated else str(line.wins)
        rows.append(
            Text(f"{row}{last:>10}", theme.style("accent" if line.player == you else "plain"))
        )
    return rows


def headline(result: events.Result, you: str) -> str:
    winners = [line for line in result.standings if line.place == 1]
    first = winners[0]
    if len(result.standings) == 1:
        if first.status == "cleared":
            return f"Cleared in {text.race_time(first.ms)}!"
        return f"{text.status_word(first.status).capitalize()}, with {first.left} cards left."
    if len(winners) > 1:
        return "A tie."
    return (
        "You win!" if first.player == you else f"{text.label(first, among=result.standings)} wins."
    )


class ResultPage(RoomPage):
    _boards = False
    _day: events.Day | None = None

    def shown(self) -> None:
        async def fetch() -> None:
            self._day = await self.client.day(day)

        if self.room.kind == "daily" and self.client.state.me:
            day = self.room.day
            self.shell.do(fetch())

    def body(self) -> list[Text]:
        state = self.client.state
        result = state.result
        assert result
        if self._boards and (board := state.board):
            art = [Text(), *draw_board(board, self.theme, COMPACT)]
            return text.indent(art, (text.WIDTH - COMPACT.width) // 2)
        gap = [Text()] * (len(result.standings) <= 12)
        table = text.indent(standings_lines(result, self.you, self.theme), 3)
        if self._day and self._day.outcome:
            table = [text.centred(line) for line in attempt_lines(self._day, self.theme)[1:]]
        return [
            *gap * 3,
            text.centred(self.text(f"  {headline(result, self.you)}  ", "cursor")),
            *gap,
            *table,
            Text(),
            *(text.centred(self.text(note, "faint")) for note in self._notes(result)),
        ]

    def _notes(self, result: events.Result) -> list[str]:
        room, notes = self.room, []
        if result.seed:
            notes.append(f"seed {printable(result.seed)}")
        else:
            notes.append("The seed is secret until the day closes." if room.day else "custom deck")
        if room.interrupted:
            notes.append(
                "An outage interrupted this race" + ", so it is unrated" * room.rated + "."
            )
        for line in result.standings:
            if line.unranked and room.kind == "quick":
                why = (
                    "is a declared bot" if line.unranked == "bot" else "moved faster than hands can"
                )
                notes.append(f"{text.label(line, self.you, 30).rstrip()} {why}: no rating to win.")
        return notes

    def hint(self) -> Text:
        room, me = self.room, self.client.state.me
        asking = [player for player in room.players if player.ready and not player.bot]
        if room.state == "waiting":
            who = text.label(asking[0]) if asking else "The host"
            return self.text(f"{who} wants a rematch.", "good")
        return self.text(OUTCOMES.get(me.status, "") if me else "", "faint")

    def bindings(self) -> list[Key]:
        shell, state, kind, keys = self.shell, self.client.state, self.room.kind, []
        if kind == "daily":
            if self._day and (share := self._day.share):
                keys.append(Key("c", "copy", lambda: shell.copy(share)))
            keys.append(Key("l", "leaderboard", lambda: shell.show(LeaderboardPage(shell))))
        elif kind == "practice":
            if state.me and (again := shell.again):
                keys.append(Key("enter", "again", lambda: actions.practise(shell, again)))
        elif state.me or self.room.host == self.you:
            alone = state.me and self.room.seats == 1
            word = "new deal" if alone else "rematch" + ", unrated" * self.room.rated
            keys.append(Key("enter", word, self._rematch))
            if kind == "quick":
                keys.append(Key("m", "new rival", lambda: shell.do(self.client.quick())))
        elif self.room.state == "waiting":
            keys.append(Key("enter", "lobby", self.shell.put_result_away))
        if result := state.result:
            keys.append(Key("r", "replay", lambda: show_replay(shell, result.race)))
            if any(line.player == self.you and line.left for line in result.standings):
                keys.append(
                    Key("v", "what lost it?", lambda: shell.show(ReviewPage(shell, result.race)))
                )
        if state.board:
            keys.append(Key("t", "standings" if self._boards else "your board", self._toggle))
        return [*keys, self.leave_key()]

    def _rematch(self) -> None:
        async def ask() -> None:
            await self.client.rematch()
            self.shell.put_result_away()

        self.shell.do(ask())

    def _toggle(self) -> None:
        self._boards = not self._boards
