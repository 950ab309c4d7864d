import csv
import io

import pytest

from basepyramid_server.features.clubs.handlers import close_club
from basepyramid_server.features.clubs.store import ClubStore
from basepyramid_server.features.moderation.reports import ClubReports
from tests.support.league import play_daily
from tests.support.web import get

pytestmark = pytest.mark.fixed_day


@pytest.fixture
async def club(ann, bob, cat):
    [made] = (await ann.ask("create_club", name="Café / 7"))["clubs"]
    for wire in (bob, cat):
        await wire.ask("join_club", invitation=made["invitation"])
    return made["club"]


async def test_banned_owner_loses_the_club_until_let_back_in(ann, bob, cat, club, node):
    async def owner():
        return (await cat.ask("clubs"))["clubs"][0]["members"][0]["name"]

    await node.services.players.ban(ann.player, True)
    assert await owner() == "Bob"
    await node.services.players.ban(ann.player, False)
    assert await owner() == "Ann"
    await node.services.players.ban(ann.player, True)
    [after] = (await bob.ask("remove_member", club=club, player=ann.player))["clubs"]
    assert [one["name"] for one in after["members"]] == ["Bob", "Cat"]


async def test_removed_member_is_told_now_and_on_each_visit_until_they_answer(
    ann, bob, cat, club, node, dial
):
    await ann.ask("remove_member", club=club, player=bob.player)
    news = await bob.expect("removed_from_club", club=club)
    assert (news["name"], news["closed"]) == ("Café / 7", False)
    later = await dial(node, token=bob.token)
    await later.expect("removed_from_club", club=club)
    assert (await later.ask("clubs", acknowledge=club))["clubs"] == []
    assert (await later.ask("inbox"))["items"] == []

    await close_club(node.services, await node.services[ClubStore].find(club))
    await cat.expect("removed_from_club", club=club, closed=True)


async def test_clubs_name_is_reported_once_by_each_and_goes_with_it(ann, bob, cat, club, node):
    for wire in (bob, bob, cat):
        assert (await wire.ask("report", club=club))["type"] == "reported"
    [reported] = await node.services[ClubReports].all()
    assert (reported.id, reported.names, reported.reports) == (club, ["Café / 7"], 2)
    assert await bob.refused("report", club="0" * 16) == "no_such_club"
    assert await bob.refused("report") == "bad_message"
    for wire in (ann, bob, cat):
        await wire.ask("leave_club", club=club)
    assert await node.services[ClubReports].all() == []


async def test_file_is_named_for_its_table_and_a_weeks_has_its_score(ann, club, node):
    await play_daily(ann, node)
    mine = {"Authorization": f"Bearer {ann.token}"}
    day = await get(node, "/api/leaderboard.csv")
    assert day.headers["Content-Disposition"] == 'attachment; filename="daily-2030-01-16.csv"'
    assert day.body.decode("utf-8-sig").startswith("Place,Name,Cards left,Seconds,Player\r\n")
    week = await get(node, f"/api/leaderboard.csv?period=week&club={club}", mine)
    assert week.headers["Content-Disposition"].endswith("week-2030-01-14-Caf%C3%A9-7.csv")
    [row] = csv.DictReader(io.StringIO(week.body.decode("utf-8-sig")))
    assert (row["Cards"], row["Cards left"]) == ("52", "312")
