"""Watching a race: as a spectator, or as a player who has finished."""

from rich.text import Text

from basepyramid_cli.terminal.draw import room_words, text
from basepyramid_cli.terminal.draw.board import COMPACT
from basepyramid_cli.terminal.draw.board_pair import BoardPair, headed_board
from basepyramid_cli.terminal.pages.people import people_keys
from basepyramid_cli.terminal.ui.page import BODY_HEIGHT, Key, RoomPage, Shell
from basepyramid_protocol import events

OUTCOMES = {
    "cleared": "You cleared the board!",
    "stuck": "You are stuck: no more pairs can be reached.",
    "resigned": "You resigned.",
    "timed_out": "You ran out of time.",
}


class SpectatePage(RoomPage):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        players = self.room.players
        # Your own board if you have one, then those still playing.
        order = sorted(players, key=lambda p: (p.player != self.you, p.status != "playing"))
        self._pair = BoardPair([player.player for player in order])
        self._table = False

    def title(self) -> tuple[str, str]:
        left, right = super().title()
        return f"{left}   {text.WATCHING.get(self.room.watching, '')}", right

    def body(self) -> list[Text]:
        if self._table or self.room.watching == "progress":
            away = self.client.state.presence.away
            bars = text.progress_lines(self.room, self.you, away, self.theme, 60, BODY_HEIGHT - 1)
            return text.indent([Text(), *bars], 10)
        players = {player.player: player for player in self.room.players}
        return self._pair.draw(lambda player: self._side(players[player]))

    def hint(self) -> Text:
        state = self.client.state
        if (me := state.me) and me.status in OUTCOMES:
            wait = room_words.while_others_play(me, self.room, self.client.now_ms())
            role = "good" if me.status == "cleared" else "accent"
            return self.text(f"{OUTCOMES[me.status]} {wait}", role)
        if state.waiter:
            return self.text(room_words.turn_words(state, self.room), "accent")
        ranked = sorted(self.room.players, key=lambda player: player.left)
        return self.text("   ".join(f"{self.label(p)} {p.left}" for p in ranked), "faint")

    def bindings(self) -> list[Key]:
        keys = []
        if self.room.watching != "progress":
            if len(self.room.players) > 2 and not self._table:
                keys += [
                    Key("left", "next on the left", lambda: self._pair.switch(0)),
                    Key("right", "next on the right", lambda: self._pair.switch(1)),
                    Key("tab", "", lambda: self._pair.switch(1)),
                ]
            keys.append(Key("t", "boards" if self._table else "all players", self._toggle))
        return [*keys, *self.join_keys(), *people_keys(self), self.leave_key()]

    def _side(self, player: events.Player) -> list[Text]:
        board = self.client.state.boards.get(player.player)
        if board is None:
            return [Text(self.label(player, COMPACT.width))]
        # A late board is headed by its own count, not the live one.
        status = player.status if board.left == player.left else board.status
        away = player.player in self.client.state.presence.away
        note = text.status_word(status) if status != "playing" else "away" if away else ""
        return headed_board(board, lambda width: self.label(player, width), note, self.theme)

    def _toggle(self) -> None:
        self._table = not self._table
