"""One list of news for each player, the same on every device."""

import json

import pytest

from basepyramid_server.features.challenges.rules import state
from basepyramid_server.features.inbox import store as inbox_store
from basepyramid_server.features.inbox.rules.items import Item
from basepyramid_server.features.inbox.store import Inbox
from tests.support.challenges import (
    challenge_person,
    finish,
    inbox,
    meet,
    news,
    play_apart,
    send,
    take,
)
from tests.support.clock import skip
from tests.support.league import begin_daily
from tests.support.tournaments import hold
from tests.support.wire import start_race, until

pytestmark = pytest.mark.fixed_day


@pytest.fixture(autouse=True)
def _enough_deals(deals):
    deals(*["1"] * 10)


async def is_sent(wire, *texts):
    """Waits for the inbox to come unasked with these sentences."""
    await wire.expect(
        "inbox", lambda it: [one["text"] for one in it["items"]] == list(texts), id=None
    )
    wire.unread.clear()


async def test_item_comes_and_goes_on_every_device(ann, bob, node, twin, dial):
    await meet(ann, bob)
    other = await twin()
    laptop = await dial(other, token=bob.token)
    assert await inbox(laptop) == []
    code = await challenge_person(ann, bob, node, other)
    await is_sent(laptop, "Ann challenges you. It is your turn.")
    [item] = await inbox(bob)
    assert (item["seen"], item["step"], item["path"]) == (False, "Play", f"c/{code}")
    assert abs(item["at_ms"] - node.services.database.now()) < 60_000
    await inbox(bob, seen=[item["item"], "no such item"])
    await laptop.expect("inbox", lambda it: [one["seen"] for one in it["items"]] == [True])
    await take(bob, code, node, other, moves=2)
    await bob.ask("challenge", challenge=code)
    await is_sent(laptop)
    [answer] = await inbox(ann)
    assert answer["text"] == "Bob raced your run. You lost."
    assert await inbox(ann, done=[answer["item"]]) == []
    assert not (await ann.ask("challenges"))["challenges"][0].get("news")


async def test_item_follows_a_rename_and_goes_with_its_player(ann, bob, node):
    await meet(ann, bob)
    await challenge_person(ann, bob, node)
    await inbox(bob)
    await ann.ask("rename", name="Anna")
    await is_sent(bob, "Anna challenges you. It is your turn.")
    await ann.ask("forget")
    await is_sent(bob)
    assert ann.player not in json.dumps((await bob.ask("export"))["data"]["inbox"])


async def test_turn_goes_when_its_challenge_closes(ann, bob, node):
    await meet(ann, bob)
    await challenge_person(ann, bob, node)
    assert await news(bob) == [("your_turn", "Ann")]
    await skip(node, state.OPEN_MS / 1000)
    await is_sent(bob)


async def test_item_is_in_its_readers_language_and_keeps_a_generated_name(ann, bob, node, dial):
    await start_race(ann, generated_names=True)
    race = (await ann.expect("room", state="racing"))["race"]
    await finish(ann, race, 1)
    await take(bob, (await ann.ask("create_challenge", race=race))["challenge"], node, moves=0)
    await bob.ask("profile")
    german = await dial(node, token=ann.token, language="de")
    [item] = await inbox(german)
    assert item["name"] in item["text"] and "raced" not in item["text"]
    shown = json.dumps([item, (await german.ask("export"))["data"]["inbox"]])
    assert bob.player not in shown and "Bob" not in shown


async def test_waiting_run_is_announced_once_whether_it_is_matched_or_lapses(ann, bob, node):
    await inbox(ann)
    await ann.ask("result_seen", race=(await play_apart(ann, node, moves=1))["race"])
    race = (await play_apart(bob, node, moves=2))["race"]
    [item] = await inbox(ann)
    assert item["text"] == "Bob raced your waiting run. You lost. Rating -105."
    assert [one["outcome"]["race"] for one in (await ann.ask("results"))["results"]] == [race]
    await ann.ask("result_seen", race=race)
    await play_apart(ann, node, moves=1)
    await skip(node, 4 * 86_400)
    await is_sent(ann, "Your waiting run found no rival, so it is unrated.")


async def test_result_that_was_seen_before_it_was_counted_never_comes(ann, node):
    await inbox(ann)
    await start_race(ann)
    race = (await ann.expect("room", state="racing"))["race"]
    await ann.ask("result_seen", race=race)
    await finish(ann, race, 0)
    assert await inbox(ann) == []


async def test_full_inbox_drops_its_oldest_news_before_any_turn(ann, node):
    store = node.services[Inbox]
    await inbox(ann)
    await store.add([ann.player], Item("turn", "your_turn", at=1, until=2**45, challenge="C"))
    for number in range(60):
        await store.add([ann.player], Item(f"{number}", "lapsed", at=2 + number, until=2**45))
    items = await inbox(ann)
    assert len(items) <= inbox_store.MAX_ITEMS + 1
    assert (items[0]["at_ms"], items[-1]["kind"]) == (61, "your_turn")


async def test_welcome_costs_at_most_20_commands_however_much_news_there_is(ann, node, dial, store):
    await inbox(ann)
    for number in range(50):
        player, _ = await node.services.players.create(f"Taker {number}")
        item = Item(f"{number}", "answered", challenge="C", player=player, result="won")
        await node.services[Inbox].add([ann.player], item)
    await ann.close()
    with store.monitor() as monitor:
        wire = await dial(node, token=ann.token)
        await wire.ask("play_tournaments", play=True)
        assert len(await inbox(wire)) == 50
        store.echo("the end")
        commands = []
        while (line := monitor.next_command()["command"]) != "ECHO the end":
            commands += [line] if "bp:player:" in line or "bp:token:" in line else []
    assert 10 < len(commands) <= 20, commands


async def test_finish_is_told_only_to_the_sender_whose_link_it_came_by(ann, node, dial):
    code, passers = (await send(ann, moves=1))["challenge"], []
    for _ in range(3):
        passers.append(wire := await dial(node))
        race = (await take(wire, code, node, moves=0))["race"]
        link = (await wire.ask("create_challenge", race=race))["challenge"]
        await inbox(wire)
    before = [len(wire.frames) for wire in passers]
    last = await dial(node)
    await take(last, link, node, moves=0)
    await passers[-1].expect("inbox", lambda message: message["items"])
    for wire in passers:
        await wire.ask("ping")
    heard = [wire.frames[at:-1] for wire, at in zip(passers, before, strict=True)]
    assert heard[:2] == [[], []] and len(json.dumps(heard[2])) < 1000


async def test_entrant_is_told_before_the_start_and_of_a_round_that_began_without_them(
    ann, bob, node
):
    starts_at = node.services.database.now() + 3_600_000
    code = await hold(ann, ann, bob, name="Cup", rounds=2, starts_at_ms=starts_at)
    assert await inbox(bob) == []
    await skip(node, 3400)
    await is_sent(bob, "Cup is about to start.")
    await begin_daily(bob, node)
    await skip(node, 200)
    await ann.expect("room", round=1)
    await skip(node, 3)
    await is_sent(bob, "Round 1 of Cup is on.", "You are in Cup.")
    assert await news(ann) == [("tournament", None)]
    await bob.ask("leave")
    await bob.ask("next_deal", tournament=code)
    assert await news(bob) == [("tournament", None)]
    await ann.ask("manage_tournament", tournament=code, action="remove", player=bob.player)
    assert await news(bob) == [("removed_from_tournament", None)]
    await ann.ask("resign")
    await ann.ask("manage_tournament", tournament=code, action="end")
    await until(lambda: is_empty(ann))


async def is_empty(wire):
    return not await news(wire)


async def test_leaving_a_tournament_takes_its_item_out_and_coming_back_puts_it_in(ann, bob):
    code = await hold(ann, ann, bob)
    for _ in range(2):
        assert await news(bob) == [("tournament", None)]
        await bob.ask("leave_tournament", tournament=code)
        assert await news(bob) == []
        await bob.ask("join_tournament", tournament=code)
