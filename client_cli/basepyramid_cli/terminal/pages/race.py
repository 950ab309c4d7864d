"""The page on which a player races."""

from rich.text import Text

from basepyramid_cli.terminal.draw import card_keys, text
from basepyramid_cli.terminal.draw.board import FULL, draw_board
from basepyramid_cli.terminal.draw.theme import rank
from basepyramid_cli.terminal.ui.page import BODY_HEIGHT, Key, RoomPage, Shell
from basepyramid_protocol import BoardView, Card, events, value
from basepyramid_protocol.cards import CARDS, PAIR_SUM, PASSES, RANKS
from basepyramid_protocol.names import printable

PANEL_COLUMN = FULL.width + 3
PAIRS = "A+Q   2+J   3+10   4+9   5+8   6+7"
CARD_KEYS = {
    *card_keys.PYRAMID_KEYS,
    *card_keys.BASE_KEYS,
    card_keys.STOCK_KEY,
    card_keys.WASTE_KEY,
}


class RacePage(RoomPage):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._selected: Card | None = None
        self._hint: events.Hint | None = None

    def body(self) -> list[Text]:
        state = self.client.state
        if board := state.board:
            picked, hint = self._selection(board), self._current_hint()
            selected = [picked] if picked else hint.move.cards if hint and hint.move else []
            table = draw_board(board, self.theme, FULL, playable=True, selected=selected)
        else:
            table = [text.centred(line, FULL.width) for line in self._before_the_deal()]
        width = text.WIDTH - PANEL_COLUMN - 1
        panel = text.progress_lines(
            self.room, self.you, state.presence.away, self.theme, width, BODY_HEIGHT - 1
        )
        return text.beside(text.indent(table, 1), [Text(), *panel], PANEL_COLUMN)

    def hint(self) -> Text:
        board = self.client.state.board
        if board and (card := self._selection(board)):
            partner = rank(RANKS[PAIR_SUM - value(card) - 1])
            return self.text(f"{self.theme.card(card)} pairs with any {partner}.", "accent")
        if hint := self._current_hint():
            return self.text(printable(hint.summary), "good")
        if cleared := [player for player in self.room.players if player.status == "cleared"]:
            then = "The time to finish is cut." if self.room.shortened_by else "Finish for a place."
            return self.text(f"{self.label(cleared[0])} has cleared. {then}", "accent")
        if self.room.shortened_by == "last_player":
            return self.text("Only you are still playing, so time is cut.", "accent")
        return self.text(PAIRS, "faint")

    def alarm(self) -> str | None:
        if (until := self.client.state.idle_until_ms) is None:
            return None
        seconds = max(0, until - self.client.now_ms() + 999) // 1000
        return f"Everyone else has finished. Move within {seconds} s, or you time out."

    def bindings(self) -> list[Key]:
        racing = self.client.state.racing
        hint = Key("t", "hint", lambda: self.shell.do(self._ask_hint()))
        return [
            Key("letters", "pick", None),
            Key(card_keys.DRAW_KEY, "draw", self._draw),
            Key("draw", "", self._draw),
            Key("r", "recycle", self._recycle),
            Key("escape", "" if self.room.hints else "unpick", self._unpick),
            *([hint] if self.room.hints else []),
            Key("covered", "", lambda: self.shell.say("That card is still covered.")),
            Key("q", "resign", self._resign) if racing or self.room.rated else self.leave_key(),
            Key("question_mark", "help", self.shell.show_help),
        ]

    def press(self, key: str) -> None:
        board = self.client.state.board
        if board and key in CARD_KEYS:
            self._pick(board, key)
        else:
            super().press(key)

    async def _ask_hint(self) -> None:
        self._hint, self._selected = await self.client.hint(), None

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

    def _selection(self, board: BoardView) -> Card | None:
        return self._selected if self._selected in board.exposed() else None

    def _pick(self, board: BoardView, key: str) -> None:
        card, held = card_keys.cards_by_key(board).get(key), self._selection(board)
        if card is None:
            self.shell.say(f"No card is open at {key}.")
        elif held is None or held == card:
            self._selected = None if held else card
        elif (total := value(held) + value(card)) == PAIR_SUM:
            self._selected = None
            self.client.pair(held, card)
        else:
            self._selected = card
            self.shell.say(
                f"{self.theme.card(held)} and {self.theme.card(card)} make {total}, not 13."
            )

    def _unpick(self) -> None:
        self._selected = None

    # A move that is plainly wrong is answered here: sent, it would take those behind it down too.

    def _draw(self) -> None:
        if board := self.client.state.board:
            if board.stock.count:
                self._unpick()
                self.client.draw()
            else:
                then = "Press r to recycle." if board.can_recycle else "Pair what is left."
                self.shell.say(f"The stock is empty. {then}")

    def _recycle(self) -> None:
        if board := self.client.state.board:
            # A stock with no top yet may turn out to have been all Kings.
            if board.stock.top or (board.stock.count and len(board.waste) > 1):
                self.shell.say("Draw the whole stock before you recycle.")
            elif board.pass_ == PASSES:
                self.shell.say("This is the last of the three passes.")
            else:
                self._unpick()
                self.client.recycle()

    def _resign(self) -> None:
        def resign() -> None:
            client = self.client
            self.shell.do(client.resign() if client.state.racing else client.leave())

        question = "Resign this race?"
        if self.room.rated:
            question = "Resign this race? It is rated."
        elif self.room.kind == "daily":
            question = "Resign this race? It is your only attempt at this deal."
        self.shell.confirm(question, resign)
