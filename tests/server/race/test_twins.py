import pytest

from basepyramid_server.race.names.twins import twins_among


@pytest.mark.parametrize(
    "pair",
    [
        ("Maya", "Maya"),
        ("Maya", "M\u0430\u0443\u0430"),
        ("Maya", "\uff2d\uff21\uff39\uff21"),
        ("Maya", "Maya\u200d"),
        ("Ian", "lan"),
        ("Ian", "ian"),
        ("B0B", "bob"),
        ("Tom", "Torn"),
        ("\u0639\u0644\u064a", "\u0639\u0644\u06cc"),
    ],
    ids=ascii,
)
def test_names_that_look_the_same_are_twins(pair):
    assert twins_among([*pair, "North"]) == set(pair)


def test_names_that_can_be_told_apart_are_not():
    assert twins_among(["Zoë", "Zoe", "Guest 1234", "Guest 1235", "李雷", "李蕾"]) == set()
