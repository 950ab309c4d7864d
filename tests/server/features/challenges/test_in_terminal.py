import asyncio
import json

import pytest

from tests.support.challenges import inbox, play_apart, run, send, take
from tests.support.clock import skip
from tests.support.processes import one_sentence
from tests.support.processes import run as command
from tests.support.tournaments import hold


@pytest.fixture
async def node(node_at):
    return await node_at("2030-01-16 18:30")


async def make_a_pair_and_resign(terminal, node):
    await terminal.shows("pass 1/3")
    await terminal.press("a", "s", "q", "y")


async def test_run_that_waits_in_a_room_is_taken_and_answered(terminal, node, bob):
    code = (await bob.ask("create", open=True))["room"]
    await run(bob, await bob.ask("race_later"), node, moves=0)
    await terminal.press("j")
    await terminal.type(code)
    await terminal.shows("Bob challenges you. It is your turn. Press n to play.")
    await terminal.press("n")
    await terminal.shows("Bob (recorded)")
    await make_a_pair_and_resign(terminal, node)
    await terminal.shows("Against Bob: won 1, lost 0, tied 0.")
    await terminal.pause()
    await terminal.press("g")
    await make_a_pair_and_resign(terminal, node)
    reply = await bob.expect("challenge_news", what="sent_back")
    await take(bob, reply["challenge"], node)
    await terminal.shows("cleared in")
    await terminal.shows("Against Bob: won 1, lost 1, tied 0.")


async def test_result_is_sent_and_a_lone_host_plays_now(terminal, node, bob, race_in):
    await race_in(terminal)
    await terminal.press("a", "s", "q", "y")
    await terminal.shows("g challenge")
    await terminal.pause()
    await terminal.press("g")
    await terminal.shows("first restart the server")
    [sent] = (await terminal.client.challenges()).challenges
    await terminal.shows(f"join {sent.challenge}")
    await terminal.press("escape", "q")
    await take(bob, sent.challenge, node, moves=0)
    await terminal.shows("Bob raced your run.")
    await terminal.press("i", "enter")
    await terminal.shows("Against Bob: won 1")
    await terminal.press("escape")
    await terminal.shows("Nothing new.")
    await terminal.press("g")
    await terminal.shows("place 1 of 2")
    await terminal.press("escape", "escape", "f")
    await terminal.shows("n play now")
    await terminal.press("n")
    await make_a_pair_and_resign(terminal, node)
    await terminal.shows("closes in 7 days")


async def test_lone_quick_match_races_a_recorded_run(terminal, node, bob):
    await play_apart(bob, node, moves=0)
    await terminal.press("m")
    await terminal.shows("Looking for a rival")
    await skip(node, 5)
    await terminal.shows("Your rival started earlier.")
    await make_a_pair_and_resign(terminal, node)
    for words in ("Bob (recorded)", "+105", "Against Bob: won 1", "m new rival"):
        await terminal.shows(words)


async def test_commands_send_and_list(node, ann):
    async def ask(*words):
        return await asyncio.to_thread(command, *words, "--server", f"127.0.0.1:{node.port}")

    assert "no player" in one_sentence(await ask("challenge"))
    await ask("link", (await ann.ask("link"))["code"], "--replace")
    code = (await send(ann, moves=1))["challenge"]
    sent = await ask("challenge")
    said = sent.stdout
    assert "Only this machine can open that link. For another machine, first" in sent.stderr
    assert "For another machine, first" in (await ask("tournament", "create")).stdout
    assert said.startswith("I got it down to 47 cards.") and said.endswith(f"/c/{code}\n")
    assert "nobody has raced it yet" in (await ask("challenges")).stdout
    assert json.loads((await ask("challenges", "--json")).stdout)["challenges"][0]["total"] == 1


async def test_clubmate_is_challenged_and_their_challenge_declined(terminal, node, bob):
    [club] = (await bob.ask("create_club", name="Cave"))["clubs"]
    await terminal.client.join_club(club["invitation"])
    await terminal.choose("Clubs")
    await terminal.shows("Cave")
    await terminal.press("enter")
    await terminal.shows("g challenge")
    await terminal.press("g")
    await make_a_pair_and_resign(terminal, node)
    await terminal.shows("It is Bob's turn.")
    await terminal.pause()
    await terminal.press("escape")
    await terminal.shows("the table")
    await terminal.press("q")
    await terminal.shows("Invitation code")
    await terminal.press("escape", "escape")
    await run(
        bob, await bob.ask("send_challenge", player=terminal.client.state.player), node, moves=0
    )
    await terminal.shows("Inbox (1)")
    await terminal.press("i", "enter")
    await terminal.shows("x decline")
    await terminal.press("x")
    await terminal.shows("Nothing new.")
    assert {one["kind"] for one in await inbox(bob)} == {"declined", "your_turn"}


async def test_entrant_is_warned_before_the_daily(terminal, node, bob, dial):
    await terminal.shows("Daily challenge")
    await hold(bob, await dial(node, token=terminal.client.token))
    await terminal.shows("Inbox (1)")
    await terminal.press("d")
    await terminal.shows("s start")
    await terminal.press("s")
    await terminal.shows("A round will not wait. Race anyway?")


async def test_entrant_at_their_own_pace_is_not_warned(terminal, node, bob, dial):
    await terminal.shows("Daily challenge")
    await hold(bob, await dial(node, token=terminal.client.token), pace="own")
    await terminal.shows("Inbox (1)")
    await terminal.press("m")
    await terminal.shows("Looking for a rival")
