"""`basepyramid solve`."""

import json
import time
from collections.abc import Sequence
from pathlib import Path

from basepyramid_client.commands.files import read_bytes
from basepyramid_protocol import Card, Move, Refusal
from basepyramid_protocol.cards import CARDS, check_deck, check_seed, parse_cards, parse_deck
from basepyramid_protocol.errors import bad_input
from basepyramid_server.game.board import Board
from basepyramid_server.game.deal import deck_of
from basepyramid_server.game.solver import Solution, solve
from basepyramid_server.game.variants import variant_named

Deals = list[tuple[str, Sequence[Card]]]


def solve_deals(
    variant_name: str,
    seed: str | None,
    deck: str | None,
    file: Path | None,
    time_limit_s: float,
    as_json: bool,
) -> None:
    variant = variant_named(variant_name.strip().lower())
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
    for name, cards in deals:
        solution = _solve_within(Board.deal(variant, cards), time_limit_s)
        print(_as_json(solution) if as_json else f"{name}: {_in_words(solution)}", flush=True)


def _solve_within(board: Board, seconds: float) -> Solution:
    deadline = time.monotonic() + seconds
    return solve(board, lambda positions: time.monotonic() > deadline)


def _read_decks(file: Path) -> Deals:
    """Every deck is checked before any is solved."""
    try:
        text = read_bytes(file).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise bad_input(f"{file} is not UTF-8 text: save it as UTF-8.") from None

    where = str(file)
    try:
        rows = {}
        for number, line in enumerate(text.splitlines(), start=1):
            where = f"{file}, line {number}"
            if cards := parse_cards(line.partition("#")[0]):
                rows[number] = cards
        where = str(file)
        if not rows:
            raise bad_input("There is no deck in it.")
        # With no line near a whole deck, the file is one deck laid out over several lines.
        if all(len(cards) < len(CARDS) * 3 // 4 for cards in rows.values()):
            return [("deck", check_deck([card for cards in rows.values() for card in cards]))]
        deals: Deals = []
        for number, cards in rows.items():
            where = f"{file}, line {number}"
            deals.append((f"line {number}", check_deck(cards)))
    except Refusal as refusal:
        raise bad_input(f"{where}: {refusal.message}") from None
    return deals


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
