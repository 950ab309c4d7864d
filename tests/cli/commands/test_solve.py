import json

import pytest

from basepyramid_protocol.variants import BASE
from basepyramid_server.game.board import Board
from basepyramid_server.game.deal import deck_of
from tests.support.decks import move_of, stuck_at_the_deal
from tests.support.processes import one_sentence, run

WINNABLE, LOST = " ".join(deck_of("1")), " ".join(stuck_at_the_deal())


def verdicts(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line)["verdict"] for line in done.stdout.splitlines()]


def test_moves_of_a_win_clear_the_board():
    answer = json.loads(run("solve", "--seed", "1", "--json").stdout)
    board = Board.deal(BASE, deck_of("1")).after(map(move_of, answer["moves"]))
    assert (answer["verdict"], board.status) == ("win", "cleared")


def test_file_gives_a_line_a_deal_in_order(tmp_path):
    typed = WINNABLE.lower().replace("t", "10").replace(" ", ", ")
    (file := tmp_path / "decks.txt").write_bytes(f"\ufeff{typed}\r\n\r\n{LOST}\r\n".encode())
    assert verdicts(run("solve", "--file", file, "--json")) == ["win", "loss"]


def test_one_deck_may_have_a_card_a_line():
    done = run("solve", "--file", "-", "--json", input=WINNABLE.replace(" ", "\n"))
    assert verdicts(done) == ["win"]


def test_decks_may_be_laid_out_as_pyramids_and_a_bad_one_is_located():
    def laid_out(deck):
        cards, rows = deck.split(), []
        for width in range(1, 8):
            rows.append(" ".join(cards.pop(0) for _ in range(width)).center(24))
        return "\n".join(
            [*rows, "", "Base: " + " ".join(cards[:7]), "Stock: " + " ".join(cards[7:]), "", ""]
        )

    text = laid_out(WINNABLE) + LOST + "\n" + laid_out(LOST)
    assert verdicts(run("solve", "--file", "-", "--json", input=text)) == ["win", "loss", "loss"]
    assert "lines 1-10" in one_sentence(
        run("solve", "--file", "-", input=text.replace("4D", "TC", 1))
    )


def test_bad_deck_in_a_file_is_located_and_nothing_is_solved(tmp_path):
    (file := tmp_path / "decks.txt").write_text(f"{LOST}\n{WINNABLE.replace('4D', 'TC')}\n")
    done = run("solve", "--file", file)
    assert "line 2" in one_sentence(done) and "missing 4D; repeated TC" in done.stderr
    assert done.stdout == ""


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        ([], "Give one of"),
        (["--seed", "1", "--deck", LOST], "Give one of"),
        (["--seed", "no spaces"], "A seed is"),
        (["--seed", "1", "--variant", "golf"], "no such variant"),
        (["--file", "missing.txt"], "Cannot read"),
    ],
)
def test_bad_request_gets_one_sentence(flags, reason):
    assert reason in one_sentence(run("solve", *flags))
