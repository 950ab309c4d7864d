"""A server with a join code, and commands that only list things."""

import asyncio
import json

import pytest
from playwright.async_api import expect

from basepyramid_server.failure import CannotStart
from basepyramid_server.features.accounts.player_data import delete_player
from basepyramid_server.runtime.limits import Limits
from basepyramid_server.runtime.site_settings import SiteSettings
from tests.support.league import play_daily
from tests.support.own_site import KEY, member
from tests.support.processes import one_sentence, run
from tests.support.relay import Relay
from tests.support.tabs import PHONE
from tests.support.web import get

pytestmark = pytest.mark.fixed_day

WORDS = "Ann's grüne Tür."
IN_A_LINK = "#join=Ann%27s%20gr%C3%BCne%20T%C3%BCr%2E"


@pytest.fixture
async def private(twin):
    return await twin(site=SiteSettings(join_code=WORDS, api_keys=(KEY,)))


async def test_only_a_new_player_needs_the_words_as_people_type_them(ann, private, dial, store):
    wire = await dial(private, hello=False)
    for fields in ({}, {"join_code": ""}, {"join_code": "Ann's"}, {"read_only": True}):
        answer = await wire.ask("hello", version=1, **fields)
        assert (answer["code"], answer["reason"]) == ("locked", "join_code")
    assert len(store.keys("bp:player:{*}")) == 1
    for typed in (" ANN'S GRÜNE TÜR.\n", "ann’s  gru\u0308ne\u00a0tür.\u200b"):
        await dial(private, join_code=typed)
    await dial(private, token=ann.token)  # who came in before there was this code
    await dial(private, link=(await ann.ask("link"))["code"])
    await member(private, dial, "Mem")
    with pytest.raises(CannotStart):
        SiteSettings(join_code="  ")


async def test_guesses_are_limited_and_keep_no_player_out(ann, twin, dial):
    limits = Limits().changed(["wrong_join_codes=3/0.001"])
    private = await twin(site=SiteSettings(join_code=WORDS), limits=limits)
    wire = await dial(private, hello=False)
    guesses = [None] * 5 + ["a", "b", "c", "d", WORDS]
    answers = [await wire.refused("hello", version=1, join_code=guess) for guess in guesses]
    assert answers == ["locked"] * 8 + ["rate_limited"] * 2
    await dial(private, token=ann.token)


async def test_routes_need_a_token_or_the_key(ann, node, private):
    race = (await play_daily(ann, node))["race"]
    await ann.ask("profile")
    documented = (await get(private, "/api/openapi.json")).json["paths"]
    for path, methods in documented.items():
        if "get" in methods and not path.endswith((".ics", "/about")):
            assert (
                await get(
                    private, path.format_map({"player": ann.player, "race": race, "code": "C"})
                )
            ).status == 401, path
    assert (await get(private, "/api/about")).status == 200
    for secret in (ann.token, KEY):
        answer = await get(private, "/api/leaderboard", {"Authorization": f"Bearer {secret}"})
        assert answer.json["entries"][0]["name"] == "Ann"
    assert b"gr" + "üne".encode() not in (await get(private, "/")).body


async def test_listing_commands_make_no_player(ann, node, private, dial, store, tmp_path):
    await play_daily(ann, node)
    cup = (await ann.ask("create_tournament", name="Cup"))["tournament"]

    def command(server, *words):
        return asyncio.to_thread(run, *words, "--server", f"127.0.0.1:{server.port}")

    for words in (["rooms"], ["challenges"], ["tournament", "standings", cup]):
        assert (done := await command(node, *words)).returncode == 0, done.stderr
    assert "--join-code" in one_sentence(await command(private, "leaderboard"))
    listed = await command(private, "leaderboard", "--json", "--join-code", WORDS)
    assert json.loads(listed.stdout)["entries"][0]["name"] == "Ann"
    link = f"http://127.0.0.1:{private.port}/t/{cup}{IN_A_LINK})."
    assert (await asyncio.to_thread(run, "tournament", "standings", link)).returncode == 0
    reader = await dial(node, read_only=True)
    for kind in ("create", "daily", "link", "forget"):
        assert await reader.refused(kind) == "no_such_player"
    assert len(store.keys("bp:player:{*}")) == 1 and not (tmp_path / "config").exists()

    made = await command(private, "tournament", "create", "--join-code", WORDS)
    assert made.stdout.count(IN_A_LINK) == 1  # in the link to enter by, and not those to watch


async def test_newcomer_gives_the_words_or_opens_an_invitation(ann, node, private, open_tab):
    await play_daily(ann, node)
    tab = await open_tab(private, "/leaderboard", device=PHONE)
    await tab.fill("Join code", "sesame")
    await tab.shows("That is not the join code")
    await expect(tab.page.locator("body")).not_to_contain_text("Ann")
    await expect(tab.page.locator("#banner")).to_be_empty()
    await tab.audit("friends-only")
    await tab.fill("Join code", WORDS.upper())
    await tab.shows("Ann")
    await tab.is_at("/leaderboard")
    async with tab.page.expect_download() as saving:
        await tab.press("Save as a spreadsheet")
    assert (await saving.value).suggested_filename == "daily-2030-01-16.xlsx"

    await tab.go("/friend")
    await tab.page.evaluate("delete Navigator.prototype.share")
    await tab.press("Invite")
    invitation = tab.page.locator(".invitation .code", has_text="#join=").first
    path = (await invitation.text_content()).removeprefix(tab.origin)
    assert path.endswith(IN_A_LINK)
    await tab.page.wait_for_function("() => document.querySelector('.invitation img').naturalWidth")
    friend = await open_tab(private, f"{path}!", device=PHONE)
    await friend.is_at(path.partition("#")[0])
    await expect(friend.control("Ready")).to_be_visible()

    paster = await open_tab(private, "/leaderboard", device=PHONE)
    await paster.fill("Join code", f"Come and play ({tab.origin}{path}).")
    await paster.shows("Ann")

    laptop = await open_tab(private, f"/link?page=profile#{(await ann.ask('link'))['code']}")
    await expect(laptop.page.locator("h1")).to_contain_text("Ann")


async def test_lessons_open_offline_and_a_player_lost_meanwhile_is_asked_again(
    private, open_tab, stack
):
    network = await stack.enter_async_context(Relay(private.port))
    tab = await open_tab(network, f"/{IN_A_LINK}", device=PHONE)
    await tab.shows("Race a friend")
    await tab.go("/profile")  # which forgets the words
    await tab.shows("This device")
    network.refusing = True
    await network.cut()
    await tab.page.context.set_offline(True)
    await tab.press("Lessons")
    await tab.shows("Lesson 1 of")

    [player] = await private.services.players.everyone()
    await delete_player(private.services, player)
    network.refusing = False
    await tab.page.context.set_offline(False)
    async with tab.page.expect_event("load"):  # the tab starts afresh, as a new guest
        await tab.fill("Join code", WORDS)
    await tab.shows("Lesson 1 of")
