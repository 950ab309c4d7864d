import pytest
from playwright.async_api import expect

from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.processes import free_port, serving
from tests.support.tabs import PHONE
from tests.support.wire import room_with_a_seat_left

MOVES = WON["moves"]


async def practise(open_tab, server, **options):
    tab = await open_tab(server, "/practice", **options)
    await tab.has_board()
    return tab


async def test_link_to_a_whole_race_against_messagepack_with_a_spectator(open_tab, node, bob):
    room = await bob.ask("create", countdown_s=0)
    await bob.ask("ready")
    fan = await open_tab(node, f"/watch/{room['watch_code']}")
    tab = await open_tab(node, f"/r/{room['room'].lower()}", device=PHONE)
    await tab.shows("Tap two uncovered cards that make 13")
    await tab.press("Ready")
    await bob.expect("board")
    await bob.play(WON, stop=1)
    await tab.play(MOVES[:4])
    await expect(fan.page.locator(".panel.leading")).to_contain_text("Guest")
    await expect(fan.page.locator(".panel")).to_contain_text(["47 left", "41 left"])
    await expect(fan.page.get_by_role("img", name="6 of clubs")).to_have_count(1)
    await expect(tab.page.locator(".rivals")).to_contain_text("Bob4747 left")
    await tab.play(MOVES[4:])
    await bob.ask("resign")
    await tab.shows("You win!")
    await fan.shows("wins")
    await tab.unfold("Chart, boards and seed")
    await expect(tab.page.locator(".finals figcaption")).to_have_text(["Bob 47 left"])
    assert [line["left"] for line in (await bob.expect("result"))["standings"]] == [0, 47]
    assert room["room"] not in await fan.page.content()

    await bob.ask("rematch")
    await tab.shows("Bob wants a rematch.")
    await tab.press("Rematch")
    await tab.has_left(49)
    await expect(fan.page.locator(".panel")).to_contain_text(["49 left", "49 left"])


@pytest.mark.parametrize("size", [(360, 640), (640, 360), (768, 1024), (1280, 720), (2560, 1440)])
async def test_whole_board_fits_with_no_scrolling(open_tab, node, dial, size):
    code = await room_with_a_seat_left([await dial(node) for _ in range(15)])
    device = PHONE | {"viewport": {"width": size[0], "height": size[1]}}
    tab = await open_tab(node, f"/r/{code}", device=device)
    await tab.press("Ready")
    await tab.has_board()
    whole = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    assert tuple(await tab.page.evaluate(whole)) == size
    boxes = await tab.page.locator(".table button:not(.gone)").evaluate_all(
        "all => all.map(one => one.getBoundingClientRect().toJSON())"
    )
    assert len(boxes) == 32 + 4
    for box in boxes:
        assert (
            0 <= box["left"] < box["right"] <= size[0]
            and 0 <= box["top"] < box["bottom"] <= size[1]
        )
        assert min(box["width"], box["height"]) >= (44 if size[1] >= 640 else 40)
    for card in ("5D", "8C"):
        await tab.card(card).tap()
    await tab.has_left(47)


async def test_pair_leaves_before_any_answer_and_returns_with_the_reason(open_tab, relay, store):
    tab = await practise(open_tab, relay)
    relay.requests_flow.clear()
    await tab.play(MOVES[:2])
    for card in ("5D", "7H"):
        await expect(tab.card(card)).to_be_hidden()
    store.config_set("maxmemory", 1)
    try:
        relay.requests_flow.set()
        await tab.shows("The server cannot reach its store")
        for card in ("5D", "7H"):
            await expect(tab.card(card)).to_be_visible()
    finally:
        store.config_set("maxmemory", 0)


async def test_keyboard_plays_and_changes_are_announced(open_tab, node):
    tab = await practise(open_tab, node)
    keyboard, spoken = tab.page.keyboard, tab.page.get_by_role("log")
    await expect(tab.card("4D")).to_have_accessible_name("4 of diamonds, row 1, covered")
    await keyboard.type("ad")
    await tab.shows("5 and 6 make 11, not 13.")
    await keyboard.press("Escape")
    for key in ("ArrowRight", "Enter", "ArrowRight", "Enter"):
        await keyboard.press(key)
    await expect(spoken).to_contain_text("In play: Ace of clubs. 47 left.")
    await expect(tab.card("6C")).to_be_focused()
    for _ in range(10):
        await keyboard.down("Space")  # all but the first are repeats
    await keyboard.type("dn")
    await tab.has_left(MOVES[1]["left"])
    await tab.shows("Stock 16")
    await keyboard.press("i")
    await expect(spoken).to_contain_text(f"to go: you have {MOVES[1]['left']} left.")


async def test_setting_the_device_s_clock_leaves_the_timer_alone(open_tab, node):
    tab = await practise(open_tab, node)
    await skip(node, 125)
    await tab.switch_apps(back=True)
    timer = tab.page.get_by_role("timer")
    await expect(timer).to_contain_text("2:")
    await tab.page.evaluate("() => { const now = Date.now; Date.now = () => now() - 3600000; }")
    await tab.play(MOVES[:1])
    await tab.has_left(47)
    await expect(timer).to_contain_text("2:")


async def test_running_clock_changes_no_text_that_a_translator_reads(open_tab, node):
    tab = await practise(open_tab, node)
    changes = await tab.page.evaluate("""() => new Promise((resolve) => {
        const changed = [];
        let ticks = 0;
        new MutationObserver((records) => {
            for (const { target } of records) {
                const holder = target instanceof Text ? target.parentElement : target;
                if (holder.translate) changed.push(holder.outerHTML);
                if (holder.role === "timer" && ++ticks === 2) resolve(changed);
            }
        }).observe(document.body, { subtree: true, childList: true, characterData: true });
    })""")
    assert changes == []
    kept = "all => all.every((one) => !one.translate)"
    assert await tab.page.locator(".rank, bdi").evaluate_all(kept)


async def test_reduced_motion_stops_every_animation(open_tab, node):
    tab = await practise(open_tab, node)
    count = """cards => {
        for (const card of cards) document.querySelector(`[data-card="${card}"]`).click();
        document.querySelector(".turn").click();
        return document.getAnimations().length;
    }"""
    await tab.page.emulate_media(reduced_motion="reduce")
    assert await tab.page.evaluate(count, MOVES[0]["cards"]) == 0
    await tab.page.emulate_media(reduced_motion="no-preference")
    assert await tab.page.evaluate(count, MOVES[1]["cards"]) > 0


async def test_reload_and_back_return_to_the_same_board(open_tab, node):
    tab = await open_tab(node)
    await tab.press("Race a bot")
    await tab.press("Steady")
    await tab.shows("to go")
    await skip(node, 3)
    await tab.play(MOVES[:6])
    await tab.has_left(41)
    race = tab.path
    await tab.page.reload()
    await tab.shows("Stock 15")
    await tab.page.go_back()
    await tab.page.go_back()
    await tab.is_at("/")
    await tab.shows("Your race is on.")
    await tab.press("Return")
    await tab.is_at(race)
    await tab.play(MOVES[6:])
    await tab.shows("You win!")


async def test_moves_made_with_no_network_arrive_when_it_returns(open_tab, relay):
    tab = await practise(open_tab, relay)
    relay.answers_flow.clear()
    await tab.play(MOVES[:1])
    relay.refusing = True
    await relay.cut()
    await tab.shows("Reconnecting")
    await tab.play(MOVES[1:2])
    relay.refusing = False
    await tab.has_left(MOVES[1]["left"])
    await expect(tab.text("Reconnecting")).to_be_hidden()


async def test_waking_phone_replaces_a_socket_that_died_silently(open_tab, relay):
    tab = await practise(open_tab, relay, device=PHONE)
    relay.freeze()
    await tab.play(MOVES[:1])
    await tab.page.evaluate(
        "document.dispatchEvent(new Event('visibilitychange', {bubbles: true}))"
    )
    await tab.has_left(47)


async def test_restarted_server_returns_the_same_board(open_tab, shared_redis, deals):
    deals(*["1"] * 3)
    flags = ("--port", free_port(), "--redis-url", shared_redis, "--deal-pool", 0)
    async with serving(*flags) as first:
        assert f"http://127.0.0.1:{first.port}/".encode() in await first.stdout.readline()
        tab = await practise(open_tab, first)
        await tab.play(MOVES[:4])
        await tab.has_left(41)
        first.kill()
    await tab.shows("Reconnecting")
    async with serving(*flags):
        await tab.play(MOVES[4:])
        await tab.shows("Cleared in")


async def test_second_tab_takes_the_seat_and_the_first_says_so(open_tab, node):
    first = await practise(open_tab, node)
    second = await open_tab(node, first.path, beside=first)
    await first.shows("You are playing in another tab")
    await second.play(MOVES[:1])
    await second.has_left(47)
    await first.press("Play here")
    await second.shows("You are playing in another tab")
    await first.play(MOVES[1:2])
    await first.has_left(MOVES[1]["left"])
