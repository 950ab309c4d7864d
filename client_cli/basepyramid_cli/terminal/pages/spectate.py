"""Watching a race: as a spectator, or as a player who has finished."""

from functools import partial

from msgspec.structs import replace
from rich.text import Text

from basepyramid_cli.story import Racer, Story
from basepyramid_cli.terminal.draw import room_words, scores, text
from basepyramid_cli.terminal.pages.people import people_keys
from basepyramid_cli.terminal.ui.board_pair import BoardPair, Side
from basepyramid_cli.terminal.ui.page import PARAGRAPH_WIDTH, Key, Keys, Shell, arrow_keys
from basepyramid_cli.terminal.ui.page_kinds import RoomPage
from basepyramid_protocol import events
from basepyramid_protocol.fields import WATCH_DELAY_S
from basepyramid_protocol.variants import BASE

OUTCOMES = {
    "cleared": "You cleared the board!",
    "stuck": "You are stuck.",
    "resigned": "You resigned.",
    "timed_out": "You ran out of time.",
}


class SpectatePage(RoomPage):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._pair = BoardPair(self, [player.player for player in self.room.players])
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
        # Only what is unusual is added, and the view first, as a narrow window cuts the end off.
        view = "" if room.watching == "live" else text.WATCHING.get(room.watching)
        game = "" if room.variant == BASE.name else room.variant
        return ", ".join(filter(None, [view, left, game])), right

    def body(self) -> list[Text]:
        ranked = self._ranked()
        if self._table or self.room.watching == "progress":
            away, space = self.client.state.presence.away, (self.width - 2, self.height)
            return scores.score_lines(self.room, ranked, self.you, away, self.theme, space)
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
        return self.text(text.fit(line, self.width - 2).rstrip(), "faint")

    def bindings(self) -> Keys:
        if self.room.watching != "progress":
            if len(self.room.players) > 2 and not self._table:
                yield from arrow_keys("left", "right", "other boards", self._switch)
                if not self._follows_lead:
                    yield Key("enter", "follow the lead", self._follow)
            yield Key("tab", "boards" if self._table else "all players", self._toggle)
        yield from self.join_keys()
        yield from people_keys(self)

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

    def _side(self, player: events.Player) -> Side:
        state, one = self.client.state, player.player
        note = text.state_note(player, self.room, state.presence.away, self.theme)
        outlook, last_move = state.outlooks.get(one), state.last_moves.get(one)
        return Side(state.boards.get(one), partial(self.label, player), note, outlook, last_move)

    def _switch(self, way: int) -> None:
        self._follows_lead = False
        self._pair.switch(0 if way < 0 else 1)

    def _follow(self) -> None:
        self._follows_lead = True

    def _toggle(self) -> None:
        self._table = not self._table
