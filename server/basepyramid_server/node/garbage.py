"""Collects garbage in short steps, in a process that is only a node.

Left to itself, Python's collector walks the objects of every socket, and with 3,000 of them that
stops all races for over 200 ms. So only new objects are walked. Older ones are freed as their last
reference goes, which needs a closed connection and an ended room to be in no reference cycle.
"""

import asyncio
import gc
import sys
from collections.abc import Callable

NEW_OBJECTS_S, ALL_OBJECTS_S = 0.5, 600
# In case some cycle has been missed, everything is walked if memory grows by more of Python's
# blocks than this, and this many more for each socket. A socket needs under half of its share.
SPARE_BLOCKS, BLOCKS_A_SOCKET = 100_000, 1000


def collect_in_steps(count_sockets: Callable[[], int]) -> None:
    """Takes over from Python's collector, for as long as the running loop lasts."""
    loop, blocks = asyncio.get_running_loop(), sys.getallocatedblocks()

    def collect_new() -> None:
        gc.collect(1)
        loop.call_later(NEW_OBJECTS_S, collect_new)

    def collect_all_if_grown() -> None:
        nonlocal blocks
        if sys.getallocatedblocks() > blocks + SPARE_BLOCKS + BLOCKS_A_SOCKET * count_sockets():
            gc.collect()
            blocks = sys.getallocatedblocks()
        loop.call_later(ALL_OBJECTS_S, collect_all_if_grown)

    gc.freeze()  # the program itself
    gc.disable()
    collect_new()
    collect_all_if_grown()
