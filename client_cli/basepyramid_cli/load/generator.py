"""An open loop of moves: each is sent when it is due, however the last one fared."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from basepyramid_protocol import Move

OPENING_AT_ONCE, OPENING_S = 50, 30
LAST_ANSWERS_S = 3


class Game(NamedTuple):
    seed: str
    moves: Sequence[Move]


@dataclass
class Measure:
    seconds: float
    due: int = 0
    waits_ms: list[float] = field(default_factory=list)  # from being due to the answer
    delays_ms: list[float] = field(default_factory=list)  # from being due to being sent
    races: int = 0
    own_cpu: float = 0  # as a share of one core

    def wait_ms(self, share: float) -> float:
        return _quantile(self.waits_ms, share)

    @property
    def held(self) -> bool:
        return len(self.waits_ms) >= 0.98 * self.due and self.wait_ms(0.99) < 1000

    @property
    def generator_bound(self) -> bool:
        """Whether this process, more than the server, made the waits."""
        return self.own_cpu > 0.9 or _quantile(self.delays_ms, 0.99) > max(
            5, self.wait_ms(0.99) / 2
        )


class Racer:
    def __init__(self, table: "Table", side: int) -> None:
        self.table, self.side = table, side
        self.moves: Sequence[Move] = ()
        self.sent = 0
        self.unanswered: deque[tuple[float, Measure | None]] = deque()

    def send(self, due: float, measure: Measure | None) -> None:
        """The next move."""
        self.unanswered.append((due, measure))
        self.sent += 1
        self.table.send(self.side, self.sent, self.moves[self.sent - 1])

    def answered(self) -> None:
        due, measure = self.unanswered.popleft()
        if measure:
            measure.waits_ms.append((time.perf_counter() - due) * 1000)
        if all(seat.sent == len(seat.moves) and not seat.unanswered for seat in self.table.seats):
            self.table.played.set()


class Table(ABC):
    """Two players on some kind of server, who race again and again."""

    def __init__(self) -> None:
        self.seats = Racer(self, 0), Racer(self, 1)
        self.played = asyncio.Event()

    @abstractmethod
    async def begin(self, seed: str) -> None:
        """Get both into a new race, connecting if need be."""

    async def race(self, suggested: Game) -> Game:
        """Gets both into a new race, and gives the game that was dealt."""
        await self.begin(suggested.seed)
        return suggested

    @abstractmethod
    def send(self, side: int, seq: int, move: Move) -> None:
        """Its answer is to call that seat's `answered`."""

    @abstractmethod
    def close(self) -> None: ...


async def generate(
    tables: Sequence[Table],
    games: Sequence[Game],
    rate: float,
    warm_up_s: float,
    seconds: float,
    mark: Callable[[], object] = lambda: None,
) -> Measure:
    """`mark` is called as the measured time begins, and as it ends."""
    measure, chance = Measure(seconds), Random(0)
    ready: deque[Racer] = deque()
    measuring: Measure | None = None

    async def begin(table: Table, share: float = 0) -> None:
        """This share of the game is played at once."""
        game = await table.race(chance.choice(games))
        if ahead := game.moves[: int(share * len(game.moves))]:
            for seat in table.seats:
                seat.moves, seat.sent = ahead, 0
            while table.seats[1].sent < len(ahead):
                for seat in table.seats:
                    seat.send(0, None)
            async with asyncio.timeout(OPENING_S):
                await table.played.wait()
        table.played.clear()
        for seat in table.seats:
            seat.moves, seat.sent = game.moves, len(ahead)
            ready.insert(chance.randint(0, len(ready)), seat)

    async def keep_racing(table: Table) -> None:
        while await table.played.wait():
            await begin(table)
            measure.races += measuring is not None

    async def send_for(duration: float) -> None:
        start, sent = time.perf_counter(), 0
        while (now := time.perf_counter()) < start + duration:
            while (due := start + sent / rate) <= now and ready:
                seat, sent = ready.popleft(), sent + 1
                seat.send(due, measuring)
                if measuring:
                    measure.delays_ms.append((time.perf_counter() - due) * 1000)
                if seat.sent < len(seat.moves):
                    ready.append(seat)
            await asyncio.sleep(0.001)

    try:
        for start in range(0, len(tables), OPENING_AT_ONCE):
            # The first races begin part of the way through, so that finishes are spread evenly.
            some = tables[start : start + OPENING_AT_ONCE]
            await asyncio.gather(*(begin(table, chance.random()) for table in some))
        async with asyncio.TaskGroup() as tasks:
            racing = [tasks.create_task(keep_racing(table)) for table in tables]
            await send_for(warm_up_s)
            mark()
            measuring, cpu = measure, time.process_time()
            await send_for(seconds)
            mark()
            measuring, measure.own_cpu = None, (time.process_time() - cpu) / seconds
            measure.due, until = round(rate * seconds), time.monotonic() + LAST_ANSWERS_S
            while len(measure.waits_ms) < len(measure.delays_ms) and time.monotonic() < until:
                await asyncio.sleep(0.05)
            for task in racing:
                task.cancel()
    finally:
        for table in tables:
            table.close()
    return measure


def _quantile(numbers: list[float], share: float) -> float:
    return sorted(numbers)[int(share * (len(numbers) - 1))] if numbers else float("inf")
