"""Estimates how fast each pool is being used, and so which a dealer should fill next."""

from collections.abc import Mapping

from basepyramid_server.store.deals import POOLS, Pool

HALF_LIFE_S = 10
MAX_BATCH = 32


class Demand:
    """One dealer's view of the pools.

    It goes by how their counts fall, so taking a deal costs a node nothing more.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._counts = dict.fromkeys(POOLS, 0)  # in the order in which they were last filled
        self._taken = dict.fromkeys(POOLS, 0.0)  # lately
        self._seen_at = 0.0

    def see(self, counts: Mapping[Pool, int], now_s: float) -> None:
        fading = 0.5 ** ((now_s - self._seen_at) / HALF_LIFE_S)
        for pool, count in counts.items():
            self._taken[pool] = self._taken[pool] * fading + max(0, self._counts[pool] - count)
        self._counts.update(counts)
        self._seen_at = now_s

    def note_filled(self, pool: Pool, added: int) -> None:
        """Also puts the pool last among equals, so that empty pools take turns."""
        self._counts[pool] = self._counts.pop(pool) + added

    def room_in(self, pool: Pool) -> int:
        return self._size - self._counts[pool]

    def is_pressing(self) -> bool:
        """Says whether any pool needs more than topping up, which can wait for a fuller batch."""
        return max(map(self.room_in, POOLS)) > min(MAX_BATCH, self._size / 2)

    def is_urgent(self) -> bool:
        """Says whether a pool is empty, or deals are being taken fast."""
        return not all(self._counts.values()) or sum(self._taken.values()) > MAX_BATCH

    def orders(self) -> list[dict[Pool, int]]:
        """Lists the batches that are wanted, first that for the pool which will run out soonest.

        A search for one grade turns up the others, so their pools share an order. A pool of any
        grade has its own, or it would be left with the grades that nobody asks for.
        """
        wanting = [pool for pool in self._counts if self.room_in(pool) > 0]
        wanting.sort(key=lambda pool: self._counts[pool] / (1 + self._taken[pool]))
        orders: dict[tuple[str, bool], dict[Pool, int]] = {}
        for pool in wanting:
            # Batches start small, so that a new server soon has a deal in every pool.
            batch = 1 + self._counts[pool] + int(self._taken[pool])
            order = orders.setdefault((pool.variant, pool.grade is None), {})
            order[pool] = min(batch, MAX_BATCH, self.room_in(pool))
        return list(orders.values())
