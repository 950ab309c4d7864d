import pytest

from basepyramid_cli.commands.replays import parse_replay
from basepyramid_server.features.daily.store import day_key
from basepyramid_server.features.home.happening import Happening
from basepyramid_server.features.quick import matches_apart
from basepyramid_server.features.replays.rules.verify import verify
from tests.support.clock import go_to, skip
from tests.support.decks import WON
from tests.support.league import play_daily
from tests.support.wire import until


@pytest.fixture
async def node(node_at):
    return await node_at("2030-01-16 18:30")


async def start(terminal, node):
    await terminal.shows("pass 1/3")


async def test_daily_begins_only_on_start_and_leads_to_the_leaderboard(terminal, node, store):
    await terminal.press("d", "enter", "d", "space")
    await terminal.shows("next deal in 5 h ")
    assert store.keys("*:room:*") == []
    await terminal.press("s")
    await start(terminal, node)
    await terminal.press("a", "s", "q", "y")
    await terminal.shows("Base Pyramid 2030-01-16 [----------] 47 left, #1 of 1")
    await terminal.press("l")
    await terminal.shows("Your place: 1 of 1")
    await terminal.press("escape", "q")
    await terminal.shows("You: resigned, 47 left.")
    await terminal.press("w")
    await terminal.click("a race it")
    await start(terminal, node)
    await terminal.shows("Ann (recorded)")


async def test_client_left_open_over_midnight_offers_the_new_day(open_terminal, node, ann):
    await play_daily(ann, node, moves=0)
    terminal = await open_terminal(node, token=ann.token)
    await terminal.shows("The next is in 5 h")
    await terminal.press("d")
    await terminal.shows("You: resigned")
    await skip(node, 6 * 3600)
    terminal.client._clock_ahead_ms += 6 * 3600 * 1000
    await terminal.shows("s  Start")
    await terminal.shows("streak 1 day")


async def test_yesterday_is_made_up_by_the_servers_zone_and_a_removal_is_told(
    new_node, deals, dial, open_terminal
):
    deals(*["1"] * 4)
    node = await new_node(time_zone="America/Los_Angeles")
    await go_to(node, "2030-01-14 20:00")
    ann, bob = await dial(node), await dial(node)
    await play_daily(ann, node, moves=0)
    await go_to(node, "2030-01-17 02:30")  # the evening of the 16th there
    terminal = await open_terminal(node, token=ann.token)
    [club] = (await bob.ask("create_club", name="Ours"))["clubs"]
    await ann.ask("join_club", invitation=club["invitation"])
    await bob.ask("remove_member", club=club["club"], player=ann.player)
    await terminal.shows("You were removed from the club Ours.")
    await terminal.press("d", "l")
    await terminal.shows("next deal in 5 h ")
    await terminal.press("left")
    await terminal.shows("a practise")
    await terminal.press("escape")
    await terminal.shows("make up yesterday, for a streak of 2 days")
    await terminal.press("n")
    await start(terminal, node)
    await terminal.press("q", "y")
    await terminal.shows("counts for your streak, and for no table")
    assert (await ann.ask("day", day="2030-01-15"))["attempt"] == "finished"


async def test_leaderboard_pages_finds_me_and_keeps_replays_locked(terminal, node, bob, store):
    await play_daily(bob, node)
    marks = {f"{n:016x}": (1 << 40) + n for n in range(100)}
    store.zadd(day_key("2030-01-16", "table"), marks | {terminal.client.state.player: 1 << 41})
    await terminal.press("l")
    await terminal.shows("Your place: 102 of 102")
    await terminal.shows("Strangers' runs open when the day is over.")
    assert not any(key in terminal.offers() for key in ("replay", "race it", "practise", "again"))
    await terminal.press("pagedown")
    await terminal.shows(" 16  Deleted player")
    await terminal.press("y")
    await terminal.shows("(you)")
    await terminal.press("left")
    await terminal.shows("yesterday: leaderboard")
    await terminal.press("tab")
    await terminal.shows("Cards")


async def test_quick_match_offers_a_bot_and_can_be_cancelled(terminal, node, store, monkeypatch):
    monkeypatch.setattr(matches_apart, "MAX_WAITING", 0)  # as if five of its runs were waiting
    await terminal.press("m")
    await terminal.shows("Looking for a rival")
    await terminal.press("escape")
    await terminal.shows("Race a friend")
    assert store.keys("*quick*") == []
    await terminal.press("m")
    await terminal.shows("Looking for a rival")
    await skip(node, 10)
    await terminal.click("Race a bot, unrated")
    await start(terminal, node)
    await terminal.shows("Steady (bot)")


async def test_search_survives_a_lost_connection(open_terminal, relay, bob):
    terminal = await open_terminal(relay)
    await terminal.press("m")
    await terminal.shows("Looking for a rival")
    await relay.cut()
    await bob.ask("quick")
    await terminal.shows("Starting in")


async def test_rated_race_with_a_namesake_then_its_replay(
    terminal, node, dial, tmp_path, monkeypatch
):
    namesake = await dial(node, name="Ann")
    await namesake.ask("quick")
    await terminal.press("m")
    await start(terminal, node)
    await terminal.shows(f"Ann #{namesake.player[:4]}")
    await namesake.ask("resign")
    await terminal.play({"moves": WON["moves"][:2]})
    await terminal.press("q", "y")
    await terminal.shows("1605 +105")
    await terminal.press("w")
    await terminal.shows("replay ")
    await terminal.press("end", "left", "left")
    await terminal.shows("move 0/2   1x, paused")
    assert terminal.text().count("5♦") == 2
    await terminal.press("right", "up")
    await terminal.shows("move 1/2   2x")
    assert terminal.text().count("5♦") == 2  # on one board, and as what the other took
    monkeypatch.chdir(tmp_path)
    await terminal.choose("save")
    [saved] = tmp_path.glob("replay-*.json")
    verify(parse_replay(saved.read_bytes()))
    node.services[Happening]._stale_at = 0  # or home is told for 5 s that nobody has a rating
    await terminal.press("q", "q")
    await terminal.shows("Race a bot")
    await terminal.choose("Top ratings")
    await terminal.shows("1605?")
    await terminal.press("enter")
    await terminal.shows("1 won, 0 lost, 0 tied")


async def test_club_is_made_joined_and_pruned(terminal, bob):
    await terminal.choose("Clubs")
    await terminal.press("h")
    await terminal.type("[b]Us")
    await terminal.shows("1 member")
    await bob.ask("join_club", invitation=(await terminal.client.clubs())[0].invitation)
    await terminal.press("enter")
    await terminal.shows("Bob #")
    await terminal.press("l", "tab")
    await terminal.shows("this week: leaderboard of [b]Us")
    await terminal.press("escape", "down", "x", "y")
    await until(lambda: "Bob #" not in terminal.text())
    assert (await bob.ask("clubs"))["clubs"] == []


async def test_profile_renames_links_and_deletes(terminal, store):
    await terminal.press("y", "y")
    await terminal.type("Anna")
    await terminal.shows("Anna #")
    await terminal.choose("add a device")
    await terminal.shows("It works once, for 10 min.")
    own_keys = f"*{terminal.client.state.player}*"
    assert store.keys(own_keys)
    await terminal.press("escape", "x", "y")
    await until(lambda: terminal.app.return_code == 0)
    assert store.keys("bp:player:*") == []
    await until(lambda: store.keys(own_keys) == [])
