from tests.support.typed import NAMES, pasted

# UTF-8 cannot carry a lone surrogate, and JSON's escape for one is refused before any name is read.
SENDABLE = {typed: name for typed, name in NAMES.items() if "\ud800" not in typed}


async def test_names_of_players_and_clubs_are_tidied_or_refused(dial, node):
    for typed, name in SENDABLE.items():
        player = await dial(node)
        renamed = await player.ask("rename", name=typed)
        founded = await player.ask("create_club", name=typed)
        if name is None:
            assert (renamed["code"], founded["code"]) == ("bad_message", "bad_message"), typed
        else:
            assert (renamed["name"], founded["clubs"][0]["name"]) == (name, name), typed
        await player.close()


async def test_every_kind_of_code_is_found_in_what_is_pasted(dial, node, ann):
    room = await ann.ask("create")
    (club,) = (await ann.ask("create_club", name="Ours"))["clubs"]
    ways = zip(
        pasted(room["room"]),
        pasted(room["watch_code"], "watch"),
        pasted(club["invitation"], "invite"),
        strict=True,
    )
    for way, (to_join, to_watch, invitation) in enumerate(ways):
        first = await dial(node)
        assert (await first.ask("watch", room=to_watch))["type"] == "room", to_watch
        assert (await first.ask("join", room=to_join))["type"] == "room", to_join
        assert (await first.ask("join_club", invitation=invitation))["type"] == "clubs", invitation
        await first.ask("leave")
        link = pasted((await first.ask("link"))["code"], "link")[way]
        assert (await dial(node, link=link)).player == first.player
