import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from basepyramid_protocol import Refusal
from basepyramid_protocol.cards import parse_deck
from basepyramid_protocol.codes import tidy_code
from basepyramid_protocol.names import check_name, printable
from tests.support.decks import WON
from tests.support.typed import CODES, NAMES, pasted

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


def test_codes_are_found_in_what_is_pasted():
    assert [tidy_code(typed) for typed in CODES] == list(CODES.values())
    for code in ("K7QD4X", "K7QD4XCD", "K7QD4XCD2", "K7QD4XCD23FH", "0123456789ABCDEF01234567"):
        assert {typed: tidy_code(typed) for typed in pasted(code)} == dict.fromkeys(
            pasted(code), code
        )


@pytest.mark.parametrize(("typed", "name"), NAMES.items(), ids=ascii)
def test_names_are_tidied_or_refused(typed, name):
    if name is None:
        with pytest.raises(Refusal):
            check_name(typed)
    else:
        assert check_name(typed) == name


@given(st.text(st.sampled_from(sorted({char for typed in NAMES for char in typed})), max_size=12))
def test_tidy_name_is_safe_and_stays_as_it_is(typed):
    try:
        name = check_name(typed)
    except Refusal:
        return
    assert check_name(name) == name == printable(name) == unicodedata.normalize("NFC", name)


def test_printable_disarms_escapes():
    assert printable("\x1b[2J\u202eé") == "?[2J?é"
