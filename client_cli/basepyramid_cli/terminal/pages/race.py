"""The page on which a player races."""

from contextlib import suppress

from rich.text import Text

from basepyramid_cli.terminal.draw import card_keys, challenge_words, text
from basepyramid_cli.terminal.draw.board import FULL, draw_board
from basepyramid_cli.terminal.draw.theme import rank
from basepyramid_cli.terminal.draw.tournament_words import field_lines
from basepyramid_cli.terminal.pages.people import people_keys
from basepyramid_cli.terminal.ui import board_keys
from basepyramid_cli.terminal.ui.board_input import BoardInput, Complaint, Input
from basepyramid_cli.terminal.ui.page import BODY_HEIGHT, Key, Shell
from basepyramid_cli.terminal.ui.page_kinds import RoomPage
from basepyramid_protocol import Move, Refusal, events, value
from basepyramid_protocol.cards import CARDS, PAIR_SUM, RANKS
from basepyramid_protocol.names import printable

PANEL_COLUMN = FULL.width + 3
PAIRS = "A+Q   2+J   3+10   4+9   5+8   6+7"
STALLED_S = 1


class RacePage(RoomPage):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._input = BoardInput(
            lambda: self.client.state.known_board if self._can_move() else None,
            self._play,
            self._complain,
        )
        self._hint: events.Hint | None = None
        self._check: events.Hint | None = None  # the last that was asked for only to warn
        self._is_checking = False
        self._pacers: list[events.Pacer] = []

    def shown(self) -> None:
        async def fetch() -> None:
            with suppress(Refusal):
                self._pacers = await self.client.pacers()

        if self.room.kind in ("daily", "challenge"):
            self.shell.do(fetch())

    def body(self) -> list[Text]:
        state = self.client.state
        if self.room.paused_at_ms:
            words = self.text(f"  Paused. Press {self.theme.key('p')} to resume.  ", "cursor")
            table = [*[Text()] * 9, text.centred(words, FULL.width)]
        elif board := state.board:
            picked, hint = self._input.picked, self._current_hint()
            marked = hint.move if hint else state.mistake if not state.unanswered else None
            selected = [picked] if picked else (marked.cards or [marked.action]) if marked else []
            table = draw_board(board, self.theme, FULL, playable=True, selected=selected)
        else:
            table = [text.centred(line, FULL.width) for line in self._before_the_deal()]
        width = text.WIDTH - PANEL_COLUMN - 1
        room = challenge_words.with_pacers(self.room, self._pacers, self.client.now_ms())
        panel = text.progress_lines(
            room, self.you, state.presence.away, self.theme, width, BODY_HEIGHT - 1
        )
        if (field := self.client.field) and field.place and field.round == self.room.round:
            panel = list(map(Text, field_lines(field, self.you, width)))
        return text.beside(text.indent(table, 1), [Text(), *panel], PANEL_COLUMN)

    def hint(self) -> Text:
        state = self.client.state
        if self.room.apart and not (self._input.picked or (state.board and state.board.seq)):
            return self.text(challenge_words.apart_words(self.room), "accent")
        if state.rewinding:
            stuck = printable(state.lesson or "Stuck.")
            return self.text(f"{stuck} A lifeline takes you back.", "accent")
        if waiting := len(self._input.waiting):
            return self.text(f"{text.count(waiting, 'key')} waiting for a card to show.", "faint")
        if card := self._input.picked:
            partner = rank(RANKS[PAIR_SUM - value(card) - 1])
            return self.text(f"{self.theme.card(card)} pairs with any {partner}.", "accent")
        if hint := self._current_hint():
            return self.text(printable(hint.summary), "good")
        if (move := state.mistake) and not state.unanswered:
            made = " + ".join(map(self.theme.card, move.cards)) or move.action
            why = state.lesson or "Try another move here."
            return self.text(printable(f"Taken back: {made}. {why}"), "bad")
        if state.is_undecided and not state.unanswered:
            why = "The solver could not tell which move lost it."
            return self.text(f"{why} This is the last board known to be winnable.", "accent")
        if self._is_lost():
            return self.text(
                f"This board can no longer be cleared. Press {self.theme.key('u')} to undo.", "bad"
            )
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

    def bindings(self) -> list[Key]:
        racing = self.client.state.racing
        hint = Key("t", "hint", self._ask_hint)
        undo = Key("u", "undo", self.client.undo)
        warn = Key("w", "no warning" if self.shell.warns else "warn", self._switch_warning)
        pause = Key("p", "pause", lambda: self.client.pause(not self.room.paused_at_ms))
        keys = [
            Key("letters", "" if self.room.can_undo else "pick", None),
            Key(card_keys.DRAW_KEY, "draw", None),
            Key("r", "recycle", None),
            *([Key("escape", "" if self.room.hints else "unpick", None)] if racing else []),
            *([hint] if self.room.hints else []),
            *([undo] if self.room.can_undo else []),
            *([pause] if racing and self.room.can_pause else []),
            *([warn] if self._is_practice() else []),
            *([Key("q", "resign", self._resign)] if racing else self.leave_keys()),
            *(people_keys(self, "f2") if self.can("manage") else []),
            Key("question_mark", "help", self.shell.show_help),
        ]
        return [key._replace(key=self.theme.key(key.key)) for key in keys]

    def key_for(self, pressed: str) -> str:
        return board_keys.by_place(pressed, self.theme)

    def press(self, key: str) -> None:
        given = board_keys.input_for(key)
        if given is None or (key in board_keys.COMMANDS and not self.client.state.racing):
            super().press(self.theme.key(key))
        elif self._can_move():
            self._input.add(given)

    def hear(self, event: events.Event | None) -> None:
        if isinstance(event, events.Error) and self.client.refusal:
            self._input.clear()  # they were meant for the board as it would have been
        if self.client.state.rewinding:
            self._input.clear()
        self._input.run()
        self._check_board()

    def _can_move(self) -> bool:
        state = self.client.state
        return state.racing and not (state.rewinding or self.room.paused_at_ms)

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
        is_wanted = self.shell.warns and self._is_practice() and self._can_move()
        if not is_wanted or self._is_checking or self._is_lost():
            return
        if self._check is None or self._check.seq != state.boards[self.you].seq:
            self._is_checking = True
            self.shell.do(check())

    async def _ask_hint(self) -> None:
        self._hint = await self.client.hint()
        self._input.add(Input("unpick"))

    def _current_hint(self) -> events.Hint | None:
        board = self.client.state.board
        return self._hint if self._hint and board and self._hint.seq == board.seq else None

    def _before_the_deal(self) -> list[Text]:
        goal = "all 52" if self.room.cards == len(CARDS) else "the pyramid"
        return [
            *[Text()] * 6,
            self.text(f"  {self.countdown()}  ", "cursor"),
            Text(),
            Text(),
            Text("Pair uncovered cards that make 13. Kings go alone."),
            Text("Press the letter on a card, or click it."),
            Text(f"Clear {goal}, in three passes of the stock."),
        ]

    def _play(self, move: Move) -> None:
        try:
            self.client.play(move)
        except Refusal as refusal:
            self._input.clear()
            self.shell.say(refusal.message)

    def _complain(self, complaint: Complaint) -> None:
        self.shell.say(board_keys.complaint_words(complaint, self.client.state.board, self.theme))

    def _resign(self) -> None:
        question = "Resign this race?"
        if self.room.rated:
            question = "Resign this race? It is rated."
        elif self.room.kind in ("daily", "tournament", "challenge"):
            question = "Resign this race? It is your only attempt at this deal."
        self.shell.confirm(question, self.client.resign)
