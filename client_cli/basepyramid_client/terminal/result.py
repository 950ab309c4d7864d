"""The standings."""

from rich.text import Text

from basepyramid_client.terminal import lines
from basepyramid_client.terminal.board_art import COMPACT, draw_board
from basepyramid_client.terminal.look import Look
from basepyramid_client.terminal.page import Key, RoomPage
from basepyramid_client.terminal.spectate import OUTCOMES
from basepyramid_protocol import events
from basepyramid_protocol.names import printable


def standings_lines(result: events.Result, you: str, look: Look) -> list[Text]:
    heading = f"{'':4}{'':31}{'':11}{'Left':>4}{'Last discard':>14}{'Wins':>6}"
    rows = [Text(heading, look.style("faint"))]
    for line in result.standings:
        time = lines.race_time(line.ms) if line.ms else "-"
        row = f"{line.place:2}. {lines.label(line, you, 30)} {lines.status_word(line.status):11}"
        style = look.style("accent" if line.player == you else "plain")
        rows.append(Text(f"{row}{line.left:4}{time:>14}{line.wins:6}", style))
    return rows


def headline(result: events.Result, you: str) -> str:
    winners = [line for line in result.standings if line.place == 1]
    first = winners[0]
    if len(result.standings) == 1:
        if first.status == "cleared":
            return f"Cleared in {lines.race_time(first.ms)}!"
        return f"{lines.status_word(first.status).capitalize()}, with {first.left} cards left."
    if len(winners) > 1:
        return "A tie."
    return "You win!" if first.player == you else f"{lines.label(first)} wins."


class ResultPage(RoomPage):
    _boards = False

    def body(self) -> list[Text]:
        state = self.client.state
        result = state.result
        assert result
        if self._boards and (board := state.board):
            art = [Text(), *draw_board(board, self.look, COMPACT)]
            return lines.indent(art, (lines.WIDTH - COMPACT.width) // 2)
        gap = [Text()] * (len(result.standings) <= 12)
        seed = f"seed {printable(result.seed)}" if result.seed else "custom deck"
        return [
            *gap * 3,
            lines.centred(self.text(f"  {headline(result, self.you)}  ", "cursor")),
            *gap,
            *lines.indent(standings_lines(result, self.you, self.look), 5),
            Text(),
            lines.centred(self.text(seed, "faint")),
            *[lines.centred(self.text("An outage interrupted this race.", "faint"))]
            * self.room.interrupted,
        ]

    def hint(self) -> Text:
        room, me = self.room, self.client.state.me
        asking = [player for player in room.players if player.ready and not player.bot]
        if room.state == "waiting":
            who = lines.label(asking[0]) if asking else "The host"
            return self.text(f"{who} wants a rematch.", "good")
        return self.text(OUTCOMES.get(me.status, "") if me else "", "faint")

    def bindings(self) -> list[Key]:
        state, keys = self.client.state, []
        if state.me or self.room.host == self.you:
            alone = state.me and self.room.seats == 1
            keys.append(Key("enter", "new deal" if alone else "rematch", self._rematch))
        elif self.room.state == "waiting":
            keys.append(Key("enter", "lobby", self.app.put_result_away))
        if state.board:
            keys.append(Key("t", "standings" if self._boards else "your board", self._toggle))
        return [*keys, self.leave_key()]

    def _rematch(self) -> None:
        async def ask() -> None:
            await self.client.rematch()
            self.app.put_result_away()

        self.app.do(ask())

    def _toggle(self) -> None:
        self._boards = not self._boards
