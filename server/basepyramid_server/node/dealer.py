"""Keeps the pool of proved deals full. The proving is in another process, off the event loop."""

import asyncio
import logging
import sys
from contextlib import suppress
from subprocess import DEVNULL, PIPE

from basepyramid_server.game.variants import VARIANTS
from basepyramid_server.store.database import Unavailable
from basepyramid_server.store.deals import DealStore

CHECK_S = 0.25
RESTART_S = 1

log = logging.getLogger(__name__)


async def keep_pool_full(deals: DealStore, size: int) -> None:
    while True:
        prover = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "basepyramid_server.node.prover"),
            stdin=PIPE,
            stdout=PIPE,
            stderr=DEVNULL,
            start_new_session=True,
        )
        try:
            with suppress(ConnectionError):
                await _fill(deals, size, prover)
        finally:
            with suppress(ProcessLookupError):
                prover.kill()
            await prover.wait()
        log.warning("The deal prover stopped; starting it again.")
        await asyncio.sleep(RESTART_S)


async def _fill(deals: DealStore, size: int, prover: asyncio.subprocess.Process) -> None:
    """Returns only if the prover dies."""
    assert prover.stdin and prover.stdout
    while prover.returncode is None:
        with suppress(Unavailable):
            for variant in VARIANTS:
                while await deals.count(variant) < size:
                    if prover.stdin.is_closing():
                        return
                    prover.stdin.write(f"{variant}\n".encode())
                    answer = await prover.stdout.readline()
                    if not answer.endswith(b"\n"):
                        return
                    await deals.add(variant, answer.decode().strip())
        await asyncio.sleep(CHECK_S)
