"""A hidden name leaves every open page, and a room with made-up names works as any other."""

from playwright.async_api import expect

from basepyramid_server.race.names.naming import generated_name
from tests.support.challenges import finish, take
from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.tournaments import hold, play_round
from tests.support.wire import latest, start_race


async def has_no_trace_of(tab, name):
    assert name not in await tab.page.locator("main").inner_html()


async def test_hidden_name_leaves_a_series_an_open_replay_and_rivals(phone_of, node, ann, bob, cat):
    await bob.ask("rename", name="Zzyzx")
    code = await start_race(ann, bob, cat, first_to=3)
    await bob.play(WON, stop=1)
    for wire in (ann, bob, cat):
        await wire.ask("resign")
    race = (await ann.expect("result"))["race"]
    result = await phone_of(node, cat, f"/r/{code}")
    await result.shows("Zzyzx leads 1–0")
    replay = await phone_of(node, ann, f"/replay/{race}")
    await replay.shows("Zzyzx")

    await ann.ask("hide_name", player=bob.player)
    alias = generated_name(bob.player)
    await result.shows(f"{alias} leads")
    await replay.shows(alias)
    for tab in (result, replay):
        await has_no_trace_of(tab, "Zzyzx")
    await expect(replay.page.locator('[data-initial="Z"]')).to_have_count(0)
    await replay.go("/profile")
    await expect(replay.page.locator("li", has_text=alias).first).to_be_visible()
    await expect(replay.page.locator(f'a[href$="/profile/{cat.player}"]')).to_have_count(1)
    await expect(replay.page.locator(f'a[href$="/profile/{bob.player}"]')).to_have_count(0)
    await has_no_trace_of(replay, "Zzyzx")

    await ann.ask("hide_name", player=bob.player, hidden=False)
    await result.shows("Zzyzx leads")


async def test_room_that_turns_made_up_names_on_is_hosted_reviewed_and_sent_on(
    phone_of, node, ann, bob, cat, dial
):
    await bob.ask("rename", name="Zzyzx")
    tab = await phone_of(node, ann, "/friend")
    await tab.shows("Who is here")
    code = tab.path.removeprefix("/r/")
    for wire in (bob, cat):
        await wire.ask("join", room=code)
    await tab.shows("Zzyzx")
    await tab.press("Options")
    await tab.unfold("More")
    await tab.page.get_by_label("Made-up names").check()
    await tab.audit("made-up-names-option")
    await tab.press("Save")
    await expect(tab.page.locator("main")).not_to_contain_text("Zzyzx")

    async def row_of(wire):
        room = await wire.ask("ready", ready=False)
        [name] = [one["name"] for one in room["players"] if one["player"] == wire.player]
        return tab.page.locator("dialog li", has_text=name)

    await tab.press("People")
    await expect(tab.control("Report name")).to_have_count(0)
    await tab.audit("made-up-names-people")
    await tab.tap((await row_of(cat)).get_by_role("button", name="Remove"))
    await tab.press("Remove")
    await cat.expect("left_room", reason="kicked")
    await tab.page.reload()
    await tab.press("People")
    await tab.tap((await row_of(bob)).get_by_role("button", name="Make host"))
    await bob.expect("room", host=bob.player)
    await tab.page.keyboard.press("Escape")

    await tab.press("Ready")
    await bob.ask("ready")
    await tab.shows("to go")
    await skip(node, 5)
    await tab.has_board()
    await tab.play(WON["moves"][:2])
    await tab.resign()
    race = (await finish(bob, latest(bob, "room")["race"], moves=1))["race"]
    await tab.shows("You win")
    await expect(tab.text("Against")).to_have_count(0)
    await tab.audit("made-up-names-result")
    await tab.press("Challenge a friend")
    await tab.shows("They race your run")
    [sent] = (await ann.ask("challenges"))["challenges"]

    await tab.go(f"/replay/{race}")
    rival = tab.page.locator(".rows li").last
    await tab.tap(rival.get_by_text("Review"))
    await tab.shows("To win, 1 of")
    await tab.page.go_back()
    await tab.tap(rival.get_by_text("Race it"))
    await tab.shows("recorded")
    await has_no_trace_of(tab, "Zzyzx")

    dee = await dial(node)
    await take(dee, sent["challenge"], node, moves=0)
    taker = await phone_of(node, dee, f"/c/{sent['challenge']}")
    await taker.shows("beat you")
    await expect(taker.control("Review")).to_be_visible()
    await has_no_trace_of(taker, ">Ann<")
    await taker.audit("made-up-names-challenge")
    await taker.press("Send one back")
    await taker.page.wait_for_url("**/r/*")


async def test_nobody_seems_to_leave_when_made_up_names_are_turned_on(phone_of, node, ann, bob):
    code = await start_race(ann, bob)
    for wire in (ann, bob):
        await wire.ask("resign")
    tab = await phone_of(node, bob, f"/r/{code}")
    await tab.shows("Rematch")
    await ann.ask("rematch", ready=False)
    await ann.ask("configure", generated_names=True)
    await tab.shows("The host has changed the options")
    await expect(tab.text("has left")).to_have_count(0)


async def test_organiser_manages_entrants_who_have_made_up_names(phone_of, node, ann, bob, cat):
    code = await hold(ann, bob, cat, generated_names=True)
    await ann.ask("start_tournament", tournament=code)
    await play_round(bob, 1, moves=2)
    await play_round(cat, 1, moves=1)
    tab = await phone_of(node, ann, f"/t/{code}")
    await tab.shows("Best in round 1")
    await has_no_trace_of(tab, "Bob")
    await tab.press("Manage")
    await tab.press("Strike round 1")
    await tab.press("Strike")
    await expect(tab.page.locator("tbody tr").last).to_contain_text("+0")
    assert (await bob.ask("standings", tournament=code))["me"]["rounds"][0]["unranked"] == "struck"
    await tab.press("Manage")
    await tab.press("Bar")
    await tab.press("Bar")
    await cat.expect("tournament", entry="barred")
