"""The operator's requests, and the commands that share their work."""

import asyncio
import json
import logging
from typing import get_args

import pytest

from basepyramid_protocol import codec, requests
from basepyramid_protocol.days import DAY_MS
from basepyramid_protocol.release import RELEASE
from basepyramid_server.features.accounts.player_data import expire_guests
from basepyramid_server.features.moderation import actions, server_log
from basepyramid_server.features.moderation.statistics import _count_race, last_days
from basepyramid_server.rooms.counting import COUNTED
from basepyramid_server.runtime.site_settings import SiteSettings, WebhookSettings
from basepyramid_server.store import keys
from tests.support.clock import go_to, skip
from tests.support.league import beat, join_club, play_daily, table
from tests.support.own_site import KEY, SECRET, Receiver, member, sign_in
from tests.support.processes import run
from tests.support.wire import until

pytestmark = pytest.mark.fixed_day

DAY = "2030-01-16"


@pytest.fixture
def admin(shared_redis):
    async def output_of(*words):
        done = await asyncio.to_thread(run, "--redis-url", shared_redis, "admin", *words)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return output_of


def typed_on(node, action, wire):
    return actions.act(node.services, "command line", action, wire.player)


@pytest.fixture
async def olga(node, dial):
    wire = await dial(node, name="Olga")
    await typed_on(node, "grant", wire)
    return wire


async def test_every_request_is_refused_to_a_guest_a_member_and_a_revoked_operator(
    ann, bob, olga, node, twin, dial, store
):
    site = await twin(site=SiteSettings(api_keys=(KEY,)))
    room, club = (await bob.ask("create"))["room"], await join_club(bob)
    cup = (await bob.ask("create_tournament", name="Cup"))["tournament"]
    targets = {"close": room, "end_tournament": cup}
    asked = [("admin_overview", {}), ("admin_players", {})]
    asked += [
        ("admin_schedule", {"name": "Cup", "starts_at_ms": node.services.database.now() + 10**6})
    ]
    for action in get_args(requests.AdminAction):
        target = club if action.endswith("_club") else targets.get(action, bob.player)
        asked += [("admin_act", {"action": action, "target": target, "value": DAY})]
    assert {kind for kind, _ in asked} == {k for k in codec.REQUESTS if k.startswith("admin")}

    assert (await olga.ask("admin_overview"))["version"] == RELEASE
    await typed_on(node, "revoke", olga)
    for wire in (ann, await member(site, dial, "Mem"), olga):
        for kind, fields in asked:
            assert await wire.refused(kind, **fields) == "locked", (kind, fields)
    assert (await bob.ask("profile"))["name"] == "Bob"
    assert store.llen(server_log.ACTIONS) == 2  # the grant and its end


async def test_only_the_command_line_signs_an_operator_in(ann, olga, node, dial, admin):
    earlier = (await olga.ask("admin_act", action="link", target=ann.player))["link"]
    recovery = (await ann.ask("recovery"))["code"]
    assert "is an operator" in await admin("grant", ann.player[:8])
    newcomer = await dial(node, hello=False)
    assert await newcomer.refused("hello", version=1, link=earlier) == "bad_token"
    assert await newcomer.refused("hello", version=1, recovery=recovery) == "bad_token"
    assert not (await ann.ask("account"))["has_recovery"]
    for action in ("link", "ban", "delete"):
        assert await olga.refused("admin_act", action=action, target=ann.player) == "locked"
    assert await olga.refused("admin_act", action="grant", target=ann.player) == "bad_message"
    assert await ann.refused("link") == await ann.refused("recovery") == "locked"

    await typed_on(node, "revoke", ann)
    assert (await dial(node, link=(await ann.ask("link"))["code"])).player == ann.player


async def test_link_from_the_command_line_works_once(new_node, dial, admin):
    node = await new_node()  # on the real clock, as the command is
    ann = await dial(node, name="Ann")
    await admin("grant", ann.player)
    code = json.loads(await admin("link", ann.player, "--json"))["link"]
    assert (await (await dial(node, link=code)).ask("admin_players"))["total"] == 1
    again = await dial(node, hello=False)
    assert await again.refused("hello", version=1, link=code) == "bad_token"
    said = await admin("link", ann.player, "--public-url", "https://cards.example/")
    assert "\nhttps://cards.example/link?page=admin#" in said


async def test_actions_are_logged_with_who_did_them(ann, olga, node, admin, caplog):
    caplog.set_level(logging.INFO, "basepyramid_server")
    await play_daily(ann, node)
    room = (await ann.ask("create"))["room"]
    await olga.ask("admin_act", action="strike", target=ann.player, value=DAY)
    assert await table(olga) == []
    await olga.ask("admin_act", action="close", target=room)
    await admin("rename", ann.player, "Annie")

    overview = await olga.ask("admin_overview")
    typed, *done, _ = [(one["by"], one["action"], one["target"]) for one in overview["actions"]]
    assert done == [(olga.player, "close", ""), (olga.player, "strike", ann.player)]
    assert typed[0].startswith("command line (") and typed[1:] == ("rename", ann.player)
    assert overview["names"] == {olga.player: "Olga", ann.player: "Annie"}

    def logged():
        return [(one.by, one.action, one.target) for one in caplog.records if hasattr(one, "by")]

    await until(lambda: typed in logged())
    assert logged()[-3:] == [*reversed(done), typed]


async def test_reports_are_one_item_in_an_operators_inbox_until_all_are_dealt_with(ann, bob, olga):
    async def news(wire):
        return [one for one in (await wire.ask("inbox"))["items"] if one["kind"] == "report"]

    await ann.ask("report", player=bob.player)
    [first] = await news(olga)
    await ann.ask("report", club=(club := await join_club(bob)))
    assert (await news(olga), await news(ann)) == ([first], [])
    await olga.ask("inbox", seen=[first["item"]])
    await bob.ask("report", player=ann.player)
    assert [one["seen"] for one in await news(olga)] == [False]

    await olga.ask("admin_act", action="dismiss_club", target=club)
    await olga.ask("admin_act", action="rename", target=bob.player, value="Robert")
    assert await news(olga)
    await ann.ask("forget")
    assert await news(olga) == []


async def test_news_of_reports_outlasts_neither_their_club_nor_the_right(ann, bob, olga, node):
    await ann.ask("report", club=(club := await join_club(bob)))
    await ann.ask("report", player=bob.player)
    await bob.ask("leave_club", club=club)
    assert [one["id"] for one in (await olga.ask("admin_overview"))["reports"]] == [bob.player]
    await olga.ask("admin_act", action="dismiss", target=bob.player)
    assert (await olga.ask("inbox"))["items"] == []

    await ann.ask("report", player=bob.player)
    await typed_on(node, "revoke", olga)
    assert (await olga.ask("inbox"))["items"] == []


async def test_search_takes_a_name_as_it_is_typed_on_a_phone(olga, node, dial, monkeypatch):
    async def found(words):
        return [one["name"] for one in (await olga.ask("admin_players", name=words))["players"]]

    await dial(node, name="José O'Neil")
    await node.services.database.call("HSET", keys.player("ed" * 8), "name", "Zoe", "seen", 1)
    assert await found("jose o’n") == await found(" JOSE\u0301") == ["José O'Neil"]
    assert await found("Ed") == []  # which is a name, though an id can start so
    assert await found("#EDED") == ["Zoe"]
    monkeypatch.setattr(node.services.database, "scan", None)  # a whole id needs none
    assert (await found("ed" * 8), await found("de" * 8)) == (["Zoe"], [])


async def test_failing_webhook_is_a_warning_on_the_page(olga, node, twin, dial, stack):
    receiver = stack.enter_context(Receiver().listening())
    receiver.answer = lambda post: (500, {})
    posting = await twin(site=SiteSettings(webhook=WebhookSettings(receiver.url, SECRET)))
    await play_daily(await dial(posting), posting, node, moves=1)

    async def warnings():
        found = (await olga.ask("admin_overview"))["warnings"]
        return [str(one) for one in found if "500" in one["message"] + one["details"]]

    assert "secret-path" not in "".join(await until(warnings))


async def test_days_are_counted_once_and_outlast_the_node(ann, bob, node, twin, monkeypatch):
    monkeypatch.setattr(COUNTED, "functions", [*COUNTED.functions, _count_race])  # as after a crash
    await play_daily(ann, node)
    await beat(ann, bob, node)
    await bob.ask("profile")
    await go_to(node, "2030-01-18 12:00")
    await play_daily(bob, node, moves=1)
    await bob.ask("profile")
    other = await twin(site=SiteSettings(api_keys=(KEY,)))
    for _ in range(2):
        await sign_in(other, "Mem")
    counts = [
        (one.day, one.players, one.new_players, one.races, one.dailies)
        for one in await last_days(other.services, 3)
    ]
    assert counts == [(DAY, 2, 2, 2, 1), ("2030-01-17", 0, 0, 0, 0), ("2030-01-18", 1, 1, 1, 1)]


async def test_stats_end_with_today(new_node, dial, admin):
    node = await new_node()
    await dial(node)
    days = json.loads(await admin("stats", "--json"))["days"]
    assert len(days) == 30 and days == sorted(days, key=lambda one: one["day"])
    assert days[-1].keys() == {"day", "players", "new_players", "races", "dailies"}
    assert sum(one["new_players"] for one in days[-2:]) == 1  # midnight may have come between
    assert len((await admin("stats", "--days", 2)).splitlines()) == 3


async def test_overview_has_the_last_backup_and_a_weeks_warnings(olga, node, admin, tmp_path):
    assert (await olga.ask("admin_overview"))["backed_up_at_ms"] is None
    await admin("backup", tmp_path / "backup")
    for status in (500, 502):
        logging.getLogger("basepyramid_server.any").warning("It failed.", extra={"status": status})

    async def warnings():
        found = (await olga.ask("admin_overview"))["warnings"]
        return [one["details"] for one in found if one["message"] == "It failed."]

    assert await until(warnings) == ["status=502"]
    overview = await olga.ask("admin_overview")
    assert overview["backed_up_at_ms"] and overview["store_bytes"] > 100_000
    await skip(node, 8 * 86_400)
    assert await warnings() == []


async def test_operator_with_no_games_is_no_idle_guest(ann, olga, node):
    await skip(node, 3 * 86_400)
    await expire_guests(node.services, DAY_MS)
    assert [one["name"] for one in (await olga.ask("admin_players"))["players"]] == ["Olga"]
