"""Races one of the server's bots: python bot.py [SERVER]"""

import asyncio
import sys

from basepyramid_client import Client


async def main(server: str) -> None:
    async with Client(server, name="First Pair", bot=True) as client:
        room = await client.create(seats=2, bots=1, countdown_s=0)
        print("Watch with the code", room.watch_code)
        await client.ready()
        async for board in client.turns():
            if pairs := board.pairs():
                client.pair(*pairs[0])
            elif board.stock.count:
                client.draw()
            else:
                client.recycle()
        for line in (await client.result()).standings:
            print(f"{line.place}. {line.name}: {line.status}, {line.left} left")


asyncio.run(main(sys.argv[1] if len(sys.argv) > 1 else "localhost"))
