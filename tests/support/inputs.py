"""Seeded games as the taps and keys that play them, with what the server answers to each move."""

import asyncio
import os
import random
from functools import cache
from itertools import count, islice
from typing import NamedTuple

from basepyramid_cli.terminal.draw.card_keys import pile_keys, slot_keys
from basepyramid_protocol.cards import Move
from basepyramid_protocol.variants import VARIANTS
from basepyramid_server.game.board import Board
from basepyramid_server.game.deal import deck_of
from basepyramid_server.game.solver import solve
from basepyramid_server.solving.jobs import PROOF_POSITIONS

# For each of the four games. Set DEALS for a longer run.
DEALS = int(os.environ.get("DEALS", "4"))
ROUND_TRIP_S = 0.3
INPUTS_A_SECOND = 5


class Game(NamedTuple):
    variant: str
    seed: str
    moves: list[Move]

    def boards(self):
        return Board.deal(VARIANTS[self.variant], deck_of(self.seed)).through(self.moves)

    def inputs(self, *, by_key, start=0):
        """Each is a kind and a place, as a player gives them who never looks at the screen."""
        given = []
        for board, move in list(zip(self.boards(), self.moves, strict=False))[start:]:
            view = board.view(0)
            tops = [pile.top for pile in (view.stock, *view.waste)]
            for card in move.cards:
                if card in view.tableau:
                    kind, at, keys = "slot", view.tableau.index(card), slot_keys(view)
                else:
                    kind, at, keys = "pile", tops.index(card), pile_keys(view)
                given.append(("key", keys[at]) if by_key else (kind, at))
            given += [] if move.cards else [(move.action, 0)]
        return given


@cache
def won_games(variant, deals=DEALS):
    def games():
        for seed in map(str, count()):
            board = Board.deal(VARIANTS[variant], deck_of(seed))
            found = solve(board, lambda positions: positions >= PROOF_POSITIONS)
            if found.verdict == "win":
                yield Game(variant, seed, found.moves)

    return list(islice(games(), deals))


def all_won_games():
    return [game for variant in VARIANTS for game in won_games(variant)]


def games_to_draw():
    """Drawing a screen costs far more than playing, so only a longer run draws every game."""
    return all_won_games() if "DEALS" in os.environ else won_games("base")[1:2]


def aimless_game(variant, seed):
    """It passes over most pairs, so it goes through the stock again and again."""
    chance, board, moves = random.Random(seed), Board.deal(VARIANTS[variant], deck_of(seed)), []
    while board.status == "playing":
        view = board.view(0)
        pairs, can_turn = view.pairs(), view.stock.count or view.can_recycle
        is_pair = pairs and (not can_turn or chance.random() < 0.25)
        moves.append(Move("pair", chance.choice(pairs)) if is_pair else board.turn())
        board, _ = board.play(moves[-1])
    return Game(variant, seed, moves)


async def at_a_steady_pace(inputs, give):
    for given in inputs:
        await asyncio.gather(give(*given), asyncio.sleep(1 / INPUTS_A_SECOND))
