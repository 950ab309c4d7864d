"""Finds puzzles in games, and proves them with the solver. The dealer's process runs this."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain

from basepyramid_protocol import Move
from basepyramid_protocol.variants import BASE
from basepyramid_server.features.progress.rules import NO_MISTAKE, OTHER
from basepyramid_server.features.puzzles.rules.puzzle import LosingPair, Puzzle, Theme
from basepyramid_server.game.board import KINGS, Board
from basepyramid_server.game.deal import deck_of
from basepyramid_server.game.reasons import reason_for
from basepyramid_server.game.solver import solve
from basepyramid_server.game.verdicts import verdicts
from basepyramid_server.race.rating import Rating

# The most cards on a pooled puzzle's board, so that it takes under half a minute. The wrong card
# and an endgame can be seen only by playing on in one's head, so they have the fewest.
MOST_CARDS: dict[Theme, int] = {
    "stranded": 30,
    "deadlock": 30,
    "tangle": 34,
    "wrong_card": 18,
    "clear": 12,
}
FEWEST_CARDS, MOST_MOVES = 6, 14  # of an endgame
REVIEW_POSITIONS, NEARBY_BOARDS = 100_000, 60
FIRST_SIGMA = 5  # a puzzle's first rating is a guess, though a better one than a new player's
POSITIONS = 5000  # for one question to the solver. What it cannot prove in these is no puzzle.


def is_over_budget(positions: int) -> bool:
    return positions >= POSITIONS


def from_seeds(seeds: Iterable[str], themes: Collection[Theme]) -> list[Puzzle]:
    """Has the solver play each deal, and takes at most one puzzle of each theme from its game."""
    found: dict[tuple[str, Theme], Puzzle] = {}
    most_cards = max(MOST_CARDS[theme] for theme in themes)
    for seed in seeds:
        dealt = Board.deal(BASE, deck_of(seed))
        line = solve(dealt, is_over_budget).moves
        boards = [board for board in dealt.through(line) if line and board.left <= most_cards]
        # Games start from different ends, so that the pool has both full and bare boards.
        boards = boards[:: 1 if len(line) % 2 else -1]
        for puzzle in chain(_traps(boards), _endgames(boards)):
            is_small = puzzle.board().left <= MOST_CARDS[puzzle.theme]
            if puzzle.theme in themes and is_small and all(one.reason for one in puzzle.losing):
                found.setdefault((seed, puzzle.theme), puzzle)
    return list(found.values())


def from_lost_game(opening: Board, moves: Sequence[Move]) -> tuple[str, Puzzle | None]:
    """Gives the kind of mistake that lost a game, and the puzzle that is most like that mistake.

    A losing pair is often the only one open, and a trap needs another beside it. So this looks for
    a board where that same pair loses: along the win that was missed, back through the game,
    and among the nearby boards. Failing that, it takes any puzzle from those.
    """
    found = verdicts(opening, moves, lambda positions: positions >= REVIEW_POSITIONS)
    if found.verdict != "win" or found.last_won == len(moves):
        return NO_MISTAKE, None
    *played, last = opening.through(moves[: found.last_won])
    mistake, missed = moves[found.last_won], last.through(found.line)
    reason = reason_for(last, mistake, found.line, is_over_budget)
    boards = [*missed, *reversed(played), *_nearby(last, mistake)]
    alike = _traps(boards, mistake) if mistake.cards else ()
    puzzles = chain(alike, _endgames([last]), _traps(boards), _endgames(boards))
    return reason.kind if reason else OTHER, next(puzzles, None)


def _nearby(start: Board, mistake: Move) -> list[Board]:
    """Lists the first boards that other moves lead to, breadth first. Some may be lost."""
    boards, known = [start], {(start.tableau, start.stock, start.waste)}
    for board in boards:
        if len(boards) > NEARBY_BOARDS:
            break
        moves = [pair for pair in _open_pairs(board) if set(pair.cards) != set(mistake.cards)]
        for move in [*moves, board.turn()] if board.stock or board.view(0).can_recycle else moves:
            after, _ = board.play(move)
            if (cards := (after.tableau, after.stock, after.waste)) not in known:
                known.add(cards)
                boards.append(after)
    return boards[1:]


def _traps(boards: Iterable[Board], about: Move | None = None) -> Iterator[Puzzle]:
    """Finds those with a pair that loses for a simple reason: this pair, if one is given."""
    for board in boards:
        pairs = _open_pairs(board)
        wanted = [pair for pair in pairs if not about or set(pair.cards) == set(about.cards)]
        if len(pairs) < 2 or not wanted:
            continue
        after = {pair: solve(board.play(pair)[0], is_over_budget) for pair in pairs}
        if {solution.verdict for solution in after.values()} != {"win", "loss"}:
            continue
        win = next([pair, *after[pair].moves] for pair in pairs if after[pair].verdict == "win")
        losing = [
            LosingPair(pair, reason_for(board, pair, win, is_over_budget))
            for pair in pairs
            if after[pair].verdict == "loss"
        ]
        losing.sort(key=lambda one: not (one.reason and one.move in wanted))
        if (reason := losing[0].reason) and losing[0].move in wanted:
            hardness = board.left / 3 + len(pairs) / len(losing) + 4 * (reason.kind != "stranded")
            yield Puzzle.of(board, reason.kind, losing, Rating(14 + hardness, FIRST_SIGMA))


def _endgames(boards: Iterable[Board]) -> Iterator[Puzzle]:
    """A client plays one by its own prediction, which cannot follow a King in the stock."""
    for board in boards:
        is_small = FEWEST_CARDS <= board.left <= MOST_CARDS["clear"]
        if not (is_small and KINGS.isdisjoint(board.stock)):
            continue
        length = len(solve(board, is_over_budget).moves)
        if 0 < length <= MOST_MOVES and not _can_clear_greedily(board):
            yield Puzzle.of(board, "clear", [], Rating(18 + length, FIRST_SIGMA))


def _can_clear_greedily(board: Board) -> bool:
    """Says whether any way of playing that never passes over an open pair clears the board."""
    if board.status != "playing":
        return board.status == "cleared"
    moves = _open_pairs(board) or [board.turn()]
    return any(_can_clear_greedily(board.play(move)[0]) for move in moves)


def _open_pairs(board: Board) -> list[Move]:
    return [Move("pair", pair) for pair in board.view(0).pairs()]
