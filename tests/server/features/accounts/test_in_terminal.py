import asyncio
import json
import re

from basepyramid_cli.commands.connect import Caller, connected
from basepyramid_cli.saved_profiles import Identity, SavedProfile
from basepyramid_server.features.moderation import actions
from basepyramid_server.race.names.naming import generated_name
from tests.support.league import play_daily
from tests.support.processes import run
from tests.support.redises import take_away


async def say_hello(node, tmp_path, name=None):
    """Gives who the saved profile turns out to be, and what they are told."""
    caller = Caller(f"127.0.0.1:{node.port}", 1, name, "default", tmp_path / "config")
    async with connected(caller) as (client, _):
        return client.name, caller.news


async def test_token_outlasts_a_server_with_the_wrong_data(node, store, tmp_path):
    await say_hello(node, tmp_path, "Dee")
    restore = take_away(store, "bp:player:*", "bp:token:*")
    name, news = await say_hello(node, tmp_path)
    assert name.startswith("Guest") and "no longer knows your player" in news
    take_away(store, "bp:player:*", "bp:token:*")
    restore()
    assert await say_hello(node, tmp_path) == ("Dee", "You are Dee again.")
    exported = await asyncio.to_thread(run, "export", "--server", f"127.0.0.1:{node.port}")
    assert json.loads(exported.stdout)["name"] == "Dee"


async def test_home_offers_a_lost_player_who_works_again(node, bob, open_terminal, tmp_path):
    profile, server = SavedProfile(tmp_path / "config"), f"127.0.0.1:{node.port}"
    profile.keep(server, Identity("Bob", bob.token))
    profile.keep(server, Identity("Guest", "another"), lost=True)
    terminal = await open_terminal(node)
    await terminal.shows("Be Bob again")
    await terminal.press("enter", "y")
    assert (terminal.app.has_switched, profile.identity(server).token) == (True, bob.token)
    assert terminal.client.token in [one.token for one in profile.earlier(server)]


async def test_recovery_code_is_offered_and_its_device_signed_out(terminal, race_in, node, dial):
    await race_in(terminal)
    await terminal.client.resign()
    await terminal.choose("get a recovery code")
    await terminal.shows("Write this down")
    code = re.search(r"(\w{4}-){6}\w{4}", terminal.text())[0]
    phone = await dial(node, recovery=code, device="Safari on iPhone")
    await terminal.press("space")  # perhaps meant for the race
    assert code in terminal.text()
    await terminal.press("enter", "q")
    await terminal.shows("Race a bot")
    await terminal.press("y", "k")
    await terminal.click("Safari on iPhone")
    await terminal.press("enter", "y")
    await phone.expect("error", code="bad_token")
    await terminal.shows("Signed out.")
    await terminal.press("space")
    await terminal.choose("about this server")
    await terminal.shows("is deleted after 90")


async def test_operator_is_offered_no_code_that_would_be_refused(terminal, node):
    await actions.act(node.services, "command line", "grant", terminal.client.state.player)
    await terminal.shows("Race a bot")
    await terminal.press("y", "k")
    await terminal.shows("An operator adds a device with")
    assert "recovery code" not in terminal.text()


async def test_host_hides_and_removes_a_racer(terminal, race_in, bob):
    await race_in(terminal, bob)
    await terminal.choose("people")
    await terminal.choose_in_menu("Bob")
    await terminal.choose_in_menu("hide name")
    await terminal.shows(generated_name(bob.player))
    await terminal.choose("people")
    await terminal.press("enter", "x", "y")
    await bob.expect("left_room", reason="kicked")


async def test_open_table_follows_a_rename(node_at, dial, open_terminal):
    node = await node_at("2030-01-16 12:00")
    await play_daily(bob := await dial(node, name="Bob"), node)
    terminal = await open_terminal(node)
    await terminal.press("l")
    await terminal.shows("Bob")
    terminal.app.page._next_look = float("inf")  # so that only the news can bring it
    await bob.ask("rename", name="Robert")
    await terminal.shows("Robert")
