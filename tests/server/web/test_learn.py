import asyncio

import pytest
from playwright.async_api import expect

from basepyramid_protocol.cards import Move
from basepyramid_protocol.variants import BASE
from basepyramid_server.game.board import Board, settle
from basepyramid_server.game.deal import deck_of
from basepyramid_server.game.solver import solve
from tests.support.tabs import DESKTOP, DOUBLE_TAP_S, PHONE

SIDEWAYS = PHONE | {"viewport": {"width": 640, "height": 360}}
# The seed that each lesson is from, and the moves that lead to its board.
GAMES = {
    "Strand no card": (
        "329",
        "2D+JC 8C+5S QC+AH 2H+JD 3H+TS 6H+7C 2S+JS draw 9D+4S draw 4H+9C draw draw draw draw "
        "5H+8H 6S+7D 6D+7S draw draw TD+3D 7H+6C TC+3S draw draw recycle 8S+5C AC+QH 9S+4C draw "
        "9H+4D",
    ),
    "Pyramid first": (
        "136",
        "6H+7D 8D+5H 3D+TS 6C+7C 2H+JH 3H+TC JD+2C 8C+5S QS+AD 8H+5C 9H+4C 5D+8S 7H+6D draw "
        "JS+2S 4H+9D 9S+4S 2D+JC 3C+TH draw QC+AH draw 6S+7S",
    ),
    "Base last": (
        "148",
        "JS+2D draw QS+AS 4D+9C draw 7D+6H JC+2H 8C+5H 8S+5S 7S+6D 3S+TC AC+QD 3C+TD draw 6S+7C "
        "TS+3D draw AD+QC 6C+7H draw 8D+5C recycle draw JH+2S QH+AH 9D+4H",
    ),
    "Think before you draw": (
        "49",
        "JH+2S 5C+8S QS+AS AH+QC 9C+4C TC+3C AC+QD draw JD+2H 9H+4D draw 7S+6C 8C+5H 9D+4H draw "
        "5D+8H 3H+TH JS+2D draw draw draw 6H+7D draw draw 6D+7H draw draw recycle draw draw draw "
        "draw draw draw 4S+9S recycle draw draw TD+3S",
    ),
}
LESSONS = """async () => (await import("/source/learn/lesson_list.js")).lessons()"""
# For each lesson, every board that can be reached, and whether the page thinks that it can be won.
VERDICTS = """async () => {
    const { predict } = await import("/source/net/board.js");
    const { lessons } = await import("/source/learn/lesson_list.js");
    const { boardOf, legalMoves, winningMove } = await import("/source/learn/lesson_board.js");
    return lessons().map(({ title, position }) => {
        const found = new Map();
        (function visit(board, line) {
            const key = JSON.stringify([board.tableau, board.seen, board.pass]);
            if (found.has(key) || !board.left) return;
            found.set(key, { board, line, wins: Boolean(winningMove(board)) });
            for (const move of legalMoves(board)) visit(predict(board, move), [...line, move]);
        })(boardOf(title, position), []);
        return [...found.values()];
    });
}"""


def move_named(text):
    cards = tuple(text.replace("+", " ").split())
    return Move("pair", cards) if len(cards) == 2 else Move(text)


def board_of(sent):
    stock, [waste] = sent["seen"]["stock"], sent["seen"]["waste"]
    return settle(BASE, sent["tableau"], tuple(stock), (tuple(waste),), sent["pass"])[0]


def cards_of(board):
    return board.tableau, board.stock, board.waste, board.pass_, board.left


async def make(tab, *moves):
    await tab.play([move_named(move)._asdict() for move in moves])


async def test_lessons_are_real_positions_and_the_solver_agrees_with_all_they_say(open_tab, node):
    tab = await open_tab(node, "/learn")
    lessons, verdicts = (
        await tab.evaluate_with_source(LESSONS),
        await tab.evaluate_with_source(VERDICTS),
    )
    assert [lesson["title"] for lesson in lessons[1:]] == list(GAMES)
    for lesson, reached in zip(lessons, verdicts, strict=True):
        assert len(lesson["position"]["rows"]) <= 4  # as its styles have room for
        opening = board_of(reached[0]["board"])
        assert [
            (s["row"], s["col"], tuple(s["covered_by"])) for s in reached[0]["board"]["layout"]
        ] == [(slot.row, slot.col, slot.covered_by) for slot in BASE.layout]
        for one in reached:
            line = [Move(move["action"], tuple(move.get("cards", ()))) for move in one["line"]]
            board = opening.after(line)
            assert cards_of(board) == cards_of(board_of(one["board"]))
            assert (board.left, solve(board).verdict == "win") == (
                one["board"]["left"],
                one["wins"],
            )
        if puzzle := lesson.get("puzzle"):
            seed, moves = GAMES[lesson["title"]]
            real = Board.deal(BASE, deck_of(seed)).after(map(move_named, moves.split()))
            assert cards_of(real) == cards_of(opening)
            for answer, verdict in (("right", "win"), ("wrong", "loss")):
                assert solve(real.play(move_named(puzzle[answer]["move"]))[0]).verdict == verdict
        else:
            steps = [move_named(step["move"]) for step in lesson["steps"]]
            assert opening.after(steps).status == "cleared"


async def after_a_frame(tab, attribute):
    await tab.page.evaluate("new Promise(requestAnimationFrame)")
    return await tab.page.locator(".lesson").get_attribute(attribute)


async def fits(tab):
    """The words are inside their box, and nothing that is needed is off the screen."""
    assert (
        await tab.page.evaluate(
            """() => [...document.querySelectorAll(".coaching, .lesson :is(button, a):not(.gone)")]
            .filter((one) => one.getBoundingClientRect().bottom > innerHeight
                || (one.matches("p") && one.scrollHeight > one.clientHeight))
            .map((one) => one.outerHTML)"""
        )
        == []
    )


@pytest.mark.parametrize("device", [PHONE, SIDEWAYS, DESKTOP], ids=["phone", "sideways", "desktop"])
async def test_newcomer_plays_the_guided_deal_and_each_lesson_and_races_novice(
    open_tab, node, device
):
    tab = await open_tab(node, "/learn", device=device)
    guided, *lessons = await tab.evaluate_with_source(LESSONS)
    for n, step in enumerate(guided["steps"]):
        await tab.shows(step["words"])
        await fits(tab)
        if n in (0, 5):
            await tab.audit(f"learn-guided-{n}")
        await make(tab, step["move"])
    await tab.shows(guided["moral"])
    await tab.audit("learn-cleared")
    for n, lesson in enumerate(lessons, 1):
        await tab.press("Next")
        puzzle = lesson["puzzle"]
        await tab.shows(puzzle["question"])
        await make(tab, puzzle["wrong"]["move"])
        await tab.shows(puzzle["wrong"]["words"])
        await fits(tab)
        if n == 1:
            await tab.audit("learn-wrong")
        await tab.press("Take it back")
        await make(tab, puzzle["right"]["move"])
        await tab.shows(puzzle["right"]["words"])
        while await after_a_frame(tab, "data-state") == "playing":
            await tab.press("Hint")
            for button in await tab.page.locator(
                "button.advised:not(.gone, .copy)"
            ).element_handles():
                await button.click()
        await tab.shows(lesson["moral"])
        await fits(tab)
    await tab.press("Finish")
    await tab.shows("Ready to race")
    await tab.audit("learn-end")
    assert await tab.saved("taught") == "yes"
    await tab.press("Race Novice")
    await tab.page.wait_for_url("**/r/*")
    await tab.shows("Novice")


async def test_wrong_and_double_taps_and_a_reload_lose_nothing(open_tab, node):
    tab = await open_tab(node, "/learn", device=PHONE)
    guided, lesson, *_ = await tab.evaluate_with_source(LESSONS)
    moves = [step["move"] for step in guided["steps"]]
    await tab.card("4S").tap()
    await tab.shows("That card is still covered")
    await tab.press("Draw")
    await tab.shows("make the marked move first")
    await tab.card("6H").tap()
    await tab.card("2D").tap()
    await tab.shows("6 and 2 make 8, not 13.")
    await tab.audit("learn-fault")
    await make(tab, *moves[:2])
    await tab.page.get_by_role("button", name="Draw").dblclick()
    await tab.page.reload()
    await tab.shows(guided["steps"][3]["words"])
    assert await tab.saved("taught") is None
    await make(tab, *moves[3:])
    await tab.page.get_by_role("link", name="Next").dblclick()
    await tab.shows(lesson["puzzle"]["question"])
    await make(tab, lesson["puzzle"]["wrong"]["move"])
    await tab.page.reload()
    await tab.page.get_by_role("button", name="Take it back").dblclick()
    await tab.shows(lesson["puzzle"]["question"])


async def test_guided_deal_is_played_by_keyboard_alone(open_tab, node):
    tab = await open_tab(node, "/learn")
    await tab.shows("Tap the 6")
    keys = ["ArrowRight", "ArrowRight", "Enter", "ArrowRight", "Enter"]  # past the 2, to 6 and 7
    for key in [*keys, *"sk", "Space", *"dk", *"sl", "r", *"ak", *"av", "Space", *"kl"]:
        await tab.page.keyboard.press(key)
    await expect(tab.page.get_by_role("link", name="Next")).to_be_focused()
    await tab.page.keyboard.press("Enter")
    await tab.shows("Lesson 2 of 5")
    for key in "zm":
        await tab.page.keyboard.press(key)
    await expect(tab.page.get_by_role("button", name="Take it back")).to_be_focused()
    await asyncio.sleep(DOUBLE_TAP_S)  # it is where Next was
    await tab.page.keyboard.press("Enter")
    await tab.shows("or draw?")


async def test_lesson_is_chosen_left_and_resumed_on_another_visit(open_tab, node):
    tab = await open_tab(node, "/learn", device=PHONE)
    *_, lesson = await tab.evaluate_with_source(LESSONS)
    await tab.press("All lessons")
    await tab.press(lesson["title"])
    await make(tab, lesson["puzzle"]["right"]["move"])
    later = await open_tab(node, "/learn", beside=tab)
    await later.audit("learn-list")
    await later.press(f"Continue: {lesson['title']}")
    await later.shows(lesson["puzzle"]["right"]["words"])


async def test_one_lesson_leads_back_to_the_room_or_on_to_novice(open_tab, node, bob):
    code = (await bob.ask("create"))["room"]
    tab = await open_tab(node, f"/learn?then=r/{code}", device=PHONE)
    guided, *_ = await tab.evaluate_with_source(LESSONS)
    await make(tab, *(step["move"] for step in guided["steps"]))
    await tab.audit("learn-onward")
    await tab.press("Back to the room")
    await tab.is_at(f"/r/{code}")
    other = await open_tab(node, "/learn?then=bot")
    await other.press("Skip")
    await other.page.wait_for_url("**/r/*")
    await other.shows("Novice")


async def test_skipping_goes_on_only_to_a_known_page(open_tab, node):
    tab = await open_tab(node, None, device=PHONE)
    for then in ("//example.org", "r/X"):
        await tab.go(f"/learn/basics?then={then}")
        await tab.shows("Tap the 6")
        await expect(tab.page.get_by_role("button", name="Skip")).to_have_count(0)
    await tab.go("/learn/base-last?then=daily")
    await tab.audit("learn-skip")
    await tab.page.get_by_role("button", name="Skip").dblclick()
    await tab.is_at("/daily")
    assert await tab.saved("taught") == "yes"
