"""The visible side of a board, kept up to date from diffs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from basepyramid_protocol import events
from basepyramid_protocol.cards import PAIR_SUM, PASSES, Card, Move, value
from basepyramid_protocol.events import Pile, Slot
from basepyramid_protocol.fields import Status


@dataclass(frozen=True, slots=True)
class BoardView:
    """All that a player can see of a board."""

    seq: int
    tableau: tuple[Card | None, ...]
    layout: tuple[Slot, ...]
    stock: Pile
    waste: tuple[Pile, ...]
    pass_: int
    left: int
    status: Status
    rewinding: bool = False  # it is stuck, and takes no move until a lifeline has put it back

    @classmethod
    def of(cls, board: events.Board) -> "BoardView":
        return cls(
            board.seq,
            board.tableau,
            board.layout,
            board.stock,
            board.waste,
            board.pass_,
            board.left,
            board.status,
            board.rewinding,
        )

    def apply(self, diff: events.Diff) -> "BoardView":
        return BoardView(
            diff.seq,
            self._tableau_without(diff.removed),
            self.layout,
            diff.stock,
            diff.waste,
            diff.pass_,
            diff.left,
            diff.status,
            diff.rewinding,
        )

    def is_exposed(self, slot: int) -> bool:
        """Whether this slot holds a card that nothing covers."""
        covers = self.layout[slot].covered_by
        return self.tableau[slot] is not None and not any(self.tableau[over] for over in covers)

    def is_base(self, slot: int) -> bool:
        """Whether this slot neither covers nor is covered by another."""
        return not self.layout[slot].covered_by and not any(
            slot in other.covered_by for other in self.layout
        )

    def exposed(self) -> list[Card]:
        """The cards that can be played: the tableau's, then the stock's top, then the waste's."""
        free = [card for slot, card in enumerate(self.tableau) if self.is_exposed(slot)]
        return [card for card in (*free, self.stock.top, *(p.top for p in self.waste)) if card]

    def pairs(self) -> list[tuple[Card, Card]]:
        """Every pair that can be taken now."""
        return [
            (a, b) for a, b in combinations(self.exposed(), 2) if value(a) + value(b) == PAIR_SUM
        ]

    @property
    def can_recycle(self) -> bool:
        return not self.stock.count and self.pass_ < PASSES and any(p.count for p in self.waste)

    def predict(self, move: Move) -> "BoardView":
        """Guesses at the board after a move, from this view alone. `State.board` knows more.

        A pile whose new top is not yet known has `top` None, and Kings stay where they are.
        """
        after = replace(self, seq=self.seq + 1)
        if move.action == "pair":
            stock, *waste = (
                Pile(None, pile.count - 1) if pile.top in move.cards else pile
                for pile in (self.stock, *self.waste)
            )
            tableau = self._tableau_without(move.cards)
            return replace(after, tableau=tableau, stock=stock, waste=(*waste,), left=self.left - 2)
        if move.action == "draw" and self.stock.count:
            dealt = min(self.stock.count, len(self.waste))
            grown = (Pile(self.stock.top, pile.count + 1) for pile in self.waste[:dealt])
            stock = Pile(None, self.stock.count - dealt)
            return replace(after, stock=stock, waste=(*grown, *self.waste[dealt:]))
        if move.action == "recycle" and self.can_recycle:
            stock = Pile(None, sum(pile.count for pile in self.waste))
            emptied = (Pile(None, 0),) * len(self.waste)
            return replace(after, stock=stock, waste=emptied, pass_=self.pass_ + 1)
        return after

    def without(self, cards: Sequence[Card]) -> "BoardView":
        """Gives this board with these cards gone from its tableau, and nothing else changed."""
        return replace(self, tableau=self._tableau_without(cards))

    def _tableau_without(self, cards: Sequence[Card]) -> tuple[Card | None, ...]:
        return tuple(None if card in cards else card for card in self.tableau)


def steps_of(run: events.Run) -> list[events.RecordedMove | events.Rewind]:
    """Gives a run's moves and rewinds, in order."""
    steps: list[events.RecordedMove | events.Rewind] = list(run.moves)
    for rewind in run.rewinds:
        steps.insert(rewind.seq - 1, rewind)
    return steps


def boards_of(replay: events.Replay, run: events.Run) -> list[BoardView]:
    """Gives a run's board at each `seq`."""
    boards = [BoardView.of(replay.board)]
    for step in steps_of(run):
        if isinstance(step, events.Rewind):
            boards.append(replace(boards[min(max(0, step.to), len(boards) - 1)], seq=step.seq))
        else:
            boards.append(boards[-1].apply(step))
    return boards
