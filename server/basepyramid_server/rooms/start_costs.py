"""Charges each race to the address whose request made its room ready to start.

Many requests can do that, such as `ready`, `rematch`, `add_bot` or `create`. So the charge is made
where rooms change, and a new kind of request cannot forget it.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar
from typing import TypeVar

from basepyramid_protocol.fields import Grade
from basepyramid_server.net.rate_limits import AddressLimits
from basepyramid_server.race.room import Room
from basepyramid_server.store.deals import DealStore, Pool

# This share of each pool is kept for addresses that are within their limit of `deals`.
RESERVED_SHARE = 0.25
PATIENCE_S, RETRY_S = 8, 0.05

T = TypeVar("T")

# With the task that serves the request. Any task that it starts inherits this, and must not pay.
_payer: ContextVar[tuple[object, AddressLimits] | None] = ContextVar("payer", default=None)


@contextmanager
def paid_by(address: AddressLimits) -> Iterator[None]:
    """Charges an address for any race that the current task starts within the block."""
    token = _payer.set((asyncio.current_task(), address))
    try:
        yield
    finally:
        _payer.reset(token)


def payer() -> AddressLimits | None:
    """Gives the address whose request the current task is serving, if it is serving one."""
    task, address = _payer.get() or (None, None)
    return address if task is asyncio.current_task() else None


def pools_of(room: Room) -> list[Pool]:
    """Gives the pools that a room's deal can come from."""
    grades: list[Grade | None] = [*room.kind.deal_grades] or [room.options.grade]
    return [Pool(room.options.variant, grade) for grade in grades]


class _MustWait(Exception):
    def __init__(self, address: AddressLimits, pools: list[Pool]) -> None:
        self.address, self.pools = address, pools


class Bill:
    """What one change to a room has been charged. The change may be tried many times."""

    def __init__(self, address: AddressLimits | None) -> None:
        self._address = address
        self._has_paid = False

    def charging_for(self, action: Callable[[Room], None]) -> Callable[[Room], None]:
        def act_and_pay(room: Room) -> None:
            bots_before = _bots(room) if _is_set_to_start(room) else None
            action(room)
            self.charge(room, bots_before)

        return act_and_pay if self._address else action

    def charge(self, room: Room, bots_paid_for: int | None = None) -> None:
        """Charges for a room that is set to start. If it was before, only new bots are charged."""
        address = self._address
        if address is None or self._has_paid or not _is_set_to_start(room):
            return
        if bots_paid_for is None:
            address.spend_here("races")
        if (bots := _bots(room) - (bots_paid_for or 0)) > 0:
            address.spend_here("bots", bots)
        self._has_paid = True
        takes_deal = bots_paid_for is None and not (room.race.has_given_deal or room.race.day)
        if takes_deal and not address.spend_deal():
            raise _MustWait(address, pools_of(room))


class StartCosts:
    def __init__(self, deals: DealStore, pool_size: int) -> None:
        self._deals, self._reserved = deals, int(pool_size * RESERVED_SHARE)

    async def billed(self, change: Callable[[Bill], Awaitable[T]]) -> T:
        """Makes a change, and makes it again if it had first to wait for a deal."""
        bill = Bill(payer())
        try:
            return await change(bill)
        except _MustWait as need:
            waiter, pools = need.address, need.pools
        async with self.turn_to_deal(waiter, pools):
            return await change(bill)

    @asynccontextmanager
    async def turn_to_deal(
        self, address: AddressLimits, pools: Sequence[Pool]
    ) -> AsyncIterator[None]:
        """Waits until an address is within its limit, or the pools have deals to spare.

        Its races go one at a time, or they would all count on the same spare deal.
        """
        if not self._reserved or address.spend_deal():
            yield
            return
        try:
            async with asyncio.timeout(PATIENCE_S) as patience, address.deal_line():
                while not (address.spend_deal() or await self._have_spare(pools)):
                    await asyncio.sleep(RETRY_S)
                patience.reschedule(None)
                yield
        except TimeoutError:
            raise address.refusal("deals") from None

    async def _have_spare(self, pools: Sequence[Pool]) -> bool:
        return min((await self._deals.counts(pools)).values()) > self._reserved


def _is_set_to_start(room: Room) -> bool:
    """Says whether enough seats are ready, present or not: coming back takes no request."""
    is_ready = sum(seat.ready for seat in room.seats) >= room.starters_needed()
    return room.state == "waiting" and is_ready and not room.is_held


def _bots(room: Room) -> int:
    return sum(seat.house for seat in room.seats)
