import pytest

from basepyramid_client.address import Address, parse_room
from basepyramid_protocol import Refusal
from tests.support.typed import pasted


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("cards.example", "ws://cards.example:8765/ws"),
        (" Cards.Example:9000 ", "ws://cards.example:9000/ws"),
        ("localhost", "ws://127.0.0.1:8765/ws"),
        ("http://cards.example", "ws://cards.example:80/ws"),
        ("HTTP://cards.example:8765/", "ws://cards.example:8765/ws"),
        ("https://cards.example/", "wss://cards.example:443/ws"),
        ("ws://cards.example:1/ws", "ws://cards.example:1/ws"),
        ("<wss://cards.example/games/ws>", "wss://cards.example:443/games/ws"),
        ("::1", "ws://[::1]:8765/ws"),
        ("[::1]:9000", "ws://[::1]:9000/ws"),
    ],
)
def test_server_is_read_as_people_type_it_and_its_short_form_reads_back(typed, url):
    address = Address.parse(typed)
    assert address.url == url
    assert Address.parse(str(address)) == address


@pytest.mark.parametrize("typed", ["", "two words", "host:port", "host:99999", "ftp://host", "[::"])
def test_what_is_no_server_is_refused(typed):
    with pytest.raises(Refusal, match="is not a server"):
        Address.parse(typed)


def test_room_link_gives_its_server_and_a_bare_code_gives_none():
    link = "https://cards.example/r/cdf-234?from=chat"
    assert parse_room(link) == (Address("cards.example", 443, secure=True), "CDF234")
    assert parse_room(" cdf 234 ") == (None, "CDF234")


def test_room_is_found_in_whatever_is_pasted():
    for typed in pasted("CDF234"):
        server = Address("cards.example", 443, secure=True) if "https" in typed else None
        assert parse_room(typed) == (server, "CDF234"), typed
