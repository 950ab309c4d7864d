"""Tries a strategy on many deals: python many_deals.py [SERVER [DEALS]]"""

import asyncio
import sys
from collections import Counter

from basepyramid_client import Client


async def main(server: str = "localhost", deals: str = "1000") -> None:
    endings: Counter[str] = Counter()
    async with Client(server, name="First Pair", bot=True) as client:
        for seed in range(int(deals)):
            await client.create(seats=1, seed=str(seed), countdown_s=0)
            await client.ready()
            async for board in client.turns():
                if pairs := board.pairs():
                    client.pair(*pairs[0])
                else:
                    (client.draw if board.stock.count else client.recycle)()
            endings[(await client.result()).standings[0].status] += 1
    print(dict(endings))


asyncio.run(main(*sys.argv[1:]))
