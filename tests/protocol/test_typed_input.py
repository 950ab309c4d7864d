import pytest

from basepyramid_protocol import Refusal
from basepyramid_protocol.cards import parse_deck
from basepyramid_protocol.codes import tidy_code
from basepyramid_protocol.names import check_name, printable
from tests.support.decks import WON

DECK = WON["deck"]
SIGNS = str.maketrans("CDHS", "♣♦♥♠")


@pytest.mark.parametrize(
    "typed",
    [
        " ".join(DECK).lower(),
        ", ".join(DECK).replace("T", "10"),
        "\ufeff" + "\r\n".join(DECK) + "\r\n",
        ",".join(DECK).translate(SIGNS),
        "\u00a0".join(card.translate(SIGNS) + "\ufe0f" for card in DECK),
        "\t".join(card[0] + card[1].lower() for card in DECK),
        str(DECK),
    ],
)
def test_decks_are_read_as_people_write_them(typed):
    assert list(parse_deck(typed)) == DECK


def test_bad_deck_names_its_missing_and_repeated_cards():
    with pytest.raises(Refusal, match=r"this has 51: missing 4D TC; repeated 3H\."):
        parse_deck(" ".join(["3H", *DECK[2:]]))


def test_word_that_is_no_card_is_named():
    with pytest.raises(Refusal, match="'1H' is not a card"):
        parse_deck("AS 1H")


@pytest.mark.parametrize("typed", ["k7q2xm", " K7Q-2XM\n", "k7q 2xm", "K7Q\u20132XM"])
def test_codes_forgive_case_spaces_and_dashes(typed):
    assert tidy_code(typed) == "K7Q2XM"


@pytest.mark.parametrize(
    "name", ["A", "x" * 24, "李雷" * 12, "مهر\u200cناز", "नमस्ते", "👩\u200d🚀", "[b]hi[/b]", "<i>"]
)
def test_names_of_any_script_are_kept_as_they_are(name):
    assert check_name(f" {name} ") == name


@pytest.mark.parametrize(
    "name",
    [
        *("", "  ", "x" * 25, "\u200d", "\u3164", "\u0301"),
        *(f"a{char}b" for char in "\n\t\0\x1b\x7f\x9b\u202e\u2066\u200f\u061c\u2028\u200b\ud800"),
        "Ann\n",
    ],
    ids=ascii,
)
def test_blank_long_control_and_direction_names_are_refused(name):
    with pytest.raises(Refusal):
        check_name(name)


def test_printable_disarms_escapes():
    assert printable("\x1b[2J\u202eé") == "?[2J?é"
