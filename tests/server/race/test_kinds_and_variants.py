"""A kind of room, or a game, is one row."""

from dataclasses import replace

import pytest

from basepyramid_cli.terminal.draw.help import help_text
from basepyramid_protocol import Refusal
from basepyramid_protocol.variants import APOPHIS, BASE, VARIANTS
from basepyramid_server.game.board import Board
from basepyramid_server.game.deal import deck_of
from basepyramid_server.game.solver import solve
from basepyramid_server.race import kinds, messages, seating
from tests.support.rooms import lobby


def test_new_kind_of_room_follows_its_row(monkeypatch):
    row = kinds.RoomKind("drill", rematch=False, hints="always")
    monkeypatch.setitem(kinds.KINDS, row.name, row)
    room = lobby()
    room.race.kind = row.name
    shown = messages.room(room, room.code)
    assert (shown.kind, shown.hints, shown.can_rematch, shown.can_invite) == (
        "drill",
        True,
        False,
        False,
    )
    with pytest.raises(Refusal, match="This kind of room has no rematch"):
        seating.rematch(room, "a", "next")


def test_new_game_is_dealt_solved_and_explained_from_its_row(monkeypatch):
    game = replace(APOPHIS, name="twins", summary="Two piles.", waste_piles=2)
    monkeypatch.setitem(VARIANTS, game.name, game)
    assert lobby(variant="twins").board_after().waste == ((), ())
    boards = (Board.deal(game, deck_of(str(seed))) for seed in range(20))
    board, line = next((b, s.moves) for b in boards if (s := solve(b, lambda n: n > 2000)).moves)
    assert board.after(line).status == "cleared"
    assert "Twins: Two piles." in help_text("twins")
    assert "z x             the top of a waste pile" in help_text("twins")


@pytest.mark.parametrize(
    "game", [replace(BASE, waste_piles=2), replace(APOPHIS, tableau_only=True)]
)
def test_game_that_no_solver_fits_is_refused(monkeypatch, game):
    monkeypatch.setitem(VARIANTS, game.name, game)
    with pytest.raises(Refusal, match="no solver"):
        solve(Board.deal(game, deck_of("1")))
    with pytest.raises(Refusal, match="no solver"):
        lobby(variant=game.name)


def test_each_games_help_names_only_what_it_has():
    assert {name: game.in_play for name, game in VARIANTS.items()} == {
        "base": "You can always use the base row, the top of the stock and the top of the waste.",
        "classic": "You can always use the top of the stock and the top of the waste.",
        "triangle": "You can always use the top of the stock and the top of the waste.",
        "apophis": "You can always use the top of each waste pile.",
    }
