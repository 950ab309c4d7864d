"""Finds a simple reason, in cards, why a move lost a game.

Each reason is checked against the solver, and names only cards that the player had been shown.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, combinations, permutations, takewhile
from typing import NamedTuple, TypeAlias

from basepyramid_protocol.cards import PAIR_SUM, PASSES, Card, Move, value
from basepyramid_protocol.fields import ReasonKind
from basepyramid_protocol.variants import Variant
from basepyramid_server.game.board import Board, Tableau
from basepyramid_server.game.solver import Verdict, solve

CHECK_POSITIONS = 5000  # for each question to the solver
MAX_DETOURS = 24  # other ways to play before a draw, beyond which its reason is not simple

# For each of some tableau cards, all the cards that must go before it can.
Covers: TypeAlias = Mapping[Card, frozenset[Card]]
Judge: TypeAlias = Callable[[Board], Verdict]


class Reason(NamedTuple):
    """Why a move lost. What `cards` holds depends on the kind.

    - stranded: a card that was used, and a tableau card that no other could pair with.
    - deadlock: a card that was used, and two tableau cards that each cover the other's partners.
    - tangle: the pair. What is left of its two ranks covers itself so that it cannot all go.
    - wrong_card: a card that was used, and another of its rank with which the pair would have won.
    - passed_over: a top card of the waste, which had to be paired before the stock was turned.
    """

    kind: ReasonKind
    cards: tuple[Card, ...]


def reason_for(
    board: Board, mistake: Move, line: Sequence[Move], give_up: Callable[[int], bool]
) -> Reason | None:
    """Gives the simplest reason that holds, if any does.

    The solver must have found that `line` wins from `board`, and that nothing does after `mistake`.
    """

    def judge(other: Board) -> Verdict:
        return solve(other, lambda n: n >= CHECK_POSITIONS or give_up(n)).verdict

    if mistake.action == "pair":
        reasons = chain(_blocks(board, mistake, line), _wrong_cards(board, mistake, judge))
        return next(reasons, None)
    return next(_cards_passed_over(board, line, judge), None)


def _blocks(board: Board, mistake: Move, line: Sequence[Move]) -> Iterator[Reason]:
    """Finds tableau cards that a pair has left with no way to go, whatever the stock's order."""
    after, _ = board.play(mistake)
    left = frozenset(filter(None, chain(after.tableau, after.stock, *after.waste)))
    covers = tableau_covers(after.variant, after.tableau, left)
    partners = {card: _partners(card, left, covers) for card in covers if value(card) != PAIR_SUM}
    # If the reason is right, the solver's win must pair one of its cards with one that was used.
    needs = {
        card: used
        for move in line
        for card, used in permutations(move.cards, 2)
        if used in mistake.cards and card in partners
    }
    for card, used in needs.items():
        if not partners[card]:
            yield Reason("stranded", (used, card))

    def is_held_up(card: Card, by: Card) -> bool:
        return all(by in covers.get(partner, ()) for partner in partners[card])

    for card, used in needs.items():
        for other in partners:
            if is_held_up(card, other) and is_held_up(other, card):
                yield Reason("deadlock", (used, card, other))
    ranks = set(map(value, mistake.cards))
    if needs and not can_pair_off(frozenset(c for c in left if value(c) in ranks), covers):
        yield Reason("tangle", mistake.cards)


def _partners(card: Card, left: frozenset[Card], covers: Covers) -> list[Card]:
    """Lists the cards that make 13 with a tableau card, and lie neither over nor under it."""
    return [
        other
        for other in left - covers[card]
        if value(card) + value(other) == PAIR_SUM and card not in covers.get(other, ())
    ]


def _wrong_cards(board: Board, mistake: Move, judge: Judge) -> Iterator[Reason]:
    """Finds a card of the same rank as one of a pair, which wins when it is used in its place."""
    for used, kept in permutations(mistake.cards):
        for other in board.exposed():
            is_alike = other != used and value(other) == value(used)
            if is_alike and judge(board.play(Move("pair", (other, kept)))[0]) == "win":
                yield Reason("wrong_card", (used, other))


def _cards_passed_over(board: Board, line: Sequence[Move], judge: Judge) -> Iterator[Reason]:
    """Finds a top card of the waste that every win pairs before it turns the stock."""
    paired = {card for move in takewhile(lambda move: move.cards, line) for card in move.cards}
    for top in (pile[-1] for pile in board.waste if pile and pile[-1] in paired):
        detours = _boards_by_pairing(board, top)
        if len(detours) <= MAX_DETOURS and all(_is_lost_by_turning(one, judge) for one in detours):
            yield Reason("passed_over", (top,))


def _is_lost_by_turning(board: Board, judge: Judge) -> bool:
    if board.status == "cleared":
        return False
    can_turn = board.stock or board.pass_ < PASSES
    return not can_turn or judge(board.play(board.turn())[0]) == "loss"


def _boards_by_pairing(board: Board, spared: Card) -> list[Board]:
    """Lists the boards that pairs alone lead to, sparing one card. It stops once past the limit."""
    found: list[Board] = []
    waiting, known = [board], {(board.tableau, board.stock, board.waste)}
    while waiting and len(found) <= MAX_DETOURS:
        before = waiting.pop()
        found.append(before)
        for pair in _pairs([card for card in before.exposed() if card != spared]):
            after, _ = before.play(Move("pair", pair))
            if (cards := (after.tableau, after.stock, after.waste)) not in known:
                known.add(cards)
                waiting.append(after)
    return found


def tableau_covers(variant: Variant, tableau: Tableau, cards: frozenset[Card]) -> Covers:
    """Gives the covers of those of these cards that are in the tableau."""
    over = _slots_over(variant)
    return {
        card: frozenset(filter(None, (tableau[other] for other in over[slot])))
        for slot, card in enumerate(tableau)
        if card and card in cards
    }


def can_pair_off(cards: frozenset[Card], covers: Covers) -> bool:
    """Says whether these cards could be paired until none covers another, ignoring all others."""
    if all(cards.isdisjoint(covers.get(card, ())) for card in cards):
        return True
    free = [card for card in cards if cards.isdisjoint(covers.get(card, ()))]
    return any(
        can_pair_off(cards.difference(pair), covers)
        for pair in _pairs(free)
        if pair[0] in covers or pair[1] in covers
    )


@cache
def _slots_over(variant: Variant) -> tuple[frozenset[int], ...]:
    """Gives, for each slot, the slots that cover it, those that cover them, and so on."""
    over: dict[int, frozenset[int]] = {}
    for slot, place in reversed(list(enumerate(variant.layout))):
        over[slot] = frozenset(place.covered_by).union(*(over[n] for n in place.covered_by))
    return tuple(over[slot] for slot in range(len(over)))


def _pairs(cards: Sequence[Card]) -> list[tuple[Card, Card]]:
    return [(a, b) for a, b in combinations(cards, 2) if value(a) + value(b) == PAIR_SUM]
