"""What each sort of visitor asks for. tests/server/web/test_visits.py holds these to a browser."""

import asyncio
import time
from collections.abc import Awaitable, Sequence
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any

from basepyramid_protocol.cards import Move
from basepyramid_protocol.variants import BASE
from basepyramid_server.bots.policies import casual
from basepyramid_server.game.board import Board
from basepyramid_server.game.deal import deck_of
from benchmarks.visits.tab import Tab

SEED = "1"
# What an idle Home of a returning player asks for each minute, besides a ping after each silence.
EACH_MINUTE: dict[str, dict[str, Any]] = {"tournaments": {"public": False}, "day": {}, "recap": {}}


@cache
def run_of(number: int) -> list[Move]:
    """Gives one of many ways in which a middling player gets to the end of the deal."""
    board, chance, moves = Board.deal(BASE, deck_of(SEED)), Random(number), []
    while board.status == "playing":
        moves.append(casual(board.view(0), chance))
        board = board.after(moves[-1:])
    return moves


async def load(tab: Tab, path: str) -> None:
    """Loads a page for the first time, up to what is asked for on every page."""
    await tab.fetch(path)
    await _all(*map(tab.fetch, _bundle()))
    await _all(_cookie(tab, ""), tab.fetch("/static/icon.svg"))
    token = (await tab.connect())["token"]
    asked = tab.ask("play_tournaments", play=True), tab.ask("inbox")
    await _all(_cookie(tab, f"{token}."), *asked)


async def open_home(tab: Tab) -> None:
    began = time.monotonic()
    await load(tab, "/")
    await _all(
        tab.ask("happening", follow=True),
        tab.ask("tournaments", public=False),
        tab.ask("profile", days=False),
    )
    tab.page_s = time.monotonic() - began


async def visit(tab: Tab, moves: Sequence[Move], idle_s: float, gap_s: float) -> None:
    """A newcomer looks at Home, plays the daily, and opens its leaderboard and their review."""
    await open_home(tab)
    await asyncio.sleep(idle_s)
    await _all(tab.ask("happening"), _day(tab), tab.ask("account", stakes=False))
    await tab.ask("rename", name="Ann")
    race = (await tab.ask("daily"))["race"]
    await tab.ask("pacers")
    await _race(tab, moves, gap_s)
    await _all(tab.ask("history"), tab.ask("result_seen", race=race), _result(tab, race, moves))
    await tab.ask("leaderboard", limit=20)
    await tab.ask("day")
    await _result(tab, race, moves)  # on the way back
    await _all(tab.ask("review", race=race), tab.ask("ping"))


async def enter(tab: Tab, code: str) -> None:
    """A newcomer opens a tournament's link, gives a name and enters."""
    began = time.monotonic()
    await load(tab, f"/t/{code}")
    await tab.ask("follow_tournament", tournament=code)
    await _all(_standings(tab, code), tab.fetch(f"/qr.svg?link=http://cards.test/t/{code}"))
    tab.page_s = time.monotonic() - began
    await tab.ask("rename", name=f"Pupil {id(tab) // 16 % 10_000}")
    await tab.ask("join_tournament", tournament=code)
    for _ in range(2):
        await _standings(tab, code)


async def practise(tab: Tab, moves: Sequence[Move], gap_s: float) -> None:
    await tab.ask("create", seats=1, seed=SEED, countdown_s=0)
    await tab.ask("ready")
    await _race(tab, moves, gap_s)
    await tab.ask("leave")
    tab.forget_events()


async def play_round(
    tab: Tab, code: str, moves: Sequence[Move], gap_s: float, patience_s: float
) -> None:
    await tab.first("board", patience_s)
    await _race(tab, moves, gap_s, patience_s)
    await _all(tab.ask("history"), tab.ask("account", stakes=False), _standings(tab, code))


async def _race(tab: Tab, moves: Sequence[Move], gap_s: float, patience_s: float = 10) -> None:
    await tab.first("board")
    await tab.ask("history")
    await asyncio.sleep(Random(id(tab)).random() * gap_s)  # people do not move in step
    await tab.play(moves, gap_s)
    if _status_after(moves) == "playing":
        await tab.ask("resign")
    await tab.first("result", patience_s)


def _status_after(moves: Sequence[Move]) -> str:
    return Board.deal(BASE, deck_of(SEED)).after(moves).status


async def _result(tab: Tab, race: str, moves: Sequence[Move]) -> None:
    has_cleared = _status_after(moves) == "cleared"
    honours = [tab.ask("profile", days=False)] if has_cleared else []
    await _all(tab.ask("account", stakes=False), *honours, _day(tab))
    if not has_cleared:
        await _all(tab.ask("review", race=race), tab.ask("ping"))


async def _day(tab: Tab) -> None:
    await tab.ask("recap", day=(await tab.ask("day"))["day"])


def _standings(tab: Tab, code: str) -> Awaitable[Any]:
    return tab.ask("standings", tournament=code, limit=20)


def _cookie(tab: Tab, tokens: str) -> Awaitable[None]:
    return tab.fetch("/identity/cookie", "POST", f"Content-Length: 0\r\nX-Identity: {tokens}\r\n")


async def _all(*steps: Awaitable[Any]) -> None:
    for outcome in await asyncio.gather(*steps, return_exceptions=True):
        if isinstance(outcome, BaseException):
            raise outcome


@cache
def _bundle() -> list[str]:
    names = (file.name for file in (files("basepyramid_server") / "bundle").iterdir())
    return [f"/static/bundle/{name}" for name in names if name.startswith("app-")]
