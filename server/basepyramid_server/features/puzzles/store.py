"""Stores the pool of puzzles, and each player's own state."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import msgspec

from basepyramid_protocol import t
from basepyramid_server.features.puzzles.rules.puzzle import SHARES, Puzzle, Theme
from basepyramid_server.features.puzzles.rules.training import Training
from basepyramid_server.runtime.player_parts import STAKES, Stake, player_part
from basepyramid_server.runtime.services import Services
from basepyramid_server.store import keys
from basepyramid_server.store.database import Store, Unavailable
from basepyramid_server.store.encoding import FAULTS, Unreadable, readable

SAMPLE = 60  # of the pool, to choose a puzzle from
MAX_ATTEMPTS = 10

T = TypeVar("T")


def pool_key(theme: Theme) -> str:
    """A hash: each Puzzle by its id."""
    return f"bp:{{puzzles}}:{theme}"


def _unpack(held: bytes, kind: type[T]) -> T:
    try:
        return msgspec.msgpack.decode(held, type=kind)
    except FAULTS as fault:
        raise Unreadable("puzzle", fault) from None


def _training(held: Any) -> Training:
    return _unpack(held, Training) if held else Training()


def _exported(held: Any) -> Any:
    """Leaves out the cards of their own puzzles, as a deal may still count."""
    training = _training(held)
    own = [{"race": one.race, "due_at_ms": one.due_at} for one in training.own]
    return msgspec.to_builtins(training) | {"rating": training.rating.points, "own": own}


# A string: a Training. The player's own hash has `weeks_rush`, as lua/save_training.lua describes.
training_key = player_part("puzzles", "puzzles", "GET", shown=_exported)


class PuzzleStore(Store):
    async def counts(self) -> dict[Theme, int]:
        found = await self._database.call_all([("HLEN", pool_key(theme)) for theme in SHARES])
        return dict(zip(SHARES, found, strict=True))

    async def add(self, puzzles: Sequence[Puzzle], sizes: Mapping[Theme, int]) -> None:
        calls = [
            ([pool_key(one.theme)], (sizes[one.theme], one.id, msgspec.msgpack.encode(one)))
            for one in puzzles
        ]
        await self._database.run_each("add_puzzle", calls)

    async def update(self, puzzle: Puzzle) -> None:
        packed = msgspec.msgpack.encode(puzzle)
        await self._database.call("HSET", pool_key(puzzle.theme), puzzle.id, packed)

    async def sample(self, themes: Sequence[Theme]) -> list[Puzzle]:
        total = sum(SHARES[theme] for theme in themes)
        asking = [
            ("HRANDFIELD", pool_key(theme), SAMPLE * SHARES[theme] // total, "WITHVALUES")
            for theme in themes
        ]
        packed = [held for flat in await self._database.call_all(asking) for held in flat[1::2]]
        return readable(lambda held: _unpack(held, Puzzle), packed)

    async def find(self, name: str) -> Puzzle | None:
        found = await self._database.call_all([("HGET", pool_key(one), name) for one in SHARES])
        return next((_unpack(held, Puzzle) for held in found if held), None)

    async def training(self, player: str) -> Training:
        return _training(await self._database.call("GET", training_key(player)))

    async def change(
        self, player: str, action: Callable[[Training], T], *, is_ranked: bool = False
    ) -> T:
        """Applies `action`, which may run more than once. `is_ranked` updates clubs' tables."""
        names = [keys.player(player), training_key(player)]
        for _ in range(MAX_ATTEMPTS):
            held = await self._database.call("GET", names[1]) or b""
            outcome = action(training := _training(held))
            monday, solved = training.weeks_rush
            best = f"{monday} {solved}" if is_ranked and solved else ""
            packed = msgspec.msgpack.encode(training)
            if await self._database.run("save_training", names, held, packed, best):
                return outcome
        raise Unavailable

    async def weeks_rushes(self, players: Sequence[str], monday: str) -> dict[str, int]:
        """Gives the best of each of these players who has scored that week, and is not banned."""
        asking = [("HMGET", keys.player(player), "weeks_rush", "banned") for player in players]
        best = {}
        found = await self._database.call_all(asking)
        for player, (held, banned) in zip(players, found, strict=True):
            week, _, solved = (held or b"").decode().partition(" ")
            if week == monday and not banned:
                best[player] = int(solved)
        return best


@STAKES.add
async def _stakes(services: Services, player: str) -> list[Stake]:
    count = (await services[PuzzleStore].training(player)).solved
    words = t("{count} solved puzzle", "{count} solved puzzles", count=count)
    return [Stake(25, words)] if count else []
