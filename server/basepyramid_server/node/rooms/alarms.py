"""This node's own reminders of the deadlines that it has set, so that it meets them on time.

They are only a short cut. Every deadline is in Redis too, where any node's poll finds it if it is
missed here.
"""

import asyncio

# Far enough for any countdown. A later deadline can bear to be a poll late.
HORIZON_MS = 31_000


class Alarms:
    def __init__(self) -> None:
        self._set: dict[str, asyncio.TimerHandle] = {}
        self._ringing: dict[str, int] = {}
        self._any_ringing = asyncio.Event()

    def set(self, shard: int, name: str, wait_ms: int | None = 0) -> None:
        """For a room's code or a finished race's id. It replaces any that the name had."""
        if earlier := self._set.pop(name, None):
            earlier.cancel()
        if wait_ms is None or wait_ms > HORIZON_MS:
            return
        if wait_ms > 0:
            self._set[name] = asyncio.get_running_loop().call_later(
                wait_ms / 1000, self.set, shard, name
            )
        else:
            self._ringing[name] = shard
            self._any_ringing.set()

    async def ringing(self) -> list[tuple[int, str]]:
        """Waits for some. Gives their shards and names."""
        await self._any_ringing.wait()
        self._any_ringing.clear()
        ringing, self._ringing = self._ringing, {}
        return [(shard, name) for name, shard in ringing.items()]
