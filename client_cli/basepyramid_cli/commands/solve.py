"""`basepyramid solve`."""

import json
import re
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from typer import Option

from basepyramid_cli.commands.app import command
from basepyramid_cli.commands.files import read_text
from basepyramid_cli.commands.flags import Deck, Json, Seed, Variant
from basepyramid_protocol import Card, Move, Refusal, bad_input
from basepyramid_protocol.cards import CARDS, check_deck, check_seed, parse_cards, parse_deck
from basepyramid_protocol.variants import variant_named
from basepyramid_server.game import solver
from basepyramid_server.game.board import Board
from basepyramid_server.game.deal import deck_of
from basepyramid_server.game.solver import Solution

_LABEL = re.compile(r"^[^:]{1,20}:")  # such as `Stock:`

Deals = list[tuple[str, Sequence[Card]]]


@command
def solve(
    variant: Variant = "base",
    seed: Seed = None,
    deck: Deck = None,
    file: Annotated[
        Path | None, Option(help="A deck a line, or laid out in rows; - reads standard input.")
    ] = None,
    time_limit: Annotated[float, Option(min=0, help="Seconds for each deal.")] = 10,
    as_json: Json = False,
) -> None:
    """Say whether deals can be won, and how. Needs no server."""
    game = variant_named(variant.strip().lower())
    deals: Deals
    match seed, deck, file:
        case str(), None, None:
            deals = [(f"seed {seed}", deck_of(check_seed(seed.strip())))]
        case None, str(), None:
            deals = [("deck", parse_deck(deck))]
        case None, None, Path():
            deals = _read_decks(file)
        case _:
            raise bad_input("Give one of --seed, --deck and --file.")
    progress = len(deals) > 1 and sys.stderr.isatty()
    for number, (name, cards) in enumerate(deals, start=1):
        if progress:
            print(f"Solving {number} of {len(deals)}...", end="", file=sys.stderr, flush=True)
        solution = _solve_within(Board.deal(game, cards), time_limit)
        if progress:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
        print(_as_json(solution) if as_json else f"{name}: {_in_words(solution)}", flush=True)


def _solve_within(board: Board, seconds: float) -> Solution:
    deadline = time.monotonic() + seconds
    return solver.solve(board, lambda positions: time.monotonic() > deadline)


def _read_decks(file: Path) -> Deals:
    """Every deck is checked before any is solved."""
    text = read_text(file)
    deals: Deals = []
    cards: list[Card] = []
    first = last = 0

    def close() -> None:
        where = f"line {first}" if first == last else f"lines {first}-{last}"
        with _located(file, where):
            deals.append((where, check_deck(cards)))
        cards.clear()

    for number, line in enumerate(text.splitlines(), start=1):
        with _located(file, f"line {number}"):
            row = parse_cards(_LABEL.sub("", line.partition("#")[0]))
        # A line near a whole deck is one. Shorter ones are the rows of a layout, whose stock may be
        # on one line, but is never that long.
        whole = len(row) >= len(CARDS) * 3 // 4
        if cards and whole:
            close()
        if row:
            first, last = first if cards else number, number
            cards += row
        if whole or len(cards) >= len(CARDS):
            close()
    if cards:
        close()
    if not deals:
        raise bad_input(f"{file}: There is no deck in it.")
    return deals


@contextmanager
def _located(file: Path, where: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise bad_input(f"{file}, {where}: {refusal.message}") from None


def _as_json(solution: Solution) -> str:
    def shaped(move: Move) -> dict[str, object]:
        return {"action": move.action} | ({"cards": move.cards} if move.cards else {})

    return json.dumps({"verdict": solution.verdict, "moves": list(map(shaped, solution.moves))})


def _in_words(solution: Solution) -> str:
    if solution.verdict == "win":
        moves = ", ".join("+".join(move.cards) or move.action for move in solution.moves)
        return f"win in {len(solution.moves)} moves: {moves}"
    if solution.verdict == "loss":
        return "loss (no sequence of moves clears it)"
    return "unknown (not decided within the limit: see --time-limit)"
