"""Many people arriving at one node: from everywhere for the daily, or from one school."""

import asyncio
import gc
import sys
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence

from basepyramid_server.features.notifications.pushes import GRACE_MS
from benchmarks.shared.report import target
from benchmarks.shared.servers import children_cpu_s
from benchmarks.visits import pushes, stories
from benchmarks.visits.server import Server, address_of, cpu_ms, serving
from benchmarks.visits.tab import Failed, Tab

RUNS = 200  # different games, so that the solver has work
HOME_S, MOVE_GAP_S = 5, 0.5
ONE_FRIEND_IN = 10  # visitors, who then takes up an invitation that another has left
PRACTICE_MOVES, PUPIL_GAP_S = 20, 0.75


async def rush(people: int, seconds: float) -> None:
    runs = [stories.run_of(number) for number in range(min(people, RUNS))]
    print(f"{people:,} visits, begun over {seconds:g} s")
    invitations: list[str] = []
    async with (
        pushes.PushService() as service,
        serving(sys.executable, "--push-origin", service.origin) as server,
    ):
        tabs = [Tab(server.port, address_of(number)) for number in range(people)]

        async def visit(number: int) -> None:
            tab, moves = tabs[number], runs[number % RUNS]
            await stories.visit(tab, moves, HOME_S, MOVE_GAP_S)
            await service.subscribe(tab)
            if number % ONE_FRIEND_IN == 0:
                code = await pushes.invite(tab)
                await asyncio.sleep(1)  # for the node to notice that its host has gone
                invitations.append(code)
            elif invitations:
                await pushes.play_first(tab, invitations.pop(), moves[:5], MOVE_GAP_S)

        await _arrive(server, tabs, seconds, visit)
        await asyncio.sleep(GRACE_MS / 1000 + 2)
        print(f"Pushes: {service.pushes:,}")


async def school(people: int, seconds: float) -> None:
    """Everyone enters a tournament, and races. Its round waits for the last of them, so the first
    third meanwhile race alone, beside the others' downloads."""
    runs = [stories.run_of(number) for number in range(min(people, RUNS))]
    print(f"{people:,} pupils behind one address, arriving over {seconds:g} s")
    async with serving() as server:
        await (teacher := Tab(server.port)).connect()
        terms = {"name": "School", "rounds": 1, "seeds": [stories.SEED]}
        code = (await teacher.ask("create_tournament", **terms))["tournament"]
        tabs = [Tab(server.port) for _ in range(people)]
        in_at, began = [], time.monotonic()
        has_tried = [asyncio.Event() for _ in tabs]

        async def start() -> None:
            for event in has_tried:
                await event.wait()
            await teacher.ask("start_tournament", tournament=code)

        async def pupil(number: int) -> None:
            tab, moves = tabs[number], runs[number % RUNS]
            try:
                await stories.enter(tab, code)
                in_at.append(time.monotonic() - began)
                if number < people // 3:
                    await stories.practise(tab, moves[:PRACTICE_MOVES], PUPIL_GAP_S)
            finally:
                has_tried[number].set()
            await stories.play_round(tab, code, moves, PUPIL_GAP_S, seconds + 60)

        await asyncio.gather(start(), _arrive(server, tabs, seconds, pupil))
        teacher.close()
        target(f"Seconds until {len(in_at):,} were in", in_at[-1:] or [float("inf")], 60)


async def _arrive(
    server: Server, tabs: list[Tab], seconds: float, story: Callable[[int], Awaitable[None]]
) -> None:
    failures: Counter[str] = Counter()

    async def one(number: int) -> None:
        await asyncio.sleep(number * seconds / len(tabs))
        try:
            await story(number)
        except (Failed, OSError, EOFError) as failure:
            failures[str(failure) or type(failure).__name__] += 1
        finally:
            tabs[number].close()

    def used() -> list[float]:
        own, solver = time.process_time() * 1000, children_cpu_s(server.node) * 1000
        return [cpu_ms(server.node), cpu_ms(server.redis), solver, own]

    gc.disable()  # this script's own collections would count as the server's delays
    before = used()
    await asyncio.gather(*map(one, range(len(tabs))))
    each = [(now - then) / len(tabs) for then, now in zip(before, used(), strict=True)]
    moves = [seconds * 1000 for tab in tabs for seconds in tab.move_s]
    print("CPU ms each: node {:.1f}, Redis {:.1f}, solver {:.1f}, this script {:.1f}".format(*each))
    print(f"Moves: {len(moves):,}")
    for why, count in failures.most_common():
        print(f"{count:,} failed with: {why}")
    target("Failed", [failures.total()], 0)
    target("A move's p99, ms", [_p99(moves)], 100)
    target("A page's p99, s", [_p99([tab.page_s or float("inf") for tab in tabs])], 2)


def _p99(numbers: Sequence[float]) -> float:
    return sorted(numbers)[len(numbers) * 99 // 100] if numbers else float("inf")
