from collections import Counter
from functools import cache
from random import Random

import msgspec
import pytest

from basepyramid_protocol.cards import DRAW, PAIR_SUM, RECYCLE, Move, value
from basepyramid_protocol.variants import BASE, VARIANTS
from basepyramid_server.game.board import settle
from basepyramid_server.game.reasons import Reason, reason_for
from basepyramid_server.game.review import Finding, last_chance, review
from basepyramid_server.game.solver import solve
from basepyramid_server.race.reason_words import cards_to_mark, why_lost, why_stuck
from benchmarks.bots import play
from benchmarks.shared.deals import proved_deals


def never(positions):
    return False


def position(pyramid, base="", stock="", waste="", pass_=1):
    """The pyramid is given from its top, with -- for a card that has gone."""
    top = [None if card == "--" else card for card in pyramid.split()]
    tableau = top + [None] * (28 - len(top)) + base.split()
    tableau += [None] * (35 - len(tableau))
    return settle(BASE, tableau, tuple(stock.split()), (tuple(waste.split()),), pass_)[0]


def pair(cards):
    return Move("pair", tuple(cards.split()))


@pytest.mark.parametrize(
    ("board", "mistake", "sentence", "marked"),
    [
        (
            position("8D 5C --", base="8H 5S"),
            pair("8H 5S"),
            "That used the last 8 that the 5 of clubs could reach: the rest lie over or under it.",
            ("5C", "8D"),
        ),
        (
            position("KS 2D 8D 5C -- JC", base="8H 5S"),
            pair("8H 5S"),
            "That left the 5 of clubs and the Jack of clubs blocking each other's partners.",
            ("5C", "JC"),
        ),
        (
            position("2S 6S 6D -- 2C", base="JC", stock="7H", waste="7S JS", pass_=3),
            pair("2C JC"),
            "That used the wrong Jack: the Jack of spades would have kept the win.",
            ("JS",),
        ),
        (
            position("6S 8D TS -- 2C", base="5S", stock="3D AD 7C", waste="QH JC", pass_=3),
            DRAW,
            "That was too soon: the Jack of clubs on the waste had to be paired first.",
            ("JC",),
        ),
    ],
    ids=["stranded", "deadlock", "wrong_card", "passed_over"],
)
def test_review_and_lifeline_say_why_the_move_lost(board, mistake, sentence, marked):
    found = review(board, (), [mistake], never)
    assert why_lost(found.reason) == sentence
    assert cards_to_mark(found.reason, board, mistake) == marked
    assert board.after(found.line).status == "cleared"
    if found.reason.kind == "wrong_card":
        assert marked[0] in found.line[0].cards
    assert last_chance(board, [mistake], never) == Finding("mistake", 0, reason=found.reason)


@pytest.mark.parametrize(
    ("board", "words"),
    [
        (position("8D 5C --"), "every partner of the uncovered cards is itself covered"),
        (
            position("2D 5C --", waste="8H JS", pass_=3),
            "the 5 of clubs needs the 8 of hearts, which is buried in the waste",
        ),
        (position("--", waste="8H JS 5C 2D", pass_=3), "no two of the cards left"),
    ],
)
def test_stuck_board_says_why(board, words):
    assert board.status == "stuck"
    assert words in why_stuck(board)


def test_reason_that_the_solver_has_no_time_to_check_is_not_given(monkeypatch):
    board = position("2S 6S 6D -- 2C", base="JC", stock="7H", waste="7S JS", pass_=3)
    found = solve(board)
    unknown = found._replace(verdict="unknown", moves=[])
    monkeypatch.setattr("basepyramid_server.game.reasons.solve", lambda *_: unknown)
    assert reason_for(board, pair("2C JC"), found.moves, never) is None


def test_finding_cached_with_no_reason_is_read_and_a_reason_survives_the_cache():
    older = msgspec.msgpack.encode(["mistake", 3, [DRAW], 2, 1])
    assert msgspec.msgpack.decode(older, type=Finding) == Finding("mistake", 3, [DRAW], 2, 1, None)
    found = Finding("mistake", 3, [DRAW], 2, 1, Reason("stranded", ("8H", "5C")))
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(found), type=Finding) == found


def legal_moves(board):
    view = board.view(0)
    turns = [DRAW] if board.stock else [RECYCLE] if view.can_recycle else []
    return [*(Move("pair", cards) for cards in view.pairs()), *turns]


def can_ever_go(board, cards):
    """Searches for a way to discard any of these cards, letting every other rank go for free."""
    ranks = {own for card in cards for own in (value(card), PAIR_SUM - value(card))}
    loose = [card for card in (*board.stock, *sum(board.waste, ())) if value(card) in ranks]
    layout = board.variant.layout

    @cache
    def is_open(slot):
        over = layout[slot].covered_by
        return all(board.tableau[n] not in cards and is_open(n) for n in over)

    # Everything may go that does not wait for one of these cards.
    reached = loose + [card for slot, card in enumerate(board.tableau) if card and is_open(slot)]
    return any(
        value(card) + value(other) == PAIR_SUM
        for card in cards
        if card in reached
        for other in reached
        if not covers(board, other, card)
    )


def covers(board, over, under):
    if over not in board.tableau:
        return False
    slots = {board.tableau.index(under)}
    while slots := {n for slot in slots for n in board.variant.layout[slot].covered_by}:
        if board.tableau.index(over) in slots:
            return True
    return False


def wins_sparing(board, card):
    """Says whether any win turns the stock, or ends, before it pairs this card."""
    return board.status == "cleared" or any(
        wins_sparing(after, card) if move.cards else solve(after).verdict == "win"
        for move in legal_moves(board)
        if card not in move.cards
        for after in [board.play(move)[0]]
    )


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_every_reason_is_true_and_names_only_cards_that_were_on_show(variant):
    kinds = Counter()
    for n, dealt in enumerate(proved_deals(variant, 14, "test")):
        moves = [played.move for played in play("steady", dealt, Random(n)).played]
        for board in dealt.through(moves)[5::2]:
            if (found := solve(board, lambda positions: positions > 2000)).verdict != "win":
                break
            for move in legal_moves(board) if board.left else ():
                after, _ = board.play(move)
                if solve(after, lambda positions: positions > 2000).verdict != "loss":
                    continue
                if (reason := reason_for(board, move, found.moves, never)) is None:
                    continue
                kinds[reason.kind] += 1
                assert set(reason.cards) <= {*board.tableau, *board.exposed()}
                first, *others = reason.cards
                if reason.kind in ("stranded", "deadlock"):
                    assert first in move.cards
                    assert can_ever_go(board, others) and not can_ever_go(after, others)
                elif reason.kind == "wrong_card":
                    swapped = tuple(others[0] if card == first else card for card in move.cards)
                    assert solve(board.play(Move("pair", swapped))[0]).verdict == "win"
                elif reason.kind == "passed_over":
                    assert not wins_sparing(board, first)
    assert kinds["stranded"] and len(kinds) >= 2, kinds


def test_ranks_that_cover_one_another_are_a_tangle():
    # Each 5 could pair with the 8 in the base, but with no other.
    board = position("8D 8C -- 5C 5D -- -- -- -- --", base="8H 8S 5S 5H")
    assert solve(board).verdict == "win"
    found = review(board, (), [pair("8H 5S")], never)
    assert found.reason == Reason("tangle", ("8H", "5S"))
    assert "That left 8s and 5s covering one another" in why_lost(found.reason)
    assert set(cards_to_mark(found.reason, board, pair("8H 5S"))) >= {"8D", "8C", "5C", "5D"}
