"""Watching a race: as a spectator, or as a player who has finished."""

from functools import partial

from msgspec.structs import replace
from rich.text import Text

from basepyramid_cli.story import Racer, Story
from basepyramid_cli.terminal.draw import room_words, text
from basepyramid_cli.terminal.draw.board import COMPACT
from basepyramid_cli.terminal.draw.board_pair import BoardPair, headed_board, verdict_line
from basepyramid_cli.terminal.pages.people import people_keys
from basepyramid_cli.terminal.ui.page import BODY_HEIGHT, PARAGRAPH_WIDTH, Key, Shell, arrow_keys
from basepyramid_cli.terminal.ui.page_kinds import RoomPage
from basepyramid_protocol import events
from basepyramid_protocol.fields import WATCH_DELAY_S

OUTCOMES = {
    "cleared": "You cleared the board!",
    "stuck": "You are stuck.",
    "resigned": "You resigned.",
    "timed_out": "You ran out of time.",
}


class SpectatePage(RoomPage):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._pair = BoardPair([player.player for player in self.room.players])
        self._story = Story(PARAGRAPH_WIDTH)
        self._table = False
        self._follows_lead = True
        self._fewest: dict[str, int] = {}  # cards on each late board, which a lifeline can raise

    def shown(self) -> None:
        self.shell.do(self.client.history())  # which puts those who are level in order

    def title(self) -> tuple[str, str]:
        room, (left, right) = self.room, super().title()
        if self._sees_boards_late() and room.starts_at_ms:
            ms = self.client.now_ms() - room.starts_at_ms - WATCH_DELAY_S * 1000
            right = f"time {text.clock(ms)}"
        return f"{left}, {room.variant}, {text.WATCHING.get(room.watching, '')}", right

    def body(self) -> list[Text]:
        ranked = self._ranked()
        if self._table or self.room.watching == "progress":
            away, height = self.client.state.presence.away, BODY_HEIGHT - 1
            bars = text.progress_lines(self.room, self.you, away, self.theme, 60, height, ranked)
            return text.indent([Text(), *bars], 10)
        if self._follows_lead:
            best = sorted(ranked, key=lambda one: one.status != "playing")
            self._pair.follow([one.player for one in best[:2]])
        players = {player.player: player for player in ranked}
        return self._pair.draw(lambda player: self._side(players[player]))

    def hint(self) -> Text:
        state = self.client.state
        if (me := state.me) and me.status in OUTCOMES:
            wait = room_words.while_others_play(self.situation, self.room, self.client.now_ms())
            role = "good" if me.status == "cleared" else "accent"
            return self.text(f"{OUTCOMES[me.status]} {wait}", role)
        if words := self._caption() or room_words.way_in(self.situation):
            return self.text(words, "accent")
        line = "   ".join(f"{self.label(one)} {one.left}" for one in self._ranked())
        return self.text(text.fit(line, text.WIDTH - 2).rstrip(), "faint")

    def bindings(self) -> list[Key]:
        keys = []
        if self.room.watching != "progress":
            if len(self.room.players) > 2 and not self._table:
                keys += arrow_keys("left", "right", "other boards", self._switch)
                keys.append(Key("tab", "", lambda: self._switch(1)))
                if not self._follows_lead:
                    keys.append(Key("f", "follow the lead", self._follow))
            keys.append(Key("t", "boards" if self._table else "all players", self._toggle))
        return [*keys, *self.join_keys(), *people_keys(self), *self.leave_keys()]

    def _caption(self) -> str:
        room, outlooks = self.room, self.client.state.outlooks
        if room.kind == "tournament":  # the lead of a heat is not the round's
            return ""
        racers = [
            Racer(one.player, self.label(one), one.left, outlooks.get(one.player))
            for one in room.players
            if not one.removed
        ]
        return self._story.caption(self.client.now_ms() - (room.starts_at_ms or 0), racers)

    def _sees_boards_late(self) -> bool:
        """For a finished player the server delays only the boards, and not the scores."""
        return self.room.watching == "delayed" and self.client.state.me is not None

    def _ranked(self) -> list[events.Player]:
        state = self.client.state
        if not self._sees_boards_late():
            return state.ranked()
        for player, view in state.boards.items():
            self._fewest[player] = min(view.left, self._fewest.get(player, view.left))
        late = [
            replace(one, left=self._fewest[one.player], status=board.status)
            if (board := state.boards.get(one.player)) and one.player != self.you
            else one
            for one in state.ranked()
        ]
        return sorted(late, key=lambda one: one.left)

    def _side(self, player: events.Player) -> list[Text]:
        state = self.client.state
        if (board := state.boards.get(player.player)) is None:
            return [Text(self.label(player, COMPACT.width))]
        note = "away" if player.player in state.presence.away else ""
        if player.status != "playing":
            note = text.status_word(player.status)
        elif not (note or board.rewinding) and player.lifelines is not None:
            note = text.lifelines(player, self.room, self.theme)
        heading, *rows = headed_board(board, partial(self.label, player), note, self.theme)
        outlook, last_move = state.outlooks.get(player.player), state.last_moves.get(player.player)
        return [heading, verdict_line(outlook, last_move, self.theme), *rows]

    def _switch(self, way: int) -> None:
        self._follows_lead = False
        self._pair.switch(0 if way < 0 else 1)

    def _follow(self) -> None:
        self._follows_lead = True

    def _toggle(self) -> None:
        self._table = not self._table
