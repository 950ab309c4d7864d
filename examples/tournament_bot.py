"""Plays every round of a tournament: python tournament_bot.py CODE [SERVER]"""

import asyncio
import sys

from basepyramid_client import Client


async def main(code: str, server: str = "localhost") -> None:
    async with Client(server, name="First Pair", bot=True) as client:
        await client.join_tournament(code)
        async for number in client.rounds():
            print("Round", number)
            async for board in client.turns():
                if pairs := board.pairs():
                    client.pair(*pairs[0])
                else:
                    (client.draw if board.stock.count else client.recycle)()
        if me := (await client.standings(code)).me:
            print(f"Place {me.place}, with {me.points:.0f} points")


asyncio.run(main(*sys.argv[1:]))
