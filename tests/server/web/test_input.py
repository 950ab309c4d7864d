"""Taps, drags and keys on the board, on good networks and bad."""

import pytest
from playwright.async_api import expect

from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.inputs import at_a_steady_pace, games_to_draw
from tests.support.tabs import DESKTOP, PHONE
from tests.support.wire import room_with_a_seat_left

MOVES = WON["moves"]
CENTRES = """all => all.map(one => one.getBoundingClientRect())
    .map(({ x, y, width, height }) => [x + width / 2, y + height / 4])"""
BUSY_AFTER_A_TAP = """addEventListener("pointerup", () => {
    for (const end = performance.now() + 900; performance.now() < end; );
}, { once: true })"""
# Counts the notes that the page plays.
LISTENER = """{
    window.notes = [];
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (at) {
        notes.push(this.frequency.value);
        start.call(this, at);
    };
}"""


async def racing(open_tab, server, seed="1", device=PHONE, **options):
    tab = await open_tab(server, "/join", device=device)
    await tab.start_race(seed=seed, **options)
    return tab


async def tap(tab, *cards):
    for card in cards:
        await tab.card(card).tap()


async def centres(tab, selector):
    return await tab.page.locator(selector).evaluate_all(CENTRES)


async def test_taps_that_clear_a_board_clear_it_on_a_slow_network(open_tab, slow_relay):
    async def give(kind, at):
        await tab.page.touchscreen.tap(*places[kind][at])

    tab = await open_tab(slow_relay, None, device=PHONE)
    for game in games_to_draw():
        await tab.go("/join")
        await tab.start_race(variant=game.variant, seed=game.seed)
        places = {
            "slot": await centres(tab, ".table button.card:not(.pile)"),
            "pile": await centres(tab, ".table .pile"),
            "draw": await centres(tab, ".turn"),
            "recycle": await centres(tab, ".recycle"),
        }
        await at_a_steady_pace(game.inputs(by_key=False), give)
        await tab.shows("Cleared in")


async def test_tap_counts_once_on_a_busy_page(open_tab, node):
    tab = await racing(open_tab, node)
    await tab.page.evaluate(BUSY_AFTER_A_TAP)
    await tap(tab, "5D", "8C")
    await tab.has_left(47)


async def test_freed_king_and_a_card_seen_before_a_reload_need_no_answer(open_tab, relay):
    tab = await racing(open_tab, relay, "a2")
    draw = {"action": "draw"}
    pairs = [{"action": "pair", "cards": cards.split()} for cards in ("6H 7D", "6C 7H", "TD 3H")]
    await tab.play([*[draw] * 4, pairs[0], draw, draw, *pairs[1:]])
    await tab.has_left(45)
    await tab.page.reload()
    await tab.has_board()
    relay.requests_flow.clear()
    await tap(tab, "7C", "6S", "2S", "JD", "JC", "2H", "AC", "QD")
    await tab.shows("Not getting through: 4 moves")
    relay.requests_flow.set()
    await tab.has_left(36)


async def test_stalled_moves_are_said_and_survive_a_reload(open_tab, relay):
    tab = await racing(open_tab, relay)
    relay.freeze()
    await tap(tab, "5D", "8C", "6C", "7H", "9H", "4S")
    await tab.shows("Not getting through: 3 moves")
    await tab.audit("stalled")
    # A plain reload would be sent down one of the browser's idle connections, which are frozen too.
    path = tab.path
    await tab.page.goto("about:blank")
    await relay.cut()
    await tab.go(path)
    await tab.has_left(43)
    assert await tab.saved("unsent") is None


async def test_draw_too_many_while_offline_takes_no_pair_with_it(open_tab, relay):
    tab = await racing(open_tab, relay, "a1")
    relay.refusing = True
    await relay.cut()
    await tab.shows("Reconnecting")
    for button in (".turn", ".recycle", "[aria-label=Resign]", "[role=timer]"):
        await tab.page.locator(button).hover(timeout=1000)  # which fails if it is covered
    (draw,) = await centres(tab, ".turn")
    for _ in range(16):
        await tab.page.touchscreen.tap(*draw)
    await tap(tab, "9D", "4S")
    relay.refusing = False
    await expect(tab.card("9D")).to_be_hidden()
    await tab.shows("Stock 0")
    await tab.page.wait_for_function("() => !localStorage.getItem('basepyramid.unsent')")
    await expect(tab.card("4S")).to_be_hidden()
    await tab.shows("Pass 1/3")


async def test_keys_go_by_place_and_space_always_draws(open_tab, node):
    tab = await racing(open_tab, node, device=DESKTOP)
    keyboard = tab.page.keyboard
    keys = await tab.page.context.new_cdp_session(tab.page)
    for card, character in [("5D", "ф"), ("8C", "ы")]:
        code = f"Key{(await tab.card(card).get_attribute('data-key')).upper()}"
        await keys.send(
            "Input.dispatchKeyEvent", {"type": "keyDown", "code": code, "key": character}
        )
    await tab.has_left(47)
    await expect(tab.page.locator('[data-key="a"]').first).to_have_attribute("data-label", "ф")

    waste = tab.page.locator(".count b").last
    for draws, button in enumerate(["Help", "Resign"], start=1):
        await tab.press(button)
        await keyboard.press("Escape")
        await keyboard.press("Space")
        await expect(waste).to_have_text(str(draws))
        await expect(tab.page.locator("dialog")).to_have_count(0)
    await keyboard.press("ArrowRight")
    await keyboard.press("Space")
    await expect(waste).to_have_text("3")


async def test_drop_goes_by_where_the_card_is_and_leaves_nothing_picked(open_tab, node):
    tab = await racing(open_tab, node, device=PHONE | {"viewport": {"width": 390, "height": 844}})
    mouse = tab.page.mouse

    async def drag(card, across, target, to):
        """From this share of a card's width, to this many pixels from the target's left edge."""
        start, end = await tab.card(card).bounding_box(), await target.bounding_box()
        await mouse.move(start["x"] + across * start["width"], start["y"] + 20)
        await mouse.down()
        await mouse.move(end["x"] + to, end["y"] + 20, steps=3)
        await mouse.up()

    await drag("5D", 0.5, tab.card("9H"), 25)
    await tab.shows("5 and 9 make 14, not 13.")
    await expect(tab.page.locator('[aria-pressed="true"]')).to_have_count(0)
    await drag("2H", 0.5, tab.page.locator(".pile").last, 25)
    await tab.shows("Waste 1")
    await drag("5D", 0.9, tab.card("8C"), 13)  # its neighbour
    await tab.has_left(47)
    await drag("6C", 0.1, tab.card("7H"), -7)  # the finger is outside it
    await tab.has_left(45)


async def test_a_move_is_made_only_by_a_finger_that_lifts_on_its_card_or_the_partner(
    open_tab, node
):
    tab = await racing(open_tab, node, "bbbaba6948c2b3ee35ec93b98ec2c123")
    touch = await tab.page.context.new_cdp_session(tab.page)
    picked = tab.page.locator('[aria-pressed="true"]')

    async def at(card):
        (centre,) = await centres(tab, f'button[data-card="{card}"]')
        return centre

    async def slide(*path):
        kinds = ["touchStart", *["touchMove"] * (len(path) - 1)]
        for kind, (x, y) in zip(kinds, path, strict=True):
            event = {"type": kind, "touchPoints": [{"x": x, "y": y}]}
            await touch.send("Input.dispatchTouchEvent", event)
        await touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    seven, felt, (draw,) = await at("7H"), (20, 200), await centres(tab, ".turn")
    await tap(tab, "6D")
    await slide(seven, felt)
    await slide(seven, felt, seven)
    await slide(draw, felt)
    await expect(picked).to_have_attribute("data-card", "6D")
    await tab.shows("Waste 0")
    await tab.shows("Nothing was played.")

    await slide(seven, (seven[0] + 17, seven[1]))
    await expect(tab.card("6D")).to_be_hidden()
    await expect(tab.card("6C")).to_be_visible()
    await tab.press("Undo")
    await expect(tab.card("6D")).to_be_visible()
    await slide(seven, felt, await at("6C"))
    await expect(tab.card("6C")).to_be_hidden()
    await expect(picked).to_have_count(0)


async def test_each_tap_on_undo_takes_back_a_move_on_a_slow_network(open_tab, relay):
    tab = await racing(open_tab, relay)
    await tab.page.get_by_label("Undo").tap()
    await tab.shows("There is no move to take back.")
    await expect(tab.text("no best time")).to_have_count(0)
    await tab.play(MOVES[:4])
    await tab.has_left(41)
    relay.requests_flow.clear()
    for _ in range(3):
        await tab.page.get_by_label("Undo").tap()
    relay.requests_flow.set()
    await tab.has_left(47)
    await tab.shows("no best time")


async def test_sounds_and_the_hand_follow_their_switches(open_tab, node):
    tab = await open_tab(node, None, device=PHONE)
    await tab.page.add_init_script(LISTENER)
    await tab.go("/")
    await tab.press("Race a bot")
    await tab.press("Race Novice")

    async def sounds(first_note):
        await tab.page.wait_for_function("note => notes.includes(note)", arg=first_note)

    await sounds(660)
    await tab.switch_apps()
    await expect(tab.page).to_have_title("▶ Your race is starting!")
    await tab.switch_apps(back=True)
    await skip(node, 3)
    await tap(tab, "5D", "6C")
    await sounds(196)
    await tap(tab, "7H")
    await sounds(784)

    (before,) = await centres(tab, ".turn")
    await tab.press("Help")
    await tab.page.get_by_label("Left-handed").check()
    await tab.page.get_by_label("Sound").uncheck()
    await tab.page.reload()
    await tap(tab, "5D", "8C")
    await tab.has_left(45)
    assert (await centres(tab, ".turn"))[0][0] < 180 < before[0]
    assert await tab.page.evaluate("notes") == []
    await tab.audit("left-handed")

    await tab.press("Help")
    await tab.page.get_by_label("Sound").check()
    await tab.page.keyboard.press("Escape")
    await tab.resign()
    await sounds(523)


@pytest.mark.parametrize("size", [(740, 340), (640, 360)])
async def test_landscape_shows_your_own_row_and_help_from_its_top(open_tab, node, dial, size):
    host, *rivals = [await dial(node) for _ in range(7)]
    code = await room_with_a_seat_left([host, *rivals])
    device = PHONE | {"viewport": {"width": size[0], "height": size[1]}}
    tab = await open_tab(node, f"/r/{code}", device=device)
    await tab.press("Ready")
    await tab.has_board()
    await host.play(WON, stop=1)
    await expect(tab.page.locator(".rivals .mine")).to_be_in_viewport(ratio=1)
    await tab.audit("landscape")
    await tab.press("Help")
    await expect(tab.page.locator("dialog h2").first).to_be_in_viewport(ratio=1)
    await tab.audit("landscape-help")
