"""The guided deal, for someone who has never played. Its board and words are the browser's."""

import json
from importlib.resources import files

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.draw.big_letters import big
from basepyramid_cli.terminal.ui.board_page import PAIRS, BoardPage, face_up_board
from basepyramid_cli.terminal.ui.page import Key, Shell
from basepyramid_protocol import Move
from basepyramid_protocol.cards import DRAW, RECYCLE
from basepyramid_protocol.prediction import KnownBoard

LESSON = json.loads(files(__package__).joinpath("guided_deal.json").read_text(encoding="utf-8"))


class GuidedDealPage(BoardPage):
    def __init__(self, shell: Shell, onward: Key | None = None) -> None:
        """`onward` is offered at the end, in place of going back."""
        super().__init__(shell)
        self._onward = onward or Key("enter", "carry on", lambda: None)
        self._board = face_up_board(*LESSON["position"])

    def title(self) -> tuple[str, str]:
        steps = len(LESSON["steps"])
        return "how to play", f"step {min(steps, self._board.view.seq + 1)} of {steps}"

    def body(self) -> list[Text]:
        move, words = self._step()
        words = words.format(recycle=self.theme.key("r"))
        panel = self.paragraph(words, "accent" if move else "good", self.panel_width)
        table = self.table(self._board.view, move)
        if move is None and self.theme.unicode:
            cheer = [self.text(line, "accent") for line in big("CLEARED", self.theme, is_half=True)]
            blank = [Text()] * (len(table) // 2 - 1)
            table = [text.centred(line, self.size.width) for line in (*blank, *cheer)]
        return self.with_panel(table, [Text(), *panel])

    def hint(self) -> Text:
        if (move := self._step()[0]) is None:
            return self.text(f"Press Enter to {self._onward.label}.", "accent", "enter")
        if not move.cards:
            return self.text(PAIRS, "faint")
        return self.text("Press the letter on each marked card, or click it.")

    def bindings(self) -> list[Key]:
        if self.board_to_play():
            return self.board_keys()
        return [self._onward._replace(action=self._go_on)]

    def board_to_play(self) -> KnownBoard | None:
        return self._board if self._board.view.left else None

    def play(self, move: Move) -> None:
        wanted = self._step()[0]
        if not (wanted and wanted.action == move.action and {*wanted.cards} == {*move.cards}):
            self.shell.say("Not yet: make the marked move first.")
            return
        self._board = self._board.predict(move)
        if not self._board.view.left:
            self.shell.is_new = False
            self.shell.cheer()
            self.shell.act(lambda: self.shell.profile.remember(has_learned=True))

    def _step(self) -> tuple[Move | None, str]:
        if not self._board.view.left:
            return None, LESSON["moral"]
        move, words = LESSON["steps"][self._board.view.seq]
        return {"draw": DRAW, "recycle": RECYCLE}.get(move, Move("pair", (*move.split(),))), words

    def _go_on(self) -> object:
        self.shell.back()
        return self._onward.action and self._onward.action()
