"""How soon watchers get verdicts, and what players pay.

Twenty rooms of two play fresh deals with the Steady bot's choices, a move a second each, first
unwatched and then each with a spectator. An `outlook` is timed from when its move was sent.
"""

import argparse
import asyncio
import statistics
import time
from random import Random

from basepyramid_client import Client
from basepyramid_protocol import events
from basepyramid_protocol.variants import BASE
from basepyramid_server.bots import policies
from basepyramid_server.solving.jobs import is_proved
from benchmarks.shared.report import spread, target
from benchmarks.shared.servers import running

ROOMS = 20
SEEDS = 200


class Times:
    def __init__(self) -> None:
        self.moves_ms: list[float] = []
        self.verdicts_ms: list[float] = []
        self.undecided = 0
        self.sent: dict[tuple[str, str, int], float] = {}

    def hear(self, event: events.Event | None) -> None:
        if isinstance(event, events.Outlook) and event.seq:
            sent = self.sent[event.race, event.player, event.seq]
            self.verdicts_ms.append(1000 * (time.perf_counter() - sent))
            self.undecided += event.verdict == "unknown"


async def play(client: Client, chance: Random, times: Times) -> None:
    async for board in client.turns():
        await asyncio.sleep(chance.uniform(0.5, 1.5))
        assert client.state.room
        sent = time.perf_counter()
        times.sent[client.state.room.race, client.state.player, board.seq + 1] = sent
        client.play(policies.steady(board, chance))
        await client.wait_for(lambda: not client.state.unanswered)
        times.moves_ms.append(1000 * (time.perf_counter() - sent))
    await client.result()


async def keep_racing(server: str, seeds: list[str], is_watched: bool, times: Times) -> None:
    async with Client(server) as one, Client(server) as other, Client(server) as fan:
        fan.listeners.append(times.hear)
        for seed in seeds:
            room = await one.create(seed=seed, countdown_s=0)
            await other.join(room.room)
            if is_watched:
                await fan.watch(room.room)
            await one.ready()
            await other.ready()
            await asyncio.gather(
                *(play(c, Random(f"{seed}/{c is one}"), times) for c in (one, other))
            )


async def measure(seeds: list[str], is_watched: bool, seconds: float) -> Times:
    times = Times()
    async with running("everysec") as server:
        address = f"127.0.0.1:{server.port}"
        rooms = [
            asyncio.create_task(keep_racing(address, seeds[n::ROOMS], is_watched, times))
            for n in range(ROOMS)
        ]
        done, _ = await asyncio.wait(rooms, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        assert not done, [task.exception() for task in done]
        for task in rooms:
            task.cancel()
        await asyncio.wait(rooms)
    return times


def percentile(waits: list[float], share: int) -> float:
    return statistics.quantiles(waits, n=100, method="inclusive")[share - 1]


async def main(runs: int, seconds: float) -> None:
    seeds = [seed for n in range(SEEDS * runs) if is_proved(BASE, seed := f"outlook-{n}")]
    rounds = [
        [await measure(seeds[run::runs], is_watched, seconds) for is_watched in (False, True)]
        for run in range(runs)
    ]
    verdicts = [wait for _, watched in rounds for wait in watched.verdicts_ms]
    p99s = [[percentile(times.moves_ms, 99) for times in both] for both in rounds]
    print(f"{len(verdicts)} changes of verdict, {sum(w.undecided for _, w in rounds)} undecided")
    print(f"ms to a verdict              {spread(verdicts)}")
    print(f"Players' p99 ms, unwatched   {spread([alone for alone, _ in p99s])}")
    print(f"Players' p99 ms, watched     {spread([watched for _, watched in p99s])}")
    target("Seconds for 95% of verdicts", [percentile(verdicts, 95) / 1000], 1)
    target("Players' p99, watched over unwatched", [b / a for a, b in p99s], 1.25)


if __name__ == "__main__":
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("--runs", type=int, default=3)
    flags.add_argument("--seconds", type=float, default=30)
    asyncio.run(main(**vars(flags.parse_args())))
