"""What an organiser does in front of an audience, and what follows a finish."""

import asyncio
import json
from datetime import UTC, datetime

import pytest
from icalendar import Calendar

from basepyramid_server.features.tournaments.updates import TournamentUpdater
from basepyramid_server.race.names.naming import generated_name
from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.tournaments import hold, play_round, points, until_break
from tests.support.web import get
from tests.support.wire import start_race, until


async def manage(host, code, action, wire=None):
    player = wire and wire.player
    answer = await host.ask("manage_tournament", tournament=code, action=action, player=player)
    assert answer["type"] == "tournament", answer
    return answer


async def club_of(host, *members):
    [club] = (await host.ask("create_club", name="Ours"))["clubs"]
    for wire in members:
        await wire.ask("join_club", invitation=club["invitation"])
    return club["club"]


async def test_barred_name_stays_hidden_in_its_heat_and_replay_and_a_bar_can_be_lifted(
    host, ann, bob, cat
):
    code = await hold(host, ann, bob, cat)
    await host.ask("start_tournament", tournament=code)
    room = await ann.expect("room", state="racing")
    await manage(host, code, "bar", bob)
    await bob.expect("tournament", entry="barred")
    await manage(host, code, "hide_name", cat)
    assert "Bob" not in str(await ann.expect("room", lambda room: "'Cat'" not in str(room)))
    for wire in (ann, cat):
        await wire.ask("resign")
    await until_break(ann, 1)
    assert '"Bob"' not in json.dumps(await ann.ask("replay", race=room["race"]))
    await manage(host, code, "hide_name", ann)  # whose heat has finished, and is still on screens
    await cat.expect("room", lambda room: generated_name(ann.player) in str(room))

    barred = [(await wire.ask("standings", tournament=code)).get("barred") for wire in (host, ann)]
    assert barred == [[{"player": bob.player, "name": "Bob"}], None]
    await manage(host, code, "unbar", bob)
    await bob.expect("tournament", entry="removed", can_enter=True)
    assert (await bob.ask("join_tournament", tournament=code))["entry"] == "entered"


async def test_member_who_goes_from_the_club_goes_from_its_tournament(host, ann, bob, cat):
    club = await club_of(host, ann, bob, cat)
    code = await hold(host, ann, bob, cat, club=club, rounds=1)
    await cat.ask("leave_club", club=club)
    await cat.expect("tournament", entry="members_only")
    await host.ask("start_tournament", tournament=code)
    await bob.expect("board")
    await bob.play(WON, stop=3)
    await host.ask("remove_member", club=club, player=bob.player)
    await bob.expect("left_room", reason="kicked")
    await play_round(ann, 1, 1)
    await host.expect("tournament", stage="finished")
    await ann.ask("leave_club", club=club)
    assert await points(host, code) == [(1, "Ann", 100)]


@pytest.mark.parametrize("pace", ["together", "own"])
async def test_round_that_is_ended_in_its_countdown_was_not_played(host, ann, node, pace):
    code = await hold(host, ann, rounds=5, countdown_s=30, pace=pace)
    for number in (1, 2):
        await host.ask("start_tournament", tournament=code)
        if pace == "own":
            await ann.ask("next_deal", tournament=code)
        if number == 1:
            await until(lambda: ann.seen("room", round=1))
            await skip(node, 30)
            await play_round(ann, 1, 1)
            await (until_break(ann, 1) if pace == "together" else ann.expect("result"))
    await until(lambda: ann.seen("room", round=2))
    await manage(host, code, "end")
    await ann.expect("left_room", reason="closed")
    assert (await host.expect("tournament", stage="finished"))["round"] == 1
    assert await points(host, code) == [(1, "Ann", 100)]
    assert (await ann.ask("profile"))["races"] == 1


async def test_deleted_organisers_tournaments_are_called_off_or_run_by_themselves(host, ann, bob):
    by_hand, paused = await hold(host, ann, public=True), await hold(host, bob)
    await host.ask("start_tournament", tournament=paused)
    await manage(host, paused, "pause")
    await host.ask("forget")
    await ann.expect("tournament", tournament=by_hand, stage="finished")
    assert (await ann.ask("tournaments"))["tournaments"] == []
    assert not (await bob.ask("follow_tournament", tournament=paused))["paused"]


async def test_field_names_the_best_who_still_plays_and_tells_twins_apart(host, node, dial):
    wires = [await dial(node, name="Sam" if n in (0, 11) else f"P{n}") for n in range(12)]
    code = await hold(host, *wires)
    await host.ask("start_tournament", tournament=code)
    await asyncio.gather(*(play_round(wire, 1, 1) for wire in wires[:11]))
    field = await host.expect("field", playing=1)
    assert not any(one["playing"] for one in field["runners"])
    assert (field["leader"]["player"], field["leader"]["twin"]) == (wires[11].player, True)
    [first] = (await host.ask("standings", tournament=code, limit=1))["entries"]
    assert (first["name"], first["twin"]) == ("Sam", True)


@pytest.mark.parametrize("options", [{}, {"watching": "live"}])
async def test_round_shows_boards_only_if_asked_and_never_a_verdict(
    host, ann, bob, cat, node, dial, options
):
    code = await hold(host, ann, bob, **options)
    await host.ask("start_tournament", tournament=code)
    await ann.expect("board")
    await host.ask("watch_leaders", tournament=code, project=True)
    await bob.ask("resign")
    await ann.play(WON, stop=3)
    for wire in (host, bob):
        await wire.expect(None, player=ann.player, left=WON["moves"][2]["left"])

    # The solver takes rooms in turn, so by this verdict it would have given the round's.
    room = await start_race(cat)
    watcher = await dial(node)
    await watcher.ask("watch", room=room)
    await watcher.expect("outlook")
    for wire in (host, bob):
        assert bool(await wire.seen("board", player=ann.player)) == bool(options)
        assert await wire.seen("outlook") == []


async def test_only_the_organiser_can_project_a_round_that_they_are_playing(host, ann, node, dial):
    code = await hold(host, host, ann, watching="live")
    await host.ask("start_tournament", tournament=code)
    await host.expect("board")
    projector, spy = await dial(node, token=host.token), await dial(node, token=ann.token)
    assert await spy.refused("watch_leaders", tournament=code, project=True) == "not_host"
    await projector.ask("watch_leaders", tournament=code, project=True)
    await projector.expect("board", player=ann.player)
    await projector.ask("follow_tournament", tournament=code)
    assert "leader" in await projector.expect("field", playing=2)
    assert await projector.refused("resign") == "not_playing"
    await projector.ask("leave")
    await host.play(WON, stop=1)


async def test_replay_names_its_round_and_each_place_in_the_field(host, bob, node, dial):
    wires = [await dial(node) for _ in range(9)]
    code = await hold(host, *wires)
    await host.ask("start_tournament", tournament=code)
    rooms = await asyncio.gather(*(play_round(wire, 1, int(n < 8)) for n, wire in enumerate(wires)))
    await until_break(host, 1)
    facts = {"name": "Cup", "round": 1, "players": 9}
    for wire, known_code in ((wires[8], code), (bob, None)):
        heat_of = (await wire.ask("replay", race=rooms[8]["race"]))["heat_of"]
        assert heat_of.pop("places")[wires[8].player] == 9
        assert heat_of == facts | {"tournament": known_code}


async def test_old_link_leads_to_the_next_which_keeps_names_hidden(host, ann, bob, node):
    at = node.services.database.now() + 60_000
    club = await club_of(host, ann, bob)
    code = await hold(host, ann, bob, club=club, rounds=1, starts_at_ms=at, repeat="daily")
    await manage(host, code, "hide_name", ann)
    await skip(node, 60)
    await asyncio.gather(play_round(ann, 1, 1), play_round(bob, 1, 0))
    news = await ann.expect("tournament", next_starts_at_ms=at + 86_400_000)
    await manage(host, code, "hide_name", bob)  # on the podium, after the next was made
    for wire in (ann, bob):
        await wire.ask("join_tournament", tournament=news["next_tournament"])
    shown = [name for _, name, _ in await points(ann, news["next_tournament"])]
    assert shown == [generated_name(ann.player), generated_name(bob.player)]

    await host.ask("follow_tournament", tournament=news["watch_code"])
    ann.unread.clear()
    bob.unread.clear()
    await skip(node, 86_400)
    await asyncio.gather(play_round(ann, 1, 0), play_round(bob, 1, 0))
    later = await host.expect("tournament", next_starts_at_ms=at + 2 * 86_400_000)
    assert len(later["next_tournament"]) == len(news["watch_code"])


async def test_series_that_starts_in_a_skipped_hour_goes_on_at_the_time_chosen(host, node):
    def utc(text):
        return round(datetime.fromisoformat(f"{text}Z").timestamp() * 1000)

    # New York's clocks go from 2:00 to 3:00 that night.
    terms = {"time_zone": "America/New_York", "starts_at_ms": utc("2030-03-10T07:30")}
    terms |= {"club": await club_of(host), "repeat": "daily", "name": "Cup"}
    for wrong in ("2030-03-11T02:30", "soon", "0001-01-01T00:00"):
        assert await host.refused("create_tournament", local_start=wrong, **terms) == "bad_message"
    await hold(host, local_start="2030-03-10T02:30", **terms)
    await skip(node, (terms["starts_at_ms"] - node.services.database.now()) / 1000 + 1)
    await host.expect("tournament", next_starts_at_ms=utc("2030-03-11T06:30"))


async def test_calendar_file_has_its_time_name_and_link(host, node):
    at = datetime(2030, 1, 20, 19, 30, tzinfo=UTC)
    code = await hold(host, name="Tea; cake, 李", starts_at_ms=round(at.timestamp() * 1000))
    [event] = Calendar.from_ical((await get(node, f"/api/tournament/{code}.ics")).body).events
    assert (event.start, event["summary"]) == (at, "Tea; cake, 李")
    assert event["url"] == f"http://127.0.0.1:{node.port}/t/{code}"
    assert (await get(node, f"/api/tournament/{await hold(host)}.ics")).status == 400


async def test_hidden_name_goes_from_a_delayed_projector_at_once(host, ann, bob, node):
    code = await hold(host, ann, bob, watching="delayed")
    await host.ask("start_tournament", tournament=code)
    await ann.expect("board")
    await host.ask("watch_leaders", tournament=code, project=True)
    await skip(node, 10)
    await asyncio.gather(ann.ask("resign"), bob.ask("resign"))
    await until_break(ann, 1)
    await manage(host, code, "hide_name", bob)
    await host.expect("room", lambda room: generated_name(bob.player) in str(room))
    await skip(node, 30)
    assert "Bob" not in str(await host.expect("result"))


async def test_round_that_finds_everyone_away_waits_for_whoever_comes_back(host, ann, node, dial):
    code = await hold(host, ann)
    await ann.close()
    await host.ask("start_tournament", tournament=code)
    await skip(node, 100)
    await node.services[TournamentUpdater].change(code)
    ann = await dial(node, token=ann.token)
    [news] = (await ann.ask("play_tournaments"))["tournaments"]
    assert (news["round"], news["turn"]) == (1, "open")
    await ann.ask("next_deal", tournament=code)
    await ann.ask("resign")
    await until_break(ann, 1)
