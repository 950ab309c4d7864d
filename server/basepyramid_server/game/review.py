"""Finding the move that lost a game."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Literal, NamedTuple

from basepyramid_protocol import Move
from basepyramid_server.game.board import Board, settle
from basepyramid_server.game.reasons import Reason, reason_for
from basepyramid_server.game.solver import solve
from basepyramid_server.game.verdicts import verdicts

ORDERS = 20  # of the unseen stock, to try a losing move against
ORDER_POSITIONS = 3000


class Finding(NamedTuple):
    verdict: Literal["cleared", "mistake", "still_winnable", "unwinnable", "unknown"]
    made: int = 0  # moves, up to the last board that could be won
    line: Sequence[Move] = ()  # that wins from there
    unseen: int = 0  # stock cards, at that point
    lucky_orders: int = 0  # of ORDERS, in which the mistake would have kept the win
    reason: Reason | None = None


class LifelineFinding(NamedTuple):
    """What was found for one lifeline. Its race keeps this, as a stored rewind has no room."""

    player: str
    seq: int  # of the rewind
    to: int
    is_decided: bool  # the first move that it takes back is known to have lost
    reason: Reason | None


def review(
    dealt: Board, head_start: Sequence[Move], moves: Sequence[Move], give_up: Callable[[int], bool]
) -> Finding:
    """`head_start` was played before the race, by the same player or for them."""
    history = dealt.through([*head_start, *moves])
    boards = history[len(head_start) :]
    if boards[-1].status == "cleared":
        return Finding("cleared", len(moves))
    found = verdicts(boards[0], moves, give_up)
    if found.verdict != "win":
        return Finding("unknown" if found.verdict == "unknown" else "unwinnable")
    won = found.last_won
    if won == len(moves):
        return Finding("still_winnable", won, found.line)
    seen = {card for board in history[: len(head_start) + won + 1] for card in board.exposed()}
    unseen = [at for at, card in enumerate(boards[won].stock) if card not in seen]
    # First, as the other orders may use up the time.
    reason = reason_for(boards[won], moves[won], found.line, give_up)
    return Finding(
        "mistake",
        won,
        _line_showing(reason, boards[won], moves[won], give_up) or found.line,
        len(unseen),
        _lucky_orders(boards[won], unseen, moves[won], give_up),
        reason,
    )


def last_chance(board: Board, moves: Sequence[Move], give_up: Callable[[int], bool]) -> Finding:
    """Finds where a lifeline goes back to. It is a review with no luck and no winning line.

    If it cannot tell which move lost, `made` leads to the last board that is known to be winnable.
    """
    found = verdicts(board, moves, give_up)
    made = max(0, found.last_won)
    if found.verdict != "win":
        return Finding("unknown" if found.verdict == "unknown" else "unwinnable", made)
    if made == len(moves):
        return Finding("still_winnable", made)
    reason = reason_for(board.after(moves[:made]), moves[made], found.line, give_up)
    return Finding("mistake", made, reason=reason)


def _line_showing(
    reason: Reason | None, board: Board, mistake: Move, give_up: Callable[[int], bool]
) -> list[Move]:
    """Gives a win that begins with the right card, if the reason is that the wrong one was used."""
    if not (reason and reason.kind == "wrong_card"):
        return []
    used, other = reason.cards
    pair = Move("pair", tuple(other if card == used else card for card in mistake.cards))
    rest = solve(board.play(pair)[0], give_up)
    return [pair, *rest.moves] if rest.verdict == "win" else []


def _lucky_orders(
    board: Board, unseen: list[int], move: Move, give_up: Callable[[int], bool]
) -> int:
    """In how many orders of the unseen cards, all alike to the player, the move still wins."""
    lucky = 0
    for order in range(ORDERS if len(unseen) > 1 else 0):
        stock = list(board.stock)
        for at, source in zip(unseen, Random(order).sample(unseen, len(unseen)), strict=True):
            stock[at] = board.stock[source]
        other, _ = settle(board.variant, board.tableau, tuple(stock), board.waste, board.pass_)
        found = solve(other.play(move)[0], lambda n: n >= ORDER_POSITIONS or give_up(n))
        lucky += found.verdict == "win"
    return lucky
