"""A big tournament on one node.

Everyone plays three rounds together. They follow a winning line for a different number of moves, a
move a second or so, and then resign. Cost is the CPU of the node and Redis.
"""

import argparse
import asyncio
import statistics
import time
from random import Random
from typing import Any, NamedTuple

import msgpack
import uvloop

from basepyramid_cli.commands.loadtest import winning_games
from basepyramid_cli.commands.serve import allow_many_sockets
from basepyramid_cli.load.socket import Socket
from benchmarks.shared.callers import Caller, in_batches
from benchmarks.shared.report import target
from benchmarks.shared.servers import running

ROUNDS, MOST_MOVES, PAGES = 3, 12, 200
GAMES = winning_games()[:ROUNDS]


class Entrant:
    def __init__(self, url: str, chance: Random) -> None:
        self.socket = Socket(url, self._hear)
        self.player, self.round = "", 0
        self.entered = asyncio.Event()
        self.dealt_at: dict[int, float] = {}
        self.ended_at: dict[int, float] = {}
        self.left: dict[int, int] = {}
        self._chance, self._moves = chance, 0

    def send(self, kind: str, **fields: object) -> None:
        self.socket.send(msgpack.packb({"type": kind, **fields}))

    def _hear(self, frame: bytes) -> None:
        event = msgpack.unpackb(frame)
        assert event["type"] != "error", event
        if event["type"] == "welcome":
            self.player = event["player"]
        elif event["type"] == "tournament":
            self.entered.set()
        elif event["type"] == "room":
            self.round = event["round"]
        elif event["type"] in ("board", "diff") and event["player"] == self.player:
            if event["type"] == "board":
                self.dealt_at[self.round] = time.perf_counter()
                self._moves = self._chance.randint(1, MOST_MOVES)
            self.left[self.round] = event["left"]
            asyncio.get_running_loop().call_later(
                self._chance.uniform(1, 2), self._move, event["seq"]
            )

    def _move(self, made: int) -> None:
        if made == self._moves:
            self.ended_at[self.round] = time.perf_counter()
            self.send("resign")
        else:
            action, cards = GAMES[self.round - 1].moves[made]
            self.send("move", seq=made + 1, action=action, cards=list(cards) or None)


class Figures(NamedTuple):
    dealing_s: float  # from the first board of a round to its last, at worst
    standings_s: float  # from a round's last resignation to holding its standings, at worst
    entrant_ms: float
    page_ms: float


async def measure(count: int) -> Figures:
    async with running("everysec") as server:
        url = f"ws://127.0.0.1:{server.port}/ws"
        await (organiser := Caller(url)).socket.open()
        await organiser.ask("welcome", "hello", version=1)
        options = {"rounds": ROUNDS, "break_s": 2, "seeds": [game.seed for game in GAMES]}
        code = (await organiser.ask("tournament", "create_tournament", name="Big", **options))[
            "tournament"
        ]
        cpu_s = server.cpu_s()[0]

        async def arrive(number: int) -> Entrant:
            await (entrant := Entrant(url, Random(number))).socket.open()
            entrant.send("hello", version=1)
            entrant.send("join_tournament", tournament=code)
            await entrant.entered.wait()
            return entrant

        async def page(offset: int = 0, limit: int = 50) -> Any:
            return await organiser.ask(
                "standings", "standings", tournament=code, offset=offset, limit=limit
            )

        entrants, waits = await in_batches(count, arrive), []
        await organiser.ask("tournament", "start_tournament", tournament=code)
        for number in range(1, ROUNDS + 1):
            while not all(number in one.ended_at for one in entrants):
                await asyncio.sleep(0.05)
            while not (await page(limit=1))["entries"][0]["rounds"][number - 1]:
                await asyncio.sleep(0.05)
            waits.append(time.perf_counter() - max(one.ended_at[number] for one in entrants))
        cpu_s = server.cpu_s()[0] - cpu_s

        lines = [line for at in range(0, count, 100) for line in (await page(at, 100))["entries"]]
        scored = {line["player"]: [run["left"] for run in line["rounds"]] for line in lines}
        assert scored == {one.player: list(one.left.values()) for one in entrants}, "a run was lost"
        chance, pages_ms = Random(0), []
        for _ in range(PAGES):
            began = time.perf_counter()
            await page(chance.randrange(count - 50))
            pages_ms.append(1000 * (time.perf_counter() - began))
        for one in (organiser, *entrants):
            one.socket.close()
    rounds = [[one.dealt_at[number] for one in entrants] for number in range(1, ROUNDS + 1)]
    dealing_s = max(max(times) - min(times) for times in rounds)
    return Figures(dealing_s, max(waits), 1000 * cpu_s / count, statistics.median(pages_ms))


async def main(sizes: list[int]) -> None:
    allow_many_sockets()
    found = {}
    for count in sizes:
        found[count] = figures = await measure(count)
        print(
            f"{count:5} entrants, none lost:",
            *(f"{k} {v:.2f}" for k, v in figures._asdict().items()),
        )
    if middle := found.get(1000):
        target("Seconds from the first board to the last", [middle.dealing_s], 2)
        target("Seconds to the standings", [middle.standings_s], 2)
    small, large = found[min(found)], found[max(found)]
    target("CPU an entrant, largest over smallest", [large.entrant_ms / small.entrant_ms], 1.5)
    target("A page of standings, likewise", [large.page_ms / small.page_ms], 1.2)


if __name__ == "__main__":
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("sizes", type=int, nargs="*", default=[200, 1000, 2000])
    uvloop.run(main(flags.parse_args().sizes))
