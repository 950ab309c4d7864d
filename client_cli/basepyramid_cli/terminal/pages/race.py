"""The page on which a player races."""

import math
import time

from rich.text import Text

from basepyramid_cli.terminal.draw import challenge_words, scores, text
from basepyramid_cli.terminal.draw.big_letters import big
from basepyramid_cli.terminal.draw.theme import rank
from basepyramid_cli.terminal.draw.tournament_words import field_lines
from basepyramid_cli.terminal.pages.people import people_keys
from basepyramid_cli.terminal.ui.board_input import Input
from basepyramid_cli.terminal.ui.board_page import PAIRS, BoardPage
from basepyramid_cli.terminal.ui.page import Key, Keys, Shell
from basepyramid_cli.terminal.ui.page_kinds import RoomPage
from basepyramid_protocol import Move, Refusal, events, value
from basepyramid_protocol.cards import CARDS, PAIR_SUM, RANKS
from basepyramid_protocol.prediction import KnownBoard

STALLED_S, LEAD_S = 1, 2


class RacePage(BoardPage, RoomPage):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._hint: events.Hint | None = None
        self._check: events.Hint | None = None  # the last that was asked for only to warn
        self._is_checking = False
        self._pacers: list[events.Pacer] = []
        self._leader, self._led_at = "", -math.inf

    def shown(self) -> None:
        async def fetch() -> None:
            self._pacers = await self.client.pacers()

        if self.room.kind in ("daily", "challenge"):
            self.shell.do(fetch(), quietly=True)

    def body(self) -> list[Text]:
        state, hint = self.client.state, self._current_hint()
        if (board := state.board) and not self.room.paused_at_ms:
            marked = hint.move if hint else state.mistake if not state.unanswered else None
            table = self.table(board, marked)
        else:
            words = self._without_cards()
            blank = [Text()] * ((self.size.height - len(words)) // 2)
            table = [text.centred(line, self.size.width) for line in (*blank, *words)]
        return self.with_panel(table, self._panel())

    def _panel(self) -> list[Text]:
        if (field := self.client.field) and field.place and field.round == self.room.round:
            return [Text(), *map(Text, field_lines(field, self.you, self.panel_width))]
        room = challenge_words.with_pacers(self.room, self._pacers, self.client.now_ms())
        away, space = self.client.state.presence.away, (self.panel_width, self.height - 1)
        tiles = scores.score_lines(room, room.players, self.you, away, self.theme, space)
        return [self._lead_line(scores.leader(room)), *tiles]

    def _lead_line(self, leader: events.Player | None) -> Text:
        """Calls out a change of lead for a moment, above the scores."""
        if leader and leader.player != self._leader:
            self._leader, self._led_at = leader.player, time.monotonic()
        if not leader or time.monotonic() > self._led_at + LEAD_S:
            return Text()
        width, is_you = min(self.panel_width, scores.WIDEST), leader.player == self.you
        words = "You take the lead!" if is_you else text.tagged(leader.name, " leads", width - 2)
        banner = text.centred(Text(words.strip()), width).plain
        return self.text(banner, "cursor" if is_you else "alarm")

    def hint(self) -> Text:
        state = self.client.state
        if self.room.apart and not (self.input.picked or (state.board and state.board.seq)):
            return self.text(challenge_words.apart_words(self.room), "accent")
        if state.rewinding:
            stuck = state.lesson or "Stuck."
            return self.text(f"{stuck} A lifeline takes you back.", "accent")
        if waiting := len(self.input.waiting):
            return self.text(f"{text.count(waiting, 'key')} waiting for a card to show.", "faint")
        if card := self.input.picked:
            partner = rank(RANKS[PAIR_SUM - value(card) - 1])
            return self.text(f"{self.theme.card(card)} pairs with any {partner}.", "accent")
        if hint := self._current_hint():
            return self.text(hint.summary, "good")
        if (move := state.mistake) and not state.unanswered:
            made = text.move_words(move, self.theme)
            why = state.lesson or "Try another move here."
            return self.text(f"Taken back: {made}. {why}", "bad")
        if state.is_undecided and not state.unanswered:
            why = "The solver could not tell which move lost it."
            return self.text(f"{why} This is the last board known to be winnable.", "accent")
        if self._is_lost():
            undo = self.theme.key("u")
            return self.text(f"This board can no longer be cleared. Press {undo} to undo.", "bad")
        if cleared := [player for player in self.room.players if player.status == "cleared"]:
            then = "The time to finish is cut." if self.room.shortened_by else "Finish for a place."
            return self.text(f"{self.label(cleared[0])} has cleared. {then}", "accent")
        if self.room.shortened_by == "last_player":
            return self.text("Only you are still playing, so time is cut.", "accent")
        return self.text(PAIRS, "faint")

    def alarm(self) -> str | None:
        if self.client.stalled_s >= STALLED_S:
            moves = text.count(self.client.state.unanswered, "move")
            doing = "Waiting for the server" if self.client.online else "Reconnecting"
            return f"Not getting through: {moves} kept. {doing}..."
        if (until := self.client.state.idle_until_ms) is None:
            return None
        seconds = max(0, until - self.client.now_ms() + 999) // 1000
        return f"Everyone else has finished. Move within {seconds} s, or you time out."

    def bindings(self) -> Keys:
        room, client = self.room, self.client
        yield Key("letters", "" if room.hints else "pick", None)
        yield from self.board_keys()
        if room.hints:
            yield Key("t", "hint", self._ask_hint)
        if room.can_undo:
            yield Key("u", "undo", client.undo)
        if client.state.racing and room.can_pause:
            yield Key("p", "pause", lambda: client.pause(not room.paused_at_ms))
        if self._is_practice():
            warn = "stop warning" if self.shell.warns else "warn of a lost board"
            yield Key("", warn, self._switch_warning)
        yield from people_keys(self)

    def way_back(self) -> Key:
        return Key("q", "resign", self._resign) if self.client.state.racing else super().way_back()

    def hear(self, event: events.Event | None) -> None:
        if self.client.state.rewinding or (isinstance(event, events.Error) and self.client.refusal):
            self.input.clear()  # they were meant for the board as it would have been
        self.input.run()
        self._check_board()

    def board_to_play(self) -> KnownBoard | None:
        state = self.client.state
        can_move = state.racing and not (state.rewinding or self.room.paused_at_ms)
        return state.known_board if can_move else None

    def _is_practice(self) -> bool:
        """A warning bars a best time, so one chosen for practice holds nowhere else."""
        room = self.room
        return room.can_undo and (room.kind == "practice" or room.room == self.shell.practice_room)

    def _switch_warning(self) -> None:
        self.shell.warns = not self.shell.warns
        if self.shell.warns:
            self.shell.say("You will be told when the board is lost. That sets no time.", "good")
        self._check_board()

    def _is_lost(self) -> bool:
        """A lost board stays lost until it goes back."""
        return self.shell.warns and self._check is not None and self._check.verdict == "loss"

    def _check_board(self) -> None:
        async def check() -> None:
            try:
                self._check = await self.client.hint()
            finally:
                self._is_checking = False
            self._check_board()

        state = self.client.state
        if self._check and self._check.seq < state.rewound_at:
            self._check = None
        is_wanted = self.shell.warns and self._is_practice() and self.board_to_play()
        if not is_wanted or self._is_checking or self._is_lost():
            return
        if self._check is None or self._check.seq != state.boards[self.you].seq:
            self._is_checking = True
            self.shell.do(check())

    async def _ask_hint(self) -> None:
        self._hint = await self.client.hint()
        self.input.add(Input("unpick"))

    def _current_hint(self) -> events.Hint | None:
        board = self.client.state.board
        return self._hint if self._hint and board and self._hint.seq == board.seq else None

    def _without_cards(self) -> list[Text]:
        if self.room.paused_at_ms:
            return [self.text(f"  Paused. Press {self.theme.key('p')} to resume.  ", "cursor")]
        goal = "all 52" if self.room.cards == len(CARDS) else "the pyramid"
        countdown = self.countdown()
        digits = big("".join(filter(str.isdigit, countdown)) or "0", self.theme)
        return [
            *(self.text(line, "accent") for line in digits),
            Text(),
            self.text(countdown, "accent"),
            Text(),
            Text("Pair uncovered cards that make 13. Kings go alone."),
            Text("Press the letter on a card, or click it."),
            Text(f"Clear {goal}, in three passes of the stock."),
        ]

    def play(self, move: Move) -> None:
        try:
            self.client.play(move)
        except Refusal as refusal:
            self.input.clear()
            self.shell.say(refusal.message)

    def _resign(self) -> None:
        question = "Resign this race?"
        if self.room.rated:
            question = "Resign this race? It is rated."
        elif self.room.kind in ("daily", "tournament", "challenge"):
            question = "Resign this race? It is your only attempt at this deal."
        self.shell.confirm(question, self.client.resign)
