"""The terminal uses the room that it has, and what moves on it never holds up a key."""

import pytest
from rich.text import Text

from basepyramid_cli.terminal.draw import motion
from basepyramid_cli.terminal.draw.board import COMPACT, SIZES, Marks, draw_board
from basepyramid_cli.terminal.draw.theme import Theme
from basepyramid_cli.terminal.ui.board_page import face_up_board
from basepyramid_protocol import BoardView, Move
from basepyramid_protocol.events import Pile
from basepyramid_protocol.variants import VARIANTS
from basepyramid_server.game.deal import deck_of
from tests.support.decks import WON, move_of
from tests.support.wire import start_race, until


def rule_widths(terminal):
    """Gives the width of each board, by the line above its base."""
    [row] = [row.text for row in terminal.rows() if "─ base ─" in row.text]
    return [len(one) for one in row.replace(" base ", "─base─").split() if "base" in one]


async def test_small_window_asks_for_room_until_it_has_it(terminal):
    await terminal.resize(50, 12)
    await terminal.shows("Make this window at least 80x24.")
    await terminal.resize(80, 24)
    await terminal.shows("basepyramid")


async def test_race_follows_a_resize_and_keeps_the_picked_card(terminal, race_in, bob):
    await race_in(terminal, bob)
    await terminal.press("a")
    for window, width in ((130, 42), 83), ((160, 50), 97), ((80, 24), 55), ((120, 30), 69):
        await terminal.resize(*window)
        await until(lambda width=width: rule_widths(terminal) == [width])
        await terminal.shows("5♦ pairs with any 8.")
        assert terminal.text().count("▆▆") == 2 * 28  # a small pyramid for each player
    await terminal.click("8♣")
    await terminal.shows("47 left")


async def test_watched_boards_are_both_at_full_size(terminal, ann, bob):
    await terminal.client.watch(await start_race(ann, bob))
    await terminal.shows("pass 1/3")
    for window, width in ((80, 24), 35), ((130, 42), 63), ((160, 50), 69):
        await terminal.resize(*window)
        await until(lambda width=width: rule_widths(terminal) == [width, width])


async def test_narrow_title_still_says_how_a_race_is_shown(terminal, ann, bob):
    await terminal.client.watch(await start_race(ann, bob, watching="progress"))
    await terminal.shows("1 watching")
    await terminal.shows("49 left")
    assert "progress only" in terminal.rows()[0].text


async def test_small_pyramid_of_a_triangle_is_upside_down(terminal, race_in):
    await race_in(terminal, variant="triangle")
    widths = [count for row in terminal.rows() if (count := row.text.count("▆▆"))]
    assert widths == [7, 6, 5, 4, 3, 2, 1]


@pytest.mark.parametrize("game", VARIANTS.values(), ids=VARIANTS)
@pytest.mark.parametrize("theme", [Theme(), Theme(colour=False), Theme(unicode=False)])
def test_every_game_is_whole_at_every_size(game, theme):
    deck = deck_of("1")
    tableau, (stock, *waste) = deck[: len(game.layout)], deck[-1 - game.waste_piles :]
    piles = tuple(Pile(card, 1) for card in waste)
    board = BoardView(0, tuple(tableau), game.layout, Pile(stock, 9), piles, 1, 52, "playing")
    for size in (*SIZES, COMPACT):
        is_played = size != COMPACT
        marks = Marks(is_played, is_played, glows=(("slot 27", 1.0), ("pile 1", 0.5)))
        lines = draw_board(board, theme, size, marks)
        drawn = "\n".join(line.plain for line in lines)
        assert len(lines) <= size.height and {line.cell_len for line in lines} == {size.width}
        assert all(theme.card(card) in drawn for card in (*tableau, stock, *waste))
        assert "pass 1/3" in drawn and ("space: draw" in drawn) == is_played
        assert drawn.isascii() != theme.unicode


def test_places_that_a_pair_has_left_glow_and_fade():
    board = face_up_board((*[None] * 34, "6H"), ("7C", "2D"), (), 1)
    glows, after = motion.Glows(board.view), board.predict(Move("pair", ("6H", "7C")))
    assert glows.at(0, after.view) == (("slot 34", 1), ("pile 0", 1))
    assert dict(glows.at(motion.GLOW_S / 2, after.view))["slot 34"] == 0.5
    assert glows.at(motion.GLOW_S, after.predict(Move("draw")).view) == ()


async def test_glow_lead_and_confetti_show_and_keys_go_on(terminal, race_in, bob, monkeypatch):
    terminal.app.animation_level = "full"
    monkeypatch.setattr(motion, "GLOW_S", 3600)
    monkeypatch.setattr("basepyramid_cli.terminal.pages.race.LEAD_S", 3600)
    await race_in(terminal, bob)
    await bob.play(WON, stop=1)
    await terminal.shows("Bob leads")
    assert "*" not in terminal.text()
    await terminal.press("a", "s", "d", "n")
    await terminal.shows("You take the lead!")
    assert "*" in terminal.text()
    before = terminal.app.cheered_at
    for step in WON["moves"][2:]:
        terminal.client.play(move_of(step))
        await until(lambda: not terminal.client.state.unanswered)
    await terminal.shows("You cleared the board!")
    assert terminal.app.cheered_at > before


def test_confetti_falls_only_on_blank_cells_and_is_gone_in_time():
    def thrown(seconds):
        lines = [Text("You  win".center(80)) for _ in range(22)]
        motion.throw_confetti(lines, seconds, Theme())
        return "\n".join(line.plain for line in lines)

    assert "♥" in thrown(1) and thrown(1).count("  You  win  ") == 22
    assert thrown(motion.CONFETTI_S) == thrown(0)
