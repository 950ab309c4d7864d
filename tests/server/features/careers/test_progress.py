"""What a profile shows of a player getting better."""

import pytest

from basepyramid_server.features.careers.rules import progress
from basepyramid_server.store import keys
from tests.support.challenges import send, take
from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.league import beat, play_daily
from tests.support.wire import start_race

pytestmark = pytest.mark.fixed_day

SHOWN = ("ratings", "days", "grades", "bots", "next_bot")


async def race_bot(wire, level, *, wins):
    await start_race(wire, seats=2, bots=1, bot_level=level, seed=None, finish_window_s=1)
    await (wire.play(WON) if wins else wire.ask("resign"))
    await wire.expect("result")
    wire.unread.clear()
    return await wire.ask("profile")


@pytest.fixture
async def node(node_at):
    return await node_at("2030-01-07 12:00")  # a Monday, whose daily is easy


@pytest.mark.parametrize(
    ("beaten", "level"),
    [("", "novice"), ("novice", "casual"), ("keen novice", "shrewd"), ("sharp", "sharp")],
)
def test_next_bot_is_above_the_strongest_beaten(beaten, level):
    assert progress.next_bot(beaten.split()) == level


async def test_no_loss_lowers_the_suggestion_and_the_next_win_raises_it(ann):
    await race_bot(ann, "novice", wins=True)
    for _ in range(2):
        assert (await race_bot(ann, "casual", wins=False))["next_bot"] == "casual"
    assert (await race_bot(ann, "casual", wins=True))["next_bot"] == "steady"


async def test_record_against_each_bot_and_the_suggestion(ann):
    assert (await race_bot(ann, "novice", wins=True))["next_bot"] == "casual"
    profile = await race_bot(ann, "casual", wins=False)
    assert [(b["level"], b["wins"], b["losses"]) for b in profile["bots"][:3]] == [
        ("novice", 1, 0),
        ("casual", 0, 1),
        ("steady", 0, 0),
    ]


async def test_ratings_are_kept_in_order_and_only_the_latest(ann, bob, node, monkeypatch):
    monkeypatch.setitem(progress.LIST_LENGTHS, "ratings", 2)
    after = [(await beat(ann, bob, node))["standings"][0]["rating"] for _ in range(3)]
    assert [point["rating"] for point in (await ann.ask("profile"))["ratings"]] == after[1:]


async def test_dailies_fill_the_calendar_and_the_grades_and_tell_how_the_field_did(
    ann, bob, cat, node
):
    cleared = (await play_daily(ann, node))["standings"][0]
    assert "cleared" not in await bob.ask("day")
    await play_daily(bob, node, moves=1)
    assert [(day := await bob.ask("day"))["cleared"], day["total"], day["place"]] == [1, 2, 2]
    await skip(node, 86_400)
    await play_daily(ann, node, moves=1)
    profile = await ann.ask("profile")
    assert [(one["day"], one["left"]) for one in profile["days"]] == [
        ("2030-01-07", 0),
        ("2030-01-08", 47),
    ]
    easy = {"grade": "easy", "races": 2, "clears": 1, "best_ms": cleared["ms"]}
    assert profile["grades"][0] == easy


async def test_player_of_format_1_gets_what_their_stored_results_show(ann, bob, node, twin, store):
    await play_daily(ann, node)
    await beat(ann, bob, node)
    await beat(bob, ann, node)
    ann.unread.clear()
    before = await race_bot(ann, "novice", wins=True)
    player = keys.player(ann.player)
    store.hdel(player, *(f for f in store.hkeys(player) if b":" in f), *progress.LIST_LENGTHS)
    store.set(keys.MIGRATING_FROM, 1)
    await twin()
    again = await bob.ask("profile", player=ann.player)
    for part in ("ratings", "days", "bots", "next_bot"):
        assert again[part] == before[part], part
    # The seeds were stocked with no grade, so those races get theirs only now.
    assert sum(one["races"] for one in again["grades"]) == 4
    after = await race_bot(ann, "novice", wins=True)
    assert (after["bots"][0]["wins"], after["ratings"]) == (2, before["ratings"])


async def test_deal_that_was_played_before_it_became_a_challenge_sets_no_time(ann, bob, node):
    await take(bob, (await send(ann, moves=1, seed=None))["challenge"], node)
    assert (await bob.ask("profile"))["best"] == []
    await ann.ask("create", open=True)
    fresh = await ann.ask("race_later")
    await take(bob, fresh["challenge"], node)
    assert len((await bob.ask("profile"))["best"]) == 1
