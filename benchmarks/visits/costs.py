"""The node's CPU for a first page load and for an idle Home, beside another build's."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from playwright.async_api import async_playwright

from benchmarks.shared.report import target
from benchmarks.visits import stories
from benchmarks.visits.server import Server, address_of, cpu_ms, serving
from benchmarks.visits.tab import Failed, Tab
from scripts.browsers import find_chromium

PUBLIC_RACES, IDLE_TABS = 50, 100
QUIET_S = 2  # in which the CPU of a node with no visitor is measured, to be taken off
POLL_S = 2  # of the room list, by a build that has no `happening`

Measure = Callable[[Server, float], Awaitable[float]]


async def compare(
    name: str, measure: Measure, amount: float, pythons: list[str], most: float
) -> None:
    costs = []
    for python in pythons:
        async with serving(python) as server:
            costs.append(await measure(server, amount))
        print(f"{name}: {costs[-1]:.3f} with {python}")
    if len(costs) > 1:
        target("Ratio to the baseline", [costs[0] / costs[1]], most)


async def page_ms(server: Server, loads: float) -> float:
    """Opens Home in Chromium as a newcomer, until the node has nothing more to do for it."""
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=find_chromium())

        async def load(times: int) -> None:
            for _ in range(times):
                async with await browser.new_context() as context:
                    page = await context.new_page()
                    await page.goto(f"http://127.0.0.1:{server.port}/", wait_until="networkidle")

        await load(1)  # files are read and compressed only once
        return await _beyond_quiet(server, await _quiet(server), load(int(loads))) / loads


async def idle_ms(server: Server, seconds: float) -> float:
    """Gives the CPU a second for each returning player's Home, beside 50 public races."""
    tabs = [Tab(server.port, address_of(number)) for number in range(PUBLIC_RACES + IDLE_TABS)]
    racers, idlers = tabs[:PUBLIC_RACES], tabs[PUBLIC_RACES:]
    for racer in racers:
        await racer.connect()
        await racer.ask("create", seats=1, seed=stories.SEED, countdown_s=0, public=True)
        await racer.ask("ready")
    quiet = await _quiet(server)
    for tab in idlers:
        await tab.connect()
    try:
        await asyncio.gather(*(tab.ask("happening", follow=True) for tab in idlers))
        asked, gap_s = stories.EACH_MINUTE, 60
    except Failed:
        asked, gap_s = {"rooms": {}}, POLL_S
    ends_at = time.monotonic() + seconds

    async def idle(number: int) -> None:
        due = time.monotonic() + gap_s * number / IDLE_TABS
        while time.monotonic() < ends_at:
            await asyncio.sleep(0.25)
            await idlers[number].ping_if_quiet()
            if time.monotonic() >= due:
                due += gap_s
                for kind, fields in asked.items():
                    await idlers[number].ask(kind, **fields)

    used = await _beyond_quiet(server, quiet, asyncio.gather(*map(idle, range(IDLE_TABS))))
    for tab in tabs:
        tab.close()
    return used / IDLE_TABS / seconds


async def _quiet(server: Server) -> float:
    return await _beyond_quiet(server, 0, asyncio.sleep(QUIET_S)) / QUIET_S


async def _beyond_quiet(server: Server, quiet_ms_a_s: float, work: Awaitable[object]) -> float:
    used, began = cpu_ms(server.node), time.monotonic()
    await work
    return cpu_ms(server.node) - used - quiet_ms_a_s * (time.monotonic() - began)
