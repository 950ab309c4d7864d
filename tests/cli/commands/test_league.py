import asyncio
import json

import pytest

from tests.support.clock import go_to
from tests.support.league import play_daily
from tests.support.processes import one_sentence, run


@pytest.fixture
def command(node):
    return lambda *words: asyncio.to_thread(run, *words, "--port", node.port)


async def test_leaderboard_prints_a_table_or_json_and_explains_bad_pages(node, ann, deals, command):
    deals(*["1"] * 3)
    await go_to(node, "2030-01-06 12:00")
    await play_daily(ann, node, moves=1)
    await go_to(node, "2030-01-07 12:00")
    table = (await command("leaderboard", "--day", "Yesterday")).stdout
    assert f"1  Ann #{ann.player[:4]}" in table and "next deal in 1" in table
    listed = json.loads((await command("leaderboard", "--day", "2030/1/6", "--json")).stdout)
    assert (listed["day"], listed["entries"][0]["left"], listed["me"]) == ("2030-01-06", 47, None)
    for flags, reason in [
        (["--day", "06/01/2030"], "write YYYY-MM-DD"),
        (["--day", "2030-01-08"], "has not begun"),
        (["--day", "yesterday", "--page", 2], "the table has 1 page"),
        (["--club", "Ours"], "You are in: none"),
    ]:
        assert reason in one_sentence(await command("leaderboard", *flags))


async def test_link_adopts_a_player_but_guards_one_with_results(ann, bob, command):
    await ann.ask("create_club", name="Ours")
    assert "You are now Ann" in (await command("link", (await ann.ask("link"))["code"])).stdout
    code = (await bob.ask("link"))["code"]
    assert "--replace" in one_sentence(await command("link", code))
    assert "You are now Bob" in (await command("--replace", "link", code[:4], code[4:])).stdout
    assert "wrong, used or expired" in one_sentence(await command("link", code))


async def test_banned_player_exports_and_deletes_their_data(ann, node, command, store):
    await command("link", (await ann.ask("link"))["code"])
    await node.services.players.ban(ann.player, True)
    assert json.loads((await command("export")).stdout)["name"] == "Ann"
    assert "--yes" in one_sentence(await command("forget"))
    assert "Deleted Ann" in (await command("forget", "--yes")).stdout
    assert store.keys("bp:player:*") == []
