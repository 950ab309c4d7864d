import pytest

from basepyramid_cli.commands.serve import words_in
from basepyramid_protocol import Refusal
from basepyramid_server.race.names.blocked_words import BlockedWords

WORDS = BlockedWords(["rat", "Smelly Cat", "KRÖTE", "ёж", "馬鹿", "1488", "🐀", "---"])


@pytest.mark.parametrize(
    "name",
    [
        *(
            "rat",
            "RAT",
            "rAt",
            "Rät",
            "r a t",
            "R.A.T.",
            "ra-t",
            "BigRat",
            "RATKing",
            "rat99",
            "ｒａｔ",
        ),
        *("xX_rat_Xx", "the rat king", "r\u200bat", "smellycat", "SMELLY  CAT", "krote", "Krøte"),
        *("Ёж", "еж", "お前は馬鹿だ", "Max 1488", "a🐀"),
    ],
)
def test_word_is_found_through_case_accents_and_spacing(name):
    with pytest.raises(Refusal, match="does not allow a word"):
        WORDS.check(name)


@pytest.mark.parametrize(
    "name", ["Pirate", "Ratna", "Murat", "Sara Teller", "RATIO", "Smelly", "ежевика", "鹿", "21488"]
)
def test_name_that_merely_contains_a_word_is_allowed(name):
    assert WORDS.check(name) is None


def test_file_is_read_as_people_save_it(tmp_path):
    file = tmp_path / "words.txt"
    file.write_bytes("\ufeff# Ours\r\n\r\n  rat \t\r\nKröte,\rsmelly cat # a phrase".encode())
    assert words_in(file) == ("rat", "Kröte", "smelly cat")
    for saved, why in [
        (b"rat\ntoad, newt\n", "line 2: put each word on a line"),
        ("Kröte".encode("latin-1"), "save it as UTF-8"),
        ("rat".encode("utf-16-le"), "save it as UTF-8"),
    ]:
        file.write_bytes(saved)
        with pytest.raises(Refusal, match=why):
            words_in(file)
