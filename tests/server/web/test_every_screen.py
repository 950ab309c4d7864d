import pytest

from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.league import play_daily
from tests.support.tabs import DESKTOP, PHONE

both_sizes = pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])


@both_sizes
async def test_screens_of_a_race(open_tab, node, dial, device):
    tab = await open_tab(node, device=device)
    await tab.shows("Race a friend")
    await tab.audit("home")
    await tab.press("Host a room")
    await tab.audit("host")
    await tab.unfold("More")
    await tab.page.get_by_label("Seats").select_option("3")
    await tab.page.get_by_label("Public").check()
    await tab.audit("host-more")
    await tab.press("Create")
    await tab.fill("Your name", "North")
    code = tab.path.removeprefix("/r/")
    rivals = [await dial(node, name=name) for name in ("South", "W" * 24)]
    for rival in rivals:
        await rival.ask("join", room=code)
        await rival.ask("ready")
    await tab.shows("WWWW")
    await tab.audit("lobby")
    fan = await open_tab(node, "/rooms", device=device)
    await fan.shows("South")
    await fan.audit("rooms")
    await fan.press("Watch")
    await fan.shows("Waiting for North to be ready")

    await tab.press("Ready")
    await tab.has_board()
    for seq, step in enumerate(WON["moves"][:12], start=1):
        await skip(node, 1.5)
        await rivals[0].move(seq, step)
        if seq <= 6:
            await tab.play([step])
    await tab.card("6D").click()
    await tab.audit("race")
    await tab.press("Help")
    await tab.audit("help")
    await tab.press("Close")
    await fan.page.reload()
    await fan.shows("28 left")
    await fan.audit("spectate")
    await fan.go(f"/watch/{code}?bare")
    await fan.shows("28 left")
    await fan.audit("bare")
    await fan.go(f"/r/{code}")
    await fan.press("Join the next race")
    await fan.shows("You get the next one that is free")
    await fan.audit("latecomer")
    await fan.go("/r/CCCCCC")
    await fan.shows("No such room")
    await fan.audit("problem")

    await tab.page.keyboard.press("Escape")
    await tab.play(WON["moves"][6:])
    await tab.shows("You cleared the board!")
    for rival in rivals:
        await rival.ask("resign")
    await tab.shows("You win!")
    await tab.shows("Your first clear!")
    await tab.audit("result")
    await tab.press("Options")
    await tab.audit("options")
    await tab.press("Close")
    await tab.press("Replay")
    await tab.press("Pause")
    await tab.page.get_by_label("Position").fill("12000")
    await tab.audit("replay")


@both_sizes
async def test_screens_round_the_daily(open_tab, node, dial, device):
    for name, moves in (("South", None), ("W" * 24, 9), ("South", 2)):
        await play_daily(await dial(node, name=name), node, moves=moves)
    tab = await open_tab(node, "/daily", device=device)
    await tab.shows("Next deal in")
    await tab.audit("daily")
    await tab.press("Start")
    await tab.has_board()
    await tab.play(WON["moves"][:4])
    await tab.resign()
    await tab.shows("South leads.")
    await tab.audit("daily-result")
    await tab.go("/clubs")
    await tab.fill("A new club's name", "Card table")
    await tab.shows("It is just you so far")
    await tab.audit("club")
    for path, words in [
        ("/clubs", "1 member"),
        ("/days", "Best streak"),
        ("/daily", "Try again, with no help"),
        ("/leaderboard", "In first place"),
        ("/ladder", "provisional"),
        ("/profile", "Recent races"),
        ("/link", "Where to find a code"),
        ("/about", "What it keeps"),
        ("/join", "Join a room"),
        ("/quick", "Looking for a rival"),
        ("/watch", "Two bots on a fresh deal"),
    ]:
        await tab.go(path)
        await tab.shows(words)
        await tab.audit(f"{path[1:]}-page")
    room = await (host := await dial(node, name="South")).ask("create", countdown_s=30)
    await host.ask("ready")
    await tab.go(f"/r/{room['room']}")
    await tab.shows("South")
    await tab.audit("invited")
    await tab.press("Ready")
    await tab.shows("to go")
    await tab.audit("countdown")
