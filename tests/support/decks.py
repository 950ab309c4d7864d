"""Deals whose play is known."""

import json
from functools import cache
from itertools import combinations, count
from pathlib import Path

from basepyramid_protocol.cards import CARDS, Move, value
from basepyramid_protocol.variants import BASE
from basepyramid_server.bots import policies
from basepyramid_server.game.board import Board
from basepyramid_server.game.deal import deck_of
from basepyramid_server.game.solver import solve
from basepyramid_server.solving.jobs import is_proved

DATA = Path(__file__).parent.parent / "data"
GAMES = json.loads((DATA / "base-games.json").read_text())
# Seed 1 opens with 5D+8C, 6C+7H, AC+QD and 9H+4S, and its recorded game clears the board.
WON = GAMES[0]
STUCK = next(game for game in GAMES if game["seed"] == "54")


def move_of(step):
    return Move(step["action"], tuple(step.get("cards", ())))


def stuck_at_the_deal():
    """The open cards are 3s to 6s, and no Jack or Queen in the stock lies beside its partner."""
    open_cards = [rank + suit for rank in "345" for suit in "CDHS"] + ["6C", "6D"]
    stock = ["AC", "AD", "AH", "AS", "2C", "2D", "2H", "2S", "6H", "6S", "JC", "JD", "JH", "JS"]
    stock += ["QC", "QD", "QH"]
    covered = [card for card in CARDS if card not in open_cards + stock]
    return covered + open_cards + stock


def lost_game(variant):
    """A winnable seed, and a game on it that takes the first pair each time and gets stuck."""
    for seed in map(str, count()):
        board, steps = Board.deal(variant, deck_of(seed)), []
        if not is_proved(variant, seed):
            continue
        while board.status == "playing":
            pairs = board.view(0).pairs()
            move = Move("pair", pairs[0]) if pairs else policies.turn(board.view(0))
            steps.append({"action": move.action, "cards": list(move.cards)})
            board, _ = board.play(move)
        if board.left:
            return seed, {"moves": steps}
    raise AssertionError


@cache
def careless_game(seed):
    """Takes any pair, to the end. Gives that game, and the number of the move that lost it."""
    board, moves, losing_seq = Board.deal(BASE, deck_of(seed)), [], None
    while board.status == "playing":
        pairs = [two for two in combinations(board.exposed(), 2) if sum(map(value, two)) == 13]
        move = Move("pair", pairs[-1]) if pairs else board.turn()
        board, _ = board.play(move)
        moves.append({"action": move.action} | ({"cards": list(move.cards)} if pairs else {}))
        if losing_seq is None and solve(board).verdict == "loss":
            losing_seq = len(moves)
    return {"seed": seed, "moves": moves}, losing_seq


@cache
def careless_seed(verdict):
    """Gives a seed whose careless game gets stuck: a few moves in, if the deal could be won."""
    for seed in map(str, count(1)):
        is_such = solve(Board.deal(BASE, deck_of(seed))).verdict == verdict
        if is_such and (careless_game(seed)[1] or 0) > (5 if verdict == "win" else 0):
            return seed
    raise AssertionError


def winning_steps(seed, made):
    """Clears the board from where these steps leave it."""
    board = Board.deal(BASE, deck_of(seed)).after(map(move_of, made))
    return [{"action": move.action, "cards": list(move.cards)} for move in solve(board).moves]
