from collections import Counter

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from basepyramid_protocol import BoardView, Refusal
from basepyramid_protocol.cards import CARDS, DRAW, RECYCLE, Move
from basepyramid_protocol.variants import APOPHIS, BASE, CLASSIC, TRIANGLE, VARIANTS
from basepyramid_server.game.board import Board, settle
from basepyramid_server.game.deal import commit_of, deck_of
from basepyramid_server.race.board_cursor import BoardCursor
from tests.support.decks import GAMES, move_of

PILE_FIELDS = ("stock", "waste", "pass", "left", "status")


def position(slots, stock="", waste="", pass_=1):
    tableau = [slots.get(slot) for slot in range(35)]
    return settle(BASE, tableau, tuple(stock.split()), (tuple(waste.split()),), pass_)[0]


def refusal_of(board, move):
    with pytest.raises(Refusal) as caught:
        board.play(move)
    return caught.value.code


def legal_moves(board):
    view = board.view(0)
    moves = [Move("pair", pair) for pair in view.pairs()]
    return moves + [DRAW] * bool(board.stock) + [RECYCLE] * view.can_recycle


def plain(message, fields):
    decoded = msgspec.json.decode(msgspec.json.encode(message))
    return {name: decoded[name] for name in fields}


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game["seed"])
def test_every_step_matches_an_independent_implementation(game):
    assert list(deck_of(game["seed"])) == game["deck"]
    track = BoardCursor("race", "player", Board.deal(BASE, game["deck"]), 0)
    assert plain(track.snapshot(track.board.status), game["board"]) == game["board"]
    for step in game["moves"]:
        diff = track.advance(move_of(step), 0)
        assert sorted(diff.removed) == sorted(step["removed"])
        assert plain(diff, PILE_FIELDS) == {name: step[name] for name in PILE_FIELDS}


def test_commit_is_the_sha256_of_the_seed():
    assert commit_of("abc") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"


def test_covered_king_stays_until_uncovered_and_then_goes_in_the_same_move():
    board = position({0: "KS", 1: "KH", 2: "AC", 3: "6C", 4: "7C", 28: "QC"})
    assert board.left == 6
    assert refusal_of(board, Move("pair", ("KH", "6C"))) == "not_exposed"
    board, removed = board.play(Move("pair", ("6C", "7C")))
    assert set(removed) == {"6C", "7C", "KH"}
    board, removed = board.play(Move("pair", ("AC", "QC")))
    assert (set(removed), board.status) == ({"AC", "QC", "KS"}, "cleared")


def test_kings_in_the_stock_go_as_they_surface():
    board, removed = position({28: "4C"}, stock="2C KS KH 9C").play(DRAW)
    assert (removed, board.stock, board.waste) == (("KS", "KH"), ("9C",), (("2C",),))


def test_card_never_pairs_with_the_one_that_covers_it():
    board = position({0: "6C", 1: "7C"}, stock="6D")
    assert refusal_of(board, Move("pair", ("6C", "7C"))) == "not_exposed"


def test_draw_on_an_empty_stock_is_refused_and_does_not_recycle():
    assert refusal_of(position({28: "4C"}, waste="9C 2C"), DRAW) == "stock_empty"


@pytest.mark.parametrize(
    ("stock", "waste", "pass_"), [("2C", "3C", 1), ("", "", 1), ("", "2C 3C", 3)]
)
def test_recycle_needs_an_empty_stock_a_waste_and_a_pass_to_spare(stock, waste, pass_):
    board = position({28: "4C", 29: "9C"}, stock, waste, pass_)
    assert refusal_of(board, RECYCLE) == "cannot_recycle"


def test_recycle_restores_the_first_order():
    board, _ = position({28: "4C"}, waste="9C 2C 3C", pass_=2).play(RECYCLE)
    assert (board.stock, board.waste, board.pass_) == (("9C", "2C", "3C"), ((),), 3)


@pytest.mark.parametrize(
    ("stock", "waste", "pass_", "status"),
    [
        ("2C 9C", "", 3, "playing"),  # a partner lies further down the stock
        ("", "9C 2C", 2, "playing"),  # or comes round again
        ("", "9C 2C", 3, "stuck"),
        ("2C KS", "", 3, "playing"),  # a King will surface
        ("2C 6C 7C", "", 3, "playing"),  # neighbours meet as the two tops
        ("7C", "6C", 3, "playing"),
        ("6C 2C 7C", "", 1, "stuck"),  # never neighbours, however many passes are left
        ("2C 7C", "6C", 1, "stuck"),
    ],
)
def test_stuck_is_neither_early_nor_late(stock, waste, pass_, status):
    assert position({28: "4C"}, stock, waste, pass_).status == status


def test_empty_tableau_is_no_win_while_the_waste_has_cards():
    board, _ = position({28: "4C", 29: "9C"}, waste="6C 7C").play(Move("pair", ("4C", "9C")))
    assert (board.status, board.left) == ("playing", 2)


def can_still_discard(board):
    """By doing it: turn the stock until a discard is possible, or nothing is."""
    while not board.view(0).pairs():
        if not legal_moves(board):
            return False
        board, removed = board.play(legal_moves(board)[0])
        if removed:
            break
    return True


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
@given(deck=st.permutations(CARDS), chance=st.randoms(use_true_random=True))
def test_any_game_accounts_for_every_card_and_its_diffs_rebuild_the_board(variant, deck, chance):
    track = BoardCursor("race", "player", Board.deal(variant, deck), 0)
    view = BoardView.of(track.snapshot(track.board.status))
    opening = (*track.board.tableau, *track.board.stock)
    gone = [card for card in deck if card not in opening]
    assert all(card[0] == "K" for card in gone)
    while True:
        board = track.board
        held = [card for card in (*board.tableau, *board.stock, *sum(board.waste, ())) if card]
        assert Counter(held + gone) == Counter(CARDS)
        assert board.left == len(set(held) & set(deck[: variant.goal]))
        assert view == board.view(track.seq)
        assert (board.status == "playing") == (board.left > 0 and can_still_discard(board))
        assert (board.status == "cleared") == (not board.left)
        if board.status != "playing":
            break
        diff = track.advance(chance.choice(legal_moves(board)), 0)
        view = view.apply(diff)
        gone += diff.removed


def test_triangle_starts_with_one_card_exposed_and_its_edges_are_covered_once():
    deck = [card for card in CARDS if card[0] != "K"] + ["KC", "KD", "KH", "KS"]
    assert Board.deal(TRIANGLE, deck).exposed() == (deck[27], deck[28])
    assert [slot.covered_by for slot in TRIANGLE.layout[:7:3]] == [(7,), (9, 10), (12,)]


def test_classic_is_cleared_with_the_stock_and_waste_still_there():
    board, _ = settle(CLASSIC, ["4C"] + [None] * 27, ("9C", "2C"), (("5C",),), 1)
    assert (board.left, board.play(Move("pair", ("4C", "9C")))[0].status) == (1, "cleared")


def test_apophis_deals_three_face_down_cards_at_a_time_and_gathers_the_third_pile_first():
    stock = ("9C", "KC", "2C", "3C", "5C", "6C", "7C")
    board, _ = settle(APOPHIS, ["4C"] + [None] * 27, stock, ((), (), ()), 1)
    assert board.view(0).stock.top is None
    assert refusal_of(board, Move("pair", ("4C", "9C"))) == "not_exposed"
    assert board.play(DRAW)[1] == ("KC",)
    board = board.after([DRAW] * 3)
    assert board.waste == (("9C", "3C", "7C"), ("5C",), ("2C", "6C"))
    assert board.play(RECYCLE)[0].stock == ("2C", "6C", "5C", "9C", "3C", "7C")
