"""How hard a deal is: how often a careful player who cannot see the stock wins it."""

from itertools import combinations
from random import Random

from basepyramid_protocol.cards import PAIR_SUM, PASSES, Card, Move, value
from basepyramid_protocol.fields import Grade
from basepyramid_server.game.board import Board
from basepyramid_server.game.solver.search import Search

GAMES = 40
# The least share of those games that makes each grade.
SHARES: dict[Grade, float] = {"easy": 0.55, "medium": 0.25, "hard": 0}
# How often the player overlooks a pair, how often they see that one strands a card, and how far
# chance can outweigh a card's worth.
OVERSIGHT, FORESIGHT, WHIM = 0.05, 0.75, 4


def grade(opening: Board) -> Grade:
    share = blind_wins(opening) / GAMES
    return next(name for name, least in SHARES.items() if share >= least)


def blind_wins(opening: Board, games: int = GAMES) -> int:
    """The same for the same deal."""
    player = _Careful(opening)
    return sum(player.wins(Random(game)) for game in range(games))


class _Careful:
    """Prefers the pyramid, saves the base, and mostly refuses a pair that strands a card.

    That last needs the tableau and which other cards are left, all of which a player can count. It
    never needs their order.
    """

    def __init__(self, opening: Board) -> None:
        self._opening, self._search = opening, Search(opening, lambda positions: False)
        search = self._search
        self._numbers = {card: i for i, card in search.cards.items()}
        self._worth = {
            card: 3 if search.stack >> i & 1 else 0 if i in search.slots else 1
            for card, i in self._numbers.items()
        }

    def wins(self, chance: Random) -> bool:
        search, board = self._search, self._opening
        stack, spares = search.stack, sum(search.units)

        def after(pair: tuple[Card, Card]) -> tuple[int, int]:
            a, b = (self._numbers[card] for card in pair)
            return stack & ~(1 << a | 1 << b), spares - search.units[a] - search.units[b]

        while board.status == "playing":
            can_turn = board.stock or (board.pass_ < PASSES and any(board.waste))
            pairs = [
                pair
                for pair in combinations(board.exposed(), 2)
                if value(pair[0]) + value(pair[1]) == PAIR_SUM
                if not (can_turn and chance.random() < OVERSIGHT)
                if chance.random() >= FORESIGHT or search.is_clearable(*after(pair))
            ]
            if pairs:
                worth = self._worth
                pair = max(
                    pairs, key=lambda two: worth[two[0]] + worth[two[1]] + WHIM * chance.random()
                )
                (stack, spares), move = after(pair), Move("pair", pair)
                if not search.is_clearable(stack, spares):
                    return False
            elif can_turn:
                move = board.turn()
            else:
                return False
            board, _ = board.play(move)
        return board.status == "cleared"
