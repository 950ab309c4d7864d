"""Puzzles for a node that has no dealer, and a search that shares no code with the solver."""

from functools import cache
from itertools import combinations

from basepyramid_protocol.variants import BASE
from basepyramid_server.features.puzzles.rules import making
from basepyramid_server.features.puzzles.rules.puzzle import SHARES
from basepyramid_server.features.puzzles.store import PuzzleStore
from basepyramid_server.features.puzzles.supply import Supply
from basepyramid_server.game.board import settle
from basepyramid_server.game.solver import solve


class InThisProcess:
    async def call(self, job, *arguments):
        return job(*arguments)


@cache
def seeded_puzzles():
    return making.from_seeds(map(str, range(80)), list(SHARES))


async def stock_pool(node, puzzles=None):
    await node.services[PuzzleStore].add(puzzles or seeded_puzzles(), dict.fromkeys(SHARES, 1000))


async def review_losses(node):
    """Does the dealer's work for every lost race that has been counted."""
    while await node.services[Supply].review_a_race(InThisProcess()):
        pass


async def review_a_loss(wire, node):
    await wire.expect("room", state="finished")
    await wire.ask("profile")  # which counts the race
    await review_losses(node)


def _worth(card):
    return "A23456789TJQK".index(card[0]) + 1


# The two slots under each slot of the pyramid's first six rows.
_UNDER = [
    (n + row + 1, n + row + 2) for n, row in enumerate(r for r in range(6) for _ in range(r + 1))
]


def position_of(puzzle):
    return tuple(puzzle["tableau"]), tuple(puzzle["stock"]), tuple(puzzle["waste"]), puzzle["pass"]


def _exposed(position):
    tableau, stock, waste, _ = position
    free = [
        card
        for slot, card in enumerate(tableau)
        if card and not (slot < len(_UNDER) and any(tableau[n] for n in _UNDER[slot]))
    ]
    return [*free, *stock[:1], *waste[-1:]]


def _without(position, cards):
    while cards:
        tableau, stock, waste, pass_ = position
        piles = (tuple(card for card in pile if card not in cards) for pile in (stock, waste))
        position = tuple(None if card in cards else card for card in tableau), *piles, pass_
        cards = [card for card in _exposed(position) if card[0] == "K"]
    return position


def steps_from(position):
    """Gives each legal move, pairs first, and the position after it."""
    tableau, stock, waste, pass_ = position
    for pair in combinations(_exposed(position), 2):
        if sum(map(_worth, pair)) == 13:
            yield {"action": "pair", "cards": list(pair)}, _without(position, pair)
    if stock:
        drawn = tableau, stock[1:], waste + stock[:1], pass_
        yield {"action": "draw"}, _without(drawn, [c for c in stock[1:2] if c[0] == "K"])
    elif waste and pass_ < 3:
        yield {"action": "recycle"}, (tableau, waste, (), pass_ + 1)


def win_from(position, is_greedy=False, tried=None):
    """Tries every line. Gives the moves of one that clears the board, or None."""
    tried = set() if tried is None else tried
    if not (any(position[0]) or position[1] or position[2]):
        return []
    ranks = tuple(tuple(card and card[0] for card in part) for part in position[:3]), position[3]
    if ranks in tried:
        return None
    tried.add(ranks)
    steps = list(steps_from(position))
    pairs = [step for step in steps if "cards" in step[0]]
    for move, after in pairs if is_greedy and pairs else steps:
        if (rest := win_from(after, is_greedy, tried)) is not None:
            return [move, *rest]
    return None


def answers_to(puzzle):
    """Gives a right answer and a wrong one, quickly: a trap's are by the product's solver."""

    def is_lost(position):
        tableau, stock, waste, pass_ = position
        return solve(settle(BASE, tableau, stock, (waste,), pass_)[0]).verdict == "loss"

    position = position_of(puzzle)
    if puzzle["kind"] == "trap":
        pairs = {is_lost(after): [move] for move, after in steps_from(position) if "cards" in move}
        return pairs[True], pairs[False]
    right, wrong = win_from(position), []
    while not is_lost(position):
        move, position = next(steps_from(position))
        wrong.append(move)
    return right, wrong
