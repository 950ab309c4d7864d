"""The page that shows a finished race's standings."""

from functools import partial

from rich.text import Text

from basepyramid_cli.terminal.draw import room_words, text
from basepyramid_cli.terminal.draw.board_pair import BoardPair, headed_board
from basepyramid_cli.terminal.draw.theme import Theme
from basepyramid_cli.terminal.pages import account, actions
from basepyramid_cli.terminal.pages.bots import BotsPage
from basepyramid_cli.terminal.pages.daily import attempt_lines, share_line
from basepyramid_cli.terminal.pages.leaderboards import LeaderboardPage
from basepyramid_cli.terminal.pages.new_room import NewRoomPage
from basepyramid_cli.terminal.pages.people import people_keys
from basepyramid_cli.terminal.pages.replay import show_replay
from basepyramid_cli.terminal.pages.review import ReviewPage
from basepyramid_cli.terminal.pages.spectate import OUTCOMES
from basepyramid_cli.terminal.ui.page import Key, RoomPage
from basepyramid_protocol import BoardView, events
from basepyramid_protocol.board_view import boards_of
from basepyramid_protocol.names import printable


def standings_lines(result: events.Result, you: str, theme: Theme) -> list[Text]:
    rated = any(line.rating for line in result.standings)
    is_alone = len(result.standings) == 1
    last = "Rating" if rated else "" if is_alone else "Wins"
    heading = f"{'':46}{'Left':>4}{'Last discard':>14}{last:>10}"
    rows = [Text(heading, theme.style("faint"))]
    for line in result.standings:
        time = text.race_time(line.ms) if line.ms else "-"
        name = text.label(line, you, 30, result.standings)
        row = f"{line.place:2}. {name} {text.status_word(line.status):11}{line.left:4}{time:>14}"
        last = (
            f"{line.rating} {line.rating_change or 0:+}"
            if rated
            else ""
            if is_alone
            else str(line.wins)
        )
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
    _day: events.Day | None = None
    _final: dict[str, BoardView] | None = None  # each player's last board, once it is asked for
    _pair: BoardPair | None = None  # set while those boards are shown

    def shown(self) -> None:
        async def fetch() -> None:
            self._day = await self.client.day(day)

        if self.room.kind == "daily" and self.client.state.me:
            day = self.room.day
            self.shell.do(fetch())
        if self.client.state.me:
            self.shell.do(account.check_for_recovery(self.shell))

    def body(self) -> list[Text]:
        state = self.client.state
        result = state.result
        assert result
        if self._pair:
            return self._pair.draw(lambda player: self._final_board(result, player))
        gap = [Text()] if len(result.standings) <= 12 else []
        top = headline(result, self.you)
        if result.series_winner == self.you:
            top += " You take the series!"
        elif winners := [line for line in result.standings if line.player == result.series_winner]:
            top += f" {room_words.names(winners)} takes the series."
        table = text.indent(standings_lines(result, self.you, self.theme), 3)
        if self._day and self._day.outcome:
            table = [text.centred(line) for line in attempt_lines(self._day, self.shell)[1:]]
        return [
            *gap * 3,
            text.centred(self.text(f"  {top}  ", "cursor")),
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
        if room.interrupted and room.rated:
            notes.append("An outage interrupted this race, so it is unrated.")
        elif room.interrupted:
            notes.append("An outage interrupted this race.")
        if spent := [line for line in result.standings if line.lifelines_spent]:
            each = ", ".join(f"{line.name} {line.lifelines_spent}" for line in spent)
            notes.append(text.fit(f"Lifelines spent: {each}", text.WIDTH - 2).rstrip())
        for line in result.standings:
            if line.unranked and room.kind == "quick":
                name = text.label(line, self.you, 30).rstrip()
                if line.unranked == "bot":
                    notes.append(f"{name} is a declared bot: no rating to win.")
                else:
                    notes.append(f"{name} moved faster than hands can: no rating to win.")
        return notes

    def hint(self) -> Text:
        state, room = self.client.state, self.room
        assert state.result
        if state.waiter:
            return self.text(room_words.turn_words(state, room), "accent")
        if room.can_rematch is not False and (
            news := room_words.who_is_where(state, room, state.result)
        ):
            return self.text(news, "good")
        return self.text(OUTCOMES.get(state.me.status, "") if state.me else "", "faint")

    def bindings(self) -> list[Key]:
        shell, result, keys = self.shell, self.client.state.result, self._next_keys()
        if result:
            keys.append(Key("r", "replay", lambda: show_replay(shell, result.race)))
            for line in result.standings:
                if line.player == self.you and line.left:
                    is_first = line.place == 1 and len(result.standings) > 1
                    label = "could it be cleared?" if is_first else "what lost it?"
                    keys.append(Key("v", label, lambda: shell.show(ReviewPage(shell, result.race))))
            toggle = "standings" if self._pair else "final boards"
            keys.append(Key("t", toggle, lambda: shell.do(self._toggle(result))))
            if (pair := self._pair) and len(result.standings) > 2:
                keys.append(Key("tab", "next board", lambda: pair.switch(1)))
        return [*keys, *people_keys(self), *account.recovery_keys(shell), self.leave_key()]

    def _next_keys(self) -> list[Key]:
        """Gives the keys that lead on to another race."""
        shell, state, room = self.shell, self.client.state, self.room
        if room.kind == "daily":
            keys = [Key("l", "leaderboard", lambda: shell.show(LeaderboardPage(shell)))]
            if self._day and (share := share_line(shell, self._day)):
                keys.insert(0, Key("c", "copy", lambda: shell.copy(share)))
            return keys
        if room.can_rematch is False:
            if state.me and (again := shell.again):
                return [Key("enter", "again", lambda: actions.practise(shell, again))]
            return []
        if state.me or room.host == self.you:
            word = "rematch, unrated" if room.rated else "rematch"
            keys = [
                Key("enter", "new deal" if state.me and room.seats == 1 else word, self._rematch)
            ]
            if room.kind == "quick":
                keys.append(Key("m", "new rival", lambda: shell.do(self.client.quick())))
            elif room.host == self.you:
                keys.append(Key("e", "options", lambda: shell.show(NewRoomPage(shell, room))))
                if state.result and self._could_use_lifelines(state.result):
                    keys.append(Key("f", "again, with lifelines", self._rematch_with_lifelines))
                if any(map(room_words.is_servers, room.players)) and room.seats == 2:
                    keys.append(Key("b", "next bot", lambda: shell.show(BotsPage(shell))))
            return keys
        if room.state == "waiting":
            return [Key("enter", "lobby", shell.put_result_away), *self.join_keys()]
        away = state.presence.away
        here = [
            p for p in room.players if not (p.gone or room_words.is_servers(p) or p.player in away)
        ]
        if state.waiter and not here:
            return [Key("enter", "open the next race", self._rematch)]
        return self.join_keys()

    def _rematch(self) -> None:
        async def ask() -> None:
            await self.client.rematch()
            self.shell.put_result_away()

        self.shell.do(ask())

    def _could_use_lifelines(self, result: events.Result) -> bool:
        return self.room.lifelines == 0 and all(line.left for line in result.standings)

    def _rematch_with_lifelines(self) -> None:
        async def ask() -> None:
            if self.room.state == "finished":
                await self.client.rematch(ready=False)
            await self.client.configure(lifelines=actions.USUAL_LIFELINES)
            self.shell.put_result_away()
            if self.client.state.me:
                await self.client.ready()

        self.shell.do(ask())

    async def _toggle(self, result: events.Result) -> None:
        if self._final is None:  # from the replay, as a racer is not shown their rivals' boards
            replay = await self.client.replay(race=result.race)
            self._final = {run.player: boards_of(replay, run)[-1] for run in replay.players}
        order = sorted(result.standings, key=lambda line: line.player != self.you)
        self._pair = None if self._pair else BoardPair([line.player for line in order])

    def _final_board(self, result: events.Result, player: str) -> list[Text]:
        assert self._final
        [line] = [line for line in result.standings if line.player == player]
        label = partial(text.label, line, self.you, among=result.standings)
        return headed_board(self._final[player], label, text.status_word(line.status), self.theme)
